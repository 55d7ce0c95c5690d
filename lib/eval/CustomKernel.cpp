#include "eval/CustomKernel.h"

#include "eval/Interop.h"
#include "eval/kernels/FloatMode.h"
#include "semantics/Errors.h"
#include "semantics/Faults.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace pleat {
namespace {

absl::Status failure(const KernelDef &kernel, std::string_view message,
                     FaultKind kind = FaultKind::KernelFailed) {
  return faultStatus(kind,
                     fmt::format("kernel '{}': {}", kernel.name, message));
}

/// An exception must not unwind through MLIR or compiled code.
template <class Callback>
auto guarded(Callback callback) -> decltype(callback()) {
  try {
    return callback();
  } catch (const std::exception &error) {
    return invalid("it threw an exception: {}", error.what());
  } catch (...) {
    return invalid("it threw an exception");
  }
}

TypeSet typesOf(const TypeConstraint &constraint) {
  TypeSet set = 0;
  for (ElementType type : constraint.types)
    set |= 1U << static_cast<unsigned>(type);
  return set;
}

/// The types that each input and output may have. Two lists that say the same
/// in other ways give equal maps.
auto normalized(const std::vector<TypeConstraint> &constraints) {
  std::map<std::pair<TypeConstraint::On, size_t>, TypeSet> sets;
  for (const TypeConstraint &constraint : constraints) {
    auto [entry, isNew] =
        sets.try_emplace({constraint.on, constraint.index}, kAllTypes);
    entry->second &= typesOf(constraint);
  }
  return sets;
}

/// Words the first constraint that is not met, if there is one.
std::optional<std::string>
objection(const KernelDef &kernel, const Specs &inputs, const Specs *outputs) {
  for (const TypeConstraint &constraint : kernel.constraints) {
    bool isInput = constraint.on == TypeConstraint::On::Input;
    const Specs *specs = isInput ? &inputs : outputs;
    if (!specs)
      continue;
    bool exists = constraint.index < specs->size();
    if (!exists || !isIn((*specs)[constraint.index].type, typesOf(constraint)))
      return fmt::format("{} {} is {}, and must be {}",
                         isInput ? "input" : "output", constraint.index,
                         exists ? nameOf((*specs)[constraint.index].type)
                                : "missing",
                         describe(typesOf(constraint)));
  }
  return std::nullopt;
}

/// Both descriptions of one output together. The declared one says whether it
/// is a bare scalar.
std::optional<TensorSpec> meet(const TensorSpec &found, TensorSpec declared) {
  if (found.type != declared.type)
    return std::nullopt;
  if (found.shape) {
    absl::StatusOr<Shape> both =
        meetShapes(*found.shape, declared.shape.value_or(*found.shape));
    if (!both.ok())
      return std::nullopt;
    declared.shape = toExtents(*both);
  }
  return declared;
}

/// What a kernel's `compute` is handed. It checks each output against the op's
/// types as the kernel sets it, and `finish` then collects them.
class Call final : public KernelCall {
public:
  Call(const KernelDef &kernel, const Attributes &attributes,
       std::vector<Tensor> arguments, Specs expected, void *user,
       OutputAllocator allocate, void *commands)
      : kernel(kernel), opAttributes(attributes),
        arguments(std::move(arguments)), expected(std::move(expected)),
        results(this->expected.size()), user(user), allocate(allocate),
        commands(commands) {}

  absl::Span<const Tensor> inputs() const override { return arguments; }
  absl::Span<const TensorSpec> outputs() const override { return expected; }
  const Attributes &attributes() const override { return opAttributes; }
  void *userData() const override { return user; }
  void *queue() const override { return commands; }

  absl::StatusOr<void *> allocateOutput(size_t output,
                                        ExtentsRef shape) override {
    PLEAT_TRY(checkIndex("output", output, expected.size()));
    Tensor tensor{expected[output].type, toExtents(shape)};
    PLEAT_TRY(checkOutput(output, tensor));
    std::shared_ptr<void> storage =
        allocate(output, tensor.count() * sizeOf(tensor.type));
    if (!storage) {
      lackOfMemory = outOfMemoryFault(tensor.type, tensor.shape);
      return lackOfMemory;
    }
    tensor.data = storage.get();
    tensor.owner = storage;
    results[output] = std::move(tensor);
    return storage.get();
  }

