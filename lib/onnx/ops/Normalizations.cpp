// The ops that scale a tensor by its own statistics.
#include "onnx/ops/Rules.h"

namespace pleat::onnx {
namespace {

using enum OpKind;
using enum ElementType;

/// Before opset 13, the axes from `axis` on count as one.
absl::StatusOr<Ints> softmaxAxes(Call &call) {
  bool isOld = call.opset() < 13;
  ONNX_LET(axis, call.axisAttribute(isOld ? 1 : -1));
  return axesBetween(axis, isOld ? call.rank(0) : axis + 1);
}

absl::Status softmax(Call &call) {
  ONNX_LET(axes, softmaxAxes(call));
  bool isLog = call.node.is("LogSoftmax");
  auto shifted = [=](Emitter &e) {
    return e.once("shifted", [&] {
      Expr x = e.in(0).widened();
      return x - x.reduce(Combiner::Max, axes);
    });
  };
  call.leaveUnlessFloat();
  call.disputeWhere("a row without a finite maximum",
                    [=](Emitter &e) { return shifted(e)(IsNan); });
  call.result(call.in(0).type, call.shape(0), [=](Emitter &e) {
    Expr powers = shifted(e)(Exp);
    Expr total = powers.sum(axes);
    return e.narrow(isLog ? shifted(e) - total(Log) : powers / total);
  });
  return absl::OkStatus();
}

absl::Status hardmax(Call &call) {
  ONNX_LET(axes, softmaxAxes(call));
  call.disputeNanIn(0);
  bool isEmpty = hasNoElements(call.shape(0));
  call.result(call.in(0).type, call.shape(0), [=](Emitter &e) {
    Expr x = e.in(0);
    if (isEmpty)
      return x;
    Expr rows = x.reshape({x.count(firstAxes(axes.front())), x.count(axes),
                           x.count(axesBetween(axes.back() + 1, e.rank(0)))});
    Term winners = e.builder.argMax(rows, 1, /*keepAxes=*/true);
    Expr isWinner = e.iota(x.count(axes)).column(1)(Eq, winners);
    return e.narrow(isWinner).reshape({x.shape()});
  });
  return absl::OkStatus();
}

/// The statistics of `x` along some axes, which keep an extent of 1. A node has
/// only one set of them.
struct Moments {
  Moments(const Expr &x, const Ints &axes)
      : mean(x.emitter().once("mean", [&] { return x.mean(axes); })),
        centered(x.emitter().once("centered", [&] { return x - mean; })),
        variance(x.emitter().once(
            "variance", [&] { return centered(Square).mean(axes); })) {}

  [[nodiscard]] Expr deviation(double epsilon) const {
    return (variance + epsilon)(Sqrt);
  }
  [[nodiscard]] Expr standardized(double epsilon) const {
    return centered / deviation(epsilon);
  }

