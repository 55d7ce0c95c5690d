// The part of an `Executable` that is on a device.
#ifndef PLEAT_CODEGEN_DEVICE_DEVICEPROGRAM_H
#define PLEAT_CODEGEN_DEVICE_DEVICEPROGRAM_H

#include "codegen/device/Device.h"
#include "passes/lower/gpu/DeviceCode.h"
#include "pleat/RunReport.h"

#include <absl/container/flat_hash_map.h>

#include <atomic>
#include <mutex>

namespace pleat {

/// It needs no context once it is made, and many calls may use it at once.
class DeviceProgram {
public:
  /// What the lowering must be told of `device`.
  static DeviceCode optionsFor(const Device &device);

  /// Compiles the kernels. Emits a diagnostic and returns null on failure, and
  /// if the device is not exact and `acceptsInexact` is not set.
  static std::unique_ptr<DeviceProgram> build(std::shared_ptr<Device> device,
                                              DeviceCode code,
                                              bool acceptsInexact,
                                              mlir::Location module);

  /// The device's copy of a constant, which is made once.
  absl::StatusOr<Device::Handle> constant(const void *data, size_t bytes);
  absl::Status upload(const Device::Handle &to, const void *from, size_t bytes);
  absl::Status download(void *to, const Device::Handle &from, size_t bytes);

  void noteLaunch(size_t step);
  /// On either side.
  void noteRun(size_t step);
  [[nodiscard]] const SourceLocation &locationOf(size_t step) const {
    return steps[step].fixed.location;
  }
  [[nodiscard]] RunReport report() const;

  std::shared_ptr<Device> device;
  std::vector<DeviceKernel> kernels;
  /// One for each of `kernels`.
  std::vector<Device::Handle> handles;
  std::vector<size_t> customSteps;

private:
  struct Step {
    RunStep fixed;
    std::atomic<int64_t> launches = 0;
    /// Counts from 1, in the order in which the steps first ran.
    std::atomic<int64_t> turn = 0;
  };

  std::vector<Step> steps;
  std::atomic<int64_t> lastTurn = 0;
  std::atomic<int64_t> bytesToDevice = 0;
  std::atomic<int64_t> bytesToHost = 0;
  std::mutex constantsMutex;
  absl::flat_hash_map<std::pair<const void *, size_t>, Device::Handle>
      constants;
};

} // namespace pleat

#endif // PLEAT_CODEGEN_DEVICE_DEVICEPROGRAM_H
