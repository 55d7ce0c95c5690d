#include "dialect/Definitions.h"

#include "semantics/structured/Definitions.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace pleat {
namespace {

MaybeShape listOf(std::optional<ArrayRef<int64_t>> attribute) {
  if (!attribute)
    return std::nullopt;
  return Shape(attribute->begin(), attribute->end());
}

/// The op's `overflow` attribute, or else the default for its result type.
Overflow modeFor(Operation *op, ElementType result) {
  auto mode = dyn_cast_if_present<OverflowAttr>(
      op->getInherentAttr("overflow").value_or(nullptr));
  if (mode)
    return mode.getValue();
  std::optional<OpKind> kind = kindOf(op);
  return kind ? defaultOverflow(*kind, result) : defaultOverflow(result);
}

ElementType elementTypeIn(Value value) {
  return *elementTypeOf(value.getType());
}

/// For a reduction or a scan.
template <class Op>
Accumulation accumulationOf(Op op) {
  ElementType type = elementTypeIn(op.getX());
  return {op.getCombineAttr().getValue(), type, modeFor(op, type)};
}

StructuredOpRef definitionOfAccessor(Operation *op) {
  return llvm::TypeSwitch<Operation *, StructuredOpRef>(op)
      .Case([](tensor::CastOp) { return structured::identity(); })
      .Case([](tensor::DimOp) { return structured::extentOf(); })
      .Case([](tensor::ExtractOp) { return structured::elementAt(); })
      .Case([](tensor::FromElementsOp from) {
        return structured::fromElements(*elementTypeOf(from.getType()),
                                        from.getType().getShape());
      });
}

} // namespace

StructuredOpRef ArgMaxOp::getDefinition() {
  return structured::findExtreme(Combiner::Max, elementTypeIn(getX()),
                                 getAxisAttr().getInt(), getKeepAxes());
}

StructuredOpRef ArgMinOp::getDefinition() {
  return structured::findExtreme(Combiner::Min, elementTypeIn(getX()),
                                 getAxisAttr().getInt(), getKeepAxes());
}

StructuredOpRef ArgSortOp::getDefinition() {
  return structured::sortPositions(elementTypeIn(getX()),
                                   getAxisAttr().getInt(), getDescending());
}

StructuredOpRef AssumeExtentOp::getDefinition() {
  return structured::assumeExtent(getAxisAttr().getInt(), getRange());
}

StructuredOpRef BroadcastToOp::getDefinition() {
  return structured::broadcastTo(shapeOf(getType()));
}

StructuredOpRef ConcatOp::getDefinition() {
  return structured::concat(getAxisAttr().getInt());
}

StructuredOpRef ExpandBlocksOp::getDefinition() {
  return structured::expandBlocks(getBlocks());
}

StructuredOpRef GatherOp::getDefinition() {
  return structured::gather(getAxisAttr().getInt());
}

StructuredOpRef GatherNdOp::getDefinition() {
  return structured::gatherNd(static_cast<int64_t>(getBatchAxes().value_or(0)));
}

StructuredOpRef IotaOp::getDefinition() {
  return structured::iota(*elementTypeOf(getType()), overflowOf(*this),
                          getAxisAttr().getInt(), shapeOf(getType()));
}

StructuredOpRef LookupOp::getDefinition() { return structured::lookup(); }

StructuredOpRef MatmulOp::getDefinition() {
  return structured::matmul(elementTypeIn(getA()), elementTypeIn(getB()),
                            elementTypeIn(getResult()), overflowOf(*this));
}

StructuredOpRef PadOp::getDefinition() { return structured::pad(); }

StructuredOpRef ReduceOp::getDefinition() {
  return structured::reduce(accumulationOf(*this), getAxes(), getKeepAxes());
}

StructuredOpRef ReshapeOp::getDefinition() {
  return structured::reshape(shapeOf(getType()));
}

StructuredOpRef ScanOp::getDefinition() {
  return structured::scan(accumulationOf(*this), getAxisAttr().getInt());
}

StructuredOpRef ScatterOp::getDefinition() {
  return structured::scatter(getCombineAttr().getValue(),
                             modeFor(*this, elementTypeIn(getX())));
}

StructuredOpRef ShapeOfOp::getDefinition() { return structured::shapeOf(); }

StructuredOpRef SliceOp::getDefinition() {
  return structured::slice({listOf(getAxes()), listOf(getStart()),
                            listOf(getStop()), listOf(getStep())});
}

StructuredOpRef SortOp::getDefinition() {
  return structured::sort(elementTypeIn(getX()), getAxisAttr().getInt(),
                          getDescending());
}

StructuredOpRef TransposeOp::getDefinition() {
  return structured::transpose(getPermutation());
}

StructuredOpRef UpdateSliceOp::getDefinition() {
  return structured::updateSlice();
}

StructuredOpRef WindowsOp::getDefinition() {
  return structured::windows(
      {*listOf(getAxes()), listOf(getStrides()), listOf(getDilations())});
}

bool isAccessor(Operation *op) {
  return isa<tensor::CastOp, tensor::DimOp, tensor::ExtractOp,
             tensor::FromElementsOp>(op);
}

bool hasDefinition(Operation *op) {
  if (!isAccessor(op))
    return isValueOp(op);
  auto isSupported = [](Type type) { return checkSupported(type).ok(); };
  return llvm::all_of(op->getOperandTypes(), isSupported) &&
         isSupported(op->getResult(0).getType());
}

OpInstance instanceOf(Operation *op) {
  Type type = op->getResult(0).getType();
  OpInstance instance{.type = *elementTypeOf(type), .declared = shapeOf(type)};
  if (kindOf(op))
    instance.definition = Elementwise{typedOpOf(op)};
  else if (auto structured = dyn_cast<StructuredOpInterface>(op))
    instance.definition = structured.getDefinition();
  else
    instance.definition = definitionOfAccessor(op);
  return instance;
}

SmallVector<Value> boundsOf(Operation *op) {
  auto structured = dyn_cast<StructuredOpInterface>(op);
  if (!structured)
    return {};
  StructuredOpRef definition = structured.getDefinition();
  SmallVector<Value> bounds;
  for (auto [i, operand] : llvm::enumerate(op->getOperands()))
    if (definition->roleOf(i) == Role::Bounds)
      bounds.push_back(operand);
  return bounds;
}

std::optional<OpKind> kindOf(Operation *op) {
  if (auto elementwise = dyn_cast<ElementwiseOp>(op))
    return elementwise.getKind();
  return std::nullopt;
}

Overflow overflowOf(Operation *op) {
  return modeFor(op, elementTypeIn(op->getResult(0)));
}

TypedOp typedOpOf(Operation *op) {
  TypedOp typed{*kindOf(op), {}, elementTypeIn(op->getResult(0))};
  for (OpOperand &operand : op->getOpOperands())
    typed.operands[operand.getOperandNumber()] = elementTypeIn(operand.get());
  typed.overflow = modeFor(op, typed.result);
  if (auto quantize = dyn_cast<QuantizeOp>(op);
      quantize && quantize.getRounding())
    typed.rounding = quantize.getRoundingAttr().getValue();
  return typed;
}

} // namespace pleat
