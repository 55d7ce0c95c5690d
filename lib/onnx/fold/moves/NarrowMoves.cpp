#include "onnx/fold/moves/NarrowMoves.h"

#include "onnx/file/Model.h"
#include "onnx/fold/Analysis.h"
#include "onnx/fold/Plan.h"
#include "onnx/fold/moves/MoveDraft.h"

#include <absl/container/flat_hash_set.h>

namespace pleat::onnx {
namespace {

/// A longer chain of nodes is not followed back to its weight.
constexpr int kMaxChainLength = 16;
constexpr int64_t kOpsetOfSmallTransposes = 21;

/// About what a copied node takes, with the names and shapes of its constants.
constexpr int64_t kCopyBytes = 128;
/// A move may add this much, whatever the limits.
constexpr int64_t kNegligibleGrowth = 256;
/// Beyond that, its weight must be this many times larger than what it adds.
constexpr int64_t kWeightToGrowthRatio = 8;

/// The ops in which a dequantization is spelled out. Each broadcasts as NumPy
/// does.
constexpr std::string_view kSpellingOps[] = {
    "Add", "BitShift", "BitwiseAnd", "Cast", "CastLike",
    "Div", "Identity", "Mul",        "Neg",  "Sub"};

bool isDequantizeLinear(const Node &node) {
  return node.is("DequantizeLinear");
}

bool isWidenedWeight(const Value *value, const Folder &folder) {
  if (!value || !value->producer || !value->translation)
    return false;
  const Node &node = *value->producer;
  if (node.isFaulty || node.isDisputed)
    return false;
  if (isDequantizeLinear(node))
    return value->isBlocked;
  if (std::ranges::count(kSpellingOps, node.opType()) == 0)
    return false;
  // It follows a node that was left.
  if (value->isBlocked)
    return !node.hasConstantOperands();
  return value->isComputed && folder.isDequantized(*value->handle);
}

/// ONNX Runtime copies a `DequantizeLinear` that has one scale to behind these
/// nodes, with a `QuantizeLinear` before the copy.
bool isRequantizedByRuntime(const Node *node) {
  constexpr std::string_view kOps[] = {"Reshape", "Slice", "Squeeze",
                                       "Transpose", "Unsqueeze"};
  return node && std::ranges::count(kOps, node->opType()) != 0;
}

/// It can do that to a `Transpose` of nearly any type, and then goes on.
bool reachesRequantizedNode(const Value &value, int length = 0) {
  return std::ranges::any_of(value.readers, [&](const Node *reader) {
    if (!isRequantizedByRuntime(reader))
      return false;
    if (!reader->is("Transpose") || length == kMaxChainLength)
      return true;
    std::vector<Value *> outputs = reader->presentOutputs();
    return !outputs.empty() && reachesRequantizedNode(*outputs[0], length + 1);
  });
}

/// Whether ONNX Runtime might no longer load the model, if a copy of
/// `dequantize` with one scale gave `output`. For some types it lacks the
/// kernels that it would then need.
bool mayBreakRuntime(const Node &dequantize, const Value &output) {
  DataType type = dequantize.inputs[0]->type;
  bool lacksKernels = bitsOf(type) == 2 || bitsOf(type) == 32 ||
                      (isSmallType(type) && bitsOf(type) == 8);
  bool isSoAlready = countOf(*dequantize.inputs[1]->staticShape()) == 1 &&
                     isRequantizedByRuntime(output.producer);
  return lacksKernels && !isSoAlready && reachesRequantizedNode(output);
}

/// Whether the output will hold it as a tensor, if anything reads it.
bool isSureToBeStored(const Value *value) {
  return !value->isComputed || value->isPaidFor;
}

/// Drafts the nodes for the moves of one weight, and counts what they cost.
class NarrowMover {
public:
  NarrowMover(Graph &graph, Scope &scope, Constants &constants)
      : scope(scope), constants(constants), draft(graph, scope) {}

  bool add(const MovedOutput &output) {
    Node &mover = *output.value->producer;
    replaced.insert(&mover);
    std::span<Value *const> wide = movedInputsOf(mover);
    return moveThrough({wide.begin(), wide.end()}, output.move, *output.value,
                       0);
  }

  /// The bytes that the model gains.
  [[nodiscard]] int64_t growth() const {
    int64_t bytes = newBytes + kCopyBytes * (copies - std::ssize(replaced));
    for (const Value *source : sources)
      if (isFreed(*source))
        bytes -= source->presentBytes();
    return bytes;
  }

