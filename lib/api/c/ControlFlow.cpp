// The builder's branches, loops, functions and calls.
#include "api/c/Handles.h"

using namespace pleat;
using namespace pleat::c;

namespace {

using Values = GraphBuilder::Values;

/// As `take`, but a fault keeps its kind.
absl::Status takeWithFault(PleatStatus *status) {
  PleatCode code = status ? status->code : PLEAT_OK;
  absl::Status taken = take(status);
  for (int i = 0; i <= static_cast<int>(FaultKind::KernelFailed); ++i)
    if (auto kind = static_cast<FaultKind>(i); toCode(kind) == code)
      return faultStatus(kind, messageOf(taken));
  return taken;
}

/// Calls the bodies of one op, and keeps the first error that they return.
class Bodies {
public:
  Bodies(PleatBuilder &builder, void *userData)
      : builder(builder), userData(userData) {}

  /// After an error it gives a failed value, which fails the op.
  Values run(PleatBodyFn body, const Values &arguments, size_t resultCount) {
    std::vector<PleatValue> given;
    for (const Value &argument : arguments)
      given.push_back(builder.table->add(argument));
    std::vector<PleatValue> results(resultCount);
    if (failure.ok())
      failure = takeWithFault(body(userData, &builder, given.data(),
                                   given.size(), results.data(), resultCount));
    if (!failure.ok())
      return {GraphBuilder::failed(failure)};
    return *builder.all(results.data(), resultCount);
  }

private:
  PleatBuilder &builder;
  void *userData;
  absl::Status failure;
};

absl::Status handOut(PleatBuilder &builder,
                     const absl::StatusOr<Values> &values, PleatValue *results,
                     size_t count) {
  PLEAT_TRY(values.status());
  if (values->size() != count)
    return invalid("it gives {} results, but {} were asked for", values->size(),
                   count);
  for (size_t i = 0; i < count; ++i)
    results[i] = builder.table->add((*values)[i]);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<TensorSpec>> specsOf(const PleatSpec *specs,
                                                size_t count) {
  return convertAll<TensorSpec>(specs, count, fromSpec);
}

} // namespace

PleatStatus *pleatBuildIf(PleatBuilder *builder, PleatValue condition,
                          PleatBodyFn thenBody, PleatBodyFn elseBody,
                          void *userData, PleatValue *results,
                          size_t resultCount) {
  return guard([&] {
    PLEAT_NEED(builder, thenBody, elseBody);
    PLEAT_TRY(spanOf(results, resultCount).status());
    Bodies bodies(*builder, userData);
    auto values = builder->graph.ifElse(
        (*builder)[condition],
        [&] { return bodies.run(thenBody, {}, resultCount); },
        [&] { return bodies.run(elseBody, {}, resultCount); });
    return handOut(*builder, values, results, resultCount);
  });
}

PleatStatus *pleatBuildFor(PleatBuilder *builder, PleatValue first,
                           PleatValue end, PleatValue step,
                           const PleatValue *initial, const PleatSpec *carried,
                           size_t count, PleatBodyFn body, void *userData,
                           PleatValue *results) {
  return guard([&] {
    PLEAT_NEED(builder, body);
    PLEAT_TRY(spanOf(results, count).status());
    PLEAT_TRY_ASSIGN(Values entering, builder->all(initial, count));
    PLEAT_TRY_ASSIGN(auto types, specsOf(carried, carried ? count : 0));
    Bodies bodies(*builder, userData);
    auto values = builder->graph.forLoop(
        (*builder)[first], (*builder)[end], (*builder)[step], entering,
        [&](const Values &now) { return bodies.run(body, now, count); }, types);
    return handOut(*builder, values, results, count);
  });
}

PleatStatus *pleatBuildWhile(PleatBuilder *builder, const PleatValue *initial,
                             const PleatSpec *carried, size_t count,
                             PleatBodyFn goesOn, PleatBodyFn body,
                             void *userData, PleatValue *results) {
  return guard([&] {
    PLEAT_NEED(builder, goesOn, body);
    PLEAT_TRY(spanOf(results, count).status());
    PLEAT_TRY_ASSIGN(Values entering, builder->all(initial, count));
    PLEAT_TRY_ASSIGN(auto types, specsOf(carried, carried ? count : 0));
    Bodies bodies(*builder, userData);
    auto values = builder->graph.whileLoop(
        entering,
        [&](const Values &now) { return bodies.run(goesOn, now, 1).front(); },
        [&](const Values &now) { return bodies.run(body, now, count); }, types);
    return handOut(*builder, values, results, count);
  });
}

PleatStatus *pleatBuildFunction(PleatBuilder *builder, const char *name,
                                const PleatSpec *arguments,
                                size_t argumentCount, const PleatSpec *results,
                                size_t resultCount, PleatBodyFn body,
                                void *userData) {
  return guard([&] {
    PLEAT_NEED(builder, name);
    PLEAT_TRY_ASSIGN(auto takes, specsOf(arguments, argumentCount));
    PLEAT_TRY_ASSIGN(auto gives, specsOf(results, resultCount));
    if (!body)
      return builder->graph.declareFunction(name, takes, gives);
    Bodies bodies(*builder, userData);
    return builder->graph.defineFunction(
        name, takes, gives, [&](const Values &given) {
          return bodies.run(body, given, resultCount);
        });
  });
}

PleatStatus *pleatBuildCall(PleatBuilder *builder, const char *function,
                            const PleatValue *arguments, size_t argumentCount,
                            PleatValue *results, size_t resultCount) {
  return guard([&] {
    PLEAT_NEED(builder, function);
    PLEAT_TRY(spanOf(results, resultCount).status());
    PLEAT_TRY_ASSIGN(Values passed, builder->all(arguments, argumentCount));
    return handOut(*builder, builder->graph.call(function, passed), results,
                   resultCount);
  });
}
