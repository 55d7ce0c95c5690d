#include "passes/fold/Reshaping.h"

#include "dialect/Constants.h"
#include "dialect/Definitions.h"
#include "passes/fold/Broadcasts.h"
#include "passes/globals/GlobalAnalysis.h"
#include "passes/import/Moves.h"
#include "passes/import/quant/Casts.h"
#include "passes/import/quant/Storage.h"
#include "passes/import/stablehlo/StableHlo.h"
#include "pleat/Dialect.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace pleat {
namespace {

RankedTensorType tensorTypeOf(Value value) {
  return cast<RankedTensorType>(value.getType());
}

/// Whether it gives one static tensor, and takes only static ones.
bool hasStaticTensors(Operation *op) {
  auto isStaticType = [](Type type) {
    return !isa<ShapedType>(type) ||
           (isa<RankedTensorType>(type) && staticCountOf(type) > 0 &&
            checkSupported(withStorageType(type)).ok());
  };
  return op->getNumResults() == 1 &&
         isa<RankedTensorType>(op->getResult(0).getType()) &&
         llvm::all_of(op->getResultTypes(), isStaticType) &&
         llvm::all_of(op->getOperandTypes(), isStaticType);
}

/// Whether it fills its one output, without reading it or the loops' indices.
bool fillsItsOutput(linalg::LinalgOp nest) {
  OpOperand *output = nest.getDpsInitOperand(0);
  return nest.getMatchingIndexingMap(output).isPermutation() &&
         !nest.payloadUsesValueFromOperand(output) && !nest.hasIndexSemantics();
}

bool isElementwiseNest(linalg::LinalgOp nest) {
  auto isPlain = [](AffineMap map) {
    return map.isProjectedPermutation(/*allowZeroInResults=*/true);
  };
  return fillsItsOutput(nest) &&
         nest.getIndexingMapsArray().back().isIdentity() &&
         llvm::all_of(nest.getIndexingMapsArray(), isPlain) &&
         nest.getBlock()->getNumArguments() == nest->getNumOperands();
}

Value createBlank(OpBuilder &builder, Location location,
                  RankedTensorType type) {
  return tensor::EmptyOp::create(builder, location, type, ValueRange());
}

/// A parallel `linalg.generic` with no body. `maps` is for its inputs.
linalg::GenericOp createNest(OpBuilder &builder, Location location,
                             RankedTensorType type, ValueRange inputs,
                             SmallVector<AffineMap> maps) {
  maps.push_back(builder.getMultiDimIdentityMap(type.getRank()));
  SmallVector<utils::IteratorType> loops(type.getRank(),
                                         utils::IteratorType::parallel);
  return linalg::GenericOp::create(builder, location, type, inputs,
                                   createBlank(builder, location, type), maps,
                                   loops);
}

bool isConcatenation(Operation *op) {
  return op->getName().stripDialect().starts_with("concat");
}

/// Empty unless `op` is a transpose.
SmallVector<int64_t> permutationOf(Operation *op) {
  if (op->getName().stripDialect() != "transpose")
    return {};
  if (auto axes = op->getAttrOfType<DenseI64ArrayAttr>("permutation"))
    return SmallVector<int64_t>(axes.asArrayRef());
  if (auto axes = op->getAttrOfType<DenseI32ArrayAttr>("perms"))
    return llvm::to_vector_of<int64_t>(axes.asArrayRef());
  return {};
}

/// A tensor that has only a shape to give, and takes no room.
Value createShapeHolder(OpBuilder &builder, Location location,
                        RankedTensorType type) {
  Element zero{*elementTypeOf(type)};
  return ConstantOp::create(builder, location, makeSplat(type, zero));
}

/// The op reads the weight for its shape alone, and must not keep it alive.
void releaseWeight(ExpandBlocksOp blocks) {
  OpBuilder builder(blocks);
  Value like = blocks.getLike();
  bool isStored = constantAttributeOf(like) || isLoadedFromGlobal(like);
  if (isStored && staticCountOf(like.getType()))
    blocks.getLikeMutable().set(
        createShapeHolder(builder, blocks.getLoc(), tensorTypeOf(like)));
}

/// Unlike a broadcast and a reshape, this also serves for a partial block.
Value transposeBlocks(OpBuilder &builder, TransposeOp transpose,
                      ExpandBlocksOp blocks) {
  Location location = blocks.getLoc();
  ArrayRef<int64_t> permutation = transpose.getPermutation();
  Value scales =
      TransposeOp::create(builder, location, blocks.getScales(), permutation);
  Value like = createShapeHolder(builder, location, tensorTypeOf(transpose));
  return ExpandBlocksOp::create(
      builder, location, scales, like,
      applyPermutation(blocks.getBlocks(), permutation));
}

} // namespace

// Elementwise ops.

