#include "test/unit/device/TestDevice.h"

namespace pleat {

absl::StatusOr<std::shared_ptr<Device>> testDevice() {
  static const auto device = [] {
    const char *given = std::getenv("PLEAT_DEVICE");
    std::string_view name = given ? given : "opencl";
    return name == "cuda" ? openCudaDevice() : openDevice(name);
  }();
  return device;
}

} // namespace pleat
