// What the calls of a compiled function ran where. Needs no MLIR header.
#ifndef PLEAT_RUNREPORT_H
#define PLEAT_RUNREPORT_H

#include "pleat/Context.h"

namespace pleat {

/// Some ops on tensors that run together.
struct RunStep {
  /// That of the first op.
  SourceLocation location;
  /// "mul, tanh"
  std::string ops;
  /// How often it ran on the device. It is 0 for a step of the host's.
  int64_t launches = 0;
  /// Why a kernel was left to the host, if one was.
  std::string reason;
};

struct RunReport {
  /// The device's own name. On the CPU it is empty, and so is all the rest.
  std::string device;
  /// In the order in which they first ran. Scalars and control flow are always
  /// the host's, and are not listed.
  std::vector<RunStep> steps;
  /// The tensors that have been copied.
  int64_t bytesToDevice = 0;
  int64_t bytesToHost = 0;

  /// One line for each step.
  [[nodiscard]] std::string toString() const;
};

} // namespace pleat

#endif // PLEAT_RUNREPORT_H
