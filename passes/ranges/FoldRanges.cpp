// `--pleat-fold-ranges`: folds what ranges and symbols decide.
#include "dialect/Constants.h"
#include "dialect/Declarations.h"
#include "dialect/Faulting.h"
#include "passes/analysis/ControlFlow.h"
#include "passes/ranges/Proofs.h"
#include "passes/support/DeadOps.h"
#include "passes/support/FoldFlags.h"
#include "passes/support/ModulePass.h"
#include "passes/support/Reporter.h"
#include "pleat/Passes.h"
#include "semantics/Errors.h"

#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace pleat {
namespace {

/// The operand whose elements an elementwise op is sure to give.
std::optional<unsigned> operandChosenByRanges(OpKind kind,
                                              ArrayRef<ValueRanges> operands) {
  using enum OpKind;
  auto isAtMost = [&](unsigned a, unsigned b) {
    return operands[a].elements.high <= operands[b].elements.low;
  };
  const Interval &first = operands.front().elements;
  if (kind == Select && first.isPoint()) // select(true, a, b) -> a
    return first.low == 0 ? 2 : 1;
  if ((kind == Min || kind == Max) && isAtMost(0, 1))
    return kind == Min ? 0 : 1;
  if ((kind == Min || kind == Max) && isAtMost(1, 0))
    return kind == Min ? 1 : 0;
  if ((kind == Clamp || kind == AssumeRange) && isAtMost(1, 0) &&
      isAtMost(0, 2))
    return 0;
  if (kind == Abs && first.low >= 0)
    return 0;
  if ((kind == Rem || kind == Mod) && first.low >= 0 &&
      first.high < operands[1].elements.low)
    return 0;
  return std::nullopt;
}

/// Replaces each op of one function that is proved to give a constant or one of
/// its operands, and decides each branch that can go only one way. A replaced
/// op that can still fault is held by a `pleat.keep`.
class RangeFolder {
public:
  explicit RangeFolder(Operation *function)
      : function(function), proofs(function) {}

  /// Returns whether it changed anything.
  bool fold(Reporter &reporter) {
    // Deciding looks at the program as it was analysed, so all of it comes
    // first.
    function->walk([&](Operation *op) {
      if (const OpRanges *proof = proofs.of(op))
        decideValue(op, *proof, reporter);
      else if (std::optional<Choice> choice = choiceOf(op))
        decideBranch(op, *choice);
    });
    for (const Replacement &replacement : replacements)
      replace(replacement);
    for (auto [branch, selector] : decidedBranches)
      setSelector(branch, selector);
    return !replacements.empty() || !decidedBranches.empty();
  }

  /// Moves each `pleat.keep` back to the nearest ops that can still fault.
  void moveKeeps() {
    function->walk([&](KeepOp keep) {
      Value kept = keep.getX();
      Operation *op = kept.getDefiningOp();
      if (!op || !hasDefinition(op) || proofs.canFault(op))
        return;
      keep.erase();
      keeper.keep(kept, builder);
    });
  }

private:
  /// The result of `op` is a constant, or one of its operands. With both, it is
  /// that splat in the shape of that operand.
  struct Replacement {
    Operation *op;
    std::optional<Constant> constant;
    std::optional<unsigned> operand;
  };

  void decideValue(Operation *op, const OpRanges &proof, Reporter &reporter) {
    auto isConstant = [&](Value value) {
      return constantAttributeOf(value) || leftConstants.contains(value);
    };
    // Folding has had its reasons to leave it, and has reported any fault.
    if (llvm::all_of(op->getOperands(), isConstant)) {
      leftConstants.insert(op->getResult(0));
      return;
    }
    if (proof.sureFault.ok()) {
      if (std::optional<Replacement> replacement = replacementFor(op, proof))
        replacements.push_back(*std::move(replacement));
    } else if (proofs.symbols.resultShapeOf(op).ok()) {
      // Any other is one that shape inference reports.
      reporter.lesserFault(op->getLoc(), faultOf(proof.sureFault),
                           "it faults for every input: " +
                               messageOf(proof.sureFault));
    }
  }

