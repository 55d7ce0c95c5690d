#include "passes/fold/NarrowMoves.h"

#include "dialect/Faulting.h"
#include "passes/fold/Reshaping.h"
#include "passes/layout/PartialTiles.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace pleat {
namespace {

/// A dequantization is a few ops. This keeps the copies of a long chain from
/// growing with its square.
constexpr int kMaxSwaps = 16;

/// A walk backwards over the dequantizations that are left finds the moves, and
/// the elementwise ops that lead only to those. Each move is then rebuilt on
/// the operands of these ops, which are rebuilt after it.
class MoveSwapper {
public:
  explicit MoveSwapper(ConstantAnalysis &analysis) : analysis(analysis) {
    for (const OpRecord &record : folding.records) {
      Operation *op = opOf(record.op);
      if (folding.isLeftDequantization(record))
        left[op] = &record;
      else if (analysis.isCandidate(op) && folding.whyLeft(record).empty())
        folded.insert(op);
    }
  }

  bool run() {
    findSwappable();
    bool hasChanged = false;
    for (Operation *op : left.keys())
      if (moves.contains(op))
        hasChanged |= swap(MoveSource{op});
    eraseReplaced();
    return hasChanged;
  }

private:
  /// An op whose unmoved result is still needed would have its weight stored
  /// twice.
  bool onlyLeadsToMoves(Operation *op) const {
    auto isMoved = [&](Operation *user) {
      return user->getBlock() == op->getBlock() &&
             (moves.contains(user) || swappable.contains(user));
    };
    return llvm::any_of(op->getUsers(), isMoved) &&
           llvm::all_of(op->getUsers(), [&](Operation *user) {
             return isMoved(user) || folded.contains(user);
           });
  }

  /// A swap would hide a fault, or change the element that it names.
  bool succeeds(Operation *op) {
    const OpRecord &record = *left.lookup(op);
    if (record.followsDequantize)
      return isValueOp(op) && !canFault(op);
    return folding.succeeds(record);
  }

  void findSwappable() {
    for (Operation *op : llvm::reverse(left.keys())) {
      if (std::optional<MoveSource> move = MoveSource::of(op)) {
        // A reshape costs little at run time, unless it hides a later move.
        bool isWorthIt =
            !move->isReshape() || onlyLeadsToMoves(op) || scalesFollow(*move);
        if (isWorthIt && succeeds(op))
          moves.insert(op);
      } else if (ElementwiseSource::of(op) && onlyLeadsToMoves(op) &&
                 succeeds(op)) {
        swappable.insert(op);
      }
    }
  }

  /// Whether a tensor that repeats as `core` does is still a plain broadcast
  /// after `reshape`. It is not if a block of scales is merged with its axis.
  static bool survives(const MoveSource &reshape, ShapeRef core) {
    Shape from = *shapeOf(reshape.tensors().front().getType());
    Shape to = *shapeOf(reshape.op->getResult(0).getType());
    Access repeating = Access::dense(core);
    for (auto [stride, extent] : llvm::zip_equal(repeating.strides, core))
      if (extent == 1)
        stride = 0;
    return compose(to, Access::dense(to), from, repeating).has_value();
  }

  [[nodiscard]] std::optional<NodeId> nodeOf(Value tensor) const {
    std::optional<KnownValue> known = analysis.facts.lookup(tensor);
    if (!known || !known->fact.value.isNode())
      return std::nullopt;
    return known->fact.value.index;
  }

  [[nodiscard]] Shape coreShapeOf(const ElementwiseSource &user,
                                  OpOperand &operand) const {
    std::optional<NodeId> node = nodeOf(operand.get());
    Shape own =
        node ? graph.coreShapeOf(*node) : *shapeOf(operand.get().getType());
    return user.coreShapeOf(operand, own);
  }

  [[nodiscard]] Repetition repetitionOf(const ElementwiseSource &user,
                                        OpOperand &operand) const {
    std::optional<NodeId> node = nodeOf(operand.get());
    if (!node || !user.readsAsItIs(operand))
      return {*shapeOf(user.op->getResult(0).getType()),
              coreShapeOf(user, operand)};
    NodeId split = graph.splitBlocks(*node);
    return {graph[split].shape, graph.coreShapeOf(split)};
  }

  /// Whether `holds` for each tensor that the elementwise ops before `move`
  /// read.
  static bool allOperandsBefore(
      const MoveSource &move,
      function_ref<bool(const ElementwiseSource &, OpOperand &)> holds) {
    SetVector<Operation *> chain;
    if (Operation *last = move.tensors().front().getDefiningOp())
      chain.insert(last);
    MaybeShape shape = shapeOf(move.tensors().front().getType());
    for (size_t i = 0; i < std::min<size_t>(chain.size(), kMaxSwaps); ++i) {
      std::optional<ElementwiseSource> source = ElementwiseSource::of(chain[i]);
      if (!source || shapeOf(chain[i]->getResult(0).getType()) != shape)
        continue;
      for (OpOperand *operand : source->tensors()) {
        if (!holds(*source, *operand))
          return false;
        if (Operation *earlier = operand->get().getDefiningOp())
          chain.insert(earlier);
      }
    }
    return true;
  }

