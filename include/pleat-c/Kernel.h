// The C interface to custom kernels. Core.h states the conventions.
#ifndef PLEAT_C_KERNEL_H
#define PLEAT_C_KERNEL_H

#include "pleat-c/Core.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The attributes of one `pleat.custom` op.
typedef struct PleatAttributes PleatAttributes;

PleatStatus *pleatAttributesCreate(PleatAttributes **attributes);
void pleatAttributesDestroy(PleatAttributes *attributes);

// Each of these copies its value.
PleatStatus *pleatAttributesSetBool(PleatAttributes *attributes,
                                    const char *name, bool value);
PleatStatus *pleatAttributesSetInt(PleatAttributes *attributes,
                                   const char *name, int64_t value);
PleatStatus *pleatAttributesSetFloat(PleatAttributes *attributes,
                                     const char *name, double value);
PleatStatus *pleatAttributesSetType(PleatAttributes *attributes,
                                    const char *name, PleatType value);
PleatStatus *pleatAttributesSetString(PleatAttributes *attributes,
                                      const char *name, const char *value);
PleatStatus *pleatAttributesSetInts(PleatAttributes *attributes,
                                    const char *name, const int64_t *values,
                                    size_t count);
PleatStatus *pleatAttributesSetFloats(PleatAttributes *attributes,
                                      const char *name, const double *values,
                                      size_t count);
PleatStatus *pleatAttributesSetTensor(PleatAttributes *attributes,
                                      const char *name, const PleatView *value);

// Each of these fails if the attribute is missing or of another kind. What a
// kernel's create reads here lives until its delete has returned.
bool pleatAttributesHas(const PleatAttributes *attributes, const char *name);
PleatStatus *pleatAttributesGetBool(const PleatAttributes *attributes,
                                    const char *name, bool *value);
PleatStatus *pleatAttributesGetInt(const PleatAttributes *attributes,
                                   const char *name, int64_t *value);
PleatStatus *pleatAttributesGetFloat(const PleatAttributes *attributes,
                                     const char *name, double *value);
PleatStatus *pleatAttributesGetType(const PleatAttributes *attributes,
                                    const char *name, PleatType *value);
PleatStatus *pleatAttributesGetString(const PleatAttributes *attributes,
                                      const char *name, const char **value);
PleatStatus *pleatAttributesGetInts(const PleatAttributes *attributes,
                                    const char *name, const int64_t **values,
                                    size_t *count);
PleatStatus *pleatAttributesGetFloats(const PleatAttributes *attributes,
                                      const char *name, const double **values,
                                      size_t *count);
PleatStatus *pleatAttributesGetTensor(const PleatAttributes *attributes,
                                      const char *name, PleatView *value);

/// Where a kernel runs.
typedef int32_t PleatDevice;
enum { PLEAT_CPU, PLEAT_OPENCL };

/// One call of a kernel. It lives, with its inputs, until compute returns.
///
/// For a kernel on an OpenCL device, the `data` of an input and the room for an
/// output are each a `cl_mem`, unless the kernel has asked for host memory.
typedef struct PleatCall PleatCall;

PleatStatus *pleatCallCounts(const PleatCall *call, size_t *inputs,
                             size_t *outputs);
/// The pointer that the compiled function was called with. Null when folding.
PleatStatus *pleatCallUserData(const PleatCall *call, void **userData);
/// The `cl_command_queue` on which a kernel on an OpenCL device puts its work.
/// It runs in order, so compute need wait only for work that touches host
/// memory. Null on the CPU.
PleatStatus *pleatCallQueue(const PleatCall *call, void **queue);
PleatStatus *pleatCallAttributes(const PleatCall *call,
                                 const PleatAttributes **attributes);
/// An input is never a splat.
PleatStatus *pleatCallInput(const PleatCall *call, size_t input,
                            PleatView *view);
/// The type of an output, and what is known of its shape.
PleatStatus *pleatCallExpectedOutput(const PleatCall *call, size_t output,
                                     PleatSpec *spec);
/// Gives uninitialized room for an output, which may be empty.
PleatStatus *pleatCallAllocateOutput(PleatCall *call, size_t output,
                                     const int64_t *shape, size_t rank,
                                     void **data);
PleatStatus *pleatCallForwardInput(PleatCall *call, size_t input,
                                   size_t output);

/// What a shape function sees, and fills in.
typedef struct PleatQuery PleatQuery;

/// `outputs` counts those that were declared, if any were.
PleatStatus *pleatQueryCounts(const PleatQuery *query, size_t *inputs,
                              size_t *outputs);
PleatStatus *pleatQueryAttributes(const PleatQuery *query,
                                  const PleatAttributes **attributes);
