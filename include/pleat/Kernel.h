// Custom kernels: the ops that a frontend adds. Needs no MLIR.
#ifndef PLEAT_KERNEL_H
#define PLEAT_KERNEL_H

#include "pleat/Tensor.h"

#include <functional>
#include <map>
#include <string_view>
#include <variant>

namespace pleat {

using AttributeValue =
    std::variant<bool, int64_t, double, std::string, ElementType,
                 std::vector<int64_t>, std::vector<double>, Tensor>;

/// The attributes of one `pleat.custom` op.
using Attributes = std::map<std::string, AttributeValue, std::less<>>;

/// Fails if the attribute is not a `T`, or is missing and has no `fallback`.
template <class T>
absl::StatusOr<T> getAttribute(const Attributes &attributes,
                               std::string_view name,
                               std::optional<T> fallback = std::nullopt) {
  auto entry = attributes.find(name);
  if (entry == attributes.end() && fallback)
    return *fallback;
  bool isPresent = entry != attributes.end();
  if (const T *value = isPresent ? std::get_if<T>(&entry->second) : nullptr)
    return *value;
  return absl::InvalidArgumentError(
      "the attribute '" + std::string(name) +
      (isPresent ? "' has the wrong type" : "' is missing"));
}

/// What a shape function sees, and fills in.
struct ShapeQuery {
  const Attributes &attributes;
  std::vector<TensorSpec> inputs;
  /// For each input, its value if that is known by now. None is a splat.
  std::vector<std::optional<Tensor>> constants;
  /// On entry, the outputs as they were declared, if they were.
  std::vector<TensorSpec> outputs;
};

/// Where a custom kernel runs.
enum class DeviceKind : uint8_t { Cpu, OpenCl };

/// One call of a kernel. Compute must give each output a value.
///
/// For a kernel on an OpenCL device, the `data` of an input and the room for an
/// output are each a `cl_mem`, unless the kernel has asked for host memory.
class KernelCall {
public:
  /// None is a splat. They live until compute returns.
  [[nodiscard]] virtual absl::Span<const Tensor> inputs() const = 0;
  /// The type of each output, and what is known of its shape.
  [[nodiscard]] virtual absl::Span<const TensorSpec> outputs() const = 0;
  [[nodiscard]] virtual const Attributes &attributes() const = 0;
  /// The pointer that the compiled function was called with. Null when folding.
  [[nodiscard]] virtual void *userData() const = 0;

  /// Returns uninitialized room for an output, which may be empty.
  virtual absl::StatusOr<void *> allocateOutput(size_t output,
                                                ExtentsRef shape) = 0;
  /// Makes an input the value of an output.
  virtual absl::Status forwardInput(size_t input, size_t output) = 0;

  /// The `cl_command_queue` on which a kernel on an OpenCL device puts its
  /// work. It runs in order, so compute need wait only for work that touches
  /// host memory. Null on the CPU.
  [[nodiscard]] virtual void *queue() const { return nullptr; }

protected:
  ~KernelCall() = default;
};

/// Limits one input or output to some element types.
struct TypeConstraint {
  enum class On : uint8_t { Input, Output };

  On on = On::Input;
  size_t index = 0;
  std::vector<ElementType> types;
};

/// No callback may throw.
struct KernelDef {
  std::string name;
  /// Of the kernels with one name, an op takes the first that it suits.
  std::vector<TypeConstraint> constraints;
  /// The outputs depend on the inputs and attributes alone, and nothing else
  /// happens. Only then is the op folded, merged, or removed when unused.
  bool isPure = false;

  /// Makes the state for one op, before its first compute. Optional.
  std::function<absl::StatusOr<void *>(const Attributes &)> create;
  /// May run on many threads at once, with one state.
  std::function<absl::Status(void *state, KernelCall &)> compute;
  /// Runs once for each state. Optional.
  std::function<void(void *state)> destroy;
  /// Runs whenever more is known of the inputs, and before each compute.
  /// Without it, the outputs are as declared.
  std::function<absl::Status(ShapeQuery &)> inferShapes;

  /// A kernel for a device stands in for the CPU's kernel of the same name, in
  /// code that is compiled for that device. Only the CPU's kernel is folded,
  /// and says whether the op is pure. It also lends its `inferShapes` to one
  /// without.
  DeviceKind device = DeviceKind::Cpu;
  /// The inputs and outputs that a kernel for a device has in host memory.
  std::vector<size_t> hostInputs;
  std::vector<size_t> hostOutputs;
};

/// Add to it only while no other thread uses it.
class KernelRegistry {
public:
  /// Fails without a name or a compute, or if a kernel has the same name,
  /// device and constraints.
  absl::Status add(KernelDef kernel);

  /// In the order in which they were added.
  [[nodiscard]] const std::vector<std::shared_ptr<const KernelDef>> &
  list() const {
    return kernels;
  }
  /// Those with one name, for all devices.
  [[nodiscard]] std::vector<std::shared_ptr<const KernelDef>>
  list(std::string_view name) const;

private:
  std::vector<std::shared_ptr<const KernelDef>> kernels;
};

} // namespace pleat

#endif // PLEAT_KERNEL_H
