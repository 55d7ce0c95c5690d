// The ops of `arith`, and the mapping that it shares with `math`, `index` and
// `affine`.
#include "passes/import/arith/Arith.h"

#include "passes/import/Expansions.h"

using namespace mlir;

namespace pleat {
namespace {

using enum OpKind;

/// The result's element type, as `readAs` would give it.
Type resultAs(const ArithOp &x, Reading reading) {
  return readAs(Expr::index(x.importer, 0).cast(x.resultElement()), reading)
      .element();
}

/// For a result that must fit. Wider ones check that by their overflow mode.
Expr writeExact(const ArithOp &x, Expr value, Reading reading) {
  Expr result = x.write(value);
  if (x.givesBool())
    x.undefinedWhere(ne(readAs(result, reading), value),
                     "the result does not fit in i1");
  return result;
}

/// The readings in which `nsw` and `nuw` rule out overflow.
SmallVector<Reading, 2> promisesOf(const ArithOp &x) {
  SmallVector<Reading, 2> readings;
  auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(x.op);
  if (!flags || x.importer.poisonMode() == Overflow::Wrap)
    return readings;
  if (flags.hasNoSignedWrap())
    readings.push_back(kAsSigned);
  if (flags.hasNoUnsignedWrap())
    readings.push_back(kAsUnsigned);
  return readings;
}

Expr withPromises(const ArithOp &x,
                  function_ref<Expr(Reading, Overflow)> compute) {
  std::optional<Expr> result;
  // Both readings give the same bits. Joining them keeps both checks.
  for (Reading reading : promisesOf(x)) {
    Expr checked = writeExact(x, compute(reading, Overflow::Check), reading);
    result = result ? *result & checked : checked;
  }
  return result ? *result : x.write(compute(kAsSigned, Overflow::Wrap));
}

bool isExact(const ArithOp &x) { return x.op->hasAttr("isExact"); }

template <OpKind kind>
Mapped wrapping(const ArithOp &x) {
  return ValueList{withPromises(x, [&](Reading reading, Overflow mode) {
    Expr a = x.as(reading, 0);
    return a.applyIn(mode, kind, x.as(reading, 1));
  })};
}

template <OpKind kind, Reading reading>
Mapped onIntegers(const ArithOp &x) {
  Expr a = x.as(reading, 0);
  return ValueList{x.write(a.apply(kind, x.as(reading, 1)))};
}

template <OpKind kind, Reading reading>
Mapped divide(const ArithOp &x) {
  Expr a = x.as(reading, 0);
  Expr b = x.as(reading, 1);
  Expr quotient = a.applyIn(Overflow::Check, kind, b);
  if (isExact(x))
    x.undefinedWhere(ne(a.apply(Rem, b), 0),
                     "an exact division has a remainder");
  return ValueList{writeExact(x, quotient, reading)};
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
  for (Reading reading : promisesOf(x))
    x.undefinedWhere(
        ne(readAs(result, reading) >> x.as(reading, 1), x.as(reading, 0)),
        reading == kAsSigned ? "signed overflow in a shift with nsw"
                             : "unsigned overflow in a shift with nuw");
  return ValueList{result};
}

template <Reading reading>
Mapped shiftRight(const ArithOp &x) {
  checkShiftCount(x);
  Expr a = x.as(reading, 0);
  Expr count = x.as(reading, 1);
  Expr result = a >> count;
  if (isExact(x))
    x.undefinedWhere(ne(result << count, a), "an exact shift drops a set bit");
  return ValueList{x.write(result)};
}

Mapped addExtended(const ArithOp &x) {
  Expr a = x.as(kAsUnsigned, 0);
  Expr sum = x.write(a + x.as(kAsUnsigned, 1));
  return ValueList{sum, readAs(sum, kAsUnsigned) < a};
}

/// The low and the high word of a product. No type need be twice as wide, since
/// the high word is put together from the products of half words.
template <Reading reading>
Mapped multiplyExtended(const ArithOp &x) {
  if (x.givesBool())
    return ValueList{x[0] & x[1], x[0].like(0)};
  Expr a = x.as(kAsUnsigned, 0);
  Expr b = x.as(kAsUnsigned, 1);
  int64_t half = a.bitWidth() / 2;
  auto low = [&](Expr n) { return n & llvm::maskTrailingOnes<uint64_t>(half); };
  Expr first = (a >> half) * low(b) + ((low(a) * low(b)) >> half);
  Expr second = low(a) * (b >> half) + low(first);
  Expr high = (a >> half) * (b >> half) + (first >> half) + (second >> half);
  if (reading == kAsSigned)
    high = high - (x[0] < 0).select(b, 0) - (x[1] < 0).select(a, 0);
  return ValueList{x.write(a * b), x.write(high)};
}

Mapped compareByPredicate(const ArithOp &x) {
  return compareIntegers(x, cast<arith::CmpIOp>(x.op).getPredicate());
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
      return ValueList{result};
  return unknownOp();
}

template <Reading reading>
Mapped resize(const ArithOp &x) {
  return ValueList{x.write(x.as(reading, 0).cast(resultAs(x, reading)))};
}

Mapped truncate(const ArithOp &x) {
  return ValueList{withPromises(x, [&](Reading reading, Overflow mode) {
    return x.as(reading, 0).cast(resultAs(x, reading), mode);
  })};
}

template <Reading reading>
Mapped toFloat(const ArithOp &x) {
  return ValueList{x.as(reading, 0).cast(x.resultElement())};
}

template <Reading reading>
Mapped toInteger(const ArithOp &x) {
  return ValueList{writeExact(
      x, x[0].cast(resultAs(x, reading), x.importer.poisonMode()), reading)};
}

absl::Status checkRoundsToNearest(const ArithOp &x) {
  auto mode = x.op->getAttrOfType<arith::RoundingModeAttr>("roundingmode");
  if (mode && mode.getValue() != arith::RoundingMode::to_nearest_even)
    return unsupported("it does not round to nearest even");
  return absl::OkStatus();
}

Mapped resizeFloat(const ArithOp &x) {
  PLEAT_TRY(checkRoundsToNearest(x));
  return ValueList{x[0].cast(x.resultElement())};
}

/// The scale of a `scaling_extf` or a `scaling_truncf`, as a power of two.
absl::StatusOr<Expr> scaleOf(const ArithOp &x) {
  Expr given = x[1];
  if (given.type() == ElementType::F8E8M0FNU)
    return given;
  if (given.is(kSmallFloats))
    return unsupported("its scale is a small float other than f8E8M0FNU");
  Expr scale = given.cast(ElementType::F8E8M0FNU);
  // Zero and the subnormals have the exponent bits of the least scale.
  Expr roundsUp = (scale > given) & (scale > scale.fromBits(0));
  Expr becomesNan = scale.apply(IsNan) & (given < HUGE_VAL);
  x.undefinedWhere(roundsUp | becomesNan,
                   "a scale is not a power of two: its documentation rounds "
                   "it, and upstream's expansion takes its exponent");
  return scale;
}

Mapped scaleUp(const ArithOp &x) {
  PLEAT_TRY_ASSIGN(Expr scale, scaleOf(x));
  Type type = x.resultElement();
  return ValueList{x[0].cast(type) * scale.cast(type)};
}

Mapped scaleDown(const ArithOp &x) {
  PLEAT_TRY(checkRoundsToNearest(x));
  PLEAT_TRY_ASSIGN(Expr scale, scaleOf(x));
  Expr quotient = x[0] / scale.cast(x[0].element());
  return ValueList{quotient.cast(x.resultElement())};
}

Mapped bitcast(const ArithOp &x) {
  return ValueList{x[0].bitcast(x.resultElement())};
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

ArithRule ruleFor(StringRef name) {
  for (auto *findRule : {arithRule, mathRule, indexRule, affineRule})
    if (ArithRule rule = findRule(name))
      return rule;
  return nullptr;
}

class ArithMapping final : public BuiltinMapping {
  Mapped build(Importer &importer, Operation *op,
               ValueRange operands) const override {
    ArithRule rule = ruleFor(op->getName().getStringRef());
    if (!rule)
      return unknownOp();
    PLEAT_TRY(checkTypes(op->getResultTypes()));
    PLEAT_TRY(checkTypes(op->getOperandTypes()));
    ArithOp x(importer, op, operands);
    StringRef dialect = op->getName().getDialectNamespace();
    if (dialect == "index" || dialect == "affine")
      PLEAT_TRY(checkPlaceOfIndexOp(x));
    x.requireEqualShapes();
    PLEAT_TRY_ASSIGN(ValueList results, rule(x));
    checkFastMath(x, operands);
    checkFastMath(x, results);
    return results;
  }

  /// `index` has no constant for the integer that one of its casts gives.
  Value createConstant(OpBuilder &builder, Operation *op,
                       TypedAttr value) const override {
    if (Value own = Mapping::createConstant(builder, op, value))
      return own;
    Operation *constant = arith::ConstantOp::materialize(
        builder, value, value.getType(), op->getLoc());
    return constant ? constant->getResult(0) : nullptr;
  }
};

} // namespace

ArithRule arithRule(StringRef name) {
  static const llvm::StringMap<ArithRule> rules = {
      {"arith.addf", direct<Add>},
      {"arith.addi", wrapping<Add>},
      {"arith.addui_extended", addExtended},
      {"arith.andi", direct<BitAnd>},
      {"arith.bitcast", bitcast},
      {"arith.ceildivsi", divide<CeilDiv, kAsSigned>},
      {"arith.ceildivui", divide<CeilDiv, kAsUnsigned>},
      {"arith.cmpf", compareFloats},
      {"arith.cmpi", compareByPredicate},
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
      {"arith.scaling_extf", scaleUp},
      {"arith.scaling_truncf", scaleDown},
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
  };
  return rules.lookup(name);
}

Mapped compareIntegers(const ArithOp &x, arith::CmpIPredicate predicate) {
  // In the order of `arith::CmpIPredicate`: the unsigned ones come last.
  constexpr std::array kKinds = {Eq, Ne, Lt, Le, Gt, Ge, Lt, Le, Gt, Ge};
  Reading reading =
      predicate >= arith::CmpIPredicate::ult ? kAsUnsigned : kAsSigned;
  Expr a = x.as(reading, 0);
  return ValueList{
      a.apply(kKinds[llvm::to_underlying(predicate)], x.as(reading, 1))};
}

bool isMarkedAsUnsigned(Operation *op) {
  auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op);
  return flags && flags.hasNoUnsignedWrap() && !flags.hasNoSignedWrap();
}

const Mapping &arithMapping() {
  static const ArithMapping mapping;
  return mapping;
}

} // namespace pleat
