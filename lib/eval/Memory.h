// Memory for tensors.
#ifndef PLEAT_EVAL_MEMORY_H
#define PLEAT_EVAL_MEMORY_H

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

namespace pleat {

inline constexpr size_t kCacheLine = 64;
inline constexpr size_t kTensorAlignment = kCacheLine;

/// A result this large will not stay in the cache, so it is written past it.
/// That spares memory the reading of each line before it is overwritten.
inline constexpr int64_t kStreamingBytes = int64_t{16} << 20;

/// Uninitialized memory that `std::free` releases, or null if there is none.
/// A large block asks for huge pages: page faults cost more than filling it.
void *allocateTensor(size_t bytes);

/// `allocateTensor`, with shared ownership.
std::shared_ptr<void> allocateShared(size_t bytes);

/// Gives back the memory of some bytes of a file that is mapped for reading.
/// They stay valid, and are read in again if they are used.
void dropMappedPages(std::string_view bytes);

/// How many bytes ahead of its reading a loop fetches memory.
inline constexpr uintptr_t kFetchAhead = 4096;

/// Starts to bring bytes near the CPU. They need not exist.
inline void prefetch(uintptr_t address, size_t bytes) {
  for (size_t at = 0; at < bytes; at += kCacheLine)
    __builtin_prefetch(reinterpret_cast<const void *>(address + at), 0, 2);
}

/// Copies past the cache, where the CPU can. Other threads see the bytes only
/// after this one has called `finishStreaming`.
void copyStreaming(void *to, const void *from, size_t bytes);
void finishStreaming();

} // namespace pleat

#endif // PLEAT_EVAL_MEMORY_H
