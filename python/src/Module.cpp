#include "pleat/Eval.h"
#include "python/src/Binding.h"

// NOLINTNEXTLINE: the names in the macro are nanobind's.
NB_MODULE(_native, module) {
  using namespace pleat::python;
  // A kernel that refers to its own compiled function is never collected.
  nb::set_leak_warnings(false);
  module.attr("version") = pleat::version();
  bindValues(module);
  bindPrograms(module);
  bindKernels(module);
  bindBuilder(module);
  bindOnnx(module);
  bindCommands(module);
}
