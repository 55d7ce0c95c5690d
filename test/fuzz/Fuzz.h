#ifndef PLEAT_TEST_FUZZ_FUZZ_H
#define PLEAT_TEST_FUZZ_FUZZ_H

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace pleat {

/// Each fuzzer defines this, and includes this header once.
void fuzz(std::string_view bytes);

inline void require(bool holds) {
  if (!holds)
    std::abort();
}

} // namespace pleat

// NOLINTNEXTLINE(misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  pleat::fuzz({reinterpret_cast<const char *>(data), size});
  return 0;
}

#endif // PLEAT_TEST_FUZZ_FUZZ_H
