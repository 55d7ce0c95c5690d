// The ops that are a short formula of one input.
#include "onnx/ops/Rules.h"

#include <numbers>

namespace pleat::onnx {
namespace {

using enum OpKind;

/// Lets a formula be written as arithmetic.
struct Real {
  [[nodiscard]] Real operator()(OpKind op) const {
    return {e, e.apply(op, {term})};
  }
  [[nodiscard]] Real operator()(OpKind op, const Real &other) const {
    return {e, e.apply(op, {term, other.term})};
  }
  [[nodiscard]] Real operator()(OpKind op, double other) const {
    return (*this)(op, number(other));
  }
  [[nodiscard]] Real number(double value) const {
    return {e, e.number(value, term)};
  }

  Real operator+(const auto &other) const { return (*this)(Add, other); }
  Real operator*(const auto &other) const { return (*this)(Mul, other); }
  Real operator/(const auto &other) const { return (*this)(Div, other); }

  Emitter &e;
  Term term;
};

Real select(const Real &condition, const Real &a, const Real &b) {
  return {a.e, a.e.apply(Select, {condition.term, a.term, b.term})};
}

Real hardSigmoid(const Real &x, double alpha, double beta) {
  return (x * alpha + beta)(Min, 1)(Max, 0);
}

/// Does not overflow on the way.
Real softplus(const Real &x) { return x(Max, 0) + x(Abs)(Neg)(Exp)(Log1p); }

Real scaledElu(const Real &x, double alpha) {
  return select(x(Lt, 0), x(Elu) * alpha, x);
}

Real gelu(const Real &x, bool isApproximate) {
  using std::numbers::inv_sqrtpi, std::numbers::sqrt2;
  Real inner = isApproximate
                   ? ((x + x * x * x * 0.044715) * (sqrt2 * inv_sqrtpi))(Tanh)
                   : (x / sqrt2)(Erf);
  return x * 0.5 * (inner + 1);
}

/// 16-bit floats go through the whole formula in `f32`, as in the runtimes.
Translation translationOf(const std::function<Real(const Real &)> &formula) {
  return [formula](Emitter &e) {
    ElementType type = e.output.element();
    bool isNarrow = type == ElementType::F16 || type == ElementType::BF16;
    Real x{e, e.cast(e.in(0), isNarrow ? ElementType::F32 : type)};
    return e.cast(formula(x).term, type);
  };
}

absl::Status unary(Call &call,
                   const std::function<Real(const Real &)> &formula) {
  call.result(call.in(0).type, call.in(0).shape, translationOf(formula));
  if (!call.is(0, isFloat) && !call.node.is("Relu"))
    call.leave("it is folded only on floats");
  return absl::OkStatus();
}

struct Parameter {
  const char *name = nullptr;
  float fallback = 0;
};

struct Activation {
  const char *op;
  Real (*formula)(const Real &x, double first, double second);
  Parameter first;
  Parameter second;
};

constexpr Activation kActivations[] = {
    {"Relu", [](const Real &x, double, double) { return x(Max, 0); }},
    {"Reciprocal",
     [](const Real &x, double, double) { return x.number(1) / x; }},
    {"Softsign",
     [](const Real &x, double, double) { return x / (x(Abs) + 1); }},
    {"Softplus", [](const Real &x, double, double) { return softplus(x); }},
    {"Mish",
     [](const Real &x, double, double) { return x * softplus(x)(Tanh); }},
    {"HardSwish", [](const Real &x, double,
                     double) { return x * hardSigmoid(x, 1.0 / 6, 0.5); }},
    {"HardSigmoid", hardSigmoid, {"alpha", 0.2F}, {"beta", 0.5F}},
    {"Elu",
     [](const Real &x, double alpha, double) { return scaledElu(x, alpha); },
     {"alpha", 1}},
    {"Selu",
     [](const Real &x, double alpha, double gamma) {
       return scaledElu(x, alpha) * gamma;
     },
     {"alpha", 1.67326319217681884765625F},
     {"gamma", 1.05070102214813232421875F}},
    {"Celu",
     [](const Real &x, double alpha, double) {
       return x(Max, 0) + (x(Min, 0) / alpha)(Expm1)*alpha;
     },
     {"alpha", 1}},
    {"LeakyRelu",
     [](const Real &x, double alpha, double) {
       return select(x(Lt, 0), x * alpha, x);
     },
     {"alpha", 0.01F}},
    {"ThresholdedRelu",
     [](const Real &x, double alpha, double) {
       return select(x(Gt, alpha), x, x.number(0));
     },
     {"alpha", 1}},
    {"Swish",
     [](const Real &x, double alpha, double) {
       return x * (x * alpha)(Sigmoid);
     },
     {"alpha", 1}},
    {"Shrink",
     [](const Real &x, double bias, double lambda) {
       return select(x(Lt, -lambda), x + bias,
                     select(x(Gt, lambda), x + -bias, x.number(0)));
     },
     {"bias", 0},
     {"lambd", 0.5F}},
};

absl::Status activate(Call &call, const Activation &activation) {
  auto read = [&](const Parameter &parameter) {
    return parameter.name ? call.floatAttribute(parameter.name)
                                .value_or(parameter.fallback)
                          : 0;
  };
  return unary(call, [&activation, first = read(activation.first),
                      second = read(activation.second)](const Real &x) {
    return activation.formula(x, first, second);
  });
}

absl::Status geluRule(Call &call) {
  std::string form = call.stringAttribute("approximate").value_or("none");
  if (form != "none" && form != "tanh")
    return unsupported("its approximation is not known");
  bool isApproximate = form == "tanh";
  return unary(call, [=](const Real &x) { return gelu(x, isApproximate); });
}

absl::Status parametricRelu(Call &call) {
  if (call.opset() < 7)
    return unsupported("it broadcasts as before opset 7");
  call.result(call.in(0).type, call.in(0).shape, [](Emitter &e) {
    Real x{e, e.in(0)};
    Real isNegative = x(Lt, 0);
    return (x * select(isNegative, {e, e.in(1)}, x.number(1))).term;
  });
  // ONNX Runtime computes both sides, and multiplies one of them by 0.
  if (call.is(0, isFloat))
    call.disputeWhere("products that are not finite", [](Emitter &e) {
      Real x{e, e.in(0)};
      Real product = x * Real{e, e.in(1)};
      return (product * 0)(IsNan)(And, x(Eq, x)).term;
    });
  return absl::OkStatus();
}

} // namespace

void addActivationRules(Rules &rules) {
  for (const Activation &activation : kActivations)
    rules[activation.op] = {
        1, 1, 0, [&](Call &call) { return activate(call, activation); }};
  rules["Gelu"] = {1, 1, 0, geluRule};
  rules["PRelu"] = {2, 2, 0, parametricRelu};
}

} // namespace pleat::onnx