std::optional<ElementwiseSource> ElementwiseSource::of(Operation *op) {
  if (!hasStaticTensors(op) || hasOpMapping(op))
    return std::nullopt;
  bool isElementwise = false;
  if (auto nest = dyn_cast<linalg::LinalgOp>(op))
    isElementwise = isElementwiseNest(nest) && !onlyMovesElements(op);
  else
    isElementwise = kindOf(op) || OpTrait::hasElementwiseMappableTraits(op) ||
                    !tosaElementwiseOperands(op).empty() ||
                    isHloElementwise(op) || isQuantizationCast(op);
  if (!isElementwise || ElementwiseSource{op}.tensors().empty())
    return std::nullopt;
  return ElementwiseSource{op};
}

SmallVector<OpOperand *> ElementwiseSource::tensors() const {
  MutableArrayRef<OpOperand> operands = tosaElementwiseOperands(op);
  if (operands.empty())
    operands = op->getOpOperands();
  if (isa<linalg::LinalgOp>(op))
    operands = operands.drop_back();
  SmallVector<OpOperand *> found;
  for (OpOperand &operand : operands)
    if (shapeOf(operand.get().getType()) != Shape())
      found.push_back(&operand);
  return found;
}

Shape ElementwiseSource::coreShapeOf(OpOperand &operand, ShapeRef own) const {
  Shape core(tensorTypeOf(op->getResult(0)).getRank(), 1);
  auto nest = dyn_cast<linalg::LinalgOp>(op);
  if (!nest) {
    llvm::copy(own, core.end() - own.size());
    return core;
  }
  AffineMap map = nest.getMatchingIndexingMap(&operand);
  for (auto [index, extent] : llvm::zip_equal(map.getResults(), own))
    if (auto loop = dyn_cast<AffineDimExpr>(index))
      core[loop.getPosition()] = extent;
  return core;
}

bool ElementwiseSource::readsAsItIs(OpOperand &operand) const {
  if (auto nest = dyn_cast<linalg::LinalgOp>(op))
    return nest.getMatchingIndexingMap(&operand).isIdentity();
  return shapeOf(operand.get().getType()) ==
         shapeOf(op->getResult(0).getType());
}

Value ElementwiseSource::spread(OpBuilder &builder, OpOperand &operand) const {
  Value value = operand.get();
  Type element = getElementTypeOrSelf(value);
  RankedTensorType type = tensorTypeOf(op->getResult(0)).clone(element);
  auto nest = dyn_cast<linalg::LinalgOp>(op);
  if (!nest) {
    if (value.getType() == type)
      return value;
    Shape core = coreShapeOf(operand, *shapeOf(value.getType()));
    return createBroadcast(*broadcastDialectOf(op), builder, op->getLoc(),
                           value, core, type);
  }

  AffineMap map = nest.getMatchingIndexingMap(&operand);
  if (map.isIdentity())
    return value;
  linalg::GenericOp copy =
      createNest(builder, op->getLoc(), type, value, {map});
  OpBuilder::InsertionGuard guard(builder);
  Block *body = builder.createBlock(&copy.getRegion(), {}, {element, element},
                                    {op->getLoc(), op->getLoc()});
  linalg::YieldOp::create(builder, op->getLoc(), body->getArgument(0));
  return copy.getResult(0);
}

bool ElementwiseSource::isLike(const ElementwiseSource &other) const {
  if (op == other.op)
    return true;
  SmallVector<OpOperand *> own = tensors();
  if (op->getName() != other.op->getName() ||
      op->getAttrDictionary() != other.op->getAttrDictionary() ||
      op->getPropertiesAsAttribute() != other.op->getPropertiesAsAttribute() ||
      op->getNumOperands() != other.op->getNumOperands() ||
      own.size() != other.tensors().size() ||
      getElementTypeOrSelf(op->getResult(0)) !=
          getElementTypeOrSelf(other.op->getResult(0)))
    return false;

  auto nest = dyn_cast<linalg::LinalgOp>(op);
  for (OpOperand &operand : op->getOpOperands()) {
    Value theirs = other.op->getOperand(operand.getOperandNumber());
    bool isReplaced =
        llvm::is_contained(own, &operand) || (nest && nest.isDpsInit(&operand));
    if (getElementTypeOrSelf(operand.get()) != getElementTypeOrSelf(theirs) ||
        (!isReplaced && operand.get() != theirs))
      return false;
  }
  return !nest || OperationEquivalence::isRegionEquivalentTo(
                      &op->getRegion(0), &other.op->getRegion(0),
                      OperationEquivalence::IgnoreLocations);
}

Operation *ElementwiseSource::rebuild(OpBuilder &builder,
                                      ValueRange operands) const {
  RankedTensorType type = tensorTypeOf(operands.front())
                              .clone(getElementTypeOrSelf(op->getResult(0)));
  SmallVector<Value> all(op->getOperands());
  for (auto [old, value] : llvm::zip_equal(tensors(), operands))
    all[old->getOperandNumber()] = value;
  if (!isa<linalg::LinalgOp>(op)) {
    Operation *copy = builder.clone(*op);
    copy->setOperands(all);
    copy->getResult(0).setType(type);
    return copy;
  }

  all.pop_back();
  // An input is a scalar, or else has the shape of the result.
  SmallVector<AffineMap> maps;
  for (Value input : all)
    maps.push_back(AffineMap::getMinorIdentityMap(
        type.getRank(), shapeOf(input.getType())->size(), op->getContext()));
  linalg::GenericOp nest = createNest(builder, op->getLoc(), type, all, maps);
  IRMapping mapping;
  op->getRegion(0).cloneInto(&nest.getRegion(), mapping);
  return nest;
}

