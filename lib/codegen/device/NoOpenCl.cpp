// Stands in for the two files on OpenCL, in a build without it.
#include "codegen/device/Device.h"
#include "semantics/Errors.h"

namespace pleat {

absl::StatusOr<std::shared_ptr<Device>>
openOpenClDevice(std::optional<size_t>) {
  return invalid("there is no OpenCL device: this Pleat was built without "
                 "OpenCL");
}

} // namespace pleat
