// The mapping, and its elementwise ops. Where the specification is silent, they
// follow XLA.
#include "passes/import/stablehlo/StableHlo.h"

#include "dialect/Constants.h"
#include "passes/import/Expansions.h"
#include "passes/import/quant/Casts.h"
#include "passes/import/stablehlo/ops/Rules.h"

using namespace mlir;

namespace pleat {
namespace {

using enum OpKind;

using Computed = absl::StatusOr<Expr>;

/// An op whose operands have one shape. All but the first `conditions` of them
/// have one element type too, which is among `types`.
struct Elementwise {
  StringRef name;
  size_t arity;
  TypeSet types;
  Computed (*compute)(const HloOp &);
  /// A bit for each operand that may have rank 0 instead.
  unsigned scalars = 0;
  size_t conditions = 0;
};

template <OpKind kind>
Computed direct(const HloOp &x) {
  return x[0].build(kind, ValueList(x.operands));
}

template <OpKind kind, OpKind onBools>
Computed orLogic(const HloOp &x) {
  return x[0].apply(x[0].is(kBool) ? onBools : kind, x[1]);
}

template <Expr (*function)(Expr)>
Computed unary(const HloOp &x) {
  return function(x[0]);
}

template <Expr (*function)(Expr, Expr)>
Computed binary(const HloOp &x) {
  return function(x[0], x[1]);
}

/// An integer divided by zero gives -1, and its remainder is the dividend.
template <OpKind kind>
Computed divide(const HloOp &x) {
  if (x[0].is(kFloats))
    return x[0].apply(kind, x[1]);
  Expr isZero = eq(x[1], 0);
  return isZero.select(kind == Div ? x[0].like(-1) : x[0],
                       x[0].apply(kind, isZero.select(1, x[1])));
}

Computed power(const HloOp &x) {
  return x[0].is(kFloats) ? x[0].apply(Pow, x[1])
                          : expand::integerPower(x[0], x[1]);
}

Computed clamp(const HloOp &x) {
  return x[1].is(kBool) ? (x[1] | x[0]) & x[2] : x[1].apply(Clamp, x[0], x[2]);
}

template <int sign>
Computed isInfinity(const HloOp &x) {
  return eq(x[0].widen(), sign * std::numeric_limits<double>::infinity());
}

/// `f8E8M0FNU` has no zero. XLA gives NaN for one, and `cast` the least value.
Computed convert(const HloOp &x) {
  Expr converted = x[0].cast(x.resultElement());
  if (converted.type() != ElementType::F8E8M0FNU ||
      x[0].type() == converted.type())
    return converted;
  return eq(x[0], 0).select(std::numeric_limits<double>::quiet_NaN(),
                            converted);
}

Computed compare(const HloOp &x) {
  auto kind =
      llvm::StringSwitch<std::optional<OpKind>>(
          keywordOf(x.op, "comparison_direction", "comparison_direction"))
          .Case("EQ", Eq)
          .Case("NE", Ne)
          .Case("LT", Lt)
          .Case("LE", Le)
          .Case("GT", Gt)
          .Case("GE", Ge)
          .Default(std::nullopt);
  if (!kind)
    return invalid(
        "it needs a comparison_direction of EQ, NE, LT, LE, GT or GE");
  StringRef order = keywordOf(x.op, "compare_type", "comparison_type");
  if (order.empty() && x.op->getAttr("compare_type"))
    return invalid("its compare_type is no comparison_type");
  if (order == "TOTALORDER" && x[0].is(kFloats))
    return totalOrderKey(x[0]).apply(*kind, totalOrderKey(x[1]));
  StringRef natural = x[0].is(kFloats)   ? "FLOAT"
                      : x[0].is(kSigned) ? "SIGNED"
                                         : "UNSIGNED";
  if (!order.empty() && order != "NOTYPE" && order != natural)
    return invalid("its compare_type {} does not suit {}", order.str(),
                   nameOf(x[0].type()));
  return x[0].apply(*kind, x[1]);
}

Computed reducePrecision(const HloOp &x) {
  PLEAT_TRY_ASSIGN(int64_t exponent, x.integer("exponent_bits"));
  PLEAT_TRY_ASSIGN(int64_t mantissa, x.integer("mantissa_bits"));
  if (exponent < 1 || mantissa < 0)
    return invalid("it needs exponent_bits of at least 1, and mantissa_bits of "
                   "at least 0");
  return expand::reducePrecision(x[0], exponent, mantissa);
}

constexpr TypeSet kBits = kIntegers | kBool;

constexpr Elementwise kElementwise[] = {
    {"stablehlo.abs", 1, kNumbers, direct<Abs>},
    {"stablehlo.add", 2, kAllTypes, orLogic<Add, Or>},
    {"stablehlo.and", 2, kBits, direct<BitAnd>},
    {"stablehlo.atan2", 2, kFloats, direct<Atan2>},
    {"stablehlo.cbrt", 1, kFloats, direct<Cbrt>},
    {"stablehlo.ceil", 1, kFloats, direct<Ceil>},
    {"stablehlo.clamp", 3, kAllTypes, clamp, 0b101},
    {"stablehlo.compare", 2, kAllTypes, compare},
    {"stablehlo.convert", 1, kAllTypes, convert},
    {"stablehlo.cosine", 1, kFloats, direct<Cos>},
    {"stablehlo.count_leading_zeros", 1, kIntegers,
     unary<expand::leadingZeros>},
    {"stablehlo.divide", 2, kNumbers, divide<Div>},
    {"stablehlo.exponential", 1, kFloats, direct<Exp>},
    {"stablehlo.exponential_minus_one", 1, kFloats, direct<Expm1>},
    {"stablehlo.floor", 1, kFloats, direct<Floor>},
    {"stablehlo.is_finite", 1, kFloats, unary<expand::isFinite>},
    {"stablehlo.log", 1, kFloats, direct<Log>},
    {"stablehlo.log_plus_one", 1, kFloats, direct<Log1p>},
    {"stablehlo.logistic", 1, kFloats, direct<Sigmoid>},
    {"stablehlo.maximum", 2, kAllTypes, orLogic<Max, Or>},
    {"stablehlo.minimum", 2, kAllTypes, orLogic<Min, And>},
    {"stablehlo.multiply", 2, kAllTypes, orLogic<Mul, And>},
    {"stablehlo.negate", 1, kNumbers, direct<Neg>},
    {"stablehlo.not", 1, kBits, direct<BitNot>},
    {"stablehlo.or", 2, kBits, direct<BitOr>},
    {"stablehlo.popcnt", 1, kIntegers, unary<expand::popCount>},
    {"stablehlo.power", 2, kNumbers, power},
    {"stablehlo.reduce_precision", 1, kFloats, reducePrecision},
    {"stablehlo.remainder", 2, kNumbers, divide<Rem>},
    {"stablehlo.round_nearest_afz", 1, kFloats, direct<RoundAway>},
    {"stablehlo.round_nearest_even", 1, kFloats, direct<Round>},
    {"stablehlo.rsqrt", 1, kFloats, direct<Rsqrt>},
    {"stablehlo.select", 3, kAllTypes, direct<Select>, 0b001, 1},
    {"stablehlo.shift_left", 2, kIntegers, direct<Shl>},
    {"stablehlo.shift_right_arithmetic", 2, kIntegers,
     binary<expand::arithmeticShift>},
    {"stablehlo.shift_right_logical", 2, kIntegers,
     binary<expand::logicalShift>},
    {"stablehlo.sign", 1, kNumbers, direct<Sign>},
    {"stablehlo.sine", 1, kFloats, direct<Sin>},
    {"stablehlo.sqrt", 1, kFloats, direct<Sqrt>},
    {"stablehlo.subtract", 2, kNumbers, direct<Sub>},
    {"stablehlo.tan", 1, kFloats, direct<Tan>},
    {"stablehlo.tanh", 1, kFloats, direct<Tanh>},
    {"stablehlo.xor", 2, kBits, direct<BitXor>},
    {"chlo.acos", 1, kFloats, direct<Acos>},
    {"chlo.acosh", 1, kFloats, direct<Acosh>},
    {"chlo.asin", 1, kFloats, direct<Asin>},
    {"chlo.asinh", 1, kFloats, direct<Asinh>},
    {"chlo.atan", 1, kFloats, direct<Atan>},
    {"chlo.atanh", 1, kFloats, direct<Atanh>},
    {"chlo.bessel_i1e", 1, kFloats, unary<expand::scaledBesselI1>},
    {"chlo.cosh", 1, kFloats, direct<Cosh>},
    {"chlo.digamma", 1, kFloats, unary<expand::digamma>},
    {"chlo.erf", 1, kFloats, direct<Erf>},
    {"chlo.erf_inv", 1, kFloats, unary<expand::inverseErf>},
    {"chlo.erfc", 1, kFloats, direct<Erfc>},
    {"chlo.is_inf", 1, kFloats, direct<IsInf>},
    {"chlo.is_neg_inf", 1, kFloats, isInfinity<-1>},
    {"chlo.is_pos_inf", 1, kFloats, isInfinity<1>},
    {"chlo.lgamma", 1, kFloats, unary<expand::logGamma>},
    {"chlo.next_after", 2, kFloats, binary<expand::nextAfter>},
    {"chlo.sinh", 1, kFloats, direct<Sinh>},
    {"chlo.square", 1, kNumbers, direct<Square>},
    {"chlo.tan", 1, kFloats, direct<Tan>},
};

/// `chlo.broadcast_add` is `stablehlo.add` with NumPy's broadcasting.
const Elementwise *findElementwise(StringRef name, bool &broadcasts) {
  broadcasts = name.consume_front("chlo.broadcast_");
  const auto *row = llvm::find_if(kElementwise, [&](const Elementwise &row) {
    return name == (broadcasts ? row.name.split('.').second : row.name);
  });
  return row == std::end(kElementwise) ? nullptr : row;
}

absl::Status checkShapes(const HloOp &x, const Elementwise &row) {
  for (size_t i = 0; i < x.size(); ++i) {
    bool mayBeScalar = (row.scalars >> i & 1) != 0;
    if (mayBeScalar && x.typeOf(i).getRank() == 0)
      continue;
    if (failed(verifyCompatibleShape(x.typeOf(i), x.resultType())))
      return invalid("operand {} is a {}, but the result is a {}", i,
                     toString(x.typeOf(i)), toString(x.resultType()));
  }
  return absl::OkStatus();
}

absl::Status checkBroadcast(const HloOp &x) {
  if (!x.op->getAttr("broadcast_dimensions"))
    return absl::OkStatus();
  PLEAT_TRY_ASSIGN(Axes axes, x.list("broadcast_dimensions"));
  int64_t next = x.resultType().getRank() - axes.size();
  if (llvm::any_of(axes, [&](int64_t axis) { return axis != next++; }))
    return unsupported("it does not broadcast as NumPy does");
  return absl::OkStatus();
}

Computed computeInDoubles(const HloOp &x, const Elementwise &row) {
  ValueList widened = {x[0].cast(ElementType::F64)};
  PLEAT_TRY_ASSIGN(Expr result, row.compute({x.importer, x.op, widened}));
  return result.cast(x[0].element());
}

Mapped mapElementwise(const HloOp &x, const Elementwise &row, bool broadcasts) {
  PLEAT_TRY(x.expectOperands(row.arity));
  for (size_t i = 0; i < x.size(); ++i) {
    TypeSet taken = i < row.conditions ? kBool : row.types;
    if (!x[i].is(taken))
      return invalid("operand {} is a {}, but it takes {}", i,
                     toString(x.typeOf(i)), describe(taken));
    if (i > row.conditions)
      PLEAT_TRY(x.expectOneElementType(i - 1, i));
  }
  PLEAT_TRY(broadcasts ? checkBroadcast(x) : checkShapes(x, row));
  if (!broadcasts)
    x.requireEqualShapes();
  PLEAT_TRY_ASSIGN(bool inDoubles, needsDoubles(x));
  PLEAT_TRY_ASSIGN(Expr result,
                   inDoubles ? computeInDoubles(x, row) : row.compute(x));
  return ValueList{result};
}

Mapped mapConstant(const HloOp &x) {
  PLEAT_TRY(x.expectOperands(0));
  auto value = x.op->getAttrOfType<ElementsAttr>("value");
  if (!value || value.getType() != x.resultType())
    return invalid("it needs a value of type {}", toString(x.resultType()));
  if (!isSupportedConstant(value))
    return unsupported("its value is neither dense nor a dense_resource");
  return ValueList{ConstantOp::create(x.importer, value)};
}

/// In a body, a whole tensor stands for a value of rank 0.
bool hasTensorForScalar(const HloOp &x) {
  return llvm::any_of(llvm::seq(x.size()), [&](size_t i) {
    return x.typeOf(i).getRank() == 0 && !x[i].shape().empty();
  });
}

/// The layout rules would move that tensor's elements, and not the scalar.
Mapped mapLayoutOfScalar(const HloOp &x, StringRef name) {
  if (x.size() == 1 && x.typeOf(0) == x.resultType() &&
      llvm::is_contained({"stablehlo.broadcast", "stablehlo.broadcast_in_dim",
                          "stablehlo.reshape", "stablehlo.transpose"},
                         name))
    return ValueList{x[0]};
  return unsupported("it is not elementwise");
}

class StableHloMapping final : public BuiltinMapping {
  Mapped build(Importer &importer, Operation *op,
               ValueRange operands) const override {
    StringRef name = op->getName().getStringRef();
    if (isHloQuantization(op))
      return mapHloQuantization({importer, op, operands});
    bool broadcasts = false;
    const Elementwise *row = findElementwise(name, broadcasts);
    hlo::Rule rule = name == "stablehlo.constant" || name == "chlo.constant"
                         ? hlo::Rule{mapConstant}
                         : hlo::ruleFor(op);
    if (!row && !rule.build)
      return unknownOp();

    auto types = llvm::to_vector(op->getOperandTypes());
    llvm::append_range(types, op->getResultTypes());
    PLEAT_TRY(checkTypes(types));
    for (Type type : types) {
      if (!isa<TensorType>(type))
        return invalid("it works on tensors, but has a {}", toString(type));
      if (!isa<RankedTensorType>(type))
        return unsupported("it has an unranked tensor");
    }
    if (op->getNumResults() == 0)
      return invalid("it declares no result");
    constexpr std::array kRegionsNeeded = {
        "takes no region", "needs one region", "needs two regions"};
    if (op->getNumRegions() != rule.regionCount)
      return invalid("it {}", kRegionsNeeded[rule.regionCount]);
    PLEAT_TRY(checkProperties(op));
    HloOp x(importer, op, operands);
    if (row)
      return mapElementwise(x, *row, broadcasts);
    if (hasTensorForScalar(x) && name != "stablehlo.bitcast_convert")
      return mapLayoutOfScalar(x, name);
    return rule.build(x);
  }

  Value createConstant(OpBuilder &builder, Operation *op,
                       TypedAttr value) const override {
    if (!isa<TensorType>(value.getType()))
      return nullptr;
    OperationState state(op->getLoc(), "stablehlo.constant");
    state.addTypes(value.getType());
    state.propertiesAttr =
        builder.getDictionaryAttr(builder.getNamedAttr("value", value));
    return builder.create(state)->getResult(0);
  }

  /// XLA refuses them.
  [[nodiscard]] bool takesResources() const override { return false; }
};

} // namespace

bool isHloElementwise(Operation *op) {
  bool broadcasts = false;
  return findElementwise(op->getName().getStringRef(), broadcasts) &&
         !broadcasts;
}

const Mapping &stableHloMapping() {
  static const StableHloMapping mapping;
  return mapping;
}

} // namespace pleat
