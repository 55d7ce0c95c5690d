#include "codegen/ThreadPool.h"

#include "eval/kernels/FloatMode.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>

namespace pleat {

struct ThreadPool::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

ThreadPool::ThreadPool(int wanted) : threads(tbb::info::default_concurrency()) {
  if (wanted <= 0 || wanted >= threads)
    return;
  threads = wanted;
  if (threads > 1)
    arena = std::make_unique<Arena>(threads);
}

ThreadPool::~ThreadPool() = default;

bool ThreadPool::run(ThreadPool *pool, TaskRange range, void *arguments,
                     int64_t tasks, int64_t workPerTask) {
  int64_t grain = std::max<int64_t>(kMinParallelWork / 2 / workPerTask, 1);
  if (tasks < 2 * grain)
    return range(arguments, 0, tasks);

  std::atomic<bool> flag = false;
  auto share = [&] {
    tbb::parallel_for(tbb::blocked_range<int64_t>(0, tasks, grain),
                      [&](const tbb::blocked_range<int64_t> &part) {
                        DefaultFloatMode mode;
                        if (range(arguments, part.begin(), part.end()))
                          flag.store(true, std::memory_order_relaxed);
                      });
  };
  if (pool->arena)
    pool->arena->execute(share);
  else
    share();
  return flag;
}

} // namespace pleat
