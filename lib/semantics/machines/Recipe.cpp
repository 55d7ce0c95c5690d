#include "semantics/machines/Recipe.h"

#include <algorithm>

namespace pleat {

using enum ElementType;

/// Appends the steps of one op to its recipe. An `add` of an `f16` and an `i8`
/// becomes:
///
///   a = cast operand 0 to f32
///   b = cast operand 1 to f16, and then to f32
///   c = add a, b
///   cast c to f16
class RecipeWriter {
public:
  RecipeWriter(Recipe &recipe, const TypedOp &op) : recipe(recipe), op(op) {}

  void write() {
    Slots in;
    for (uint8_t i = 0; i < kMaxArity; ++i)
      in[i] = {i, op.operands[i]};
    writeSteps(in);
    // This is the step of a `bitcast`, and of a cast that changes nothing.
    if (recipe.size == 0)
      step(OpKind::Bitcast, op.result, in);
  }

private:
  struct Slot {
    uint8_t index = 0;
    ElementType type = Bool;
  };
  using Slots = std::array<Slot, kMaxArity>;

  static ElementType widest(ElementType type) {
    if (isFloat(type))
      return F64;
    return isSigned(type) ? I64 : U64;
  }

  Slot step(OpKind kind, ElementType result, const Slots &inputs,
            Overflow overflow = Overflow::Wrap) {
    Step &added = recipe.storage[recipe.size];
    added.op = {kind, {}, result, overflow};
    for (int i = 0; i < added.op.arity(); ++i) {
      added.op.operands[i] = inputs[i].type;
      added.inputs[i] = inputs[i].index;
    }
    return {static_cast<uint8_t>(kMaxArity + recipe.size++), result};
  }

  /// A step that gives an `f32`, which can then be rounded to a small float.
  Slot oddStep(OpKind kind, const Slots &inputs) {
    Slot result = step(kind, F32, inputs);
    recipe.storage[recipe.size - 1].op.roundsToOdd = true;
    return result;
  }

  /// Converts `x` to a type from which one step gives the small type `to`.
  Slot prepareForSmall(Slot x, ElementType to, Overflow overflow) {
    if (!isFloat(to))
      return cast(x, computeType(isFloat(x.type) ? x.type : to), overflow);
    bool fitsF32 = x.type == F32 || byteWidth(x.type) < 4;
    return fitsF32 ? cast(x, F32) : oddStep(OpKind::Cast, {x});
  }

  Slot cast(Slot x, ElementType to, Overflow overflow = Overflow::Wrap) {
    // Saturating turns an infinity of a small float into its largest value.
    bool dropsInfinity = isSmallFloat(to) && overflow == Overflow::Saturate;
    if (x.type == to && !dropsInfinity)
      return x;
    if (isSmall(x.type))
      return cast(step(OpKind::Cast, computeType(x.type), {x}), to, overflow);
    if (isSmall(to))
      x = prepareForSmall(x, to, overflow);
    return step(OpKind::Cast, to, {x}, overflow);
  }

  /// Converts the outcome of an op to its `type`. Only a small one needs a
  /// mode.
  Slot finish(Slot x, ElementType type, Overflow overflow) {
    return cast(x, type, isSmall(type) ? overflow : Overflow::Wrap);
  }

  /// Applies `kind` as an op on `type`, rounding once to that type.
  Slot compute(OpKind kind, ElementType type, Slots inputs,
               Overflow overflow = Overflow::Wrap) {
    const OpInfo &info = infoOf(kind);
    for (int i = 0; i < std::min<int>(info.arity, kMaxArity); ++i)
      inputs[i] = cast(cast(inputs[i], type), computeType(type));
    if (info.family == Family::Predicate)
      return step(kind, Bool, inputs);
    // The lowest value with -1 overflows, though its quotient fits in a byte.
    bool isRemainder = kind == OpKind::Rem || kind == OpKind::Mod;
    if (isRemainder && isIn(type, kSigned & kSmallIntegers) &&
        overflow == Overflow::Check)
      cast(step(OpKind::Div, I8, inputs), type, overflow);
    return finish(step(kind, computeType(type), inputs, overflow), type,
                  overflow);
  }

  /// Compares in a type that holds both operands exactly, if there is one.
  void compare(Slot a, Slot b) {
    std::optional<ElementType> exact =
        commonType(computeType(a.type), computeType(b.type));
    if (isFloat(a.type) != isFloat(b.type)) {
      int64_t integerWidth = byteWidth(isFloat(a.type) ? b.type : a.type);
      if (integerWidth == 8)
        exact.reset();
      else if (integerWidth == 4)
        exact = F64;
    }
    auto prepare = [&](Slot x) {
      return cast(x, exact ? computeType(*exact) : widest(x.type));
    };
    step(op.kind, Bool, {prepare(a), prepare(b)});
  }

