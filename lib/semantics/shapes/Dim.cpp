#include "pleat/Symbolic.h"

#include <algorithm>

namespace pleat {

MaybeDim sumOf(const MaybeDim &a, const MaybeDim &b) {
  if (a == 0 || b == 0)
    return a == 0 ? b : a;
  if (!a || !b || a->symbols != b->symbols)
    return std::nullopt;
  Dim sum = *a;
  if (__builtin_add_overflow(a->factor, b->factor, &sum.factor))
    return std::nullopt;
  return sum.factor == 0 ? 0 : sum;
}

MaybeDim productOf(const MaybeDim &a, const MaybeDim &b) {
  if (a == 0 || b == 0)
    return 0;
  Dim product;
  if (!a || !b || a->symbols.size() + b->symbols.size() > kMaxRank ||
      __builtin_mul_overflow(a->factor, b->factor, &product.factor))
    return std::nullopt;
  std::ranges::merge(a->symbols, b->symbols,
                     std::back_inserter(product.symbols));
  return product;
}

MaybeDim productOf(std::span<const Dim> extents) {
  MaybeDim product = 1;
  for (const Dim &extent : extents)
    product = productOf(product, extent);
  return product;
}

MaybeDim divideExactly(const MaybeDim &a, const MaybeDim &b) {
  if (!a || !b || b->factor <= 0 || a->factor % b->factor != 0 ||
      !std::ranges::includes(a->symbols, b->symbols))
    return std::nullopt;
  Dim quotient(a->factor / b->factor);
  std::ranges::set_difference(a->symbols, b->symbols,
                              std::back_inserter(quotient.symbols));
  return quotient;
}

} // namespace pleat
