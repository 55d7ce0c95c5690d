#include "passes/lower/tensors/Values.h"

#include "dialect/Constants.h"
#include "passes/lower/tensors/steps/Steps.h"
#include "pleat/Dialect.h"
#include "semantics/Errors.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace pleat::tensors {
namespace {

/// Bufferization stores a splat constant whole, so a larger one is a fill.
constexpr int64_t kMaxSplatElements = 1024;

} // namespace

bool isPleatOp(Operation *op) {
  return isa_and_present<PleatDialect>(op->getDialect());
}

bool lacksRank(Operation *op) {
  auto isUnranked = llvm::IsaPred<UnrankedTensorType>;
  return llvm::any_of(op->getOperandTypes(), isUnranked) ||
         llvm::any_of(op->getResultTypes(), isUnranked);
}

bool isReadByOtherDialects(Value value) {
  return !llvm::all_of(value.getUsers(), isPleatOp);
}

Lowered LoweredValues::operator[](Value value) {
  if (!known.contains(value)) {
    Lowered adopted = adopt(value);
    known.try_emplace(value, std::move(adopted));
  }
  return known.at(value);
}

/// For an argument, or the result of another dialect's op.
Lowered LoweredValues::adopt(Value value) {
  Shape shape = *shapeOf(value.getType());
  Indices sizes(shape.begin(), shape.end());
  if (std::optional<Element> splat = splatOf(value))
    return Lowered::of(Symbol::of(*splat), sizes);
  if (auto dim = value.getDefiningOp<tensor::DimOp>()) {
    std::optional<int64_t> axis = dim.getConstantIndex();
    auto source = dyn_cast<RankedTensorType>(dim.getSource().getType());
    Operation *producer = dim.getSource().getDefiningOp();
    bool isReady =
        !producer || !isPleatOp(producer) || known.contains(dim.getSource());
    if (axis && source && checkSupported(source).ok() && isReady &&
        *axis >= 0 && *axis < source.getRank())
      return Lowered::of((*this)[dim.getSource()].sizes[*axis].rep);
  }

  // What is made here serves every later use, so it goes next to the value.
  OpBuilder::InsertionGuard guard(emit);
  if (isa<BlockArgument>(value) &&
      value.getParentBlock() == firstOp->getBlock())
    emit.setInsertionPoint(firstOp);
  else
    emit.setInsertionPointAfterValue(value);
  ElementType type = *elementTypeOf(value.getType());
  if (!isa<TensorType>(value.getType()))
    return Lowered::of(emit.fromScalar(value, type));
  for (int64_t axis = 0; axis < std::ssize(shape); ++axis)
    if (shape[axis] == kDynamic)
      sizes[axis] = emit.indexOf(
          tensor::DimOp::create(emit, value, emit.asIndex(axis)).getResult());
  return emit.wrap(type, sizes, value);
}

Value LoweredValues::materialize(const Lowered &lowered, Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor)
    return emit.toScalar(emit.extract(lowered, {}), type);
  Type spelling = tensor.getElementType();
  bool isSplat = lowered.uniform && lowered.uniform->isLiteral();
  bool isShort = tensor.hasStaticShape() && tensor.getNumElements() > 0 &&
                 tensor.getNumElements() <= kMaxSplatElements;
  if (isSplat && isShort && spelling.isSignlessIntOrIndexOrFloat())
    return arith::ConstantOp::create(emit,
                                     makeSplat(type, lowered.uniform->literal));
  Value value = spelledAs(emit, lowered, spelling);
  if (value.getType() == type)
    return value;
  return tensor::CastOp::create(emit, type, value);
}

void LoweredValues::define(Value result, const Lowered &lowered) {
  known.try_emplace(result, lowered);
  if (isReadByOtherDialects(result))
    replacements[result] = materialize(lowered, result.getType());
}

void LoweredValues::replaceAll() {
  for (auto [result, replacement] : replacements)
    result.replaceAllUsesWith(replacement);
}

absl::StatusOr<Lowered> lowerConstant(Emitter &emit, TypedAttr attribute) {
  ElementType type = *elementTypeOf(attribute.getType());
  Shape shape = *shapeOf(attribute.getType());
  Indices sizes(shape.begin(), shape.end());
  if (std::optional<Element> splat = splatOf(attribute))
    return Lowered::of(Symbol::of(*splat), sizes);
  if (isSurelyEmpty(sizes))
    return Lowered::blank(type, sizes);

  auto tensor = cast<RankedTensorType>(attribute.getType());
  Type spelling = emit.signless(type);
  if (auto dense = dyn_cast<DenseElementsAttr>(attribute)) {
    if (!tensor.getElementType().isSignlessIntOrIndexOrFloat())
      attribute = dense.bitcast(spelling);
  } else {
    // Data that Pleat cannot read may still make sense to the next compiler.
    absl::StatusOr<Constant> constant = readConstant(attribute);
    if (!constant.ok() && causeOf(constant.status()) != Cause::Unsupported)
      return constant.status();
    // Upstream translates only a resource that has an axis, and whose elements
    // fill their bytes.
    if (constant.ok() && constant->count() == 1)
      return Lowered::of(Symbol::of(constant->at(0)), sizes);
    if (constant.ok() && bitWidth(type) < 8)
      spelling = emit.getI8Type();
    attribute = DenseResourceElementsAttr::get(
        tensor.clone(spelling),
        cast<DenseResourceElementsAttr>(attribute).getRawHandle());
  }
  return Lowered{type, sizes, arith::ConstantOp::create(emit, attribute)};
}

} // namespace pleat::tensors
