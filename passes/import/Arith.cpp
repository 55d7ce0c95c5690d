// `arith` and `math`. Their integers have no sign: each op says how it reads
// them.
#include "passes/import/Expansions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include <numbers>

using namespace mlir;

namespace pleat {
namespace {

using enum OpKind;

enum Reading : uint8_t { kAsSigned, kAsUnsigned };

/// An `i1` is read as a byte, and its sign bit is its only bit.
Expr read(Expr x, Reading reading) {
  if (reading == kAsUnsigned)
    return x.is(kBool) ? x.cast(ElementType::U8) : x.asUnsigned();
  return x.is(kBool) ? -x.cast(ElementType::I8) : x;
}

class ArithOp : public SourceOp {
public:
  using SourceOp::SourceOp;

  [[nodiscard]] Expr as(Reading reading, size_t operand) const {
    return read((*this)[operand], reading);
  }
  [[nodiscard]] bool givesBool() const { return resultElement().isInteger(1); }

  /// The result's element type, as `read` would give it.
  [[nodiscard]] Type resultAs(Reading reading) const {
    return read(Expr::index(importer, 0).cast(resultElement()), reading)
        .element();
  }

  /// Undoes `read`.
  [[nodiscard]] Expr write(Expr x) const {
    return givesBool() ? ne(x & 1, 0) : x.bitcast(resultElement());
  }

  /// For a result that must fit. Wider ones check that by their overflow mode.
  [[nodiscard]] Expr writeExact(Expr x, Reading reading) const {
    Expr result = write(x);
    if (givesBool())
      undefinedWhere(ne(read(result, reading), x),
                     "the result does not fit in i1");
    return result;
  }

  /// The readings in which `nsw` and `nuw` rule out overflow.
  [[nodiscard]] SmallVector<Reading, 2> promises() const {
    SmallVector<Reading, 2> readings;
    auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op);
    if (!flags || importer.poisonMode() == Overflow::Wrap)
      return readings;
    if (flags.hasNoSignedWrap())
      readings.push_back(kAsSigned);
    if (flags.hasNoUnsignedWrap())
      readings.push_back(kAsUnsigned);
    return readings;
  }

  [[nodiscard]] Expr
  withPromises(function_ref<Expr(Reading, Overflow)> compute) const {
    std::optional<Expr> result;
    // Both readings give the same bits. Joining them keeps both checks.
    for (Reading reading : promises()) {
      Expr checked = writeExact(compute(reading, Overflow::Check), reading);
      result = result ? *result & checked : checked;
    }
    return result ? *result : write(compute(kAsSigned, Overflow::Wrap));
  }