  std::optional<Replacement> replacementFor(Operation *op,
                                            const OpRanges &proof) {
    Value result = op->getResult(0);
    ElementType type = *elementTypeOf(result.getType());
    if (std::optional<Constant> known = proofs.symbols.constantOf(result);
        known && !isFloat(type))
      return Replacement{op, known};
    std::optional<OpKind> kind = kindOf(op);
    if (proof.result.elements.isPoint()) {
      Element only = proof.result.elements.toElement(type);
      if (staticCountOf(result.getType()))
        return Replacement{op,
                           Constant{type, *shapeOf(result.getType()), only}};
      for (unsigned i = 0; kind && i < op->getNumOperands(); ++i)
        if (hasShapeOfOperand(op, i))
          return Replacement{op, Constant::of(only), i};
    }
    std::optional<unsigned> operand;
    if (isa<AssumeExtentOp>(op) && !proof.mayFault())
      operand = 0;
    else if (kind)
      operand = operandGivenBy(op, *kind);
    if (!operand || !hasShapeOfOperand(op, *operand))
      return std::nullopt;
    ElementType given = *elementTypeOf(op->getOperand(*operand).getType());
    if (given != type && (!isInteger(given) || !isInteger(type)))
      return std::nullopt;
    return Replacement{op, std::nullopt, operand};
  }

  std::optional<unsigned> operandGivenBy(Operation *op, OpKind kind) {
    RangeFlow::OperandRanges operands = proofs.ranges.operandsOf(op);
    auto isEmpty = [](const ValueRanges &x) { return x.elements.isEmpty(); };
    if (llvm::any_of(operands, isEmpty))
      return std::nullopt;
    // With symbols, min(n, n + 1) is n.
    Symbols elements = proofs.symbols.elementsOf(op->getResult(0));
    if ((kind == OpKind::Min || kind == OpKind::Max) && !elements.empty())
      for (unsigned i : {0, 1})
        if (elements == proofs.symbols.elementsOf(op->getOperand(i)))
          return i;
    return operandChosenByRanges(kind, operands);
  }

  /// Whether the result has that operand's shape, in its type and at run time.
  bool hasShapeOfOperand(Operation *op, unsigned position) {
    Value x = op->getOperand(position);
    Type result = op->getResult(0).getType();
    if (shapeOf(x.getType()) != shapeOf(result) ||
        isa<TensorType>(x.getType()) != isa<TensorType>(result))
      return false;
    MaybeIndices large = proofs.symbols.extentsOf(x);
    auto fits = [&](auto extents) {
      auto [inner, outer] = extents;
      return literalOf(inner) == 1 ||
             proofs.symbols.checker().covers(outer, inner);
    };
    return llvm::all_of(op->getOperands(), [&](Value other) {
      MaybeIndices small = proofs.symbols.extentsOf(other);
      if (other == x || (small && small->empty()))
        return true;
      if (!small || !large || small->size() > large->size())
        return false;
      return llvm::all_of(
          llvm::zip(llvm::reverse(*small), llvm::reverse(*large)), fits);
    });
  }

  void decideBranch(Operation *op, const Choice &choice) {
    if (!proofs.ranges.isReachable(op->getBlock()) ||
        constantAttributeOf(choice.selector))
      return;
    Interval range = proofs.ranges.at(op->getOpOperand(0)).elements;
    ElementType type = *elementTypeOf(choice.selector.getType());
    if (choice.targetsFor(range).size() == 1 &&
        staticCountOf(choice.selector.getType()))
      decidedBranches.emplace_back(op,
                                   Interval::point(range.low).toElement(type));
  }

