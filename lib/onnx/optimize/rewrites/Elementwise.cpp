// Elementwise nodes. Those that are ops of the dialect have its identities.
#include "pleat/Identities.h"

#include "onnx/optimize/Rewrites.h"

namespace pleat::onnx {
namespace {

/// Whether broadcasting against the node's other inputs leaves `x` as it is.
bool isNotBroadcast(const Match &match, const Value &x) {
  auto fits = [&](const Value *other) { return fitsInside(*other, x); };
  return match.hasShapeOf(x) || std::ranges::all_of(match.node.inputs, fits);
}

/// An op of the dialect, with the type of its result.
struct DialectOp {
  OpKind kind;
  ElementType type;
};

std::optional<DialectOp> dialectOpOf(const Site &site, size_t arity) {
  std::optional<OpKind> kind = site.dialectOp();
  std::optional<ElementType> type = toElementType(site.output().type);
  if (!kind || !type || site.node.inputs.size() != arity)
    return std::nullopt;
  return DialectOp{*kind, *type};
}

Value *simplifyUnary(Site &site) {
  std::optional<DialectOp> op = dialectOpOf(site, 1);
  if (!op)
    return nullptr;
  if (changesNothing(op->kind, op->type))
    return site.input(0);
  std::optional<Match> inner = site.producer(0, site.node.opType());
  if (!inner)
    return nullptr;
  if (isIdempotent(op->kind, op->type))
    return site.input(0);
  return undoesItself(op->kind, op->type, Overflow::Wrap) ? inner->input(0)
                                                          : nullptr;
}

Value *dropEqualOperand(Site &site) {
  std::optional<DialectOp> op = dialectOpOf(site, 2);
  bool applies = op && site.input(0) == site.input(1) &&
                 keepsEqualOperands(op->kind, op->type);
  return applies ? site.input(0) : nullptr;
}

/// The operand of a binary node whose other operand repeats a number that
/// passes the test.
Value *operandBeside(Site &site,
                     absl::FunctionRef<bool(Scalar, bool isRight)> test) {
  for (size_t side : {1, 0}) {
    Value *x = site.input(1 - side);
    if (!isNotBroadcast(site, *x))
      continue;
    if (std::optional<Scalar> c = site.splat(side); c && test(*c, side == 1))
      return x;
  }
  return nullptr;
}

Value *dropNeutralOperand(Site &site) {
  std::optional<OpKind> kind = site.dialectOp();
  if (!kind || site.node.inputs.size() != 2)
    return nullptr;
  // The constant has the result's type, though that of `x` may not be known.
  return operandBeside(site, [&](Scalar c, bool isRight) {
    return isNeutral(*kind, c.type, c, isRight);
  });
}

Value *dropSignlessZero(Site &site) {
  if (!site.workspace.signlessValues.contains(&site.output()))
    return nullptr;
  return operandBeside(site, [](Scalar c, bool) { return c.toDouble() == 0; });
}

/// ONNX Runtime's `Where` turns some -0 into +0. Which ones depends on the
/// order and the shapes of its inputs, so those stay if an output could tell.
bool isSignedWhere(const Site &site) {
  std::optional<ElementType> type = toElementType(site.output().type);
  return site.node.is("Where") && (!type || isFloat(*type)) &&
         !site.workspace.signlessValues.contains(&site.output());
}

Value *decideWhere(Site &site) {
  if (isSignedWhere(site))
    return nullptr;
  Value *chosen = nullptr;
  if (site.input(1) == site.input(2))
    chosen = site.input(1);
  else if (std::optional<Scalar> condition = site.splat(0))
    chosen = site.input(condition->bits != 0 ? 1 : 2);
  return chosen && isNotBroadcast(site, *chosen) ? chosen : nullptr;
}

Value *swapWhere(Site &site) {
  std::optional<Match> negation = site.producer(0, "Not");
  if (!negation || isSignedWhere(site))
    return nullptr;
  return site.add("Where", {negation->input(0), site.input(2), site.input(1)});
}

/// The bits of magnitude that the type holds without rounding.
int64_t digitsOf(ElementType type) {
  switch (type) {
  case ElementType::BF16:
    return 8;
  case ElementType::F16:
    return 11;
  case ElementType::F32:
    return std::numeric_limits<float>::digits;
  case ElementType::F64:
    return std::numeric_limits<double>::digits;
  default:
    bool hasSign = isInteger(type) && !isUnsigned(type);
    return bitSizeOf(type) - (hasSign ? 1 : 0);
  }
}

/// Whether `wide` has each value of `narrow`.
bool holdsEvery(ElementType wide, ElementType narrow) {
  if (isFloat(narrow))
    return isFloat(wide) && sizeOf(wide) > sizeOf(narrow);
  bool losesSign = isUnsigned(wide) && isInteger(narrow) && !isUnsigned(narrow);
  return !losesSign && digitsOf(wide) >= digitsOf(narrow);
}

Value *skipLosslessCast(Site &site) {
  std::optional<Match> inner = site.producer(0, "Cast");
  if (!inner)
    return nullptr;
  for (const Value *value : {inner->input(0), site.input(0), &site.output()})
    if (!isOrdinaryType(value->type))
      return nullptr;
  ElementType from = inner->in(0).element();
  ElementType through = site.in(0).element();
  ElementType to = site.output().element();
  // An integer that does not fit would wrap, but as a float it does not.
  bool mayWrap = !isFloat(from) && isFloat(through) && isInteger(to) &&
                 !holdsEvery(to, from);
  if (!holdsEvery(through, from) || mayWrap)
    return nullptr;
  return site.addLike(site.node, {inner->input(0)});
}

Value *nameCastType(Site &site) {
  if (site.in(1).type == 0)
    return nullptr;
  Value *result = site.addLike(site.node, {site.input(0)},
                               {{"to", int64_t{site.in(1).type}}});
  setOpType(site.newest(), "Cast");
  return result;
}

/// The extent that lies so many axes before the end, as broadcasting sees it.
Dim extentFromEnd(const Shape &shape, size_t distance) {
  return distance < shape.size() ? shape.rbegin()[distance] : 1;
}

/// Whether the node's result has the same shape with these inputs.
bool broadcastAlike(const Site &site, std::span<Value *const> inputs) {
  const Shape &shape = *site.output().shape;
  auto hasRank = [&](const Value *input) {
    return input->shape->size() == shape.size();
  };
  if (!std::ranges::any_of(inputs, hasRank))
    return false;
  for (size_t distance = 0; distance < shape.size(); ++distance) {
    auto givesExtent = [&](const Value *input) {
      return extentFromEnd(*input->shape, distance) ==
             extentFromEnd(shape, distance);
    };
    if (!std::ranges::any_of(inputs, givesExtent))
      return false;
  }
  return true;
}

Value *skipExpand(Site &site) {
  auto isRanked = [](const Value *value) { return value->shape.has_value(); };
  // Before this opset, `Max`, `Min` and `Sum` do not broadcast.
  constexpr int64_t kFirstOpset = 8;
  if (!site.dialectOp() || isSignedWhere(site) || site.opset() < kFirstOpset ||
      site.node.inputs.size() > 3 || !isRanked(&site.output()) ||
      !std::ranges::all_of(site.node.inputs, isRanked))
    return nullptr;
  for (size_t i = 0; i < site.node.inputs.size(); ++i) {
    std::optional<Match> expand = site.producer(i, "Expand");
    if (!expand || !isRanked(expand->input(0)))
      continue;
    std::vector<Value *> inputs = site.node.inputs;
    inputs[i] = expand->input(0);
    if (broadcastAlike(site, inputs))
      return site.addLike(site.node, inputs);
  }
  return nullptr;
}

} // namespace

void addElementwiseRewrites(Rewrites &rewrites) {
  rewrites.insert(
      rewrites.end(),
      {{"Neg(Neg(x)) -> x", {}, simplifyUnary},
       {"Min(x, x) -> x", {}, dropEqualOperand},
       {"Mul(x, 1) -> x", {}, dropNeutralOperand},
       {"Add(x, 0.0) -> x, where no output can tell -0 from 0",
        {"Add"},
        dropSignlessZero},
       {"Where(true, x, y) -> x", {"Where"}, decideWhere},
       {"Where(Not(c), x, y) -> Where(c, y, x)", {"Where"}, swapWhere},
       {"Cast(Cast(x) that loses nothing) -> Cast(x)",
        {"Cast"},
        skipLosslessCast},
       {"CastLike(x, y) -> Cast(x)", {"CastLike"}, nameCastType},
       {"Add(Expand(x), y) -> Add(x, y)", {}, skipExpand}});
}

} // namespace pleat::onnx
