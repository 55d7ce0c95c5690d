#include "codegen/RunningCall.h"

#include "eval/Memory.h"
#include "pleat/Interrupt.h"

namespace pleat {
namespace {

thread_local RunningCall *runningCall = nullptr;

/// The tasks of a kernel from `first` on, as if they were all.
struct LaterTasks {
  static bool run(void *self, int64_t begin, int64_t end) {
    const auto &tasks = *static_cast<const LaterTasks *>(self);
    return tasks.range(tasks.arguments, tasks.first + begin, tasks.first + end);
  }

  TaskRange range;
  void *arguments;
  int64_t first = 0;
};

} // namespace

bool RunningCall::finishes(void (*entry)(uint64_t *), uint64_t *slots) {
  if (setjmp(start) != 0)
    return false;
  entry(slots);
  return true;
}

bool RunningCall::run(void (*entry)(uint64_t *), uint64_t *slots) {
  RunningCall call;
  RunningCall *outer = std::exchange(runningCall, &call);
  bool isDone = call.finishes(entry, slots);
  runningCall = outer;
  if (!isDone)
    for (void *memory : call.allocations)
      std::free(memory);
  return isDone;
}

void RunningCall::poll() {
  if (runningCall && isInterrupted())
    abandon();
}

void RunningCall::abandon() { std::longjmp(runningCall->start, 1); }

void *RunningCall::allocate(size_t bytes) {
  void *memory = allocateTensor(bytes);
  if (runningCall)
    runningCall->allocations.insert(memory);
  return memory;
}

void RunningCall::release(void *memory) {
  if (runningCall)
    runningCall->allocations.erase(memory);
  std::free(memory);
}

bool RunningCall::runTasks(ThreadPool *pool, TaskRange range, void *arguments,
                           int64_t tasks, int64_t workPerTask) {
  using Clock = std::chrono::steady_clock;
  // The work of a task on `?` extents is only a guess, so the first batch is
  // small, and its time tells how large the next may be.
  constexpr int64_t kWorkOfFirstBatch = int64_t{1} << 21;
  constexpr std::chrono::milliseconds kTimeOfBatch{40};
  constexpr int64_t kMaxGrowth = 64;

  LaterTasks later{range, arguments};
  int64_t batch =
      std::max<int64_t>(kWorkOfFirstBatch / workPerTask, pool->size());
  bool flag = false;
  while (later.first < tasks) {
    poll();
    int64_t count = std::min(batch, tasks - later.first);
    Clock::time_point begin = Clock::now();
    // Nothing may jump out of oneTBB's frames.
    RunningCall *call = std::exchange(runningCall, nullptr);
    flag |= ThreadPool::run(pool, LaterTasks::run, &later, count, workPerTask);
    runningCall = call;
    later.first += count;
    Clock::duration taken = std::max(Clock::now() - begin, Clock::duration(1));
    batch = count * std::clamp<int64_t>(kTimeOfBatch / taken, 1, kMaxGrowth);
  }
  return flag;
}

} // namespace pleat
