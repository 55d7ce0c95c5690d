#include "codegen/device/Device.h"

#include "semantics/Errors.h"

#include "llvm/ADT/StringRef.h"

namespace pleat {

absl::StatusOr<std::shared_ptr<Device>> openDevice(std::string_view name) {
  if (name == "cpu")
    return nullptr;
  if (name == "opencl")
    return openOpenClDevice(std::nullopt);
  llvm::StringRef digits = name;
  size_t number = 0;
  if (digits.consume_front("opencl:") && !digits.getAsInteger(10, number))
    return openOpenClDevice(number);
  return invalid("the device '{}' is unknown; it must be cpu, opencl, or "
                 "opencl:NUMBER",
                 name);
}

} // namespace pleat
