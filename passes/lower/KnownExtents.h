// Broadcasts run-time extents, and remembers which must then be equal.
#ifndef PLEAT_PASSES_LOWER_KNOWNEXTENTS_H
#define PLEAT_PASSES_LOWER_KNOWNEXTENTS_H

#include "passes/lower/ArithTracer.h"

namespace pleat {

class KnownExtents {
public:
  struct Broadcast {
    Index extent;
    Condition mismatch;
  };

  Broadcast broadcast(const Index &a, const Index &b) {
    if (literalOf(b) == 1 || covers(a, b))
      return {a, false};
    if (literalOf(a) == 1 || covers(b, a))
      return {b, false};
    Condition mismatch = (a != b) & (a != 1) & (b != 1);
    if (literalOf(a) || literalOf(b))
      return {literalOf(a) ? a : b, mismatch};

    Index extent = select(a == 1, b, a);
    Sources both;
    std::ranges::set_union(sourcesOf(a), sourcesOf(b),
                           std::back_inserter(both));
    if (both.size() <= kMaxSources)
      sources[extent.rep.handle] = std::move(both);
    return {extent, mismatch};
  }

  [[nodiscard]] bool isSame(const Index &a, const Index &b) const {
    return covers(a, b) && covers(b, a);
  }

  [[nodiscard]] bool isSame(const Indices &a, const Indices &b) const {
    return std::ranges::equal(
        a, b, [&](const Index &x, const Index &y) { return isSame(x, y); });
  }

private:
  /// The extents that one is the broadcast of, sorted.
  using Sources = llvm::SmallVector<const void *, 4>;
  static constexpr size_t kMaxSources = 64;

  [[nodiscard]] Sources sourcesOf(const Index &extent) const {
    return sources.lookup_or(extent.rep.handle, Sources{extent.rep.handle});
  }

  /// Whether `b` has already been broadcast into `a`.
  [[nodiscard]] bool covers(const Index &a, const Index &b) const {
    if (literalOf(a) || literalOf(b))
      return a.rep == b.rep;
    return std::ranges::includes(sourcesOf(a), sourcesOf(b));
  }

  llvm::DenseMap<const void *, Sources> sources;
};

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_KNOWNEXTENTS_H