// Moves.

std::optional<MoveSource> MoveSource::of(Operation *op) {
  if (!hasStaticTensors(op) || !onlyMovesElements(op) ||
      op->getNumOperands() == 0)
    return std::nullopt;
  auto nest = dyn_cast<linalg::LinalgOp>(op);
  if (nest ? nest.getNumDpsInputs() != 1 || !fillsItsOutput(nest)
           : op->getNumRegions() != 0)
    return std::nullopt;

  MoveSource move{op};
  Type element = getElementTypeOrSelf(op->getResult(0));
  int64_t count = 0;
  for (Value tensor : move.tensors()) {
    if (!isa<TensorType>(tensor.getType()) ||
        getElementTypeOrSelf(tensor) != element)
      return std::nullopt;
    count += *staticCountOf(tensor.getType());
  }
  // PartialTiles.h deals with the padding of a pack.
  if (isa<linalg::PackOp, linalg::UnPackOp>(op))
    return move;
  // Any other operand of that type may be a filler, which has no narrow form.
  auto mayBeData = [&](Value other) {
    return getElementTypeOrSelf(other) == element;
  };
  OperandRange others = op->getOperands().drop_front(move.tensors().size());
  bool mayHaveFiller = !nest && llvm::any_of(others, mayBeData);
  bool grows = *staticCountOf(op->getResult(0).getType()) > count;
  if (grows || mayHaveFiller)
    return std::nullopt;
  return move;
}

OperandRange MoveSource::tensors() const {
  return isConcatenation(op) ? op->getOperands()
                             : op->getOperands().take_front(1);
}

bool MoveSource::isReshape() const {
  return op->getName().stripDialect().ends_with("shape");
}

Type MoveSource::elementAfter(Type element) const {
  if (!isQuantized(element) || isa<quant::UniformQuantizedType>(element))
    return element;
  auto perAxis = dyn_cast<quant::UniformQuantizedPerAxisType>(element);
  SmallVector<int64_t> permutation = permutationOf(op);
  if (!perAxis ||
      !llvm::is_contained(permutation, perAxis.getQuantizedDimension()))
    return nullptr;
  auto *place = llvm::find(permutation, perAxis.getQuantizedDimension());
  return quant::UniformQuantizedPerAxisType::get(
      perAxis.getFlags(), perAxis.getStorageType(), perAxis.getExpressedType(),
      perAxis.getScales(), perAxis.getZeroPoints(),
      static_cast<int32_t>(place - permutation.begin()),
      perAxis.getStorageTypeMin(), perAxis.getStorageTypeMax());
}

Value MoveSource::rebuild(OpBuilder &builder, ValueRange operands) const {
  for (Value operand : operands)
    if (auto blocks = operand.getDefiningOp<ExpandBlocksOp>())
      releaseWeight(blocks);
  if (auto blocks = operands.front().getDefiningOp<ExpandBlocksOp>())
    if (auto transpose = dyn_cast<TransposeOp>(op))
      return transposeBlocks(builder, transpose, blocks);

  Type element = elementAfter(getElementTypeOrSelf(operands.front()));
  RankedTensorType type = tensorTypeOf(op->getResult(0)).clone(element);
  auto quantized = dyn_cast<quant::QuantizedType>(element);
  if (!quantized || op->getName().getDialectNamespace() == "stablehlo")
    return cloneFor(builder, operands, type);

  // Elsewhere a move cannot change its element type, so it takes the integers.
  Type storage =
      builder.getIntegerType(quantized.getStorageTypeIntegralWidth());
  SmallVector<Value> stored;
  for (Value operand : operands)
    stored.push_back(quant::StorageCastOp::create(
        builder, op->getLoc(), tensorTypeOf(operand).clone(storage), operand));
  Value moved = cloneFor(builder, stored, type.clone(storage));
  return quant::StorageCastOp::create(builder, op->getLoc(), type, moved);
}

Value MoveSource::cloneFor(OpBuilder &builder, ValueRange operands,
                           RankedTensorType type) const {
  bool hasDestination = isa<DestinationStyleOpInterface>(op);
  Value blank =
      hasDestination ? createBlank(builder, op->getLoc(), type) : nullptr;

  Operation *copy = builder.clone(*op);
  copy->setOperands(0, operands.size(), operands);
  copy->getResult(0).setType(type);
  if (hasDestination)
    copy->setOperand(1, blank);
  for (Region &body : copy->getRegions())
    for (BlockArgument argument : body.getArguments())
      argument.setType(type.getElementType());
  if (auto pack = dyn_cast<linalg::PackOp>(copy))
    pack.getPaddingValueMutable().clear();
  return copy->getResult(0);
}

} // namespace pleat
