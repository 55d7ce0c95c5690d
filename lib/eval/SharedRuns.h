// Hands the items of one job to the threads that ask, a run at a time.
#ifndef PLEAT_EVAL_SHAREDRUNS_H
#define PLEAT_EVAL_SHAREDRUNS_H

#include "pleat/Interrupt.h"

#include <algorithm>
#include <atomic>

namespace pleat {

class SharedRuns {
public:
  SharedRuns(int64_t total, int64_t runLength, int64_t betweenPolls)
      : total(total), runLength(runLength), betweenPolls(betweenPolls) {}

  /// Takes runs until none is left, and calls `work(first, end)` on at most
  /// `betweenPolls` items at a time. If one thread is interrupted all stop, and
  /// leave the job unfinished.
  void forEach(auto work) {
    for (int64_t start = 0; (start = next.fetch_add(runLength)) < total;) {
      int64_t end = std::min(start + runLength, total);
      for (int64_t first = start; first < end; first += betweenPolls) {
        if (isInterrupted())
          isStopped = true;
        if (isStopped)
          return;
        work(first, std::min(first + betweenPolls, end));
      }
    }
  }

  /// Whether each run has gone to some thread.
  [[nodiscard]] bool areTaken() const { return next >= total; }

private:
  int64_t total;
  int64_t runLength;
  int64_t betweenPolls;
  std::atomic<int64_t> next = 0;
  std::atomic<bool> isStopped = false;
};

} // namespace pleat

#endif // PLEAT_EVAL_SHAREDRUNS_H
