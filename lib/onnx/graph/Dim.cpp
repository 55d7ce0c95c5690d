#include "onnx/graph/Dim.h"

#include <algorithm>

namespace pleat::onnx {

Lane add(const Lane &a, const Lane &b) {
  if (a == 0 || b == 0)
    return a == 0 ? b : a;
  if (!a || !b || a->symbols != b->symbols)
    return std::nullopt;
  Dim sum = *a;
  if (__builtin_add_overflow(a->factor, b->factor, &sum.factor))
    return std::nullopt;
  return sum.factor == 0 ? 0 : sum;
}

Lane multiply(const Lane &a, const Lane &b) {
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

Lane divideExactly(const Lane &a, const Lane &b) {
  if (!a || !b || b->factor <= 0 || a->factor % b->factor != 0 ||
      !std::ranges::includes(a->symbols, b->symbols))
    return std::nullopt;
  Dim quotient(a->factor / b->factor);
  std::ranges::set_difference(a->symbols, b->symbols,
                              std::back_inserter(quotient.symbols));
  return quotient;
}

Lane productOf(std::span<const Dim> extents) {
  Lane product = 1;
  for (const Dim &extent : extents)
    product = multiply(product, extent);
  return product;
}

std::optional<Ints> toInts(const Shape &extents) {
  if (!std::ranges::all_of(extents, &Dim::isKnown))
    return std::nullopt;
  return toDynamicInts(extents);
}

std::optional<Ints> toInts(const Lanes &lanes) {
  Ints values;
  for (const Lane &lane : lanes) {
    if (!isKnown(lane))
      return std::nullopt;
    values.push_back(lane->factor);
  }
  return values;
}

Ints toDynamicInts(const Shape &extents) {
  Ints values;
  for (const Dim &extent : extents)
    values.push_back(extent.isKnown() ? extent.factor : kDynamic);
  return values;
}

std::string describe(const Shape &extents) {
  std::string text;
  for (const Dim &extent : extents)
    text += (text.empty() ? "" : ", ") +
            (extent.isKnown() ? std::to_string(extent.factor) : "?");
  return "[" + text + "]";
}

Dim Symbols::fresh() {
  Dim extent(1);
  extent.symbols.push_back(next++);
  return extent;
}

} // namespace pleat::onnx
