// The custom kernels, for what the dialect has no op for. Each takes static
// shapes that its rule has checked, and `i64` indices.
#ifndef PLEAT_ONNX_KERNELS_KERNELS_H
#define PLEAT_ONNX_KERNELS_KERNELS_H

#include "onnx/Status.h"
#include "onnx/file/DataTypes.h"
#include "pleat/Kernel.h"

namespace pleat::onnx {

/// How a reduction or a scatter merges two elements.
enum class Combiner : uint8_t { Replace, Add, Multiply, Min, Max };

enum class PadMode : uint8_t { Constant, Reflect, Edge, Wrap };

/// Is given the attribute `node` of a call that has wrapped around, and a
/// message.
using WrapWarning = std::function<void(const std::string &, std::string_view)>;

/// One call of a kernel, with its output allocated.
struct KernelArguments {
  template <class T = int64_t>
  [[nodiscard]] T attribute(std::string_view name) const {
    return getAttribute<T>(attributes, name).value_or(T());
  }

  absl::Span<const Tensor> inputs;
  const Attributes &attributes;
  const Ints &shape;
  int64_t count;
  void *output;
  const WrapWarning &warnOfWrap;
};

/// These only move elements, of any type.
absl::Status gatherND(const KernelArguments &call);
absl::Status gatherElements(const KernelArguments &call);
absl::Status trilu(const KernelArguments &call);
absl::Status pad(const KernelArguments &call);

/// These take `f32`, `f64`, `i64` and `ui64`, and add floats up in `f64`. An
/// integer overflow wraps, with a warning.
absl::Status scatterND(const KernelArguments &call);
absl::Status cumSum(const KernelArguments &call);
absl::Status matMul(const KernelArguments &call);
absl::Status reduce(const KernelArguments &call);

absl::Status registerKernels(KernelRegistry &registry,
                             const WrapWarning &warnOfWrap);

/// In elements, for a row-major tensor.
Ints stridesOf(const Ints &shape);

/// The offset in a tensor of each position of `shape` in turn.
class Odometer {
public:
  Odometer(Ints shape, Ints strides)
      : position(shape.size()), shape(std::move(shape)),
        strides(std::move(strides)) {}

  void advance() {
    for (size_t axis = shape.size(); axis-- > 0;) {
      offset += strides[axis];
      if (++position[axis] < shape[axis])
        return;
      offset -= std::exchange(position[axis], 0) * strides[axis];
    }
  }

  int64_t offset = 0;
  Ints position;

private:
  Ints shape;
  Ints strides;
};

/// The offset of the part of `data` that `length` indices select, from `axis`
/// on. Negatives count from the end, and one out of range is a fault.
absl::StatusOr<int64_t> offsetOf(const Ints &shape, const Ints &strides,
                                 int64_t axis, const int64_t *indices,
                                 int64_t length);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_KERNELS_KERNELS_H
