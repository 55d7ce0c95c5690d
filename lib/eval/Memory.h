// Memory for tensors.
#ifndef PLEAT_EVAL_MEMORY_H
#define PLEAT_EVAL_MEMORY_H

#include <cstddef>
#include <memory>

namespace pleat {

inline constexpr size_t kTensorAlignment = 64;

/// Uninitialized memory that `std::free` releases, or null if there is none.
/// A large block asks for huge pages: page faults cost more than filling it.
void *allocateTensor(size_t bytes);

/// `allocateTensor`, with shared ownership.
std::shared_ptr<void> allocateShared(size_t bytes);

} // namespace pleat

#endif // PLEAT_EVAL_MEMORY_H
