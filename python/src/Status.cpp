// Errors and interrupts, on their way between Pleat and Python.
#include "pleat/Eval.h"
#include "pleat/Interrupt.h"
#include "python/src/Binding.h"

#include <absl/cleanup/cleanup.h>

namespace pleat::python {
namespace {

/// What Python code has raised while its thread was in `runUnlocked`.
thread_local std::optional<nb::python_error> *stoppingError = nullptr;

nb::object errorsModule() { return nb::module_::import_("pleat._errors"); }

} // namespace

void setError(const absl::Status &status, const Diagnostic *fault) noexcept {
  try {
    // A message may quote bytes of the input that are no UTF-8.
    nb::bytes message(status.message().data(), status.message().size());
    nb::object error = errorsModule().attr("error_for")(
        faultOf(status), message, nb::cast(fault, nb::rv_policy::copy));
    PyErr_SetObject(error.type().ptr(), error.ptr());
  } catch (nb::python_error &failure) {
    failure.restore();
  }
}

void throwError(const absl::Status &status, const Diagnostic *fault) {
  setError(status, fault);
  throw nb::python_error();
}

void runUnlocked(absl::FunctionRef<void()> work) {
  std::optional<nb::python_error> raised;
  InterruptScope scope([&raised] {
    nb::gil_scoped_acquire lock;
    if (!raised && PyErr_CheckSignals() != 0)
      raised.emplace();
    return raised.has_value();
  });
  {
    absl::Cleanup restore = [outer = std::exchange(stoppingError, &raised)] {
      stoppingError = outer;
    };
    nb::gil_scoped_release unlock;
    work();
  }
  if (raised)
    throw *std::move(raised);
}

absl::Status callBack(absl::FunctionRef<absl::Status()> code) {
  nb::gil_scoped_acquire lock;
  try {
    return code();
  } catch (nb::python_error &error) {
    // Ctrl-C and `sys.exit` are no faults. They stop all the work.
    if (stoppingError && !error.matches(PyExc_Exception)) {
      stoppingError->emplace(error);
      return absl::CancelledError("interrupted");
    }
    nb::object text = errorsModule().attr("note_cause")(error.value());
    return absl::InvalidArgumentError(nb::cast<std::string>(text));
  }
}

} // namespace pleat::python
