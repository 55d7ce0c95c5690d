#include "dialect/Identities.h"

#include "dialect/Constants.h"
#include "dialect/Faulting.h"
#include "dialect/SmallValues.h"
#include "eval/Interop.h"
#include "eval/kernels/FloatMode.h"
#include "pleat/Identities.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace pleat {
namespace {

using enum OpKind;

/// Whether every element of `value` equals `number`.
bool isAll(Value value, double number) {
  DefaultFloatMode mode;
  std::optional<Element> splat = splatOf(value);
  return splat && splat->toDouble() == number;
}

/// The operand of `value`'s op, if that op is a `kind` that keeps its type.
Value through(Value value, OpKind kind) {
  Operation *op = value.getDefiningOp();
  if (!op || kindOf(op) != kind ||
      op->getOperand(0).getType() != value.getType())
    return nullptr;
  return op->getOperand(0);
}

Value unaryIdentity(Operation *op, const TypedOp &typed) {
  Value x = op->getOperand(0);
  if (changesNothing(typed.kind, typed.result))
    return x;
  Value inner = through(x, typed.kind);
  if (!inner)
    return nullptr;
  if (isIdempotent(typed.kind, typed.result))
    return x;
  Overflow innerMode = typedOpOf(x.getDefiningOp()).overflow;
  bool isUndone = undoesItself(typed.kind, typed.result, typed.overflow) &&
                  undoesItself(typed.kind, typed.result, innerMode);
  return isUndone ? inner : nullptr;
}

Value binaryIdentity(Operation *op, const TypedOp &typed) {
  auto isNeutralSplat = [&](Value c, bool isRight) {
    std::optional<Element> splat = splatOf(c);
    return splat &&
           isNeutral(typed.kind, typed.result, toScalar(*splat), isRight);
  };
  Value a = op->getOperand(0);
  Value b = op->getOperand(1);
  if (a == b && keepsEqualOperands(typed.kind, typed.result))
    return a;
  if (isNeutralSplat(b, /*isRight=*/true))
    return a;
  return isNeutralSplat(a, /*isRight=*/false) ? b : nullptr;
}

/// Whether an integer op gives 0 whatever its other operand is. No float op
/// does, because of NaN and infinity.
bool givesZero(Operation *op, const TypedOp &typed) {
  if (isFloat(typed.result) || op->getNumOperands() != 2)
    return false;
  Value a = op->getOperand(0);
  Value b = op->getOperand(1);
  // x - x -> 0
  if (llvm::is_contained({Sub, BitXor, Xor}, typed.kind))
    return a == b;
  // x * 0 -> 0
  return llvm::is_contained({Mul, BitAnd, And}, typed.kind) &&
         (isAll(a, 0) || isAll(b, 0));
}

Value elementwiseIdentity(Operation *op, RewriterBase &rewriter) {
  TypedOp typed = typedOpOf(op);
  Type type = op->getResult(0).getType();
  if (givesZero(op, typed) && staticCountOf(type) &&
      llvm::all_of(op->getOperandTypes(), staticCountOf))
    return ConstantOp::create(rewriter, op->getLoc(),
                              makeSplat(type, {typed.result, 0}));

  Value result;
  if (typed.arity() == 1) {
    result = unaryIdentity(op, typed);
  } else if (typed.arity() == 2) {
    result = binaryIdentity(op, typed);
  } else if (auto select = dyn_cast<SelectOp>(op)) {
    // select(true, a, b) -> a; select(c, a, a) -> a
    if (isAll(select.getCondition(), 1) || select.getA() == select.getB())
      result = select.getA();
    else if (isAll(select.getCondition(), 0))
      result = select.getB();
  }
  if (!result || typed.arity() == 1)
    return result;

  // An operand that is dropped must not have broadcast the one that is kept.
  auto fits = [&](Value operand) { return fitsInside(operand, result); };
  return llvm::all_of(op->getOperands(), fits) ? result : nullptr;
}

Value transposeIdentity(TransposeOp op, RewriterBase &rewriter) {
  // transpose(x, [0, 1, ...]) -> x
  if (llvm::is_sorted(op.getPermutation()) &&
      isa<RankedTensorType>(op.getX().getType()))
    return op.getX();
  // transpose(transpose(x)) -> transpose(x)
  auto inner = op.getX().getDefiningOp<TransposeOp>();
  if (!inner || canFault(inner) || canFault(op) ||
      inner.getPermutation().size() != op.getPermutation().size())
    return nullptr;
  Shape both;
  for (int64_t axis : op.getPermutation())
    both.push_back(inner.getPermutation()[axis]);
  if (llvm::is_sorted(both) && inner.getX().getType() == op.getType())
    return inner.getX();
  auto merged =
      TransposeOp::create(rewriter, op.getLoc(), inner.getX(), asArray(both));
  merged.getResult().setType(op.getType());
  return merged;
}

bool hasUnitSteps(SliceOp op) {
  auto isOne = [](int64_t step) { return step == 1; };
  if (op.getBounds().size() < 3)
    return llvm::all_of(op.getStep().value_or(ArrayRef<int64_t>()), isOne);
  return llvm::all_of(toShape(SmallValues().entriesOf(op.getBounds().back())),
                      isOne);
}

Value layoutIdentity(Operation *op, RewriterBase &rewriter) {
  if (auto transpose = dyn_cast<TransposeOp>(op))
    return transposeIdentity(transpose, rewriter);
  // concat(x) -> x
  if (isa<ConcatOp>(op) && op->getNumOperands() == 1)
    return op->getOperand(0);

  Type type = op->getResult(0).getType();
  if (!isa<BroadcastToOp, ReshapeOp, SliceOp>(op) || !staticCountOf(type) ||
      canFault(op))
    return nullptr;
  Value x = op->getOperand(0);
  // x[:] -> x
  if (auto slice = dyn_cast<SliceOp>(op))
    return hasUnitSteps(slice) ? x : nullptr;
  // reshape(x) to its own shape -> x; and likewise broadcast_to
  if (x.getType() == type)
    return x;
  // reshape(reshape(x)) -> reshape(x); and likewise broadcast_to
  Operation *inner = x.getDefiningOp();
  if (!inner || inner->getName() != op->getName() || canFault(inner))
    return nullptr;
  // A computed shape may be the last use of an op that can fault.
  for (Value bound : boundsOf(inner))
    if (!constantAttributeOf(bound))
      return nullptr;
  if (inner->getOperand(0).getType() == type)
    return inner->getOperand(0);
  Operation *merged = rewriter.create(
      op->getLoc(), op->getName().getIdentifier(), inner->getOperand(0), type);
  return merged->getResult(0);
}

/// shape_of(x) -> a constant, if the shape is static
Value shapeIdentity(ShapeOfOp op, RewriterBase &rewriter) {
  MaybeShape shape = shapeOf(op.getX().getType());
  if (!shape || !isStatic(*shape) || !staticCountOf(op.getType()))
    return nullptr;
  return ConstantOp::create(rewriter, op.getLoc(),
                            rewriter.getI64TensorAttr(asArray(*shape)));
}

/// The operands that `result` may no longer depend on.
SmallVector<Value> droppedOperands(Operation *op, Value result) {
  if (isa<SelectOp, ShapeOfOp>(op) || constantAttributeOf(result))
    return op->getOperands();
  return boundsOf(op);
}

struct IdentityPattern : RewritePattern {
  IdentityPattern(OperationName name, MLIRContext *context)
      : RewritePattern(name.getStringRef(), 1, context) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    FaultKeeper keeper;
    return applyIdentity(op, rewriter, keeper);
  }
};

} // namespace

