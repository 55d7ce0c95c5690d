// Runs the tasks of compiled kernels on oneTBB's threads.
#ifndef PLEAT_CODEGEN_THREADPOOL_H
#define PLEAT_CODEGEN_THREADPOOL_H

#include "codegen/Optimize.h"

namespace pleat {

class ThreadPool {
public:
  /// Uses at most `threads`, and at most one for each core; 0 means all cores.
  explicit ThreadPool(int threads);
  ~ThreadPool();

  [[nodiscard]] int size() const { return threads; }

  /// The runner that `distribute` calls. The tasks write to different elements
  /// and their flags are joined by `or`, so no result depends on the threads.
  static bool run(ThreadPool *pool, TaskRange range, void *arguments,
                  int64_t tasks, int64_t workPerTask);

private:
  struct Arena;

  int threads;
  /// Only if fewer than all cores are wanted.
  std::unique_ptr<Arena> arena;
};

} // namespace pleat

#endif // PLEAT_CODEGEN_THREADPOOL_H
