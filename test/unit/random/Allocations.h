// Watches the memory of tensors, which the linker routes through here.
#ifndef PLEAT_TEST_UNIT_RANDOM_ALLOCATIONS_H
#define PLEAT_TEST_UNIT_RANDOM_ALLOCATIONS_H

#include <cstdint>

namespace pleat::allocations {

/// The blocks that have not been freed.
int64_t live();

/// The blocks that have been asked for so far.
int64_t requested();

/// Refuses the request that comes after `count` more, and only that one. A
/// negative count refuses none.
void refuseAfter(int64_t count);

} // namespace pleat::allocations

#endif // PLEAT_TEST_UNIT_RANDOM_ALLOCATIONS_H