bool fitsInside(Value other, Value x) {
  MaybeShape small = shapeOf(other.getType());
  MaybeShape large = shapeOf(x.getType());
  if (other == x || (small && small->empty()))
    return true;
  if (!small || !large || small->size() > large->size())
    return false;
  auto fits = [](auto extents) {
    auto [a, b] = extents;
    return a == 1 || (a == b && a != kDynamic);
  };
  return llvm::all_of(llvm::zip(llvm::reverse(*small), llvm::reverse(*large)),
                      fits);
}

LogicalResult applyIdentity(Operation *op, RewriterBase &rewriter,
                            FaultKeeper &keeper) {
  // keep(constant) -> nothing
  if (auto keep = dyn_cast<KeepOp>(op)) {
    if (keep.getX().getDefiningOp() && !constantAttributeOf(keep.getX()))
      return failure();
    rewriter.eraseOp(op);
    return success();
  }
  if (!isValueOp(op))
    return failure();

  rewriter.setInsertionPoint(op);
  Value result;
  if (kindOf(op))
    result = elementwiseIdentity(op, rewriter);
  else if (auto shapeOf = dyn_cast<ShapeOfOp>(op))
    result = shapeIdentity(shapeOf, rewriter);
  else
    result = layoutIdentity(op, rewriter);
  if (!result || result.getType() != op->getResult(0).getType())
    return failure();

  if (!op->use_empty())
    for (Value operand : droppedOperands(op, result))
      if (operand != result)
        keeper.keep(operand, rewriter);
  keeper.forget(op);
  rewriter.replaceOp(op, result);
  return success();
}

void populateIdentityPatterns(RewritePatternSet &patterns) {
  MLIRContext *context = patterns.getContext();
  for (RegisteredOperationName name :
       context->getRegisteredOperationsByDialect("pleat"))
    patterns.add<IdentityPattern>(name, context);
}

} // namespace pleat