  [[nodiscard]] bool scalesFollow(const MoveSource &reshape) const {
    return allOperandsBefore(
        reshape, [&](const ElementwiseSource &user, OpOperand &operand) {
          return survives(reshape, coreShapeOf(user, operand));
        });
  }

  /// Scales stay small when they are padded only if it is known how they
  /// repeat. That is not known for those that have just been moved.
  [[nodiscard]] bool scalesCanBePadded(const MoveSource &pack) const {
    return allOperandsBefore(
        pack, [&](const ElementwiseSource &user, OpOperand &operand) {
          return nodeOf(operand.get()) &&
                 canCompleteTiles(pack.op, repetitionOf(user, operand));
        });
  }

  /// The ops that give `tensors`, if they are all alike and may be swapped.
  [[nodiscard]] SmallVector<ElementwiseSource>
  swappableSources(const MoveSource &move, ValueRange tensors) const {
    SmallVector<ElementwiseSource> sources;
    for (Value tensor : tensors) {
      ElementwiseSource source{tensor.getDefiningOp()};
      if (!swappable.contains(source.op) ||
          (!sources.empty() && !sources.front().isLike(source)))
        return {};
      for (OpOperand *operand : source.tensors())
        if (!move.elementAfter(getElementTypeOrSelf(operand->get())))
          return {};
      sources.push_back(source);
    }
    return sources;
  }

  /// Builds what `move` would give for `tensors`, but for the padding value of
  /// a pack. `use` is where an elementwise op reads the first, if one does.
  Value moveThrough(OpBuilder &builder, const MoveSource &move,
                    ValueRange tensors, OpOperand *use = nullptr) {
    SmallVector<ElementwiseSource> sources = swappableSources(move, tensors);
    if (sources.empty() || std::ssize(copies) + openSwaps >= kMaxSwaps) {
      if (!hasPartialTiles(move.op))
        return move.rebuild(builder, tensors);
      Value whole = completeTiles(builder, move.op, tensors.front(),
                                  repetitionOf({use->getOwner()}, *use));
      return move.rebuild(builder, whole);
    }

    ++openSwaps;
    SmallVector<Value> moved;
    for (auto [i, first] : llvm::enumerate(sources.front().tensors())) {
      SmallVector<Value> operands;
      for (const ElementwiseSource &source : sources)
        operands.push_back(source.spread(builder, *source.tensors()[i]));
      moved.push_back(moveThrough(builder, move, operands, first));
    }
    --openSwaps;
    copies.push_back(sources.front().rebuild(builder, moved));
    return copies.back()->getResult(0);
  }

  bool swap(const MoveSource &move) {
    bool pads = hasPartialTiles(move.op);
    if (swappableSources(move, move.tensors()).empty() ||
        (pads && !scalesCanBePadded(move)))
      return false;
    OpBuilder builder(move.op);
    copies.clear();
    Value result = moveThrough(builder, move, move.tensors());
    if (pads)
      result = restorePadding(builder, move.op, result);
    else if (onlyLeadsToMoves(move.op))
      swappable.insert(copies.begin(), copies.end());
    move.op->getResult(0).replaceAllUsesWith(result);
    replaced.push_back(move.op);
    return true;
  }

  /// Erases the swapped moves, and the ops that only they needed.
  void eraseReplaced() {
    while (!replaced.empty()) {
      Operation *op = replaced.pop_back_val();
      SetVector<Operation *> sources;
      for (Value operand : op->getOperands())
        if (Operation *source = operand.getDefiningOp())
          sources.insert(source);
      swappable.erase(op);
      op->erase();
      for (Operation *source : sources)
        if (source->use_empty() &&
            (swappable.contains(source) || isBlank(source)))
          replaced.push_back(source);
    }
  }

  ConstantAnalysis &analysis;
  Folding &folding = analysis.folding;
  Graph &graph = folding.values.graph;
  llvm::MapVector<Operation *, const OpRecord *> left;
  /// The ops that will be gone, so that what they read makes no difference.
  DenseSet<Operation *> folded;
  DenseSet<Operation *> moves;
  /// The elementwise ops that a move may pass.
  DenseSet<Operation *> swappable;
  /// The elementwise ops that the present move has passed, or is passing.
  SmallVector<Operation *> copies;
  int openSwaps = 0;
  SmallVector<Operation *> replaced;
};

} // namespace

bool moveNarrowWeights(ConstantAnalysis &analysis) {
  return MoveSwapper(analysis).run();
}

} // namespace pleat
