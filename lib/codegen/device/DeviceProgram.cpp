#include "codegen/device/DeviceProgram.h"

#include "semantics/Errors.h"

#include <fmt/ranges.h>

#include "mlir/IR/Diagnostics.h"

namespace pleat {
namespace {

mlir::LogicalResult checkExact(const Device::Traits &traits,
                               const DeviceCode &code, mlir::Location module) {
  if (!traits.brokenPromises.empty())
    return mlir::emitError(module) << fmt::format(
               "the device '{}' does not promise {}, so its results may differ "
               "from the CPU's; accept inexact results to use it",
               traits.name, fmt::join(traits.brokenPromises, ", nor "));
  if (!code.stepWithoutF64)
    return mlir::success();
  const ProgramStep &step = code.steps[*code.stepWithoutF64];
  return mlir::emitError(step.location) << fmt::format(
             "the device '{}' has no f64, which is needed for {}; accept "
             "inexact results to run such kernels on the host",
             traits.name, step.ops);
}

RunStep toRunStep(const ProgramStep &step) {
  RunStep described{.ops = step.ops, .reason = step.hostReason};
  if (auto place = step.location->findInstanceOf<mlir::FileLineColLoc>())
    described.location = {place.getFilename().str(), place.getLine(),
                          place.getColumn()};
  return described;
}

} // namespace

DeviceCode DeviceProgram::optionsFor(const Device &device) {
  return {.language = device.traits.language, .hasF64 = device.traits.hasF64};
}

std::unique_ptr<DeviceProgram>
DeviceProgram::build(std::shared_ptr<Device> device, DeviceCode code,
                     bool acceptsInexact, mlir::Location module) {
  if (!acceptsInexact && mlir::failed(checkExact(device->traits, code, module)))
    return nullptr;
  auto program = std::make_unique<DeviceProgram>();
  if (!code.kernels.empty()) {
    auto names = llvm::map_to_vector(
        code.kernels, [](const DeviceKernel &kernel) { return kernel.name; });
    auto handles = device->build(code.source(), names);
    if (!handles.ok()) {
      mlir::emitError(module, messageOf(handles.status()));
      return nullptr;
    }
    program->handles = *std::move(handles);
  }
  program->device = std::move(device);
  program->kernels = std::move(code.kernels);
  program->customSteps = std::move(code.customSteps);
  program->steps = std::vector<Step>(code.steps.size());
  for (auto [step, source] : llvm::zip_equal(program->steps, code.steps))
    step.fixed = toRunStep(source);
  return program;
}

absl::StatusOr<Device::Handle> DeviceProgram::constant(const void *data,
                                                       size_t bytes) {
  std::lock_guard lock(constantsMutex);
  Device::Handle &known = constants[{data, bytes}];
  if (!known) {
    PLEAT_TRY_ASSIGN(Device::Handle buffer, device->allocate(bytes));
    PLEAT_TRY(upload(buffer, data, bytes));
    known = std::move(buffer);
  }
  return known;
}

absl::Status DeviceProgram::upload(const Device::Handle &to, const void *from,
                                   size_t bytes) {
  bytesToDevice += static_cast<int64_t>(bytes);
  return device->upload(to, from, bytes);
}

absl::Status DeviceProgram::download(void *to, const Device::Handle &from,
                                     size_t bytes) {
  bytesToHost += static_cast<int64_t>(bytes);
  return device->download(to, from, bytes);
}

void DeviceProgram::noteLaunch(size_t step) {
  ++steps[step].launches;
  noteRun(step);
}

void DeviceProgram::noteRun(size_t step) {
  int64_t none = 0;
  if (steps[step].turn == none)
    steps[step].turn.compare_exchange_strong(none, ++lastTurn);
}

RunReport DeviceProgram::report() const {
  std::map<int64_t, const Step *> inOrder;
  for (const Step &step : steps)
    if (step.turn != 0)
      inOrder[step.turn] = &step;
  RunReport report{device->traits.name, {}, bytesToDevice, bytesToHost};
  for (const Step *step : llvm::make_second_range(inOrder)) {
    report.steps.push_back(step->fixed);
    report.steps.back().launches = step->launches;
  }
  return report;
}

} // namespace pleat
