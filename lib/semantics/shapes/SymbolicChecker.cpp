#include "semantics/shapes/SymbolicChecker.h"

#include "semantics/Errors.h"

namespace pleat {
namespace {

/// The result of a comparison, if it is the same for all extents.
std::optional<bool> compare(Primitive primitive, const Symbol &a,
                            const Symbol &b) {
  if (a == b)
    return primitive == Primitive::Eq || primitive == Primitive::Le;
  MaybeDim left = SymbolicChecker::dimOf(a);
  MaybeDim right = SymbolicChecker::dimOf(b);
  auto isNegative = [](const MaybeDim &x) {
    return x && x->isKnown() && x->factor < 0;
  };
  if (isNegative(left) && isNonNegative(right))
    return primitive != Primitive::Eq;
  if (isNonNegative(left) && isNegative(right))
    return primitive == Primitive::Ne;
  if (primitive == Primitive::Lt && isNonNegative(left) && right == 0)
    return false;
  return std::nullopt;
}

} // namespace

Symbol SymbolicChecker::unknown(ElementType type) {
  uintptr_t handle = 2 * unknownCount++ + 1;
  return {this, reinterpret_cast<const void *>(handle), {type, 0}};
}

Dim SymbolicChecker::fresh() {
  Dim extent(1);
  extent.symbols.push_back(symbolCount++);
  return extent;
}

Indices SymbolicChecker::indicesOf(ShapeRef shape) {
  Indices extents;
  for (int64_t extent : shape)
    extents.push_back(extent == kDynamic ? unknownIndex() : Index(extent));
  return extents;
}

Index SymbolicChecker::indexOf(const MaybeDim &dim) {
  if (!dim)
    return unknownIndex();
  if (dim->isKnown())
    return dim->factor;
  const Dim &interned = *dims.insert(*dim).first;
  return Index::from({this, &interned, {ElementType::I64, 0}});
}

Indices SymbolicChecker::indicesOf(const Dims &given) {
  Indices extents;
  for (const Dim &dim : given)
    extents.push_back(indexOf(dim));
  return extents;
}

MaybeDim SymbolicChecker::dimOf(const Symbol &value) {
  if (value.isLiteral())
    return value.literal.toIndex();
  if (reinterpret_cast<uintptr_t>(value.handle) % 2 == 1)
    return std::nullopt;
  return *static_cast<const Dim *>(value.handle);
}

Dims SymbolicChecker::dimsOf(const Indices &extents) {
  Dims result;
  for (const Index &extent : extents) {
    MaybeDim dim = dimOf(extent.rep);
    result.push_back(isNonNegative(dim) ? *dim : fresh());
  }
  return result;
}

void SymbolicChecker::check(Condition fails, FaultKind kind, Message message) {
  if (isNever(fails))
    return;
  mayFault = true;
  if (!fails.rep.isLiteral() || !fault.ok())
    return;
  Holes holes(/*areFilledLater=*/false);
  fault = faultStatus(kind, message(holes));
}

Index SymbolicChecker::exactQuotient(const Index &a, const Index &b) {
  if (literalOf(a) && literalOf(b))
    return ShapeChecker::exactQuotient(a, b);
  return indexOf(divideExactly(dimOf(a.rep), dimOf(b.rep)));
}

Symbol SymbolicChecker::applyToIntegers(Primitive primitive, const Symbol &a,
                                        const Symbol &b) {
  MaybeDim left = dimOf(a);
  MaybeDim right = dimOf(b);
  // An unknown takes part in no algebra, not even times 0. That keeps a
  // verifier from refusing an op that earlier releases took.
  if (!left || !right)
    return unknown(ElementType::I64);
  if (primitive == Primitive::Mul)
    return indexOf(productOf(left, right)).rep;
  if (primitive == Primitive::Sub)
    right = productOf(right, -1);
  return indexOf(sumOf(left, right)).rep;
}

Symbol SymbolicChecker::apply(Primitive primitive, ElementType result,
                              std::span<const Symbol> operands) {
  const Symbol &first = operands.front();
  const Symbol &last = operands.back();
  bool isOnIndices = last.type() == ElementType::I64;
  switch (primitive) {
  case Primitive::Select:
    return operands[1] == last ? last : unknown(result);
  case Primitive::And:
  case Primitive::Or: {
    Symbol decisive = Traced::literal(primitive == Primitive::Or);
    return first == decisive || last == decisive ? decisive : unknown(result);
  }
  case Primitive::Add:
  case Primitive::Sub:
  case Primitive::Mul:
    return isOnIndices ? applyToIntegers(primitive, first, last)
                       : unknown(result);
  case Primitive::Eq:
  case Primitive::Ne:
  case Primitive::Lt:
  case Primitive::Le: {
    std::optional<bool> holds =
        isOnIndices ? compare(primitive, first, last) : std::nullopt;
    return holds ? Traced::literal(*holds) : unknown(result);
  }
  default:
    return unknown(result);
  }
}

Symbol SymbolicChecker::branch(Symbol, absl::FunctionRef<Symbol()>,
                               Symbol otherwise) {
  return unknown(otherwise.type());
}

Symbols SymbolicChecker::loop(const Symbols &initial,
                              absl::FunctionRef<Symbol(const Symbols &)>,
                              absl::FunctionRef<Symbols(const Symbols &)>) {
  Symbols last;
  for (const Symbol &carried : initial)
    last.push_back(unknown(carried.type()));
  return last;
}

Symbol SymbolicChecker::read(ElementType type, const void *, int64_t, Symbol) {
  return unknown(type);
}

Symbol SymbolicChecker::call(std::string_view, std::span<const Symbol>) {
  return unknown(ElementType::F64);
}

} // namespace pleat
