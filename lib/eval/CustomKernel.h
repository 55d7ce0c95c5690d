// Chooses and calls a custom kernel. Folding and compiled code both go through
// here, so they give the same results and the same faults.
#ifndef PLEAT_EVAL_CUSTOMKERNEL_H
#define PLEAT_EVAL_CUSTOMKERNEL_H

#include "pleat/Kernel.h"

#include <absl/functional/function_ref.h>

namespace pleat {

using KernelRef = std::shared_ptr<const KernelDef>;
using Specs = std::vector<TensorSpec>;

/// Chooses among the CPU's kernels. Constraints on the outputs count only if
/// `outputs` is given.
absl::StatusOr<KernelRef> chooseKernel(const KernelRegistry &registry,
                                       std::string_view name,
                                       const Specs &inputs,
                                       const Specs *outputs);

/// The kernel that stands in for `onCpu` on a device, or else `onCpu` itself.
KernelRef chooseDeviceKernel(const KernelRegistry &registry, KernelRef onCpu,
                             DeviceKind device, const Specs &inputs,
                             const Specs &outputs);

/// What the shape function adds to the declared outputs. If `query` declares
/// none and `isOpen` is set, the function decides their number. An error is a
/// fault.
absl::StatusOr<Specs> inferOutputs(const KernelDef &kernel, ShapeQuery query,
                                   bool isOpen = false);

/// The outputs of a new call, as `query` declares them and as the kernel's
/// shape function tells them.
absl::StatusOr<Specs> outputsOfCall(const KernelRegistry &registry,
                                    std::string_view name, ShapeQuery query);

/// A known input as a `ShapeQuery` holds it. Nothing for a large splat, which
/// is not expanded for a shape function's sake.
std::optional<Tensor> shownToShapeFunction(const Tensor &input);

/// Whether a kernel has an input, or an output, in a device's memory.
bool hasInputOnDevice(const KernelDef &kernel, size_t input);
bool hasOutputOnDevice(const KernelDef &kernel, size_t output);

/// Gives the memory for an output, or null.
using OutputAllocator =
    absl::FunctionRef<std::shared_ptr<void>(size_t output, int64_t bytes)>;

/// A kernel with the state for one op.
class KernelInstance {
public:
  static absl::StatusOr<std::unique_ptr<KernelInstance>>
  create(KernelRef kernel, Attributes attributes, Specs inputs, Specs outputs);
  ~KernelInstance();

  /// A forwarded input comes back as it went in. An error is a fault.
  absl::StatusOr<std::vector<Tensor>> run(std::vector<Tensor> arguments,
                                          void *userData,
                                          OutputAllocator allocate,
                                          void *queue = nullptr) const;

  [[nodiscard]] const KernelDef &definition() const { return *kernel; }

  const Specs inputs;
  const Specs outputs;

private:
  KernelInstance(KernelRef kernel, Attributes attributes, Specs inputs,
                 Specs outputs, void *state);

  KernelRef kernel;
  Attributes attributes;
  void *state;
};

/// One call that is waiting to be folded. The nodes of its outputs share it.
struct PendingCall {
  /// Makes the instance, runs it and drops it.
  std::function<absl::StatusOr<std::vector<Tensor>>(std::vector<Tensor>)> run;
  /// The most elements in any input or output.
  int64_t largest = 0;
  /// The outputs that have been computed, and that no node has taken yet.
  std::vector<std::optional<Tensor>> spare;
  bool hasFailed = false;
};

} // namespace pleat

#endif // PLEAT_EVAL_CUSTOMKERNEL_H
