#include "api/c/Bridge.h"

using namespace pleat;
using namespace pleat::c;
using absl::OkStatus;

struct PleatCall {
  KernelCall &call;
};

struct PleatQuery {
  ShapeQuery &query;
};

struct PleatKernel {
  KernelDef definition;
  void *data;
};

namespace {

const PleatAttributes *handleOf(const Attributes &attributes) {
  return reinterpret_cast<const PleatAttributes *>(&attributes);
}

const auto &kernelsOf(const PleatRegistry *registry) {
  return reinterpret_cast<const KernelRegistry *>(registry)->list();
}

static_assert(PLEAT_OPENCL == static_cast<int>(DeviceKind::OpenCl));

PleatKernelInfo infoOf(const KernelDef &kernel, size_t index) {
  return {index,
          static_cast<PleatDevice>(kernel.device),
          kernel.hostInputs.data(),
          kernel.hostInputs.size(),
          kernel.hostOutputs.data(),
          kernel.hostOutputs.size(),
          kernel.constraints.size()};
}

PleatStatus *constrain(PleatKernel *kernel, TypeConstraint::On on, size_t index,
                       const PleatType *types, size_t count) {
  return guard([&] {
    PLEAT_NEED(kernel);
    PLEAT_TRY_ASSIGN(auto allowed,
                     convertAll<ElementType>(types, count, fromType));
    kernel->definition.constraints.push_back({on, index, std::move(allowed)});
    return OkStatus();
  });
}

} // namespace

PleatStatus *pleatCallCounts(const PleatCall *call, size_t *inputs,
                             size_t *outputs) {
  return guard([&] {
    PLEAT_NEED(call, inputs, outputs);
    *inputs = call->call.inputs().size();
    *outputs = call->call.outputs().size();
    return OkStatus();
  });
}

PleatStatus *pleatCallUserData(const PleatCall *call, void **userData) {
  return guard([&] {
    PLEAT_NEED(call, userData);
    *userData = call->call.userData();
    return OkStatus();
  });
}

PleatStatus *pleatCallQueue(const PleatCall *call, void **queue) {
  return guard([&] {
    PLEAT_NEED(call, queue);
    *queue = call->call.queue();
    return OkStatus();
  });
}

PleatStatus *pleatCallAttributes(const PleatCall *call,
                                 const PleatAttributes **attributes) {
  return guard([&] {
    PLEAT_NEED(call, attributes);
    *attributes = handleOf(call->call.attributes());
    return OkStatus();
  });
}

PleatStatus *pleatCallInput(const PleatCall *call, size_t input,
                            PleatView *view) {
  return guard([&] {
    PLEAT_NEED(call, view);
    PLEAT_TRY(checkIndex("input", input, call->call.inputs().size()));
    *view = toView(call->call.inputs()[input]);
    return OkStatus();
  });
}

PleatStatus *pleatCallExpectedOutput(const PleatCall *call, size_t output,
                                     PleatSpec *spec) {
  return guard([&] {
    PLEAT_NEED(call);
    return getSpec(call->call.outputs(), "output", output, spec);
  });
}

PleatStatus *pleatCallAllocateOutput(PleatCall *call, size_t output,
                                     const int64_t *shape, size_t rank,
                                     void **data) {
  return guard([&] {
    PLEAT_NEED(call, data);
    PLEAT_TRY(checkIndex("rank", rank, PLEAT_MAX_RANK + 1));
    PLEAT_TRY_ASSIGN(ExtentsRef extents, spanOf(shape, rank));
    PLEAT_TRY_ASSIGN(*data, call->call.allocateOutput(output, extents));
    return OkStatus();
  });
}

PleatStatus *pleatCallForwardInput(PleatCall *call, size_t input,
                                   size_t output) {
  return guard([&] {
    PLEAT_NEED(call);
    return call->call.forwardInput(input, output);
  });
}

PleatStatus *pleatQueryCounts(const PleatQuery *query, size_t *inputs,
                              size_t *outputs) {
  return guard([&] {
    PLEAT_NEED(query, inputs, outputs);
    *inputs = query->query.inputs.size();
    *outputs = query->query.outputs.size();
    return OkStatus();
  });
}

PleatStatus *pleatQueryAttributes(const PleatQuery *query,
                                  const PleatAttributes **attributes) {
  return guard([&] {
    PLEAT_NEED(query, attributes);
    *attributes = handleOf(query->query.attributes);
    return OkStatus();
  });
}

PleatStatus *pleatQueryInput(const PleatQuery *query, size_t input,
                             PleatSpec *spec) {
  return guard([&] {
    PLEAT_NEED(query);
    return getSpec(query->query.inputs, "input", input, spec);
  });
}

PleatStatus *pleatQueryConstant(const PleatQuery *query, size_t input,
                                bool *isKnown, PleatView *view) {
  return guard([&] {
    PLEAT_NEED(query, isKnown, view);
    PLEAT_TRY(checkIndex("input", input, query->query.constants.size()));
    const std::optional<Tensor> &constant = query->query.constants[input];
    *isKnown = constant.has_value();
    if (constant)
      *view = toView(*constant);
    return OkStatus();
  });
}

PleatStatus *pleatQueryOutput(const PleatQuery *query, size_t output,
                              PleatSpec *spec) {
  return guard([&] {
    PLEAT_NEED(query);
    return getSpec(query->query.outputs, "output", output, spec);
  });
}

