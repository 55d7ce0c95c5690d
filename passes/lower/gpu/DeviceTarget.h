#ifndef PLEAT_PASSES_LOWER_GPU_DEVICETARGET_H
#define PLEAT_PASSES_LOWER_GPU_DEVICETARGET_H

#include "passes/lower/cpu/CpuKernel.h"
#include "passes/lower/gpu/KernelPrinter.h"

namespace pleat {

/// Prints each elementwise kernel, copy, iota and gather for a device, and has
/// the host's code launch it. It hands all other kernels to the CPU's target.
class DeviceTarget final : public KernelTarget {
public:
  explicit DeviceTarget(DeviceCode &code) : code(code) {}

  void emitKernel(LoweringContext &cx, const Kernel &kernel) override;
  bool emitCopy(LoweringContext &cx, const View &from, const View &to) override;
  bool emitIota(LoweringContext &cx, const TypedOp &cast, const View &line,
                int64_t axis) override;
  bool emitGather(LoweringContext &cx, const Gather &gather) override;
  [[nodiscard]] bool isDevice() const override { return true; }
  mlir::Location locationFor(mlir::Operation *op) override;

private:
  /// Adds a step, and gives the location that marks its code.
  mlir::Location addStep(mlir::Location location, std::string ops);
  /// Launches the kernel as the builder's current step. If the device cannot
  /// run it, this notes why and returns false.
  bool launch(LoweringContext &cx, KernelPrinter &printer);
  bool launchElementwise(LoweringContext &cx, const Kernel &kernel);
  ProgramStep &currentStep(LoweringContext &cx);

  DeviceCode &code;
  CpuTarget host;
};

/// The step whose code has this location.
std::optional<size_t> stepAt(mlir::Location location);

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_GPU_DEVICETARGET_H