  [[nodiscard]] bool isExact() const { return op->hasAttr("isExact"); }
};

template <OpKind kind>
Mapped direct(const ArithOp &x) {
  return Values{x[0].build(kind, Values(x.operands))};
}

template <Expr (*function)(Expr)>
Mapped unary(const ArithOp &x) {
  return Values{function(x[0])};
}

template <Expr (*function)(Expr, Expr)>
Mapped binary(const ArithOp &x) {
  return Values{function(x[0], x[1])};
}

template <OpKind kind>
Mapped wrapping(const ArithOp &x) {
  return Values{x.withPromises([&](Reading reading, Overflow mode) {
    Expr a = x.as(reading, 0);
    return a.applyIn(mode, kind, x.as(reading, 1));
  })};
}

template <OpKind kind, Reading reading>
Mapped onIntegers(const ArithOp &x) {
  Expr a = x.as(reading, 0);
  return Values{x.write(a.apply(kind, x.as(reading, 1)))};
}

template <OpKind kind, Reading reading, bool roundsUp = false>
Mapped divide(const ArithOp &x) {
  Expr a = x.as(reading, 0);
  Expr b = x.as(reading, 1);
  Expr quotient = a.applyIn(Overflow::Check, kind, b);
  Expr remainder = a.apply(Rem, b);
  if (x.isExact())
    x.undefinedWhere(ne(remainder, 0), "an exact division has a remainder");
  if (roundsUp)
    quotient = quotient +
               (ne(remainder, 0) & eq(remainder < 0, b < 0)).cast(a.element());
  return Values{x.writeExact(quotient, reading)};
}

void checkShiftCount(const ArithOp &x) {
  int64_t width = x.givesBool() ? 1 : x[0].bitWidth();
  x.undefinedWhere(
      x.as(kAsUnsigned, 1) >= width,
      fmt::format("a shift count is past the width of {} bits", width));
}

Mapped shiftLeft(const ArithOp &x) {
  checkShiftCount(x);
  Expr result = x.write(x.as(kAsSigned, 0) << x.as(kAsSigned, 1));
  for (Reading reading : x.promises())
    x.undefinedWhere(
        ne(read(result, reading) >> x.as(reading, 1), x.as(reading, 0)),
        reading == kAsSigned ? "signed overflow in a shift with nsw"
                             : "unsigned overflow in a shift with nuw");
  return Values{result};
}

template <Reading reading>
Mapped shiftRight(const ArithOp &x) {
  checkShiftCount(x);
  Expr a = x.as(reading, 0);
  Expr count = x.as(reading, 1);
  Expr result = a >> count;
  if (x.isExact())
    x.undefinedWhere(ne(result << count, a), "an exact shift drops a set bit");
  return Values{x.write(result)};
}

Mapped addExtended(const ArithOp &x) {
  Expr a = x.as(kAsUnsigned, 0);
  Expr sum = x.write(a + x.as(kAsUnsigned, 1));
  return Values{sum, read(sum, kAsUnsigned) < a};
}

template <Reading reading>
Mapped multiplyExtended(const ArithOp &x) {
  if (x.givesBool())
    return Values{x[0] & x[1], x[0].like(0)};
  Expr a = x.as(kAsUnsigned, 0);
  Expr b = x.as(kAsUnsigned, 1);
  int64_t half = a.bitWidth() / 2;
  auto low = [&](Expr n) { return n & llvm::maskTrailingOnes<uint64_t>(half); };
  Expr first = (a >> half) * low(b) + ((low(a) * low(b)) >> half);
  Expr second = low(a) * (b >> half) + low(first);
  Expr high = (a >> half) * (b >> half) + (first >> half) + (second >> half);
  if (reading == kAsSigned)
    high = high - (x[0] < 0).select(b, 0) - (x[1] < 0).select(a, 0);
  return Values{x.write(a * b), x.write(high)};
}

Mapped compareIntegers(const ArithOp &x) {
  // In the order of `arith::CmpIPredicate`: the unsigned ones come last.
  constexpr std::array kKinds = {Eq, Ne, Lt, Le, Gt, Ge, Lt, Le, Gt, Ge};
  arith::CmpIPredicate predicate = cast<arith::CmpIOp>(x.op).getPredicate();
  Reading reading =
      predicate >= arith::CmpIPredicate::ult ? kAsUnsigned : kAsSigned;
  Expr a = x.as(reading, 0);
  return Values{
      a.apply(kKinds[llvm::to_underlying(predicate)], x.as(reading, 1))};
}

Mapped compareFloats(const ArithOp &x) {
  using enum arith::CmpFPredicate;
  Expr a = x[0];
  Expr b = x[1];
  Expr differs = (a < b) | (a > b);
  Expr isUnordered = a.apply(IsNan) | b.apply(IsNan);
  // The importer drops the ones that go unused.
  const std::pair<arith::CmpFPredicate, Expr> results[] = {
      {AlwaysFalse, differs.like(0)},
      {AlwaysTrue, differs.like(1)},
      {OEQ, eq(a, b)},
      {UNE, ne(a, b)},
      {ONE, differs},
      {UEQ, ~differs},
      {OGT, a > b},
      {ULE, ~(a > b)},
      {OGE, a >= b},
      {ULT, ~(a >= b)},
      {OLT, a < b},
      {UGE, ~(a < b)},
      {OLE, a <= b},
      {UGT, ~(a <= b)},
      {UNO, isUnordered},
      {ORD, ~isUnordered}};
  for (auto [predicate, result] : results)
    if (predicate == cast<arith::CmpFOp>(x.op).getPredicate())
      return Values{result};
  return unknownOp();
}

template <Reading reading>
Mapped resize(const ArithOp &x) {
  return Values{x.write(x.as(reading, 0).cast(x.resultAs(reading)))};
}

Mapped truncate(const ArithOp &x) {
  return Values{x.withPromises([&](Reading reading, Overflow mode) {
    return x.as(reading, 0).cast(x.resultAs(reading), mode);
  })};
}

template <Reading reading>
Mapped toFloat(const ArithOp &x) {
  return Values{x.as(reading, 0).cast(x.resultElement())};
}

template <Reading reading>
Mapped toInteger(const ArithOp &x) {
  return Values{x.writeExact(
      x[0].cast(x.resultAs(reading), x.importer.poisonMode()), reading)};
}

Mapped resizeFloat(const ArithOp &x) {
  auto mode = x.op->getAttrOfType<arith::RoundingModeAttr>("roundingmode");
  if (mode && mode.getValue() != arith::RoundingMode::to_nearest_even)
    return unsupported("it does not round to nearest even");
  return Values{x[0].cast(x.resultElement())};
}

Mapped bitcast(const ArithOp &x) {
  return Values{x[0].bitcast(x.resultElement())};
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
  return Values{x.write(expand::integerPower(base, exponent))};
}

/// The sign comes from the integer, whose parity a float may lose.
Expr powerOfInteger(Expr base, Expr count) {
  Expr exponent = read(count, kAsSigned);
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
  constexpr int kLargest = base == 2 ? 1023 : 308;
  Expr x = given.cast(ElementType::F64);
  Expr result = x.apply(Log) / kLog;
  if (!given.is(kSetOf<double>))
    return result.cast(given.element());
  Expr whole = result.apply(Round).apply(Min, kLargest);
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
  return Values{x[0].apply(Min, x[2]).apply(Max, x[1])};
}

Mapped sineAndCosine(const ArithOp &x) {
  return Values{x[0].apply(Sin), x[0].apply(Cos)};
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
  return Values{(error.apply(Abs) > 0).select(odd, sum).cast(x[0].element())};
}

using Rule = Mapped (*)(const ArithOp &);

Rule ruleFor(StringRef name) {
  static const llvm::StringMap<Rule> rules = {
      {"arith.addf", direct<Add>},
      {"arith.addi", wrapping<Add>},
      {"arith.addui_extended", addExtended},
      {"arith.andi", direct<BitAnd>},
      {"arith.bitcast", bitcast},
      {"arith.ceildivsi", divide<Div, kAsSigned, true>},
      {"arith.ceildivui", divide<Div, kAsUnsigned, true>},
      {"arith.cmpf", compareFloats},
      {"arith.cmpi", compareIntegers},
      {"arith.divf", direct<Div>},
      {"arith.divsi", divide<Div, kAsSigned>},
      {"arith.divui", divide<Div, kAsUnsigned>},
      {"arith.extf", resizeFloat},
      {"arith.extsi", resize<kAsSigned>},
      {"arith.extui", resize<kAsUnsigned>},
      {"arith.floordivsi", divide<FloorDiv, kAsSigned>},
      {"arith.fptosi", toInteger<kAsSigned>},
      {"arith.fptoui", toInteger<kAsUnsigned>},
      {"arith.index_cast", resize<kAsSigned>},
      {"arith.index_castui", resize<kAsUnsigned>},
      {"arith.maximumf", direct<Max>},
      {"arith.maxnumf", binary<expand::maxNumber>},
      {"arith.maxsi", onIntegers<Max, kAsSigned>},
      {"arith.maxui", onIntegers<Max, kAsUnsigned>},
      {"arith.minimumf", direct<Min>},
      {"arith.minnumf", binary<expand::minNumber>},
      {"arith.minsi", onIntegers<Min, kAsSigned>},
      {"arith.minui", onIntegers<Min, kAsUnsigned>},
      {"arith.mulf", direct<Mul>},
      {"arith.muli", wrapping<Mul>},
      {"arith.mulsi_extended", multiplyExtended<kAsSigned>},
      {"arith.mului_extended", multiplyExtended<kAsUnsigned>},
      {"arith.negf", direct<Neg>},
      {"arith.ori", direct<BitOr>},
      {"arith.remf", direct<Rem>},
      {"arith.remsi", onIntegers<Rem, kAsSigned>},
      {"arith.remui", onIntegers<Rem, kAsUnsigned>},
      {"arith.select", direct<Select>},
      {"arith.shli", shiftLeft},
      {"arith.shrsi", shiftRight<kAsSigned>},
      {"arith.shrui", shiftRight<kAsUnsigned>},
      {"arith.sitofp", toFloat<kAsSigned>},
      {"arith.subf", direct<Sub>},
      {"arith.subi", wrapping<Sub>},
      {"arith.truncf", resizeFloat},
      {"arith.trunci", truncate},
      {"arith.uitofp", toFloat<kAsUnsigned>},
      {"arith.xori", direct<BitXor>},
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

void checkFastMath(const ArithOp &x, ValueRange values) {
  auto flags = x.op->getAttrOfType<arith::FastMathFlagsAttr>("fastmath");
  for (Value value : flags ? values : ValueRange()) {
    Expr number(x.importer, value);
    if (!number.is(kFloats))
      continue;
    if (bitEnumContainsAll(flags.getValue(), arith::FastMathFlags::nnan))
      x.undefinedWhere(number.apply(IsNan), "an op with nnan meets a NaN");
    if (bitEnumContainsAll(flags.getValue(), arith::FastMathFlags::ninf))
      x.undefinedWhere(number.apply(IsInf),
                       "an op with ninf meets an infinity");
  }
}

class ArithMapping final : public BuiltinMapping {
  Mapped build(Importer &importer, Operation *op,
               ValueRange operands) const override {
    PLEAT_TRY(checkTypes(op->getResultTypes()));
    PLEAT_TRY(checkTypes(op->getOperandTypes()));
    Rule rule = ruleFor(op->getName().getStringRef());
    if (!rule)
      return unknownOp();
    ArithOp x(importer, op, operands);
    PLEAT_TRY_ASSIGN(Values results, rule(x));
    checkFastMath(x, operands);
    checkFastMath(x, results);
    return results;
  }
};

} // namespace

const Mapping &arithMapping() {
  static const ArithMapping mapping;
  return mapping;
}

} // namespace pleat
