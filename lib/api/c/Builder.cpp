#include "api/c/Handles.h"

using namespace pleat;
using namespace pleat::c;
using absl::OkStatus;

PleatStatus *pleatBuilderCreate(PleatContext *context, PleatBuilder **builder) {
  return guard([&] {
    PLEAT_NEED(context, builder);
    *builder = new PleatBuilder{GraphBuilder(context->context)};
    return OkStatus();
  });
}

void pleatBuilderDestroy(PleatBuilder *builder) { delete builder; }

PleatStatus *pleatBuilderAt(PleatBuilder *builder,
                            const PleatLocation *location) {
  return guard([&] {
    PLEAT_NEED(builder, location);
    auto [file, line, column, name] = *location;
    builder->graph.at({file ? file : "", line, column, name ? name : ""});
    return OkStatus();
  });
}

PleatStatus *pleatBuildInput(PleatBuilder *builder, const PleatSpec *spec,
                             PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) -> Built {
    PLEAT_NEED(spec);
    PLEAT_TRY_ASSIGN(TensorSpec converted, fromSpec(*spec));
    return b.graph.input(converted);
  });
}

PleatStatus *pleatBuildScalar(PleatBuilder *builder, const PleatScalar *value,
                              PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) -> Built {
    PLEAT_NEED(value);
    PLEAT_TRY_ASSIGN(Scalar scalar, fromOperand(*value));
    return b.graph.constant(scalar);
  });
}

PleatStatus *pleatBuildConstant(PleatBuilder *builder, const PleatView *value,
                                PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) -> Built {
    PLEAT_NEED(value);
    PLEAT_TRY_ASSIGN(Tensor tensor, isLiteralType(value->type)
                                        ? fromOperandView(*value)
                                        : copyView(*value));
    return b.graph.constant(tensor);
  });
}

PleatStatus *pleatBuildBorrowed(PleatBuilder *builder, const PleatView *value,
                                void (*release)(void *), void *userData,
                                PleatValue *result) {
  // This comes first, so that a call that fails releases the data too. Only the
  // deleter matters, but the pointer must not be null.
  std::shared_ptr<const void> owner;
  if (release)
    owner.reset(&owner, [=](const void *) { release(userData); });
  return build(builder, result, [&](PleatBuilder &b) -> Built {
    PLEAT_NEED(value);
    PLEAT_TRY_ASSIGN(Tensor tensor, fromView(*value));
    tensor.owner = owner;
    return b.graph.constant(tensor);
  });
}

PleatStatus *pleatBuildOp(PleatBuilder *builder, const char *op,
                          const PleatValue *operands, size_t count,
                          const PleatModes *modes, PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) -> Built {
    PLEAT_TRY_ASSIGN(OpKind kind, fromMnemonic(op));
    PLEAT_TRY_ASSIGN(OpModes chosen, fromModes(modes));
    PLEAT_TRY_ASSIGN(auto values, b.all(operands, count));
    return b.graph.apply(kind, values, chosen);
  });
}

PleatStatus *pleatBuildLookup(PleatBuilder *builder, PleatValue table,
                              PleatValue q, PleatValue *result) {
  return build(builder, result,
               [&](PleatBuilder &b) { return b.graph.lookup(b[table], b[q]); });
}

PleatStatus *pleatBuildShapeOf(PleatBuilder *builder, PleatValue x,
                               PleatValue *result) {
  return build(builder, result,
               [&](PleatBuilder &b) { return b.graph.shapeOf(b[x]); });
}

PleatStatus *pleatBuildExtent(PleatBuilder *builder, PleatValue x, int64_t axis,
                              PleatValue *result) {
  return build(builder, result,
               [&](PleatBuilder &b) { return b.graph.extent(b[x], axis); });
}

PleatStatus *pleatBuildList(PleatBuilder *builder, const PleatValue *entries,
                            size_t count, PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) -> Built {
    PLEAT_TRY_ASSIGN(auto values, b.all(entries, count));
    return b.graph.listOf(std::vector<ListEntry>(values.begin(), values.end()));
  });
}

PleatStatus *pleatBuildIota(PleatBuilder *builder, PleatType type,
                            PleatValue shape, int64_t axis,
                            PleatOverflow overflow, PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) -> Built {
    PLEAT_TRY_ASSIGN(ElementType element, fromType(type));
    PLEAT_TRY_ASSIGN(auto mode, fromOverflow(overflow));
    return b.graph.iota(element, b[shape], axis, mode);
  });
}

PleatStatus *pleatBuildBroadcastTo(PleatBuilder *builder, PleatValue x,
                                   PleatValue shape, PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) {
    return b.graph.broadcastTo(b[x], b[shape]);
  });
}

PleatStatus *pleatBuildReshape(PleatBuilder *builder, PleatValue x,
                               PleatValue shape, PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) {
    return b.graph.reshape(b[x], b[shape]);
  });
}

PleatStatus *pleatBuildTranspose(PleatBuilder *builder, PleatValue x,
                                 const int64_t *permutation, size_t rank,
                                 PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) -> Built {
    PLEAT_TRY_ASSIGN(ExtentsRef axes, spanOf(permutation, rank));
    return b.graph.transpose(b[x], axes);
  });
}

PleatStatus *pleatBuildExpandBlocks(PleatBuilder *builder, PleatValue scales,
                                    PleatValue like, const int64_t *blocks,
                                    size_t rank, PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) -> Built {
    PLEAT_TRY_ASSIGN(ExtentsRef sizes, spanOf(blocks, rank));
    return b.graph.expandBlocks(b[scales], b[like], sizes);
  });
}

