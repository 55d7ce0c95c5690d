// Contexts, programs and compiled functions.
#include "pleat/Program.h"
#include "python/src/Binding.h"

namespace pleat::python {
namespace {

std::vector<Tensor> callFunction(const CompiledFunction &function,
                                 const std::vector<Tensor> &arguments) {
  Diagnostic fault;
  auto results =
      unlocked([&] { return function.call(arguments, {.fault = &fault}); });
  if (!results.ok())
    throwError(results.status(), fault.fault ? &fault : nullptr);
  return *std::move(results);
}

void bindDiagnostics(nb::module_ &module) {
  nb::enum_<Severity>(module, "Severity")
      .value("remark", Severity::Remark)
      .value("warning", Severity::Warning)
      .value("error", Severity::Error)
      .value("note", Severity::Note);
  nb::class_<Diagnostic>(module, "Diagnostic")
      .def_ro("severity", &Diagnostic::severity)
      .def_ro("notes", &Diagnostic::notes)
      .def_prop_ro("message",
                   [](const Diagnostic &self) { return toBytes(self.message); })
      .def_prop_ro(
          "file",
          [](const Diagnostic &self) { return toBytes(self.location.file); })
      .def_prop_ro(
          "name",
          [](const Diagnostic &self) { return toBytes(self.location.name); })
      .def_prop_ro("line",
                   [](const Diagnostic &self) { return self.location.line; })
      .def_prop_ro("column",
                   [](const Diagnostic &self) { return self.location.column; });
  nb::class_<OverflowFinding>(module, "OverflowFinding")
      .def_ro("diagnostic", &OverflowFinding::diagnostic)
      .def_ro("is_unbounded", &OverflowFinding::isUnbounded);
  nb::class_<OverflowCounts>(module, "OverflowCounts")
      .def_ro("safe", &OverflowCounts::safe)
      .def_ro("may_overflow", &OverflowCounts::mayOverflow)
      .def_ro("unbounded", &OverflowCounts::unbounded)
      .def_ro("not_judged", &OverflowCounts::notJudged);
  nb::class_<OverflowReport>(module, "OverflowReport")
      .def_ro("findings", &OverflowReport::findings)
      .def_ro("counts", &OverflowReport::counts);
}

void bindOptions(nb::module_ &module) {
  nb::enum_<OnFault>(module, "OnFault")
      .value("auto", OnFault::Auto)
      .value("error", OnFault::Error)
      .value("warn", OnFault::Warn)
      .value("ignore", OnFault::Ignore);
  nb::enum_<FloatFaults>(module, "FloatFaults")
      .value("ignore", FloatFaults::Ignore)
      .value("warn", FloatFaults::Warn)
      .value("error", FloatFaults::Error);
  nb::class_<FoldOptions>(module, "FoldOptions")
      .def(nb::init<>())
      .def_rw("max_growth", &FoldOptions::maxGrowth)
      .def_rw("max_total_growth", &FoldOptions::maxTotalGrowth)
      .def_rw("resource_threshold", &FoldOptions::resourceThreshold)
      .def_rw("on_fault", &FoldOptions::onFault)
      .def_rw("float_faults", &FoldOptions::floatFaults)
      .def_rw("explain", &FoldOptions::explain)
      .def_rw("fold_dequantize", &FoldOptions::foldDequantize)
      .def_rw("entry", &FoldOptions::entry)
      .def_rw("max_steps", &FoldOptions::maxSteps);

  nb::enum_<CodeForm>(module, "CodeForm")
      .value("obj", CodeForm::Object)
      .value("asm", CodeForm::Assembly)
      .value("llvm", CodeForm::LlvmIr)
      .value("opencl", CodeForm::OpenCl)
      .value("cuda", CodeForm::Cuda);
  nb::class_<TargetSpec>(module, "Target")
      .def(nb::init<std::string, std::string, std::string>());
  nb::class_<ObjectOptions>(module, "ObjectOptions")
      .def(nb::init<>())
      .def_rw("target", &ObjectOptions::target)
      .def_rw("prefix", &ObjectOptions::prefix)
      .def_rw("form", &ObjectOptions::form)
      .def_rw("is_parallel", &ObjectOptions::isParallel)
      .def_rw("stack_limit", &ObjectOptions::stackLimit);
}

void bindProgram(nb::module_ &module) {
  nb::class_<Object>(module, "Object")
      .def_prop_ro("code",
                   [](const Object &self) { return toBytes(self.code); })
      .def_ro("header", &Object::header);
  nb::class_<CompiledFunction>(module, "Function")
      .def_prop_ro("arguments", &CompiledFunction::arguments,
                   nb::rv_policy::copy)
      .def_prop_ro("results", &CompiledFunction::results, nb::rv_policy::copy)
      .def("call", callFunction)
      .def("report", [](const CompiledFunction &self) {
        return toBytes(self.report().toString());
      });

  nb::class_<Program> program(module, "Program");
  program.def_static("parse", [](const LoggedContext &owner,
                                 const nb::bytes &source,
                                 const nb::bytes &name) {
    return unlocked([&] {
      return Program::parse(owner.context, viewOf(source), viewOf(name));
    });
  });
  program.def("fold_in_place", [](Program &self, const FoldOptions &options,
                                  bool warnOnWrap, bool summary) {
    return unlocked(
        [&] { return self.foldInPlace(options, {warnOnWrap, summary}); });
  });
  program.def("optimize", [](Program &self, const FoldOptions &options) {
    return unlocked([&] { return self.optimize(options); });
  });
  program.def("overflow_report", [](const Program &self, bool listUnbounded) {
    return unlocked([&] { return self.overflowReport({listUnbounded}); });
  });
  program.def("compile", [](const Program &self, std::string_view entry,
                            const std::string &device, bool acceptInexact) {
    CompileOptions options{.isInterruptible = true,
                           .device = device,
                           .acceptsInexact = acceptInexact};
    return unlocked([&] { return self.compile(entry, options); });
  });
  program.def("compile_object",
              [](const Program &self, const ObjectOptions &options) {
                return unlocked([&] { return self.compileObject(options); });
              });
  program.def("text", [](const Program &self, bool withLocations) {
    return unlocked([&] { return self.toString(withLocations); });
  });
}

} // namespace

LoggedContext::LoggedContext(int threads)
    : log(std::make_shared<std::vector<Diagnostic>>()),
      context(
          {.onDiagnostic =
               [log = log](const Diagnostic &each) { log->push_back(each); },
           .threads = threads}) {}

void bindPrograms(nb::module_ &module) {
  bindDiagnostics(module);
  bindOptions(module);
  nb::class_<LoggedContext>(module, "Context")
      .def(nb::init<int>())
      .def("take_diagnostics",
           [](LoggedContext &self) { return std::exchange(*self.log, {}); });
  bindProgram(module);
}

} // namespace pleat::python
