#include "semantics/Errors.h"

#include "pleat/Eval.h"

#include <absl/strings/cord.h>

#include <array>

namespace pleat {
namespace {

constexpr std::array<std::pair<FaultKind, absl::StatusCode>, 9> kFaultCodes = {{
    {FaultKind::DivisionByZero, absl::StatusCode::kFailedPrecondition},
    {FaultKind::NegativeExponent, absl::StatusCode::kUnimplemented},
    {FaultKind::Overflow, absl::StatusCode::kOutOfRange},
    {FaultKind::InvalidCast, absl::StatusCode::kDataLoss},
    {FaultKind::Domain, absl::StatusCode::kUnavailable},
    {FaultKind::IndexOutOfRange, absl::StatusCode::kNotFound},
    {FaultKind::ShapeMismatch, absl::StatusCode::kAborted},
    {FaultKind::OutOfMemory, absl::StatusCode::kResourceExhausted},
    {FaultKind::KernelFailed, absl::StatusCode::kInternal},
}};

/// The key of the payload, which is one byte.
constexpr const char *kCauseKey = "pleat.Cause";

} // namespace

absl::StatusCode codeOf(FaultKind kind) {
  for (auto [fault, code] : kFaultCodes)
    if (fault == kind)
      return code;
  return absl::StatusCode::kUnknown;
}

std::optional<FaultKind> faultOf(const absl::Status &status) {
  for (auto [fault, code] : kFaultCodes)
    if (code == status.code())
      return fault;
  return std::nullopt;
}

absl::Status faultStatus(FaultKind kind, std::string_view message) {
  return {codeOf(kind), {message.data(), message.size()}};
}

absl::Status errorStatus(Cause cause, std::string_view message) {
  absl::Status status =
      absl::InvalidArgumentError({message.data(), message.size()});
  char byte = static_cast<char>(cause);
  status.SetPayload(kCauseKey, absl::Cord(absl::string_view(&byte, 1)));
  return status;
}

Cause causeOf(const absl::Status &status) {
  if (auto payload = status.GetPayload(kCauseKey))
    return static_cast<Cause>((*payload)[0]);
  return faultOf(status) ? Cause::Fault : Cause::Malformed;
}

absl::Status reworded(const absl::Status &status, std::string_view message) {
  if (std::optional<FaultKind> kind = faultOf(status))
    return faultStatus(*kind, message);
  return errorStatus(causeOf(status), message);
}

absl::Status unsupportedError(std::string_view reason) {
  return errorStatus(Cause::Unsupported, reason);
}

bool isUnsupported(const absl::Status &status) {
  return !status.ok() && causeOf(status) == Cause::Unsupported;
}

} // namespace pleat