  void quantize(Slot x, Slot scale, Slot zeroPoint) {
    // A small scale is too coarse a type to divide in.
    ElementType type = scale.type;
    if (isSmall(type))
      type = x.type == F64 ? F64 : F32;
    Slot ratio = compute(OpKind::Div, type, {x, scale});
    if (isFloat(op.result)) {
      cast(compute(OpKind::Add, computeType(type), {ratio, zeroPoint}),
           op.result, Overflow::Saturate);
      return;
    }
    // Wide enough that every sum inside the zero point's range is exact.
    ElementType wide = byteWidth(zeroPoint.type) == 4 ? F64 : computeType(type);
    Slot steps = compute(op.rounding == Rounding::HalfEven ? OpKind::Round
                                                           : OpKind::RoundAway,
                         wide, {ratio});
    Slot zero = cast(zeroPoint, wide);
    Slot sum = step(OpKind::Add, wide, {steps, zero});
    Slot isNan = step(OpKind::IsNan, Bool, {steps});
    cast(step(OpKind::Select, wide, {isNan, zero, sum}), op.result,
         Overflow::Saturate);
  }

  void dequantize(Slot q, Slot scale, Slot zeroPoint) {
    bool isWide = std::max(byteWidth(q.type), byteWidth(zeroPoint.type)) == 4;
    ElementType integers = isWide ? I64 : I32;
    // With a small float, the product is rounded only once to a 16-bit result.
    ElementType type = isFloat(q.type) || isSmall(scale.type)
                           ? computeType(op.result)
                           : op.result;
    Slot steps =
        compute(OpKind::Sub, isFloat(q.type) ? type : integers, {q, zeroPoint});
    cast(compute(OpKind::Mul, type, {steps, scale}), op.result);
  }

  /// Integers are divided exactly, as `i32`, `i64` or `ui64`.
  void divideTruly(Slot a, Slot b) {
    if (isFloat(a.type) || isFloat(b.type)) {
      compute(OpKind::Div, op.result, {a, b});
      return;
    }
    std::optional<ElementType> common = commonType(a.type, b.type);
    if (common && common != U64)
      common = commonType(*common, I32);
    auto widen = [&](Slot x) {
      return cast(x, common.value_or(widest(x.type)));
    };
    Slots operands = {widen(a), widen(b)};
    if (isSmall(op.result))
      cast(oddStep(OpKind::TrueDiv, operands), op.result);
    else
      step(OpKind::TrueDiv, op.result, operands);
  }

  /// An f32 result would round twice. The f64 one is rounded to odd.
  void multiplyAndAddNarrow(Slots inputs) {
    for (Slot &input : inputs)
      input = cast(cast(input, op.result), F32);
    cast(step(OpKind::Fma, F64, inputs), op.result);
  }

  void writeSteps(const Slots &in) {
    switch (infoOf(op.kind).family) {
    case Family::Arithmetic:
    case Family::Function:
      if (op.kind == OpKind::SquaredDiff && isIn(op.result, kNarrowFloats))
        compute(OpKind::Square, op.result,
                {compute(OpKind::Sub, op.result, in, op.overflow)},
                op.overflow);
      else if (op.kind == OpKind::Fma && isIn(op.result, kNarrowFloats))
        multiplyAndAddNarrow(in);
      else if (hasOverflowMode(op.kind))
        compute(op.kind, op.result, in, op.overflow);
      else
        compute(op.kind, op.result, in);
      break;
    case Family::Quotient:
      divideTruly(in[0], in[1]);
      break;
    case Family::Predicate:
      compute(op.kind, in[0].type, in);
      break;
    case Family::Comparison:
      compare(in[0], in[1]);
      break;
    case Family::Logic:
      compute(op.kind, Bool, in);
      break;
    case Family::Select:
      step(op.kind, op.result,
           {in[0], cast(in[1], op.result), cast(in[2], op.result)});
      break;
    case Family::Cast:
      cast(in[0], op.result, op.overflow);
      break;
    case Family::Bitcast:
      break;
    case Family::Quantize:
      quantize(in[0], in[1], in[2]);
      break;
    case Family::Dequantize:
      dequantize(in[0], in[1], in[2]);
      break;
    }
  }

  Recipe &recipe;
  const TypedOp &op;
};

Recipe::Recipe(const TypedOp &op) { RecipeWriter(*this, op).write(); }

} // namespace pleat
