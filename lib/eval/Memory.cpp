#include "eval/Memory.h"

#include <algorithm>
#include <cstdlib>

#include <sys/mman.h>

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

} // namespace pleat