PleatStatus *pleatBuildConcat(PleatBuilder *builder, const PleatValue *pieces,
                              size_t count, int64_t axis, PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) -> Built {
    PLEAT_TRY_ASSIGN(auto values, b.all(pieces, count));
    return b.graph.concat(values, axis);
  });
}

PleatStatus *pleatBuildSlice(PleatBuilder *builder, PleatValue x,
                             PleatValue start, PleatValue stop,
                             const PleatValue *step, const int64_t *axes,
                             size_t axisCount, PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) -> Built {
    PLEAT_TRY_ASSIGN(ExtentsRef chosen, spanOf(axes, axisCount));
    return b.graph.slice(b[x], b[start], b[stop],
                         step ? std::optional(b[*step]) : std::nullopt, chosen);
  });
}

PleatStatus *pleatBuildUpdateSlice(PleatBuilder *builder, PleatValue x,
                                   PleatValue update, PleatValue start,
                                   PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) {
    return b.graph.updateSlice(b[x], b[update], b[start]);
  });
}

PleatStatus *pleatBuildGather(PleatBuilder *builder, PleatValue x,
                              PleatValue indices, int64_t axis,
                              PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) {
    return b.graph.gather(b[x], b[indices], axis);
  });
}

PleatStatus *pleatBuildAssumeShape(PleatBuilder *builder, PleatValue x,
                                   const int64_t *shape, size_t rank,
                                   PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) -> Built {
    PLEAT_TRY_ASSIGN(ExtentsRef extents, spanOf(shape, rank));
    return b.graph.assumeShape(b[x], extents);
  });
}

PleatStatus *pleatBuildAssumeRange(PleatBuilder *builder, PleatValue x,
                                   int64_t low, int64_t high,
                                   PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) {
    return b.graph.assumeRange(b[x], low, high);
  });
}

PleatStatus *pleatBuildAssumeExtent(PleatBuilder *builder, PleatValue x,
                                    int64_t axis, int64_t low, int64_t high,
                                    PleatValue *result) {
  return build(builder, result, [&](PleatBuilder &b) {
    return b.graph.assumeExtent(b[x], axis, low, high);
  });
}

PleatStatus *pleatBuildToScalar(PleatBuilder *builder, PleatValue x,
                                PleatValue *result) {
  return build(builder, result,
               [&](PleatBuilder &b) { return b.graph.toScalar(b[x]); });
}

PleatStatus *pleatBuildCustom(PleatBuilder *builder, const char *name,
                              const PleatValue *inputs, size_t inputCount,
                              const PleatAttributes *attributes,
                              const PleatSpec *specs, PleatValue *outputs,
                              size_t outputCount) {
  return guard([&] {
    PLEAT_NEED(builder, name);
    PLEAT_TRY(spanOf(outputs, outputCount).status());
    PLEAT_TRY_ASSIGN(auto values, builder->all(inputs, inputCount));
    PLEAT_TRY_ASSIGN(
        auto declared,
        convertAll<TensorSpec>(specs, specs ? outputCount : 0, fromSpec));
    PLEAT_TRY_ASSIGN(
        auto results,
        builder->graph.custom(name, values,
                              attributes ? *unwrap(attributes) : Attributes(),
                              declared));
    if (results.size() != outputCount)
      return invalid("kernel '{}' gives {} outputs, but {} were asked for",
                     name, results.size(), outputCount);
    for (size_t i = 0; i < outputCount; ++i)
      outputs[i] = builder->table->add(results[i]);
    return OkStatus();
  });
}

PleatStatus *pleatBuilderSpecOf(const PleatBuilder *builder, PleatValue value,
                                PleatSpec *spec) {
  return guard([&] {
    PLEAT_NEED(builder, spec);
    PLEAT_TRY_ASSIGN(TensorSpec found,
                     builder->graph.specOf((*builder)[value]));
    *spec = toC(found);
    return OkStatus();
  });
}

PleatStatus *pleatBuilderKnownElement(const PleatBuilder *builder,
                                      PleatValue value, size_t position,
                                      bool *isKnown, PleatScalar *element) {
  return guard([&] {
    PLEAT_NEED(builder, isKnown, element);
    auto elements = builder->graph.knownElements((*builder)[value]);
    PLEAT_TRY(checkIndex("tracked element", position, elements.size()));
    *isKnown = elements[position].has_value();
    if (*isKnown)
      *element = toC(*elements[position]);
    return OkStatus();
  });
}

PleatStatus *pleatBuilderEvaluate(const PleatBuilder *builder, PleatValue value,
                                  const PleatFoldOptions *options,
                                  PleatTensor **constant) {
  return guard([&] {
    PLEAT_NEED(builder, constant);
    PLEAT_TRY_ASSIGN(FoldOptions chosen, fromOptions(options));
    PLEAT_TRY_ASSIGN(auto tensor,
                     builder->graph.evaluate((*builder)[value], chosen));
    *constant = handleOf(std::move(tensor));
    return OkStatus();
  });
}

PleatStatus *pleatBuilderFinish(const PleatBuilder *builder,
                                const PleatValue *results, size_t resultCount,
                                const PleatValue *used, size_t usedCount,
                                PleatProgram **program) {
  return guard([&] {
    PLEAT_NEED(builder, program);
    PLEAT_TRY_ASSIGN(auto returned, builder->all(results, resultCount));
    PLEAT_TRY_ASSIGN(auto fed, builder->all(used, usedCount));
    PLEAT_TRY_ASSIGN(Program built, builder->graph.build(returned, fed));
    *program = new PleatProgram{std::move(built), builder->table};
    return OkStatus();
  });
}