PleatStatus *pleatQuerySetOutput(PleatQuery *query, size_t output,
                                 const PleatSpec *spec) {
  return guard([&] {
    PLEAT_NEED(query, spec);
    PLEAT_TRY_ASSIGN(TensorSpec converted, fromSpec(*spec));
    std::vector<TensorSpec> &outputs = query->query.outputs;
    if (output == outputs.size())
      outputs.emplace_back();
    PLEAT_TRY(checkIndex("output", output, outputs.size()));
    outputs[output] = std::move(converted);
    return OkStatus();
  });
}

PleatStatus *pleatKernelCreate(const char *name, PleatCreateFn create,
                               PleatComputeFn compute, PleatDeleteFn destroy,
                               void *kernelData, PleatKernel **kernel) {
  return guard([&] {
    PLEAT_NEED(name, compute, kernel);
    KernelDef definition{name};
    if (create)
      definition.create =
          [=](const Attributes &attributes) -> absl::StatusOr<void *> {
        void *state = nullptr;
        PLEAT_TRY(take(create(kernelData, handleOf(attributes), &state)));
        return state;
      };
    definition.compute = [=](void *state, KernelCall &call) {
      PleatCall handle{call};
      return take(compute(state, &handle));
    };
    definition.destroy = destroy;
    *kernel = new PleatKernel{std::move(definition), kernelData};
    return OkStatus();
  });
}

void pleatKernelDestroy(PleatKernel *kernel) { delete kernel; }

PleatStatus *pleatKernelSetPure(PleatKernel *kernel, bool isPure) {
  return guard([&] {
    PLEAT_NEED(kernel);
    kernel->definition.isPure = isPure;
    return OkStatus();
  });
}

PleatStatus *pleatKernelSetShapeFunction(PleatKernel *kernel,
                                         PleatShapeFn function) {
  return guard([&] {
    PLEAT_NEED(kernel, function);
    kernel->definition.inferShapes = [function,
                                      data = kernel->data](ShapeQuery &query) {
      PleatQuery handle{query};
      return take(function(data, &handle));
    };
    return OkStatus();
  });
}

PleatStatus *pleatKernelConstrainInput(PleatKernel *kernel, size_t input,
                                       const PleatType *types, size_t count) {
  return constrain(kernel, TypeConstraint::On::Input, input, types, count);
}

PleatStatus *pleatKernelConstrainOutput(PleatKernel *kernel, size_t output,
                                        const PleatType *types, size_t count) {
  return constrain(kernel, TypeConstraint::On::Output, output, types, count);
}

PleatStatus *pleatKernelSetDevice(PleatKernel *kernel, PleatDevice device) {
  return guard([&] {
    PLEAT_NEED(kernel);
    if (device != PLEAT_CPU && device != PLEAT_OPENCL)
      return invalid("the device {} is unknown", device);
    kernel->definition.device = static_cast<DeviceKind>(device);
    return OkStatus();
  });
}

PleatStatus *pleatKernelKeepInputOnHost(PleatKernel *kernel, size_t input) {
  return guard([&] {
    PLEAT_NEED(kernel);
    kernel->definition.hostInputs.push_back(input);
    return OkStatus();
  });
}

PleatStatus *pleatKernelKeepOutputOnHost(PleatKernel *kernel, size_t output) {
  return guard([&] {
    PLEAT_NEED(kernel);
    kernel->definition.hostOutputs.push_back(output);
    return OkStatus();
  });
}

PleatStatus *pleatRegistryAdd(PleatRegistry *registry,
                              const PleatKernel *kernel) {
  return guard([&] {
    PLEAT_NEED(registry, kernel);
    return reinterpret_cast<KernelRegistry *>(registry)->add(
        kernel->definition);
  });
}

PleatStatus *pleatRegistryCount(const PleatRegistry *registry, size_t *count) {
  return guard([&] {
    PLEAT_NEED(registry, count);
    *count = kernelsOf(registry).size();
    return OkStatus();
  });
}

PleatStatus *pleatRegistryGet(const PleatRegistry *registry, size_t index,
                              const char **name, bool *isPure) {
  return guard([&] {
    PLEAT_NEED(registry, name);
    PLEAT_TRY(checkIndex("kernel", index, kernelsOf(registry).size()));
    *name = kernelsOf(registry)[index]->name.c_str();
    if (isPure)
      *isPure = kernelsOf(registry)[index]->isPure;
    return OkStatus();
  });
}

PleatStatus *pleatRegistryFind(const PleatRegistry *registry, const char *name,
                               PleatKernelInfo *kernels, size_t capacity,
                               size_t *count) {
  return guard([&] {
    PLEAT_NEED(registry, name, count);
    if (capacity > 0)
      PLEAT_NEED(kernels);
    *count = 0;
    for (size_t index = 0; index < kernelsOf(registry).size(); ++index) {
      const KernelDef &kernel = *kernelsOf(registry)[index];
      if (kernel.name != name)
        continue;
      if (*count < capacity)
        kernels[*count] = infoOf(kernel, index);
      ++*count;
    }
    return OkStatus();
  });
}

PleatStatus *pleatRegistryConstraint(const PleatRegistry *registry,
                                     size_t index, size_t number,
                                     PleatConstraint *constraint) {
  return guard([&] {
    PLEAT_NEED(registry, constraint);
    PLEAT_TRY(checkIndex("kernel", index, kernelsOf(registry).size()));
    const auto &all = kernelsOf(registry)[index]->constraints;
    PLEAT_TRY(checkIndex("constraint", number, all.size()));
    *constraint = {all[number].on == TypeConstraint::On::Output,
                   all[number].index, 0};
    for (ElementType type : all[number].types)
      constraint->types |= uint64_t{1} << static_cast<PleatType>(type);
    return OkStatus();
  });
}
