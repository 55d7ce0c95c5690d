#include "eval/Memory.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace pleat {

void *allocateTensor(size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  bool isLarge = bytes >= kHugePage;
  void *memory = nullptr;
  if (posix_memalign(&memory, isLarge ? kHugePage : kTensorAlignment,
                     std::max<size_t>(bytes, 1)) != 0)
    return nullptr;
#ifdef MADV_HUGEPAGE
  if (isLarge)
    madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

std::shared_ptr<void> allocateShared(size_t bytes) {
  void *memory = allocateTensor(bytes);
  if (!memory)
    return nullptr;
  return {memory, std::free};
}

void dropMappedPages(std::string_view bytes) {
  // Below this the system call costs more than the pages are worth.
  constexpr size_t kLeastBytes = size_t{64} << 10;
  if (bytes.size() < kLeastBytes)
    return;
  size_t slack = reinterpret_cast<uintptr_t>(bytes.data()) % getpagesize();
  madvise(const_cast<char *>(bytes.data() - slack), bytes.size() + slack,
          MADV_DONTNEED);
}

void copyStreaming(void *to, const void *from, size_t bytes) {
  auto *target = static_cast<char *>(to);
  const auto *source = static_cast<const char *>(from);
#ifdef __x86_64__
  // Only whole lines: memory would have to be read to complete any other.
  size_t head = std::min(bytes, -reinterpret_cast<uintptr_t>(to) % kCacheLine);
  std::memcpy(target, source, head);
  size_t end = bytes - (bytes - head) % kCacheLine;
  for (size_t at = head; at < end; at += sizeof(__m128i))
    _mm_stream_si128(
        reinterpret_cast<__m128i *>(target + at),
        _mm_loadu_si128(reinterpret_cast<const __m128i *>(source + at)));
  std::memcpy(target + end, source + end, bytes - end);
#else
  std::memcpy(target, source, bytes);
#endif
}

void finishStreaming() {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

} // namespace pleat
