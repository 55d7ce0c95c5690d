#include "pleat/Eval.h"
#include "python/src/Binding.h"

// NOLINTNEXTLINE: the names in the macro are nanobind's.
NB_MODULE(_native, module) {
  using namespace pleat::python;
  // Python need not free every object when it exits.
  nb::set_leak_warnings(false);
  module.attr("version") = pleat::version();
  module.def("stop_other_threads", stopOtherThreads);
  bindValues(module);
  bindPrograms(module);
  bindKernels(module);
  bindBuilder(module);
  bindOnnx(module);
  bindCommands(module);
}