  /// What the moved weight takes.
  [[nodiscard]] int64_t weightBytes() const { return newWeightBytes; }

  std::vector<Node *> commit() {
    for (Value *source : paidSources)
      source->isPaidFor |= isFreed(*source);
    for (Node *node : replaced) {
      removeReads(*node);
      node->isLive = false;
    }
    return draft.commit();
  }

private:
  [[nodiscard]] bool isFreed(const Value &source) const {
    return source.canBeShared() && !reused.contains(&source) &&
           std::ranges::all_of(source.readers, [&](const Node *reader) {
             return replaced.contains(reader);
           });
  }

  /// Gives `output` by a copy of the node of `wide`, on moved operands.
  bool moveThrough(const Pieces &wide, const Move &move, Value &output,
                   int length) {
    const Node &first = *wide.front()->producer;
    auto canBeReplaced = [&](const Value *piece) {
      return isWidenedWeight(piece, constants.folder) &&
             piece->scope == &scope && areAlike(*piece->producer, first);
    };
    if (length == kMaxChainLength || !std::ranges::all_of(wide, canBeReplaced))
      return false;

    std::vector<Value *> inputs = first.inputs;
    std::optional<OperandForm> scales;
    bool readsWeight = false;
    for (size_t i = 0; i < first.operands().size(); ++i) {
      if (!inputs[i])
        continue;
      std::optional<MovedOperand> operand = movedOperandOf(wide, i, move);
      if (!operand)
        return false;
      if (isDequantizeLinear(first) && i > 0) {
        if (scales && scales != operand->form)
          return false;
        scales = operand->form;
      }
      readsWeight |= operand->isWhole;
      inputs[i] = moveOperand(*operand, move, length);
      if (!inputs[i])
        return false;
    }
    // Only a zero point may be left out, and it comes last.
    std::erase(inputs, nullptr);
    bool hasOneScale = scales && scales->shape.empty();
    if (!readsWeight || (hasOneScale && mayBreakRuntime(first, output)))
      return false;
    // Without a zero point, ONNX Runtime would requantize to `uint8`.
    if (hasOneScale && inputs.size() == 2)
      inputs.push_back(draft.addZero(first.inputs[0]->type));

    draft.addCopy(first, inputs, output, scales.value_or(OperandForm()));
    ++copies;
    for (const Value *piece : wide)
      replaced.insert(piece->producer);
    return true;
  }

  /// Null if it cannot be moved.
  Value *moveOperand(const MovedOperand &operand, const Move &move,
                     int length) {
    const Pieces &pieces = operand.pieces;
    if (operand.isWhole && !std::ranges::all_of(pieces, &Value::hasOneReader))
      return nullptr;
    replaced.insert(operand.repeaters.begin(), operand.repeaters.end());
    if (operand.isWhole && isWidenedWeight(pieces.front(), constants.folder)) {
      Value &moved = draft.addValueLike(*pieces.front());
      return moveThrough(pieces, move, moved, length + 1) ? &moved : nullptr;
    }
    if (!std::ranges::all_of(pieces, &Value::isConstant))
      return nullptr;
    Value *moved = moveConstant(operand, move.forOperand(operand.sharing));
    if (!moved || !operand.form.needsSpreading)
      return moved;
    // An `Expand` and a `Reshape`, which have no kernels for the small types.
    copies += 2;
    return isSmallType(pieces.front()->type) ? nullptr
                                             : draft.addSpread(moved, move.to);
  }

  /// `own` is the move in the operand's own shape.
  Value *moveConstant(const MovedOperand &operand, const Move &own) {
    const Pieces &pieces = operand.pieces;
    const Ints &shape = operand.form.shape;
    Value *first = pieces.front();
    bool onlyReshapes = own.kind == Move::Kind::Reshape;
    if (onlyReshapes && !areEqual(pieces))
      return nullptr;
    bool isScalar = !operand.isWhole && first->count() == 1 &&
                    first->shape->size() <= shape.size();
    if (onlyReshapes && (isScalar || first->staticShape() == shape)) {
      reused.insert(first);
      return first;
    }

    bool isSmall = isSmallType(first->type);
    bool willFold = std::ranges::all_of(pieces, isSureToBeStored);
    bool isPlainTranspose = own.kind == Move::Kind::Transpose &&
                            first->staticShape() == own.from.front() &&
                            own.to == shape;
    // No other move of a small type could run, were it left.
    bool canRun = isPlainTranspose && scope.opset >= kOpsetOfSmallTransposes;
    if (isSmall && !willFold && !canRun)
      return nullptr;
    Value *moved = draft.addReshape(
        onlyReshapes ? first : draft.addMove(pieces, own), shape);
    count(operand);
    // The folder judges a weight of any other type itself, since what is
    // computed from that may count on the room that it frees.
    if (willFold && (isSmall || !operand.isWhole)) {
      moved->isPaidFor = true;
      paidSources.insert(pieces.begin(), pieces.end());
    }
    return moved;
  }

