// The ops that a builder adds.
#include "api/BuilderState.h"
#include "dialect/Custom.h"
#include "eval/Interop.h"
#include "eval/frontend/OpRequest.h"
#include "semantics/Errors.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/DialectResourceBlobManager.h"

namespace pleat {
namespace {

/// A constant up to this size is copied, so that it prints as its values.
constexpr int64_t kMaxCopiedBytes = 1024;

} // namespace

Value GraphBuilder::fail(const absl::Status &status) const {
  return state->fail(status);
}

Value GraphBuilder::addOp(const detail::OpRequest &request) {
  absl::StatusOr<State::Operands> resolved = state->resolve(request.operands);
  if (!resolved.ok())
    return failed(resolved.status());
  mlir::Builder &builder = state->builder;
  mlir::OperationState description(state->nextLocation(),
                                   fmt::format("pleat.{}", request.mnemonic));
  description.addOperands(*resolved);
  // An unranked type promises nothing, so any inferred shape agrees with it.
  description.addTypes(
      typeFor(builder.getContext(), TensorSpec::unranked(request.type)));
  for (const detail::MaybeAttribute &attribute :
       {detail::mode(builder, request.overflow),
        detail::mode(builder, request.rounding),
        request.axis ? detail::axis(builder, *request.axis) : std::nullopt,
        detail::mode(builder, request.combiner),
        detail::countIfAny(builder, "batch_axes", request.batchAxes),
        detail::flag(builder, request.flag, !request.flag.empty())})
    if (attribute)
      description.attributes.push_back(*attribute);
  for (auto [name, list] : request.lists)
    description.attributes.push_back(
        *detail::list(builder, name, asArray(list)));
  mlir::OwningOpRef<mlir::Operation *> op =
      mlir::Operation::create(description);

  absl::StatusOr<mlir::Type> type = inferUnshapedType(*op);
  if (faultOf(type.status()))
    return fail(type.status());
  if (!type.ok())
    return fail(invalid("{} {}", request.mnemonic, messageOf(type.status())));
  absl::StatusOr<MaybeShape> shape = state->knowledge.resultShapeOf(*op);
  // A fault that only symbols show is left for run time, as it rejects no
  // program.
  if (!shape.ok())
    shape = SmallValues().resultShapeOf(*op);
  if (!shape.ok())
    return fail(shape.status());
  auto tensor = llvm::dyn_cast<mlir::TensorType>(*type);
  op->getResult(0).setType(tensor ? tensorOf(*shape, tensor.getElementType())
                                  : *type);
  bool declares = llvm::isa<AssumeRangeOp, AssumeExtentOp>(*op);
  Value result = state->append(op.release(), request.operands).front();
  // A declaration is checked even if nothing uses its result.
  if (declares)
    state->appendOp(KeepOp::getOperationName(), {result});
  return result;
}

GraphBuilder &GraphBuilder::at(const SourceLocation &location) {
  state->source = location;
  state->location = toLocation(state->builder.getContext(), location);
  return *this;
}

Value GraphBuilder::input(const TensorSpec &spec) {
  if (absl::Status status = checkSpec(spec); !status.ok())
    return state->fail(status);
  state->lineage.arguments.push_back(state->lineage.valueCount);
  return state->track(
      state->block.addArgument(typeFor(state->builder.getContext(), spec),
                               state->location),
      /*isRunTime=*/true);
}

Value GraphBuilder::addScalar(Scalar value) { return state->addScalar(value); }

Value GraphBuilder::State::addScalar(Scalar value) {
  if (absl::Status status = checkType(value.type); !status.ok())
    return fail(status);
  mlir::OpBuilder detached(builder.getContext());
  mlir::Type type = mlirTypeOf(detached.getContext(), value.type);
  auto op = ConstantOp::create(detached, nextLocation(),
                               makeSplat(type, toElement(value)));
  return append(op, {}).front();
}

Value GraphBuilder::addTensor(const Tensor &value) {
  if (absl::Status status = value.check(); !status.ok())
    return state->fail(status);
  absl::StatusOr<Constant> shared = toConstant(value);
  if (!shared.ok())
    return state->fail(shared.status());

  const Constant &data = *shared;
  mlir::OpBuilder detached(state->builder.getContext());
  auto type = llvm::cast<mlir::ShapedType>(
      typeFor(detached.getContext(), value.spec()));
  mlir::TypedAttr attribute;
  if (data.splat || data.bytes() <= kMaxCopiedBytes) {
    attribute = makeDense(type, data);
  } else {
    state->borrowed->push_back(data.storage);
    attribute = mlir::DenseResourceElementsAttr::get(
        type, fmt::format("constant_{}", state->context->borrowedBlobs++),
        mlir::UnmanagedAsmResourceBlob::allocateWithAlign(
            llvm::ArrayRef(static_cast<const char *>(data.data), data.bytes()),
            byteWidth(data.type)));
  }
  auto op = ConstantOp::create(detached, state->nextLocation(), attribute);
  return state->append(op, {}).front();
}

Value GraphBuilder::assumeShape(const Value &x, ExtentsRef shape) {
  absl::StatusOr<TensorSpec> known = specOf(x);
  if (!known.ok())
    return failed(known.status());
  absl::StatusOr<Shape> both =
      meetShapes(known->shape.value_or(toExtents(shape)), shape);
  if (!both.ok())
    return state->fail(both.status());
  TensorSpec spec{known->type, toExtents(*both)};
  if (absl::Status status = checkSpec(spec); !status.ok())
    return state->fail(status);
  if (spec.shape == known->shape)
    return x;
  mlir::OpBuilder detached(state->builder.getContext());
  auto op = mlir::tensor::CastOp::create(detached, state->nextLocation(),
                                         typeFor(detached.getContext(), spec),
                                         state->values[x.index]);
  return state->append(op, {x}).front();
}

Value GraphBuilder::toScalar(const Value &x) {
  Value ranked = assumeShape(x, {});
  if (!ranked.ok() || specOf(ranked)->isScalar)
    return ranked;
  mlir::OpBuilder detached(state->builder.getContext());
  auto op = mlir::tensor::ExtractOp::create(detached, state->nextLocation(),
                                            state->values[ranked.index],
                                            mlir::ValueRange());
  return state->append(op, {ranked}).front();
}

absl::StatusOr<std::vector<Value>>
GraphBuilder::addCustom(std::string_view name, absl::Span<const Value> inputs,
                        const Attributes &attributes,
                        absl::Span<const TensorSpec> outputs) {
  PLEAT_TRY_ASSIGN(State::Operands operands, state->resolve(inputs));
  mlir::OpBuilder detached(state->builder.getContext());
  mlir::MLIRContext *context = detached.getContext();
  absl::StatusOr<mlir::DictionaryAttr> config =
      toDictionary(context, attributes);
  if (!config.ok())
    return state->fail(config.status()).error;
  ShapeQuery query = queryFor(operands, attributes, state->knowledge);
  query.outputs.assign(outputs.begin(), outputs.end());
  absl::StatusOr<Specs> specs =
      outputsOfCall(CustomKernels::of(context), name, std::move(query));
  if (!specs.ok())
    return state->fail(specs.status()).error;

  auto types = llvm::map_to_vector(
      *specs, [&](const TensorSpec &spec) { return typeFor(context, spec); });
  auto op = CustomOp::create(detached, state->nextLocation(), types,
                             detached.getStringAttr(name), operands, *config);
  return state->append(op, inputs);
}

} // namespace pleat
