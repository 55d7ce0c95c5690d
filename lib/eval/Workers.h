// The threads that the evaluator may use. It owns none.
#ifndef PLEAT_EVAL_WORKERS_H
#define PLEAT_EVAL_WORKERS_H

#include <absl/functional/function_ref.h>

#include <algorithm>
#include <cstdint>
#include <functional>

namespace pleat {

struct Workers {
  int count = 1;
  /// Calls its second argument once for each number below its first, at the
  /// same time if it can, and waits. Needed only if `count` is above 1.
  std::function<void(int, absl::FunctionRef<void(int)>)> forEach;

  /// Runs `work` on at most `wanted` threads.
  void run(int wanted, absl::FunctionRef<void(int)> work) const {
    if (wanted > 1)
      forEach(wanted, work);
    else
      work(0);
  }

  /// How many threads `elements` simple steps are worth waking.
  [[nodiscard]] int worthFor(int64_t elements) const {
    constexpr int64_t kElementsPerThread = int64_t{1} << 17;
    return static_cast<int>(
        std::clamp<int64_t>(elements / kElementsPerThread, 1, count));
  }
};

} // namespace pleat

#endif // PLEAT_EVAL_WORKERS_H
