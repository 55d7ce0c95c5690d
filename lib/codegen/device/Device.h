// What compiled code needs of a GPU. Needs no MLIR.
#ifndef PLEAT_CODEGEN_DEVICE_DEVICE_H
#define PLEAT_CODEGEN_DEVICE_DEVICE_H

#include "passes/lower/gpu/Language.h"

#include <absl/status/statusor.h>

#include <memory>
#include <vector>

namespace pleat {

/// Its commands run in the order in which they are given, and many threads may
/// give them at once. An error is a fault.
class Device {
public:
  /// A buffer or a kernel. It may be dropped while a command still uses it.
  using Handle = std::shared_ptr<void>;

  struct Traits {
    std::string name;
    Language language = Language::OpenCl;
    bool hasF64 = false;
    /// Empty, or what keeps its `f32` from being exact: "subnormals".
    std::vector<std::string_view> brokenPromises;
  };

  /// One argument of a kernel: the low `size` bytes of `bits`.
  struct Argument {
    uint64_t bits = 0;
    size_t size = 0;

    /// A buffer's handle points to what the device's kernels take for it.
    static Argument of(const Handle &buffer) {
      return {reinterpret_cast<uintptr_t>(buffer.get()), sizeof(void *)};
    }
  };

  explicit Device(Traits traits) : traits(std::move(traits)) {}
  virtual ~Device() = default;

  /// Gives the kernels of those names.
  virtual absl::StatusOr<std::vector<Handle>>
  build(const std::string &source, std::span<const std::string> names) = 0;
  /// Starts a kernel on enough threads for `count` elements.
  virtual absl::Status launch(const Handle &kernel,
                              std::span<const Argument> arguments,
                              uint64_t count) = 0;

  /// `bytes` is not 0.
  virtual absl::StatusOr<Handle> allocate(size_t bytes) = 0;
  // The first two return once the host's memory is done with.
  virtual absl::Status upload(const Handle &to, const void *from,
                              size_t bytes) = 0;
  virtual absl::Status download(void *to, const Handle &from, size_t bytes) = 0;
  virtual absl::Status copy(const Handle &to, const Handle &from,
                            size_t bytes) = 0;
  /// Waits for all commands.
  virtual absl::Status finish() = 0;

  /// What a custom kernel is given.
  [[nodiscard]] virtual void *queue() const = 0;

  const Traits traits;
};

/// Takes "cpu", which gives null, "opencl" or "opencl:NUMBER".
absl::StatusOr<std::shared_ptr<Device>> openDevice(std::string_view name);

/// Without a number, it takes the first GPU, or else the first device.
absl::StatusOr<std::shared_ptr<Device>>
openOpenClDevice(std::optional<size_t> number);

} // namespace pleat

#endif // PLEAT_CODEGEN_DEVICE_DEVICE_H
