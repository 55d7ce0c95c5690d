// The device on which the tests run kernels. PLEAT_DEVICE names it as
// `--device` does, and by default it is "opencl". "cuda" runs the CUDA source
// on an NVIDIA GPU instead.
#ifndef PLEAT_TEST_UNIT_DEVICE_TESTDEVICE_H
#define PLEAT_TEST_UNIT_DEVICE_TESTDEVICE_H

#include "codegen/device/Device.h"

#include <cstdlib>

namespace pleat {

absl::StatusOr<std::shared_ptr<Device>> testDevice();

// These need `nvcc` on the PATH.

/// Gives the machine code. A warning is an error.
absl::StatusOr<std::string> compileWithNvcc(const std::string &source,
                                            const std::string &architecture);
absl::StatusOr<std::shared_ptr<Device>> openCudaDevice();

} // namespace pleat

/// Skips the test if there is no device. In CI, or if one was named, it fails.
#define PLEAT_NEED_DEVICE(found)                                               \
  if (!(found).ok() && !std::getenv("CI") && !std::getenv("PLEAT_DEVICE"))     \
    GTEST_SKIP() << (found).status().message();                                \
  ASSERT_TRUE((found).ok()) << (found).status().message()

#endif // PLEAT_TEST_UNIT_DEVICE_TESTDEVICE_H
