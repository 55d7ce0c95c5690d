// Making and passing on an `absl::Status`.
//
// A status code other than `InvalidArgument` and `Cancelled` always names a
// fault. Any other reason for an error is the status's typed payload, a
// `Cause`.
#ifndef PLEAT_SEMANTICS_ERRORS_H
#define PLEAT_SEMANTICS_ERRORS_H

#include "pleat/Eval.h"

#include <absl/status/status.h>
#include <fmt/format.h>

#include <string>
#include <utility>

namespace pleat {

/// Why an op has no value.
enum class Cause : uint8_t {
  /// The op faults. `faultOf` tells how.
  Fault,
  /// Its own dialect leaves its result undefined for these operands.
  BrokenPrecondition,
  /// The input is wrong.
  Malformed,
  /// The input may be right, but Pleat cannot evaluate it.
  Unsupported,
  /// A constant's data does not fit its type.
  CorruptData,
  /// An option or a limit of folding keeps it from being evaluated.
  Declined,
  /// One of its operands has no value.
  Blocked,
};

absl::Status faultStatus(FaultKind kind, std::string_view message);
/// For any cause but a fault.
absl::Status errorStatus(Cause cause, std::string_view message);
/// For a status that is not ok.
Cause causeOf(const absl::Status &status);

template <class... Args>
absl::Status invalid(fmt::format_string<Args...> format, Args &&...args) {
  return absl::InvalidArgumentError(
      fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
absl::Status unsupported(fmt::format_string<Args...> format, Args &&...args) {
  return errorStatus(Cause::Unsupported,
                     fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
absl::Status shapeMismatch(fmt::format_string<Args...> format, Args &&...args) {
  return faultStatus(FaultKind::ShapeMismatch,
                     fmt::format(format, std::forward<Args>(args)...));
}

inline std::string messageOf(const absl::Status &status) {
  return std::string(status.message());
}

/// The same error in other words.
absl::Status reworded(const absl::Status &status, std::string_view message);

} // namespace pleat

/// Returns the status if it is an error.
#define PLEAT_TRY(expression)                                                  \
  do {                                                                         \
    if (absl::Status tried = (expression); !tried.ok())                        \
      return tried;                                                            \
  } while (false)

/// Assigns the value of an `absl::StatusOr`, or returns its error.
#define PLEAT_TRY_ASSIGN(target, expression)                                   \
  PLEAT_TRY_ASSIGN_VIA(PLEAT_JOIN(tried, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define PLEAT_TRY_ASSIGN_VIA(temporary, target, expression)                    \
  auto temporary = (expression);                                               \
  if (!temporary.ok())                                                         \
    return temporary.status();                                                 \
  target = *std::move(temporary)
// NOLINTEND(bugprone-macro-parentheses)
#define PLEAT_JOIN(a, b) PLEAT_JOIN_EXPANDED(a, b)
#define PLEAT_JOIN_EXPANDED(a, b) a##b

#endif // PLEAT_SEMANTICS_ERRORS_H
