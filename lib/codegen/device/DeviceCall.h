// One call of compiled code that uses a device. It is the run-time side of
// passes/lower/gpu/DeviceCode.h.
#ifndef PLEAT_CODEGEN_DEVICE_DEVICECALL_H
#define PLEAT_CODEGEN_DEVICE_DEVICECALL_H

#include "codegen/device/DeviceProgram.h"

namespace pleat {

/// A tensor is named by the address of its host memory, and may have a twin on
/// the device. It is copied only when a side needs it and the other side has
/// changed it since.
class DeviceCall {
public:
  /// Until it is destroyed, it is the call that this thread's code reports to.
  explicit DeviceCall(DeviceProgram &program);
  ~DeviceCall();
  DeviceCall(const DeviceCall &) = delete;
  DeviceCall &operator=(const DeviceCall &) = delete;

  enum class Use : uint8_t { Read, Write };

  /// Makes the device's twin of a tensor current, and gives it.
  absl::StatusOr<Device::Handle> toDevice(const void *address, size_t bytes,
                                          Use use);
  /// Makes the host's memory current.
  absl::Status toHost(const void *address, Use use);

  // What the code is linked with. If the device fails, they keep the error and
  // leave the code through `RunningCall::abandon`.

  static int32_t launch(int64_t kernel, const uint64_t *frame,
                        uint64_t *record);
  static void useOnHost(int64_t step, const void *address, int64_t writes);
  static void forget(const void *address);

  /// Keeps an error of the device's, with the place of the step that met it.
  void fail(const absl::Status &status, std::optional<size_t> step);

  DeviceProgram &program;
  std::optional<FaultSite> failure;

private:
  struct Twin {
    Device::Handle buffer;
    size_t bytes = 0;
    bool isCurrentOnHost = true;
    bool isCurrentOnDevice = false;
  };

  /// Gives nothing after `fail`.
  std::optional<int32_t> tryLaunch(int64_t kernel, const uint64_t *frame,
                                   uint64_t *record);
  bool tryUseOnHost(int64_t step, const void *address, Use use);

  DeviceCall *outer;
  absl::flat_hash_map<const void *, Twin> twins;
  int64_t launches = 0;
};

} // namespace pleat

#endif // PLEAT_CODEGEN_DEVICE_DEVICECALL_H
