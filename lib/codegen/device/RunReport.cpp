#include "pleat/RunReport.h"

#include <fmt/format.h>

namespace pleat {

std::string RunReport::toString() const {
  if (device.empty())
    return "everything ran on the host\n";
  std::string text = fmt::format("the device is '{}'\n", device);
  for (const RunStep &step : steps) {
    text += step.launches > 0 ? "device: " : "host:   ";
    if (!step.location.file.empty())
      text += fmt::format("{}:{}:{}: ", step.location.file, step.location.line,
                          step.location.column);
    text += step.ops;
    if (step.launches > 1)
      text += fmt::format(" ({} launches)", step.launches);
    if (!step.reason.empty())
      text += fmt::format(" ({})", step.reason);
    text += "\n";
  }
  return text + fmt::format("copied {} bytes to the device, and {} back\n",
                            bytesToDevice, bytesToHost);
}

} // namespace pleat
