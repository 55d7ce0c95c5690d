// What all parts of the module `pleat._native` share. The module is a thin copy
// of Pleat's C++ interface. The package around it makes that Python's own.
#ifndef PLEAT_PYTHON_BINDING_H
#define PLEAT_PYTHON_BINDING_H

#include "pleat/Context.h"

#include <absl/functional/function_ref.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;

namespace pleat::python {

void bindValues(nb::module_ &module);
void bindPrograms(nb::module_ &module);
void bindKernels(nb::module_ &module);
void bindBuilder(nb::module_ &module);
void bindOnnx(nb::module_ &module);
void bindCommands(nb::module_ &module);

/// A Python number is a literal, and a NumPy scalar has its type. Nothing for
/// any other object.
std::optional<Scalar> scalarOf(nb::handle object);

/// For text that need not be UTF-8, such as a path or a quote of the input.
inline nb::bytes toBytes(std::string_view text) {
  return nb::bytes(text.data(), text.size());
}
inline std::string_view viewOf(const nb::bytes &bytes) {
  return {bytes.c_str(), bytes.size()};
}

/// Makes the status Python's pending exception. `fault` has its location.
void setError(const absl::Status &status,
              const Diagnostic *fault = nullptr) noexcept;
[[noreturn]] void throwError(const absl::Status &status,
                             const Diagnostic *fault = nullptr);

/// Runs `work` without the GIL. If a signal handler raises an exception, as
/// that of Ctrl-C does, the work is interrupted and the exception is thrown.
void runUnlocked(absl::FunctionRef<void()> work);

/// From now on, `runUnlocked` raises `SystemExit` on each other thread. Returns
/// how many are still in it.
int stopOtherThreads();

/// The same as `runUnlocked` for work that gives a result.
template <class Work>
auto unlocked(Work work) {
  std::optional<decltype(work())> result;
  runUnlocked([&] { result.emplace(work()); });
  return *std::move(result);
}

/// Runs Python code that Pleat has called, on any thread. No exception may pass
/// through Pleat, so one becomes a status, and later the cause of the fault.
absl::Status callBack(absl::FunctionRef<absl::Status()> code);

/// A context, with the diagnostics that Python has not yet taken.
struct LoggedContext {
  explicit LoggedContext(int threads);

  std::shared_ptr<std::vector<Diagnostic>> log;
  Context context;
};

} // namespace pleat::python

// NOLINTBEGIN(readability-identifier-naming): the names are nanobind's.
namespace nanobind::detail {

/// A function that returns an error raises it.
template <class T>
struct type_caster<absl::StatusOr<T>> {
  static constexpr auto Name = make_caster<T>::Name;

  static handle from_cpp(absl::StatusOr<T> result, rv_policy,
                         cleanup_list *cleanup) noexcept {
    if (result.ok())
      return make_caster<T>::from_cpp(*std::move(result), rv_policy::move,
                                      cleanup);
    pleat::python::setError(result.status());
    return {};
  }
};

template <>
struct type_caster<absl::Status> {
  static constexpr auto Name = const_name("None");

  static handle from_cpp(const absl::Status &status, rv_policy,
                         cleanup_list *) noexcept {
    if (status.ok())
      return none().release();
    pleat::python::setError(status);
    return {};
  }
};

/// A sequence may be passed for a span.
template <class T>
struct type_caster<absl::Span<const T>> {
  NB_TYPE_CASTER(absl::Span<const T>, make_caster<std::vector<T>>::Name)

  bool from_python(handle source, uint8_t flags,
                   cleanup_list *cleanup) noexcept {
    bool isConverted = list.from_python(source, flags, cleanup);
    value = list.value;
    return isConverted;
  }

  make_caster<std::vector<T>> list;
};

} // namespace nanobind::detail
// NOLINTEND(readability-identifier-naming)

#endif // PLEAT_PYTHON_BINDING_H
