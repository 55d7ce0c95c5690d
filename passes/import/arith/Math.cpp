// The ops of `math`.
#include "passes/import/Expansions.h"
#include "passes/import/arith/Arith.h"

#include <numbers>

using namespace mlir;

namespace pleat {
namespace {

using enum OpKind;

template <Expr (*function)(Expr)>
Mapped unary(const ArithOp &x) {
  return ValueList{function(x[0])};
}

Expr absolute(Expr x) { return x.is(kBool) ? x : x.apply(Abs); }
Expr popCount(Expr x) { return x.is(kBool) ? x : expand::popCount(x); }
Expr leadingZeros(Expr x) { return x.is(kBool) ? ~x : expand::leadingZeros(x); }

Expr trailingZeros(Expr x) {
  if (x.is(kBool))
    return ~x;
  Expr bits = x.asUnsigned();
  return expand::popCount(~bits & (bits - 1)).bitcast(x.element());
}

Mapped integerPower(const ArithOp &x) {
  Expr base = x.as(kAsSigned, 0);
  Expr exponent = x.as(kAsSigned, 1);
  x.undefinedWhere(eq(base, 0) & (exponent < 0),
                   "division by zero: 0 to a negative power");
  return ValueList{x.write(expand::integerPower(base, exponent))};
}

/// The sign comes from the integer, whose parity a float may lose.
Expr powerOfInteger(Expr base, Expr count) {
  Expr exponent = readAs(count, kAsSigned);
  Expr size = base.apply(Abs)
                  .cast(ElementType::F64)
                  .apply(Pow, exponent.cast(ElementType::F64))
                  .cast(base.element());
  return ne(exponent & 1, 0).select(expand::copySign(size, base), size);
}

Expr exp2(Expr x) { return x.like(2).apply(Pow, x); }

/// Exact at the powers of the base.
template <int base>
Expr logarithm(Expr given) {
  constexpr double kLog = base == 2 ? std::numbers::ln2 : std::numbers::ln10;
  // A subnormal is too coarse to pass for a power of 10.
  constexpr int kSmallest = base == 2 ? -1074 : -307;
  constexpr int kLargest = base == 2 ? 1023 : 308;
  Expr x = given.cast(ElementType::F64);
  Expr result = x.apply(Log) / kLog;
  if (!given.is(kSetOf<double>))
    return result.cast(given.element());
  Expr whole = result.apply(Round).apply(Clamp, kSmallest, kLargest);
  return eq(x.like(base).apply(Pow, whole), x).select(whole, result);
}

Expr isNormal(Expr x) {
  const auto &semantics = cast<FloatType>(x.element()).getFloatSemantics();
  return expand::isFinite(x) &
         (x.apply(Abs) >=
          APFloat::getSmallestNormalized(semantics).convertToDouble());
}

Mapped clamp(const ArithOp &x) {
  x.undefinedWhere(x[1] > x[2], "the lower bound is above the upper one");
  return ValueList{x[0].apply(Min, x[2]).apply(Max, x[1])};
}

Mapped sineAndCosine(const ArithOp &x) {
  return ValueList{x[0].apply(Sin), x[0].apply(Cos)};
}

/// The product is exact in `f64`. A sum rounded to odd then rounds right again.
Mapped fusedMultiplyAdd(const ArithOp &x) {
  if (x[0].is(kSetOf<double>) || x.importer.purpose == Importer::Purpose::Run)
    return unsupported("Pleat has no fused multiply-add of f64");
  Expr product = x[0].cast(ElementType::F64) * x[1].cast(ElementType::F64);
  Expr addend = x[2].cast(ElementType::F64);
  Expr sum = product + addend;
  Expr taken = sum - product;
  Expr error = (product - (sum - taken)) + (addend - taken);
  Expr bits = sum.asUnsigned();
  Expr odd = (eq(error < 0, sum < 0).select(bits, bits - 1) | 1)
                 .bitcast(sum.element());
  return ValueList{
      (error.apply(Abs) > 0).select(odd, sum).cast(x[0].element())};
}

} // namespace

ArithRule mathRule(StringRef name) {
  static const llvm::StringMap<ArithRule> rules = {
      {"math.absf", direct<Abs>},
      {"math.absi", unary<absolute>},
      {"math.acos", direct<Acos>},
      {"math.acosh", direct<Acosh>},
      {"math.asin", direct<Asin>},
      {"math.asinh", direct<Asinh>},
      {"math.atan", direct<Atan>},
      {"math.atan2", direct<Atan2>},
      {"math.atanh", direct<Atanh>},
      {"math.cbrt", unary<expand::cubeRoot>},
      {"math.ceil", direct<Ceil>},
      {"math.clampf", clamp},
      {"math.copysign", binary<expand::copySign>},
      {"math.cos", direct<Cos>},
      {"math.cosh", direct<Cosh>},
      {"math.ctlz", unary<leadingZeros>},
      {"math.ctpop", unary<popCount>},
      {"math.cttz", unary<trailingZeros>},
      {"math.erf", direct<Erf>},
      {"math.erfc", direct<Erfc>},
      {"math.exp", direct<Exp>},
      {"math.exp2", unary<exp2>},
      {"math.expm1", direct<Expm1>},
      {"math.floor", direct<Floor>},
      {"math.fma", fusedMultiplyAdd},
      {"math.fpowi", binary<powerOfInteger>},
      {"math.ipowi", integerPower},
      {"math.isfinite", unary<expand::isFinite>},
      {"math.isinf", direct<IsInf>},
      {"math.isnan", direct<IsNan>},
      {"math.isnormal", unary<isNormal>},
      {"math.log", direct<Log>},
      {"math.log10", unary<logarithm<10>>},
      {"math.log1p", direct<Log1p>},
      {"math.log2", unary<logarithm<2>>},
      {"math.powf", direct<Pow>},
      {"math.round", direct<RoundAway>},
      {"math.roundeven", direct<Round>},
      {"math.rsqrt", direct<Rsqrt>},
      {"math.sin", direct<Sin>},
      {"math.sincos", sineAndCosine},
      {"math.sinh", direct<Sinh>},
      {"math.sqrt", direct<Sqrt>},
      {"math.tan", direct<Tan>},
      {"math.tanh", direct<Tanh>},
      {"math.trunc", direct<Trunc>},
  };
  return rules.lookup(name);
}

} // namespace pleat
