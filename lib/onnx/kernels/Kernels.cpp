#include "onnx/kernels/Kernels.h"

#include "pleat/Eval.h"

namespace pleat::onnx {

absl::Status registerKernels(KernelRegistry &registry,
                             const WrapWarning &warnOfWrap) {
  using enum ElementType;
  struct Entry {
    const char *name;
    absl::Status (*compute)(const KernelArguments &);
    bool isArithmetic;
  };
  for (const Entry &entry : {Entry{"onnx.GatherND", gatherND, false},
                             {"onnx.GatherElements", gatherElements, false},
                             {"onnx.Trilu", trilu, false},
                             {"onnx.Pad", pad, false},
                             {"onnx.ScatterND", scatterND, true},
                             {"onnx.CumSum", cumSum, true},
                             {"onnx.MatMul", matMul, true},
                             {"onnx.Reduce", reduce, true}}) {
    KernelDef kernel{.name = entry.name, .isPure = true};
    if (entry.isArithmetic)
      kernel.constraints = {{.types = {F32, F64, I64, U64}}};
    kernel.compute = [entry, warnOfWrap](void *, KernelCall &call) {
      const Ints &shape = *call.outputs().front().shape;
      ONNX_LET(output, call.allocateOutput(0, shape));
      int64_t count = *countOf(shape);
      return count == 0 ? absl::OkStatus()
                        : entry.compute({call.inputs(), call.attributes(),
                                         shape, count, output, warnOfWrap});
    };
    ONNX_CHECK(registry.add(std::move(kernel)));
  }
  return absl::OkStatus();
}

Ints stridesOf(const Ints &shape) {
  Ints strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;)
    strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

absl::StatusOr<int64_t> offsetOf(const Ints &shape, const Ints &strides,
                                 int64_t axis, const int64_t *indices,
                                 int64_t length) {
  int64_t offset = 0;
  for (int64_t index : std::span(indices, length)) {
    int64_t extent = shape[axis];
    if (index < -extent || index >= extent)
      return absl::Status(
          codeOf(FaultKind::IndexOutOfRange),
          fmt::format("index {} is out of range for axis {}, of extent {}",
                      index, axis, extent));
    offset += (index < 0 ? index + extent : index) * strides[axis++];
  }
  return offset;
}

} // namespace pleat::onnx
