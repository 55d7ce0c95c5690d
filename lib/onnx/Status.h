// Errors inside the frontend, which sees none of Pleat's private helpers.
#ifndef PLEAT_ONNX_STATUS_H
#define PLEAT_ONNX_STATUS_H

#include "pleat/Eval.h"

#include <absl/status/statusor.h>
#include <fmt/format.h>

namespace pleat::onnx {

/// The model is wrong.
template <class... Args>
absl::Status malformed(fmt::format_string<Args...> text, const Args &...args) {
  return absl::InvalidArgumentError(
      fmt::vformat(text, fmt::make_format_args(args...)));
}

/// The model may be right, but this part of it is not for Pleat to evaluate.
inline absl::Status unsupported(const std::string &reason) {
  return unsupportedError(reason);
}

inline std::string textOf(const absl::Status &status) {
  return {status.message().data(), status.message().size()};
}

} // namespace pleat::onnx

/// Returns the status if it is an error.
#define ONNX_CHECK(...)                                                        \
  if (absl::Status failure = (__VA_ARGS__); !failure.ok())                     \
  return failure

/// Declares `name` as the value of an `absl::StatusOr`, or returns its error.
#define ONNX_LET(name, ...)                                                    \
  auto name##Or = (__VA_ARGS__);                                               \
  ONNX_CHECK(name##Or.status());                                               \
  auto &name = *name##Or // NOLINT(bugprone-macro-parentheses)

#endif // PLEAT_ONNX_STATUS_H
