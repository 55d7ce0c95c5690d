#include "Calc.h"

using namespace pleat;

KernelDef sumKernel() {
  KernelDef sum{.name = "sum", .isPure = true};
  sum.constraints = {{TypeConstraint::On::Input, 0, {ElementType::I64}}};
  sum.inferShapes = [](ShapeQuery &query) {
    query.outputs = {TensorSpec::scalar(ElementType::I64)};
    return absl::OkStatus();
  };
  sum.compute = [](void * /*state*/, KernelCall &call) {
    int64_t total = 0;
    for (int64_t element : call.inputs()[0].values<int64_t>())
      if (__builtin_add_overflow(total, element, &total))
        return absl::OutOfRangeError("the sum does not fit in i64");
    absl::StatusOr<void *> output = call.allocateOutput(0, {});
    if (output.ok())
      *static_cast<int64_t *>(*output) = total;
    return output.status();
  };
  return sum;
}
