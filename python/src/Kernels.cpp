// Custom kernels that are Python functions.
#include "python/src/Binding.h"

namespace pleat::python {
namespace {

using Specs = std::vector<TensorSpec>;
/// Takes the inputs, the attributes and what is known of the outputs.
using Compute =
    std::function<std::vector<Tensor>(std::vector<Tensor>, Attributes, Specs)>;
using InferShapes = std::function<Specs(Specs, Attributes)>;

absl::Status copyToOutput(KernelCall &call, size_t output,
                          const Tensor &result) {
  absl::StatusOr<Tensor> dense = result.dense();
  if (!dense.ok())
    return dense.status();
  absl::StatusOr<void *> room = call.allocateOutput(output, dense->shape);
  if (room.ok() && dense->count() > 0)
    std::memcpy(*room, dense->data, dense->count() * sizeOf(dense->type));
  return room.status();
}

absl::Status runCompute(const Compute &compute, KernelCall &call) {
  std::vector<Tensor> results =
      compute({call.inputs().begin(), call.inputs().end()}, call.attributes(),
              {call.outputs().begin(), call.outputs().end()});
  for (size_t i = 0; i < results.size(); ++i)
    if (absl::Status status = copyToOutput(call, i, results[i]); !status.ok())
      return status;
  return absl::OkStatus();
}

absl::Status
addKernel(const LoggedContext &owner, const std::string &name, bool isPure,
          const std::map<size_t, std::vector<ElementType>> &inputTypes,
          const Compute &compute, const InferShapes &inferShapes) {
  KernelDef kernel{.name = name, .isPure = isPure};
  for (const auto &[input, types] : inputTypes)
    kernel.constraints.push_back({TypeConstraint::On::Input, input, types});
  kernel.compute = [compute](void *, KernelCall &call) {
    return callBack([&] { return runCompute(compute, call); });
  };
  if (inferShapes)
    kernel.inferShapes = [inferShapes](ShapeQuery &query) {
      return callBack([&] {
        query.outputs = inferShapes(query.inputs, query.attributes);
        return absl::OkStatus();
      });
    };
  return owner.context.kernels().add(std::move(kernel));
}

} // namespace

void bindKernels(nb::module_ &module) {
  using namespace nb::literals;
  module.def("add_kernel", addKernel, "context"_a, "name"_a, "is_pure"_a,
             "input_types"_a, "compute"_a, "infer_shapes"_a.none());
}

} // namespace pleat::python
