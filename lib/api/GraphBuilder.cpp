// The ops that a builder adds.
#include "api/BuilderState.h"
#include "dialect/Custom.h"
#include "eval/Interop.h"
#include "semantics/Errors.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/DialectResourceBlobManager.h"

namespace pleat {
namespace {

/// A constant up to this size is copied, so that it prints as its values.
constexpr int64_t kMaxCopiedBytes = 1024;

absl::Status asFault(const absl::Status &status) {
  return faultStatus(FaultKind::ShapeMismatch, messageOf(status));
}

absl::Status checkMode(std::optional<Overflow> overflow) {
  return overflow > Overflow::Saturate ? invalid("the overflow mode is unknown")
                                       : absl::OkStatus();
}

/// The kernel's outputs, as declared and as its shape function tells them.
absl::StatusOr<Specs> outputsOf(const KernelRegistry &registry,
                                std::string_view name, ShapeQuery query) {
  for (const TensorSpec &spec : query.outputs)
    PLEAT_TRY(checkSpec(spec));
  Specs inputs = query.inputs;
  PLEAT_TRY_ASSIGN(
      KernelRef kernel,
      chooseKernel(registry, name, inputs,
                   query.outputs.empty() ? nullptr : &query.outputs));
  PLEAT_TRY_ASSIGN(Specs outputs,
                   inferOutputs(*kernel, std::move(query), /*isOpen=*/true));
  PLEAT_TRY(chooseKernel(registry, name, inputs, &outputs).status());
  return outputs;
}

} // namespace

Value GraphBuilder::State::infer(
    llvm::StringRef mnemonic, absl::Span<const Value> operands,
    llvm::ArrayRef<detail::MaybeAttribute> attributes, ElementType element) {
  absl::StatusOr<Operands> resolved = resolve(operands);
  if (!resolved.ok())
    return failed(resolved.status());
  mlir::OperationState description(nextLocation(), ("pleat." + mnemonic).str());
  description.addOperands(*resolved);
  // An unranked type promises nothing, so any inferred shape agrees with it.
  description.addTypes(
      typeFor(builder.getContext(), TensorSpec::unranked(element)));
  for (const detail::MaybeAttribute &attribute : attributes)
    if (attribute)
      description.attributes.push_back(*attribute);
  mlir::OwningOpRef<mlir::Operation *> op =
      mlir::Operation::create(description);

  absl::StatusOr<mlir::Type> type = inferElementType(*op);
  if (!type.ok())
    return fail(invalid("{} {}", mnemonic.str(), messageOf(type.status())));
  absl::StatusOr<MaybeShape> shape = refineShape(*op, knowledge);
  if (!shape.ok())
    return fail(asFault(shape.status()));
  op->getResult(0).setType(givesTensor(*op) ? tensorOf(*shape, *type) : *type);
  return append(op.release(), operands);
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

Value GraphBuilder::constant(Scalar value) {
  if (absl::Status status = checkType(value.type); !status.ok())
    return state->fail(status);
  mlir::OpBuilder detached(state->builder.getContext());
  mlir::Type type = mlirTypeOf(detached.getContext(), value.type);
  return state->append(ConstantOp::create(detached, state->nextLocation(),
                                          makeSplat(type, toElement(value))),
                       {});
}

Value GraphBuilder::constant(const Tensor &value) {
  Graph graph;
  absl::Status status = value.check();
  if (status.ok())
    status = addTensor(graph, value).status();
  if (!status.ok())
    return state->fail(status);

  Constant data = Constant::of(graph[0]);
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
  return state->append(
      ConstantOp::create(detached, state->nextLocation(), attribute), {});
}

Value GraphBuilder::list(ExtentsRef values) {
  return constant(Tensor::of(toExtents(values)));
}

Value GraphBuilder::apply(OpKind op, absl::Span<const Value> operands,
                          const OpModes &modes) {
  absl::StatusOr<State::Operands> resolved = state->resolve(operands);
  if (!resolved.ok())
    return State::failed(resolved.status());
  auto types = llvm::map_to_vector(*resolved, [](mlir::Value operand) {
    return *elementTypeOf(operand.getType());
  });
  absl::StatusOr<TypedOp> typed = checkedOp(op, types, modes);
  if (!typed.ok())
    return state->fail(typed.status());

  // A mode is written only where it says something.
  detail::MaybeAttribute mode;
  if (isInteger(typed->result) &&
      typed->overflow != defaultOverflow(typed->result))
    mode = detail::mode(state->builder, typed->overflow);
  if (typed->rounding != Rounding::HalfEven)
    mode = detail::mode(state->builder, typed->rounding);
  return state->infer(infoOf(op).mnemonic, operands, mode, typed->result);
}

Value GraphBuilder::cast(const Value &x, ElementType to,
                         std::optional<Overflow> overflow) {
  return apply(OpKind::Cast, {x}, {.overflow = overflow, .to = to});
}

Value GraphBuilder::lookup(const Value &table, const Value &q) {
  return state->infer("lookup", {table, q});
}

Value GraphBuilder::shapeOf(const Value &x) {
  return state->infer("shape_of", {x});
}

Value GraphBuilder::iota(ElementType type, const Value &shape, int64_t axis,
                         std::optional<Overflow> overflow) {
  absl::Status status = checkType(type);
  status.Update(checkMode(overflow));
  if (!status.ok())
    return state->fail(status);
  return state->infer("iota", {shape},
                      {detail::axis(state->builder, axis),
                       detail::mode(state->builder, overflow)},
                      type);
}

Value GraphBuilder::broadcastTo(const Value &x, const Value &shape) {
  return state->infer("broadcast_to", {x, shape});
}

Value GraphBuilder::reshape(const Value &x, const Value &shape) {
  return state->infer("reshape", {x, shape});
}

Value GraphBuilder::transpose(const Value &x, ExtentsRef permutation) {
  return state->infer(
      "transpose", {x},
      detail::list(state->builder, "permutation", asArray(permutation)));
}

Value GraphBuilder::concat(absl::Span<const Value> pieces, int64_t axis) {
  return state->infer("concat", pieces, detail::axis(state->builder, axis));
}

Value GraphBuilder::slice(const Value &x, const Value &start, const Value &stop,
                          const std::optional<Value> &step, ExtentsRef axes) {
  std::vector<Value> operands = {x, start, stop};
  if (step)
    operands.push_back(*step);
  detail::MaybeAttribute chosen;
  if (!axes.empty())
    chosen = detail::list(state->builder, "axes", asArray(axes));
  return state->infer("slice", operands, chosen);
}

Value GraphBuilder::gather(const Value &x, const Value &indices, int64_t axis) {
  return state->infer("gather", {x, indices},
                      detail::axis(state->builder, axis));
}

Value GraphBuilder::assumeShape(const Value &x, ExtentsRef shape) {
  absl::StatusOr<TensorSpec> known = specOf(x);
  if (!known.ok())
    return State::failed(known.status());
  absl::StatusOr<Shape> both =
      meetShapes(known->shape.value_or(toExtents(shape)), shape);
  if (!both.ok())
    return state->fail(asFault(both.status()));
  TensorSpec spec{known->type, toExtents(*both)};
  if (absl::Status status = checkSpec(spec); !status.ok())
    return state->fail(status);
  if (spec.shape == known->shape)
    return x;
  mlir::OpBuilder detached(state->builder.getContext());
  return state->append(
      mlir::tensor::CastOp::create(detached, state->nextLocation(),
                                   typeFor(detached.getContext(), spec),
                                   state->values[x.index]),
      {x});
}

Value GraphBuilder::toScalar(const Value &x) {
  Value ranked = assumeShape(x, {});
  if (!ranked.ok() || specOf(ranked)->isScalar)
    return ranked;
  mlir::OpBuilder detached(state->builder.getContext());
  return state->append(mlir::tensor::ExtractOp::create(
                           detached, state->nextLocation(),
                           state->values[ranked.index], mlir::ValueRange()),
                       {ranked});
}

absl::StatusOr<std::vector<Value>>
GraphBuilder::custom(std::string_view name, absl::Span<const Value> inputs,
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
      outputsOf(CustomKernels::of(context), name, std::move(query));
  if (!specs.ok())
    return state->fail(specs.status()).error;

  auto types = llvm::map_to_vector(
      *specs, [&](const TensorSpec &spec) { return typeFor(context, spec); });
  Value next = state->append(
      CustomOp::create(detached, state->nextLocation(), types,
                       detached.getStringAttr(name), operands, *config),
      inputs);
  std::vector<Value> results;
  for (; results.size() < types.size(); ++next.index)
    results.push_back(next);
  return results;
}

} // namespace pleat
