#include "test/unit/random/Allocations.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

namespace pleat::allocations {
namespace {

/// Generated code is not instrumented, so no sanitizer sees it overrun a block.
constexpr size_t kGuardBytes = 64;
/// Also what a read of unwritten memory gives.
constexpr char kFill = 0x5a;
/// A larger request stands for a wrong size, and must not take the machine.
constexpr size_t kMaxBytes = size_t{1} << 30;

struct Ledger {
  std::mutex mutex;
  std::map<void *, size_t> sizes;
  int64_t requested = 0;
  int64_t untilRefusal = -1;
};

/// Never destroyed, because `free` is called to the very end.
Ledger &ledger() {
  static auto *instance = new Ledger;
  return *instance;
}

} // namespace

int realAllocate(void **, size_t, size_t) asm("__real_posix_memalign");
void realFree(void *) asm("__real_free");
int watchedAllocate(void **, size_t, size_t) asm("__wrap_posix_memalign");
void watchedFree(void *) asm("__wrap_free");

int watchedAllocate(void **memory, size_t alignment, size_t bytes) {
  std::lock_guard lock(ledger().mutex);
  ++ledger().requested;
  if (ledger().untilRefusal-- == 0 || bytes > kMaxBytes ||
      realAllocate(memory, alignment, bytes + kGuardBytes) != 0)
    return ENOMEM;
  std::memset(*memory, kFill, bytes + kGuardBytes);
  ledger().sizes[*memory] = bytes;
  return 0;
}

void watchedFree(void *memory) {
  decltype(Ledger::sizes)::node_type block;
  {
    std::lock_guard lock(ledger().mutex);
    block = ledger().sizes.extract(memory);
  }
  if (block) {
    char *guard = static_cast<char *>(memory) + block.mapped();
    if (std::count(guard, guard + kGuardBytes, kFill) != kGuardBytes) {
      std::fputs("something wrote past the end of a tensor\n", stderr);
      std::abort();
    }
    std::memset(memory, kFill, block.mapped());
  }
  realFree(memory);
}

int64_t live() {
  std::lock_guard lock(ledger().mutex);
  return std::ssize(ledger().sizes);
}

int64_t requested() {
  std::lock_guard lock(ledger().mutex);
  return ledger().requested;
}

void refuseAfter(int64_t count) {
  std::lock_guard lock(ledger().mutex);
  ledger().untilRefusal = count;
}

} // namespace pleat::allocations
