// Making and passing on an `absl::Status`.
#ifndef PLEAT_SEMANTICS_ERRORS_H
#define PLEAT_SEMANTICS_ERRORS_H

#include <absl/status/status.h>
#include <fmt/format.h>

#include <string>
#include <utility>

namespace pleat {

template <class... Args>
absl::Status invalid(fmt::format_string<Args...> format, Args &&...args) {
  return absl::InvalidArgumentError(
      fmt::format(format, std::forward<Args>(args)...));
}

inline std::string messageOf(const absl::Status &status) {
  return std::string(status.message());
}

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
