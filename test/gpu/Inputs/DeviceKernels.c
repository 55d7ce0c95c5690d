// Custom kernels that have both a CPU's form and an OpenCL device's.
#include "pleat-c/Kernel.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdio.h>

#define TRY(call)                                                              \
  do {                                                                         \
    PleatStatus *tried = (call);                                               \
    if (tried)                                                                 \
      return tried;                                                            \
  } while (0)

// "cycle" repeats a list of i32 up to the length that its second input holds.
// Its second output is the number of whole repeats.

static PleatStatus *allocateOutputs(PleatCall *call, PleatView *list,
                                    int64_t *length, void **cycled) {
  PleatView shape;
  void *repeats = NULL;
  TRY(pleatCallInput(call, 0, list));
  TRY(pleatCallInput(call, 1, &shape));
  *length = *(const int64_t *)shape.data;
  TRY(pleatCallAllocateOutput(call, 0, length, 1, cycled));
  TRY(pleatCallAllocateOutput(call, 1, NULL, 0, &repeats));
  *(int64_t *)repeats = *length / list->shape[0];
  return NULL;
}

static PleatStatus *cycleOnCpu(void *state, PleatCall *call) {
  (void)state;
  PleatView list;
  int64_t length = 0;
  void *cycled = NULL;
  TRY(allocateOutputs(call, &list, &length, &cycled));
  for (int64_t i = 0; i < length; ++i)
    ((int32_t *)cycled)[i] = ((const int32_t *)list.data)[i % list.shape[0]];
  fputs("cycle ran on the CPU\n", stderr);
  return NULL;
}

static PleatStatus *cycleOnDevice(void *state, PleatCall *call) {
  (void)state;
  PleatView list;
  int64_t length = 0;
  void *cycled = NULL;
  void *queue = NULL;
  TRY(allocateOutputs(call, &list, &length, &cycled));
  TRY(pleatCallQueue(call, &queue));
  for (int64_t at = 0; at < length; at += list.shape[0]) {
    int64_t count = length - at < list.shape[0] ? length - at : list.shape[0];
    if (clEnqueueCopyBuffer(queue, (cl_mem)list.data, cycled, 0,
                            at * sizeof(int32_t), count * sizeof(int32_t), 0,
                            NULL, NULL) != CL_SUCCESS)
      return pleatStatusCreate(PLEAT_KERNEL_FAILED, "OpenCL refuses the copy");
  }
  return NULL;
}

static PleatStatus *forward(void *state, PleatCall *call) {
  (void)state;
  return pleatCallForwardInput(call, 0, 0);
}

static PleatStatus *add(PleatRegistry *registry, PleatKernel *kernel) {
  PleatStatus *status = pleatRegistryAdd(registry, kernel);
  pleatKernelDestroy(kernel);
  return status;
}

static PleatStatus *addForward(PleatRegistry *registry, const char *name,
                               PleatDevice device) {
  PleatKernel *kernel = NULL;
  TRY(pleatKernelCreate(name, NULL, forward, NULL, NULL, &kernel));
  TRY(pleatKernelSetDevice(kernel, device));
  return add(registry, kernel);
}

PleatStatus *pleatRegisterKernels(PleatRegistry *registry) {
  PleatKernel *kernel = NULL;
  TRY(pleatKernelCreate("cycle", NULL, cycleOnDevice, NULL, NULL, &kernel));
  TRY(pleatKernelSetDevice(kernel, PLEAT_OPENCL));
  TRY(pleatKernelConstrainInput(kernel, 0, &(PleatType){PLEAT_I32}, 1));
  TRY(pleatKernelKeepInputOnHost(kernel, 1));
  TRY(pleatKernelKeepOutputOnHost(kernel, 1));
  TRY(add(registry, kernel));

  TRY(pleatKernelCreate("cycle", NULL, cycleOnCpu, NULL, NULL, &kernel));
  TRY(pleatKernelSetPure(kernel, true));
  TRY(add(registry, kernel));

  TRY(addForward(registry, "both", PLEAT_CPU));
  TRY(addForward(registry, "both", PLEAT_OPENCL));
  TRY(addForward(registry, "cpu-only", PLEAT_CPU));
  return addForward(registry, "device-only", PLEAT_OPENCL);
}
