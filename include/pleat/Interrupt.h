// Stops long work early, as on Ctrl-C. Link `Pleat::Eval`, which needs no LLVM.
#ifndef PLEAT_INTERRUPT_H
#define PLEAT_INTERRUPT_H

#include <absl/status/status.h>

#include <chrono>
#include <functional>

namespace pleat {

/// While it lives, the calls into Pleat that its thread makes ask `shouldStop`
/// about every 50 ms, on that thread. Once the answer has been yes, each of
/// them soon fails with the code `Cancelled`. What they worked on stays valid.
class InterruptScope {
public:
  explicit InterruptScope(std::function<bool()> shouldStop);
  InterruptScope(const InterruptScope &) = delete;
  InterruptScope &operator=(const InterruptScope &) = delete;
  ~InterruptScope();

private:
  friend bool isInterrupted();

  std::function<bool()> shouldStop;
  InterruptScope *outer;
  std::chrono::nanoseconds nextQuestion;
  bool hasStopped = false;
};

/// For long work of your own, such as a kernel's. It takes a few nanoseconds,
/// and is false on a thread without a scope.
bool isInterrupted();

/// The same as a status.
absl::Status checkInterrupt();

} // namespace pleat

#endif // PLEAT_INTERRUPT_H