  Value build(const Replacement &replacement) {
    auto [op, constant, operand] = replacement;
    Type type = op->getResult(0).getType();
    Type element = getElementTypeOrSelf(type);
    Location location = op->getLoc();
    if (!operand)
      return ConstantOp::create(builder, location, makeDense(type, *constant));
    Value x = op->getOperand(*operand);
    if (constant) {
      Value only =
          ConstantOp::create(builder, location, makeDense(element, *constant));
      x = BroadcastToOp::create(builder, location, only,
                                ShapeOfOp::create(builder, location, x));
    } else if (x.getType() != type) {
      x = CastOp::create(builder, location, x, element, Overflow::Wrap);
    } else {
      return x;
    }
    x.setType(type);
    return x;
  }

  void replace(const Replacement &replacement) {
    Value result = replacement.op->getResult(0);
    builder.setInsertionPoint(replacement.op);
    result.replaceAllUsesWith(build(replacement));
    keeper.keep(result, builder);
  }

  /// Folding then takes the branch.
  void setSelector(Operation *branch, Element value) {
    Value selector = branch->getOperand(0);
    builder.setInsertionPoint(branch);
    branch->setOperand(
        0, ConstantOp::create(builder, branch->getLoc(),
                              makeSplat(selector.getType(), value)));
    keeper.keep(selector, builder);
  }

  Operation *function;
  Proofs proofs;
  OpBuilder builder{function->getContext()};
  FaultKeeper keeper{[this](Operation *op) { return proofs.canFault(op); }};
  /// The results of the ops on constants that folding has left.
  DenseSet<Value> leftConstants;
  std::vector<Replacement> replacements;
  std::vector<std::pair<Operation *, Element>> decidedBranches;
};

/// Those with a body, in nested modules too, of whatever dialect.
SmallVector<Operation *> functionsIn(Operation *root) {
  SmallVector<Operation *> functions;
  root->walk<WalkOrder::PreOrder>([&](FunctionOpInterface function) {
    if (!function.isExternal() &&
        function->hasTrait<OpTrait::IsIsolatedFromAbove>())
      functions.push_back(function);
    return WalkResult::skip();
  });
  return functions;
}

bool hasKeep(Operation *function) {
  return function->walk([](KeepOp) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

struct FoldRangesPass : ModulePass<FoldRangesPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FoldRangesPass)
  static constexpr StringLiteral kArgument = "pleat-fold-ranges";
  static constexpr StringLiteral kDescription =
      "Fold what the ranges of integers decide";

  explicit FoldRangesPass(const FoldOptions &options) : flags(*this, options) {}
  FoldRangesPass(const FoldRangesPass &other)
      : ModulePass(other), flags(*this, other.flags.get()) {}

  /// What has become constant is folded in turn. Faults have been reported, and
  /// the main fold may have used up the room for growth.
  [[nodiscard]] OpPassManager followUp() const {
    FoldOptions quiet = flags.get();
    quiet.onFault = OnFault::Ignore;
    quiet.floatFaults = FloatFaults::Ignore;
    quiet.explain = false;
    quiet.maxTotalGrowth = 0;
    OpPassManager manager(ModuleOp::getOperationName());
    manager.addPass(createFoldPass(quiet));
    manager.addPass(createInferShapesPass(quiet));
    manager.addPass(createSimplifyPass());
    return manager;
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    expandDeclarations(module);
    eraseDeadOps(module);
    FoldOptions options = flags.get();
    Reporter reporter(module, options);
    bool hasChanged = false;
    for (Operation *function : functionsIn(module))
      hasChanged |= RangeFolder(function).fold(reporter);
    OpPassManager manager = followUp();
    if (failed(reporter.finish()) ||
        (hasChanged && failed(runPipeline(manager, module))))
      return signalPassFailure();
    for (Operation *function : functionsIn(module))
      if (hasKeep(function))
        RangeFolder(function).moveKeeps();
    eraseDeadOps(module);
  }

  FoldFlags flags;
};

} // namespace

std::unique_ptr<Pass> createFoldRangesPass(const FoldOptions &options) {
  return std::make_unique<FoldRangesPass>(options);
}

} // namespace pleat
