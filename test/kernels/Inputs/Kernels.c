// The kernels that the tests load with --kernels.
#include "pleat-c/Kernel.h"

#include <stdio.h>
#include <stdlib.h>

#define TRY(call)                                                              \
  do {                                                                         \
    PleatStatus *tried = (call);                                               \
    if (tried)                                                                 \
      return tried;                                                            \
  } while (0)

static int64_t countOf(const PleatView *view) {
  int64_t count = 1;
  for (int32_t axis = 0; axis < view->rank; ++axis)
    count *= view->shape[axis];
  return count;
}

static PleatStatus *sameAsInput(void *data, PleatQuery *query) {
  (void)data;
  PleatSpec spec;
  TRY(pleatQueryInput(query, 0, &spec));
  return pleatQuerySetOutput(query, 0, &spec);
}

static PleatStatus *createSums(void *data, const PleatAttributes *attributes,
                               void **state) {
  (void)data;
  int64_t start = 0;
  TRY(pleatAttributesGetInt(attributes, "start", &start));
  *state = malloc(sizeof start);
  *(int64_t *)*state = start;
  return NULL;
}

/// Running sums of i32 elements, which must not be negative.
static PleatStatus *computeSums(void *state, PleatCall *call) {
  PleatView x;
  void *sums = NULL;
  TRY(pleatCallInput(call, 0, &x));
  TRY(pleatCallAllocateOutput(call, 0, x.shape, x.rank, &sums));
  int32_t sum = (int32_t)*(int64_t *)state;
  for (int64_t i = 0; i < countOf(&x); ++i) {
    if (((const int32_t *)x.data)[i] < 0)
      return pleatStatusCreate(PLEAT_DOMAIN, "{0:i32} is negative");
    ((int32_t *)sums)[i] = sum += ((const int32_t *)x.data)[i];
  }
  return NULL;
}

/// The positions of the true elements, and their number.
static PleatStatus *computeWhere(void *state, PleatCall *call) {
  (void)state;
  PleatView x;
  TRY(pleatCallInput(call, 0, &x));
  int64_t found = 0;
  for (int64_t i = 0; i < countOf(&x); ++i)
    found += ((const bool *)x.data)[i];
  void *positions = NULL;
  void *total = NULL;
  TRY(pleatCallAllocateOutput(call, 0, &found, 1, &positions));
  TRY(pleatCallAllocateOutput(call, 1, NULL, 0, &total));
  *(int64_t *)total = found;
  for (int64_t i = 0, next = 0; i < countOf(&x); ++i)
    if (((const bool *)x.data)[i])
      ((int64_t *)positions)[next++] = i;
  return NULL;
}

/// Prints its label, and forwards as many inputs as it has outputs.
static PleatStatus *computeTrace(void *state, PleatCall *call) {
  (void)state;
  const PleatAttributes *attributes = NULL;
  const char *label = NULL;
  size_t inputs = 0;
  size_t outputs = 0;
  TRY(pleatCallAttributes(call, &attributes));
  TRY(pleatAttributesGetString(attributes, "label", &label));
  TRY(pleatCallCounts(call, &inputs, &outputs));
  printf("trace %s\n", label);
  fflush(stdout);
  for (size_t i = 0; i < outputs; ++i)
    TRY(pleatCallForwardInput(call, i, i));
  return NULL;
}

static PleatStatus *add(PleatRegistry *registry, PleatKernel *kernel) {
  PleatStatus *status = pleatRegistryAdd(registry, kernel);
  pleatKernelDestroy(kernel);
  return status;
}

PleatStatus *pleatRegisterKernels(PleatRegistry *registry) {
  PleatKernel *kernel = NULL;
  TRY(pleatKernelCreate("sums", createSums, computeSums, free, NULL, &kernel));
  TRY(pleatKernelConstrainInput(kernel, 0, &(PleatType){PLEAT_I32}, 1));
  TRY(pleatKernelSetShapeFunction(kernel, sameAsInput));
  TRY(pleatKernelSetPure(kernel, true));
  TRY(add(registry, kernel));

  TRY(pleatKernelCreate("where", NULL, computeWhere, NULL, NULL, &kernel));
  TRY(pleatKernelConstrainInput(kernel, 0, &(PleatType){PLEAT_BOOL}, 1));
  TRY(pleatKernelConstrainOutput(kernel, 0, &(PleatType){PLEAT_I64}, 1));
  TRY(pleatKernelConstrainOutput(kernel, 1, &(PleatType){PLEAT_I64}, 1));
  TRY(pleatKernelSetPure(kernel, true));
  TRY(add(registry, kernel));

  TRY(pleatKernelCreate("trace", NULL, computeTrace, NULL, NULL, &kernel));
  return add(registry, kernel);
}
