#include "pleat/Interrupt.h"

#include <ctime>
#include <utility>

namespace pleat {
namespace {

constexpr std::chrono::milliseconds kTimeBetweenQuestions{50};

thread_local InterruptScope *innermostScope = nullptr;

/// This clock ticks every few milliseconds, and is read five times as fast as
/// `steady_clock`.
std::chrono::nanoseconds coarseTime() {
  timespec now = {};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return std::chrono::seconds(now.tv_sec) +
         std::chrono::nanoseconds(now.tv_nsec);
}

} // namespace

InterruptScope::InterruptScope(std::function<bool()> shouldStop)
    : shouldStop(std::move(shouldStop)),
      outer(std::exchange(innermostScope, this)),
      nextQuestion(coarseTime() + kTimeBetweenQuestions) {}

InterruptScope::~InterruptScope() { innermostScope = outer; }

bool isInterrupted() {
  InterruptScope *scope = innermostScope;
  if (!scope)
    return false;
  if (!scope->hasStopped && coarseTime() >= scope->nextQuestion) {
    scope->hasStopped = scope->shouldStop();
    scope->nextQuestion = coarseTime() + kTimeBetweenQuestions;
  }
  return scope->hasStopped;
}

absl::Status checkInterrupt() {
  return isInterrupted() ? absl::CancelledError("interrupted")
                         : absl::OkStatus();
}

} // namespace pleat
