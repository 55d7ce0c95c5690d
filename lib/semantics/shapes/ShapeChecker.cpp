#include "semantics/shapes/ShapeChecker.h"

#include <algorithm>

namespace pleat {

std::string Holes::operator()(const Symbol &value) {
  if (value.isLiteral())
    return value.literal.toString();
  if (!areFilledLater)
    return "?";
  recorded.push_back(value);
  return wording::hole(std::ssize(recorded) - 1, value.type());
}

wording::Texts Holes::each(const Indices &values) {
  wording::Texts texts;
  for (const Index &value : values)
    texts.push_back((*this)(value));
  return texts;
}

ShapeChecker::Sources ShapeChecker::sourcesOf(const Index &extent) const {
  auto known = sources.find(extent.rep.handle);
  return known == sources.end() ? Sources{extent.rep.handle} : known->second;
}

void ShapeChecker::noteBroadcast(const Index &result, const Index &a,
                                 const Index &b) {
  // A longer history would make a long chain of ops take quadratic time.
  constexpr size_t kMaxSources = 64;
  Sources both;
  std::ranges::set_union(sourcesOf(a), sourcesOf(b), std::back_inserter(both));
  if (both.size() <= kMaxSources)
    sources[result.rep.handle] = std::move(both);
}

bool ShapeChecker::covers(const Index &a, const Index &b) const {
  if (literalOf(a) || literalOf(b))
    return a.rep == b.rep;
  return std::ranges::includes(sourcesOf(a), sourcesOf(b));
}

bool ShapeChecker::isSame(const Indices &a, const Indices &b) const {
  return std::ranges::equal(
      a, b, [&](const Index &x, const Index &y) { return isSame(x, y); });
}

} // namespace pleat
