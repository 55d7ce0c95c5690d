// One call of compiled code that an interrupt, or a device that fails, may cut
// short.
//
// Compiled code has no frame that needs unwinding, so a poll leaves it by a
// long jump. The memory that it held is listed here, and is freed then.
#ifndef PLEAT_CODEGEN_RUNNINGCALL_H
#define PLEAT_CODEGEN_RUNNINGCALL_H

#include "codegen/ThreadPool.h"

#include <absl/container/flat_hash_set.h>

#include <csetjmp>

namespace pleat {

class RunningCall {
public:
  /// Returns false if it was cut short.
  static bool run(void (*entry)(uint64_t *), uint64_t *slots);

  // What such code is linked with. On a thread that is not in `run`, they only
  // allocate, free and run tasks.

  static void poll();
  /// Leaves the code at once. The thread must be in `run`.
  [[noreturn]] static void abandon();
  static void *allocate(size_t bytes);
  static void release(void *memory);
  /// `ThreadPool::run`, with a poll every few milliseconds.
  static bool runTasks(ThreadPool *pool, TaskRange range, void *arguments,
                       int64_t tasks, int64_t workPerTask);

private:
  bool finishes(void (*entry)(uint64_t *), uint64_t *slots);

  std::jmp_buf start;
  absl::flat_hash_set<void *> allocations;
};

} // namespace pleat

#endif // PLEAT_CODEGEN_RUNNINGCALL_H