  absl::Status forwardInput(size_t input, size_t output) override {
    PLEAT_TRY(checkIndex("input", input, arguments.size()));
    PLEAT_TRY(checkIndex("output", output, expected.size()));
    PLEAT_TRY(checkOutput(output, arguments[input]));
    if (hasInputOnDevice(kernel, input) != hasOutputOnDevice(kernel, output))
      return invalid("input {} cannot be output {}, as only one of them is in "
                     "host memory",
                     input, output);
    results[output] = arguments[input];
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<Tensor>> finish(const absl::Status &computed) {
    PLEAT_TRY(lackOfMemory);
    if (!computed.ok())
      return failure(kernel, messageOf(computed));
    std::vector<Tensor> tensors;
    for (const std::optional<Tensor> &result : results) {
      if (!result)
        return failure(kernel,
                       fmt::format("output {} was not set", tensors.size()));
      if (hasOutputOnDevice(kernel, tensors.size())) {
        tensors.push_back(*result);
        continue;
      }
      PLEAT_TRY_ASSIGN(tensors.emplace_back(), result->dense());
    }
    return tensors;
  }

private:
  static absl::Status checkIndex(std::string_view what, size_t index,
                                 size_t count) {
    if (index >= count)
      return invalid("there is no {} {}; the op has {}", what, index, count);
    return absl::OkStatus();
  }

  absl::Status checkOutput(size_t output, const Tensor &tensor) const {
    if (results[output])
      return invalid("output {} is set twice", output);
    if (tensor.count() < 0 || std::ssize(tensor.shape) > kMaxRank ||
        !meet(tensor.spec(), expected[output]))
      return invalid("output {} must be a {}, but is set to a {}", output,
                     expected[output].toString(), tensor.spec().toString());
    return absl::OkStatus();
  }

  const KernelDef &kernel;
  const Attributes &opAttributes;
  std::vector<Tensor> arguments;
  Specs expected;
  std::vector<std::optional<Tensor>> results;
  void *user;
  OutputAllocator allocate;
  void *commands;
  /// It is the fault of the call, whatever the kernel makes of the error.
  absl::Status lackOfMemory;
};

} // namespace

absl::Status KernelRegistry::add(KernelDef kernel) {
  if (kernel.name.empty() || !kernel.compute)
    return invalid("a kernel needs a name and a compute function");
  for (const TypeConstraint &constraint : kernel.constraints) {
    if (constraint.types.empty())
      return invalid("a constraint of kernel '{}' allows no type", kernel.name);
    for (ElementType type : constraint.types)
      PLEAT_TRY(checkType(type));
  }
  if (kernel.device > DeviceKind::OpenCl)
    return invalid("the device of kernel '{}' is unknown", kernel.name);
  if (kernel.device == DeviceKind::Cpu &&
      !(kernel.hostInputs.empty() && kernel.hostOutputs.empty()))
    return invalid("kernel '{}' asks for host memory, but is not for a device",
                   kernel.name);
  for (const KernelRef &other : list(kernel.name))
    if (other->device == kernel.device &&
        normalized(other->constraints) == normalized(kernel.constraints))
      return invalid("kernel '{}' is already registered with these constraints",
                     kernel.name);
  kernels.push_back(std::make_shared<const KernelDef>(std::move(kernel)));
  return absl::OkStatus();
}

std::vector<KernelRef> KernelRegistry::list(std::string_view name) const {
  std::vector<KernelRef> named;
  for (const KernelRef &kernel : kernels)
    if (kernel->name == name)
      named.push_back(kernel);
  return named;
}

bool hasInputOnDevice(const KernelDef &kernel, size_t input) {
  return kernel.device != DeviceKind::Cpu &&
         std::ranges::count(kernel.hostInputs, input) == 0;
}

bool hasOutputOnDevice(const KernelDef &kernel, size_t output) {
  return kernel.device != DeviceKind::Cpu &&
         std::ranges::count(kernel.hostOutputs, output) == 0;
}

absl::StatusOr<KernelRef> chooseKernel(const KernelRegistry &registry,
                                       std::string_view name,
                                       const Specs &inputs,
                                       const Specs *outputs) {
  std::vector<std::string> objections;
  std::vector<KernelRef> named = registry.list(name);
  for (const KernelRef &kernel : named) {
    if (kernel->device != DeviceKind::Cpu)
      continue;
    std::optional<std::string> unmet = objection(*kernel, inputs, outputs);
    if (!unmet)
      return kernel;
    objections.push_back(std::move(*unmet));
  }
  if (named.empty())
    return invalid("no kernel named '{}' is registered", name);
  if (objections.empty())
    return invalid("kernel '{}' is registered only for a device, and needs a "
                   "kernel for the CPU too",
                   name);
  return invalid("no kernel named '{}' takes these types: {}", name,
                 fmt::join(objections, "; for another, "));
}

KernelRef chooseDeviceKernel(const KernelRegistry &registry, KernelRef onCpu,
                             DeviceKind device, const Specs &inputs,
                             const Specs &outputs) {
  for (const KernelRef &kernel : registry.list(onCpu->name)) {
    if (kernel->device != device || objection(*kernel, inputs, &outputs))
      continue;
    auto chosen = std::make_shared<KernelDef>(*kernel);
    if (!chosen->inferShapes)
      chosen->inferShapes = onCpu->inferShapes;
    return chosen;
  }
  return onCpu;
}

std::optional<Tensor> shownToShapeFunction(const Tensor &input) {
  constexpr int64_t kMaxSplatElements = int64_t{1} << 16;
  if (input.isSplat && input.count() > kMaxSplatElements)
    return std::nullopt;
  absl::StatusOr<Tensor> dense = input.dense();
  return dense.ok() ? std::optional(*dense) : std::nullopt;
}

absl::StatusOr<Specs> inferOutputs(const KernelDef &kernel, ShapeQuery query,
                                   bool isOpen) {
  Specs declared = query.outputs;
  if (!kernel.inferShapes)
    return declared;
  absl::Status status = guarded([&] { return kernel.inferShapes(query); });
  for (const TensorSpec &spec : query.outputs)
    status.Update(checkSpec(spec));
  if (!status.ok())
    return failure(kernel, messageOf(status));
  if (isOpen && declared.empty())
    return std::move(query.outputs);

  if (query.outputs.size() != declared.size())
    return failure(kernel, fmt::format("it gives {} outputs, but the op has {}",
                                       query.outputs.size(), declared.size()));
  for (size_t i = 0; i < declared.size(); ++i) {
    std::optional<TensorSpec> both = meet(query.outputs[i], declared[i]);
    if (!both)
      return failure(kernel,
                     fmt::format("output {} is a {}, but is declared as {}", i,
                                 query.outputs[i].toString(),
                                 declared[i].toString()),
                     FaultKind::ShapeMismatch);
    if (absl::Status fits = checkSpec(*both); !fits.ok())
      return failure(kernel, messageOf(fits));
    declared[i] = *both;
  }
  return declared;
}

KernelInstance::KernelInstance(KernelRef kernel, Attributes attributes,
                               Specs inputs, Specs outputs, void *state)
    : inputs(std::move(inputs)), outputs(std::move(outputs)),
      kernel(std::move(kernel)), attributes(std::move(attributes)),
      state(state) {}

absl::StatusOr<std::unique_ptr<KernelInstance>>
KernelInstance::create(KernelRef kernel, Attributes attributes, Specs inputs,
                       Specs outputs) {
  absl::StatusOr<void *> state = nullptr;
  if (kernel->create)
    state = guarded([&] { return kernel->create(attributes); });
  if (!state.ok())
    return failure(*kernel, messageOf(state.status()));
  // Moving a map moves none of its values, which the state may point to.
  return std::unique_ptr<KernelInstance>(
      new KernelInstance(std::move(kernel), std::move(attributes),
                         std::move(inputs), std::move(outputs), *state));
}

KernelInstance::~KernelInstance() {
  if (kernel->destroy)
    kernel->destroy(state);
}

absl::StatusOr<std::vector<Tensor>>
KernelInstance::run(std::vector<Tensor> arguments, void *userData,
                    OutputAllocator allocate, void *queue) const {
  DefaultFloatMode mode;
  ShapeQuery query{attributes, inputs, {}, outputs};
  for (size_t i = 0; i < arguments.size(); ++i) {
    query.inputs[i].shape = arguments[i].shape;
    std::optional<Tensor> &value = query.constants.emplace_back();
    if (hasInputOnDevice(*kernel, i))
      continue;
    PLEAT_TRY_ASSIGN(arguments[i], arguments[i].dense());
    value = arguments[i];
  }
  PLEAT_TRY_ASSIGN(Specs expected, inferOutputs(*kernel, std::move(query)));
  Call call(*kernel, attributes, std::move(arguments), std::move(expected),
            userData, allocate, queue);
  return call.finish(guarded([&] { return kernel->compute(state, call); }));
}

absl::StatusOr<Specs> outputsOfCall(const KernelRegistry &registry,
                                    std::string_view name, ShapeQuery query) {
  for (const TensorSpec &spec : query.outputs)
    PLEAT_TRY(checkSpec(spec));
  Specs inputs = query.inputs;
  PLEAT_TRY_ASSIGN(
      KernelRef kernel,
      chooseKernel(registry, name, inputs,
                   query.outputs.empty() ? nullptr : &query.outputs));
  PLEAT_TRY_ASSIGN(Specs outputs,
                   inferOutputs(*kernel, std::move(query), /*isOpen=*/true));
  PLEAT_TRY(chooseKernel(registry, name, inputs, &outputs).status());
  return outputs;
}

} // namespace pleat
