// Errors and interrupts, on their way between Pleat and Python.
#include "pleat/Eval.h"
#include "pleat/Interrupt.h"
#include "python/src/Binding.h"

#include <absl/cleanup/cleanup.h>

#include <thread>

namespace pleat::python {
namespace {

/// What Python code has raised while its thread was in `runUnlocked`.
thread_local std::optional<nb::python_error> *stoppingError = nullptr;

/// The threads that are in `runUnlocked`, and the one that is shutting Python
/// down. The GIL guards both.
int busyThreads = 0;
std::optional<std::thread::id> exitingThread;

/// Python kills a thread that asks for the GIL too late, and that would abort
/// the process. So each other thread has to leave Pleat before then.
void raiseIfExiting() {
  if (exitingThread && exitingThread != std::this_thread::get_id())
    PyErr_SetNone(PyExc_SystemExit);
}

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
  raiseIfExiting();
  if (PyErr_Occurred())
    throw nb::python_error();

  std::optional<nb::python_error> raised;
  InterruptScope scope([&raised] {
    nb::gil_scoped_acquire lock;
    if (raised)
      return true;
    if (PyErr_CheckSignals() == 0)
      raiseIfExiting();
    if (PyErr_Occurred())
      raised.emplace();
    return raised.has_value();
  });
  {
    ++busyThreads;
    absl::Cleanup restore = [outer = std::exchange(stoppingError, &raised)] {
      stoppingError = outer;
      --busyThreads;
    };
    nb::gil_scoped_release unlock;
    work();
  }
  if (raised)
    throw *std::move(raised);
}

int stopOtherThreads() {
  exitingThread = std::this_thread::get_id();
  return busyThreads;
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
