#include "eval/partial/Routine.h"

#include "eval/partial/RoutineBuilder.h"
#include "semantics/Errors.h"

namespace pleat {
namespace {

bool haveEqualElements(const Constant &a, const Constant &b) {
  if (a.splat || b.splat)
    return a.splat == b.splat;
  return a.data == b.data || a.count() == 0 ||
         std::memcmp(a.data, b.data, a.bytes()) == 0;
}

} // namespace

bool Routine::isLiveAt(Slot slot, uint32_t position) const {
  const Lifetime &lifetime = lifetimes[slot];
  int64_t now = int64_t{2} * position;
  return lifetime.first <= now && now <= lifetime.last;
}

bool Callee::isReadFor(PartialEvaluator &values,
                       std::span<const PartialValue> arguments) const {
  auto isUnchanged = [&](const Seen &before) {
    PartialValue now = arguments[before.argument];
    bool hasShape = now.isScalar()
                        ? before.shape.empty()
                        : before.shape == values.graph[now.index].shape;
    if (now.type != before.type || !hasShape)
      return false;
    return !before.value ||
           (values.force(now) &&
            haveEqualElements(*before.value, values.valueOf(now)));
  };
  return routine && std::ranges::all_of(seen, isUnchanged);
}

absl::Status Callee::read(PartialEvaluator &values,
                          std::span<const PartialValue> arguments,
                          OpId origin) {
  routine.reset();
  seen.clear();
  RoutineBuilder builder(*this, values, arguments, origin);
  PLEAT_TRY_ASSIGN(Slots results, reading(builder));
  routine = std::make_shared<Routine>(std::move(builder).finish(results));
  return absl::OkStatus();
}

} // namespace pleat