  Expr mean, centered, variance;
};

/// Fails unless each of these inputs is a vector of `count` elements.
absl::Status expectVectors(const Call &call,
                           std::initializer_list<size_t> inputs,
                           const Dim &count) {
  for (size_t input : inputs) {
    ONNX_CHECK(call.expectRank(input, 1));
    if (call.in(input).shape && !mayEqual(call.shape(input)[0], count))
      return malformed("its input '{}' does not have {} elements",
                       call.in(input).name, count.constant);
  }
  return absl::OkStatus();
}

/// A vector, made to run along axis 1 of a tensor of this rank.
Expr byChannel(const Expr &vector, int64_t rank) {
  return vector.widened().column(std::max<int64_t>(rank - 2, 0));
}

absl::Status batchNormalization(Call &call) {
  call.ignore({"consumed_inputs"});
  double epsilon = epsilonOf(call);
  double momentum = call.floatAttribute("momentum").value_or(0.9F);
  bool isByChannel = call.flagAttribute("spatial", true);
  bool trains = call.flagAttribute("training_mode");
  bool isOldTest = call.flagAttribute("is_test", call.opset() >= 7);
  int64_t rank = call.rank(0);
  if (isByChannel && rank > 1)
    ONNX_CHECK(expectVectors(call, {1, 2, 3, 4}, call.shape(0)[1]));
  call.leaveUnlessFloat();
  if (!isOldTest || (!trains && call.node.presentOutputs().size() > 1))
    call.leave("it trains, as before opset 14");

  Ints axes = firstAxes(rank);
  std::erase(axes, 1);
  auto parameter = [=](Emitter &e, size_t input) {
    return isByChannel ? byChannel(e.in(input), rank) : e.in(input).widened();
  };
  call.result(call.in(0).type, call.shape(0), [=](Emitter &e) {
    Expr x = e.in(0).widened();
    Expr standard =
        trains ? Moments(x, axes).standardized(epsilon)
               : (x - parameter(e, 3)) / (parameter(e, 4) + epsilon)(Sqrt);
    return e.narrow(standard * parameter(e, 1) + parameter(e, 2));
  });
  if (!trains)
    return absl::OkStatus();
  for (size_t input : {3, 4})
    call.result(call.in(input).type, call.in(input).shape, [=](Emitter &e) {
      Moments moments(e.in(0).widened(), axes);
      Expr current = input == 3 ? moments.mean : moments.variance;
      return e.narrow(e.in(input).widened() * momentum +
                      current.column() * (1 - momentum));
    });
  return absl::OkStatus();
}

absl::Status instanceNormalization(Call &call) {
  call.ignore({"consumed_inputs"});
  double epsilon = epsilonOf(call);
  int64_t rank = call.rank(0);
  if (rank < 2)
    return malformed("its input has no axis for the channels");
  ONNX_CHECK(expectVectors(call, {1, 2}, call.shape(0)[1]));
  call.leaveUnlessFloat();
  call.result(call.in(0).type, call.shape(0), [=](Emitter &e) {
    Moments moments(e.in(0).widened(), axesBetween(2, rank));
    return e.narrow(moments.standardized(epsilon) * byChannel(e.in(1), rank) +
                    byChannel(e.in(2), rank));
  });
  return absl::OkStatus();
}

absl::Status groupNormalization(Call &call) {
  call.ignore({"stash_type"});
  double epsilon = epsilonOf(call);
  int64_t groups = call.intAttribute("num_groups").value_or(0);
  int64_t rank = call.rank(0);
  if (rank < 2 || groups < 1)
    return malformed("it has no channels or no groups");
  // Before opset 21, a group has one scale and one bias.
  bool isByGroup = call.opset() < 21;
  call.leaveUnlessFloat();
  call.result(call.in(0).type, call.shape(0), [=](Emitter &e) {
    Expr x = e.in(0);
    Expr members = x.extents({1}) / e.list({groups});
    Expr grouped =
        x.widened().reshape({x.extents({0}), e.list({groups}), members,
                             x.count(axesBetween(2, rank))});
    auto parameter = [&](size_t input) {
      return e.in(input).widened().reshape(
          {e.list({groups}), isByGroup ? e.list({1}) : members, e.list({1})});
    };
    Expr standard = Moments(grouped, {2, 3}).standardized(epsilon);
    return e.narrow(standard * parameter(1) + parameter(2))
        .reshape({x.shape()});
  });
  return absl::OkStatus();
}

absl::Status layerNormalization(Call &call) {
  double epsilon = epsilonOf(call);
  ONNX_LET(axis, call.axisAttribute(-1));
  ONNX_LET(stashType, call.typeAttribute("stash_type", toDataType(F32)));
  Ints axes = axesBetween(axis, call.rank(0));
  auto moments = [=](Emitter &e) { return Moments(e.in(0).widened(), axes); };
  call.leaveUnlessFloat();
  call.result(call.in(0).type, call.shape(0), [=](Emitter &e) {
    Expr scaled = moments(e).standardized(epsilon) * e.in(1).widened();
    return e.narrow(e.has(2) ? scaled + e.in(2).widened() : scaled);
  });
  Shape reduced = call.shape(0);
  std::fill(reduced.begin() + axis, reduced.end(), 1);
  call.result(stashType, reduced,
              [=](Emitter &e) { return e.narrow(moments(e).mean); });
  call.result(stashType, reduced, [=](Emitter &e) {
    Expr deviation = moments(e).deviation(epsilon);
    return e.narrow(deviation.number(1) / deviation);
  });
  return absl::OkStatus();
}

absl::Status rmsNormalization(Call &call) {
  call.ignore({"stash_type"});
  double epsilon = epsilonOf(call);
  ONNX_LET(axis, call.axisAttribute(-1));
  call.leaveUnlessFloat();
  call.result(call.in(1).type, call.shape(0), [=](Emitter &e) {
    Expr x = e.in(0).widened();
    Expr meanSquare = x(Square).mean(axesBetween(axis, e.rank(0)));
    return e.narrow(x / (meanSquare + epsilon)(Sqrt)*e.in(1).widened());
  });
  return absl::OkStatus();
}

absl::Status lpNormalization(Call &call) {
  int64_t p = call.intAttribute("p").value_or(2);
  ONNX_LET(axis, call.axisAttribute(-1));
  if (p != 1 && p != 2)
    call.leave("its p is neither 1 nor 2");
  call.leaveUnlessFloat();
  call.result(call.in(0).type, call.shape(0), [=](Emitter &e) {
    Expr x = e.in(0).widened();
    Expr norm = p == 1 ? x(Abs).sum({axis}) : x(Square).sum({axis})(Sqrt);
    return e.narrow(select(norm(Eq, 0), x.number(0), x / norm));
  });
  return absl::OkStatus();
}

absl::Status meanVarianceNormalization(Call &call) {
  Ints given = call.intsAttribute("axes").value_or(Ints{0, 2, 3});
  Value &result = call.result(call.in(0).type, call.shape(0));
  absl::StatusOr<Ints> axes = normalizeAxes(given, call.rank(0));
  if (!axes.ok() || axes->empty()) {
    call.dispute("axes that its input lacks");
    return absl::OkStatus();
  }
  call.leaveUnlessFloat();
  auto moments = [axes = *axes](Emitter &e) {
    return Moments(e.in(0).widened(), axes);
  };
  // Only the specification adds 1e-9 to the deviation.
  call.disputeWhere("a variance near 0", [=](Emitter &e) {
    return moments(e).deviation(0)(Lt, 1e-4);
  });
  result.translation = [=](Emitter &e) {
    Moments found = moments(e);
    return e.narrow(found.centered / (found.deviation(0) + 1e-9));
  };
  return absl::OkStatus();
}

absl::Status localResponseNormalization(Call &call) {
  double alpha = call.floatAttribute("alpha").value_or(1e-4F);
  double beta = call.floatAttribute("beta").value_or(0.75F);
  double bias = call.floatAttribute("bias").value_or(1);
  int64_t size = call.intAttribute("size").value_or(0);
  int64_t rank = call.rank(0);
  if (rank < 2 || size < 1)
    return malformed("it has no channels or no size");
  call.leaveUnlessFloat();
  // ONNX Runtime keeps a running sum, which never recovers from one.
  call.disputeNonFiniteIn(0);
  call.addWork(call.shape(0), size);
  call.result(call.in(0).type, call.shape(0), [=](Emitter &e) {
    Ints before(rank, 0), after(rank, 0);
    before[1] = (size - 1) / 2;
    after[1] = size / 2;
    Expr x = e.in(0).widened();
    Expr squares = x(Square).pad(0, e.list(before), e.list(after));
    Expr windows(e, e.builder.windows(squares, e.list({size}), {1}));
    Expr total = windows.sum({rank}, false);
    return e.narrow(x / (total * (alpha / size) + bias)(Pow, beta));
  });
  return absl::OkStatus();
}

} // namespace

double epsilonOf(Call &call) {
  return call.floatAttribute("epsilon").value_or(1e-5F);
}

void addNormalizationRules(Rules &rules) {
  addHeavyRule(rules, {"LogSoftmax", "Softmax"}, {1, 1, 1, softmax});
  addHeavyRule(rules, {"Hardmax"}, {1, 1, 1, hardmax});
  addHeavyRule(rules, {"BatchNormalization"}, {5, 5, 1, batchNormalization});
  addHeavyRule(rules, {"InstanceNormalization"},
               {3, 3, 1, instanceNormalization});
  addHeavyRule(rules, {"GroupNormalization"}, {3, 3, 1, groupNormalization});
  addHeavyRule(rules, {"LayerNormalization"}, {2, 3, 1, layerNormalization});
  addHeavyRule(rules, {"RMSNormalization"}, {2, 2, 1, rmsNormalization});
  rules["RMSNormalization"].changesType = true;
  addHeavyRule(rules, {"LpNormalization"}, {1, 1, 1, lpNormalization});
  addHeavyRule(rules, {"MeanVarianceNormalization"},
               {1, 1, 1, meanVarianceNormalization});
  addHeavyRule(rules, {"LRN"}, {1, 1, 1, localResponseNormalization});
}

} // namespace pleat::onnx