PleatStatus *pleatQueryInput(const PleatQuery *query, size_t input,
                             PleatSpec *spec);
/// Writes `view` only if the input's value is known by now.
PleatStatus *pleatQueryConstant(const PleatQuery *query, size_t input,
                                bool *isKnown, PleatView *view);
PleatStatus *pleatQueryOutput(const PleatQuery *query, size_t output,
                              PleatSpec *spec);
/// Replaces an output, or adds the next one.
PleatStatus *pleatQuerySetOutput(PleatQuery *query, size_t output,
                                 const PleatSpec *spec);

// Pleat takes over the status that a callback returns.

/// Makes the state for one op, before its first compute.
typedef PleatStatus *(*PleatCreateFn)(void *kernelData,
                                      const PleatAttributes *attributes,
                                      void **state);
/// Must give each output a value. May run on many threads at once, with one
/// state.
typedef PleatStatus *(*PleatComputeFn)(void *state, PleatCall *call);
/// Runs once for each state.
typedef void (*PleatDeleteFn)(void *state);
/// Runs whenever more is known of the inputs, and before each compute.
typedef PleatStatus *(*PleatShapeFn)(void *kernelData, PleatQuery *query);

/// The description of a kernel.
typedef struct PleatKernel PleatKernel;

/// `create` and `destroy` may be null. Without `create` the state is null.
PleatStatus *pleatKernelCreate(const char *name, PleatCreateFn create,
                               PleatComputeFn compute, PleatDeleteFn destroy,
                               void *kernelData, PleatKernel **kernel);
void pleatKernelDestroy(PleatKernel *kernel);

/// Only a pure kernel's op is folded, merged, or removed when unused.
PleatStatus *pleatKernelSetPure(PleatKernel *kernel, bool isPure);
PleatStatus *pleatKernelSetShapeFunction(PleatKernel *kernel,
                                         PleatShapeFn function);
/// Of the kernels with one name, an op takes the first that it suits.
PleatStatus *pleatKernelConstrainInput(PleatKernel *kernel, size_t input,
                                       const PleatType *types, size_t count);
PleatStatus *pleatKernelConstrainOutput(PleatKernel *kernel, size_t output,
                                        const PleatType *types, size_t count);

/// A kernel for a device stands in for the CPU's kernel of the same name, in
/// code that is compiled for that device. Only the CPU's kernel is folded, and
/// says whether the op is pure. It also lends its shape function to one
/// without.
PleatStatus *pleatKernelSetDevice(PleatKernel *kernel, PleatDevice device);
/// Has a kernel for a device take an input, or give an output, in host memory.
PleatStatus *pleatKernelKeepInputOnHost(PleatKernel *kernel, size_t input);
PleatStatus *pleatKernelKeepOutputOnHost(PleatKernel *kernel, size_t output);

/// The kernels of one context, which owns this.
typedef struct PleatRegistry PleatRegistry;

/// Copies the description.
PleatStatus *pleatRegistryAdd(PleatRegistry *registry,
                              const PleatKernel *kernel);
PleatStatus *pleatRegistryCount(const PleatRegistry *registry, size_t *count);
/// The name lives as long as the registry. `isPure` may be null.
PleatStatus *pleatRegistryGet(const PleatRegistry *registry, size_t index,
                              const char **name, bool *isPure);

/// What a kernel was registered with. The lists live as long as the registry.
typedef struct PleatKernelInfo {
  /// Its index in the registry.
  size_t index;
  PleatDevice device;
  const size_t *hostInputs;
  size_t hostInputCount;
  const size_t *hostOutputs;
  size_t hostOutputCount;
  size_t constraintCount;
} PleatKernelInfo;

/// Lists the kernels with one name, for all devices. `count` gets their number,
/// and `kernels` the first `capacity` of them.
PleatStatus *pleatRegistryFind(const PleatRegistry *registry, const char *name,
                               PleatKernelInfo *kernels, size_t capacity,
                               size_t *count);

/// One input or output is limited to the types `t` for which bit `t` is set.
typedef struct PleatConstraint {
  bool isOnOutput;
  size_t position;
  uint64_t types;
} PleatConstraint;

/// One of the constraints of the kernel at `index`.
PleatStatus *pleatRegistryConstraint(const PleatRegistry *registry,
                                     size_t index, size_t number,
                                     PleatConstraint *constraint);

/// Not in Pleat: a library for the tools' `--kernels` defines this.
__attribute__((visibility("default"))) PleatStatus *
pleatRegisterKernels(PleatRegistry *registry);

#ifdef __cplusplus
}
#endif

#endif // PLEAT_C_KERNEL_H