  void count(const MovedOperand &operand) {
    const Value &first = *operand.pieces.front();
    if (operand.pieces.size() == 1 && fillOf(first, constants.folder))
      return;
    int64_t bytes = rawBytesOf(first.type, *countOf(operand.form.shape));
    newBytes += bytes;
    if (operand.isWhole && !first.sourceBytes)
      newWeightBytes += bytes;
    sources.insert(operand.pieces.begin(), operand.pieces.end());
  }

  bool areEqual(const Pieces &pieces) {
    Value &first = *pieces.front();
    return std::ranges::all_of(pieces, [&](Value *piece) {
      if (piece == &first)
        return true;
      if (first.denseBytes() > kCheapBytes || piece->count() != first.count())
        return false;
      std::optional<Tensor> a = constants.tensorOf(first);
      std::optional<Tensor> b = constants.tensorOf(*piece);
      return a && b && Bytes::of(*a).view == Bytes::of(*b).view;
    });
  }

  Scope &scope;
  Constants &constants;
  MoveDraft draft;
  absl::flat_hash_set<Node *> replaced;
  /// The constants that are moved, and those that a copy reads as they are.
  absl::flat_hash_set<const Value *> sources;
  absl::flat_hash_set<const Value *> reused;
  absl::flat_hash_set<Value *> paidSources;
  int64_t copies = 0;
  int64_t newBytes = 0;
  int64_t newWeightBytes = 0;
};

/// Whether the nodes of `outputs` together give no more elements than they get.
bool takeNoMoreThanThereIs(std::span<const MovedOutput> outputs) {
  int64_t left = 0;
  for (const Ints &shape : outputs.front().move.from)
    left += *countOf(shape);
  for (const MovedOutput &output : outputs) {
    left -= *countOf(output.move.to);
    if (left < 0)
      return false;
  }
  return true;
}

} // namespace

std::vector<Node *> moversWith(Node &node, const Folder &folder) {
  // The bounds of a `Slice` are inputs since this opset.
  constexpr int64_t kFirstOpset = 10;
  std::span<Value *const> inputs = movedInputsOf(node);
  auto mayMove = [&](const Value *input) {
    return isWidenedWeight(input, folder) && input->canBeShared();
  };
  if (inputs.empty() || node.scope->opset < kFirstOpset ||
      !std::ranges::all_of(inputs, mayMove))
    return {};
  if (std::ranges::all_of(inputs, &Value::hasOneReader))
    return {&node};

  const Value *wide = inputs.front();
  auto takesPart = [&](const Node *reader) {
    if (!reader || reader->isVisited || reader->scope != node.scope)
      return false;
    std::span<Value *const> moved = movedInputsOf(*reader);
    return moved.size() == 1 && moved[0] && moved[0]->resolved() == wide;
  };
  bool allTakePart =
      inputs.size() == 1 && std::ranges::all_of(wide->readers, takesPart);
  if (!allTakePart)
    return {};
  return {wide->readers.begin(), wide->readers.end()};
}

std::vector<Node *> NarrowMoves::apply(std::span<const MovedOutput> outputs) {
  if (!takeNoMoreThanThereIs(outputs))
    return {};
  NarrowMover mover(graph, *outputs.front().value->scope, constants);
  for (const MovedOutput &output : outputs)
    if (!mover.add(output))
      return {};

  int64_t growth = std::max<int64_t>(mover.growth(), 0);
  int64_t limit =
      std::min({mover.weightBytes() / kWeightToGrowthRatio, options.maxGrowth,
                options.maxTotalGrowth - totalGrowth});
  if (growth > std::max(limit, kNegligibleGrowth))
    return {};
  totalGrowth += growth;
  return mover.commit();
}

} // namespace pleat::onnx
