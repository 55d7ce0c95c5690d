// A program, compiled ahead of time for a caller in C. docs/compiling.md
// describes the result. Needs no MLIR header.
#ifndef PLEAT_OBJECT_H
#define PLEAT_OBJECT_H

#include <cstdint>
#include <optional>
#include <string>

namespace pleat {

struct TargetSpec {
  /// Empty for this machine's.
  std::string triple;
  /// Empty for one that runs wherever the triple does, or "native".
  std::string cpu;
  /// Such as "+avx2,-fma".
  std::string features;
};

/// The last two are the source of GPU kernels, which docs/gpu.md describes. Of
/// the other options, they take only the prefix.
enum class CodeForm : uint8_t { Object, Assembly, LlvmIr, OpenCl, Cuda };

struct ObjectOptions {
  TargetSpec target;
  /// Starts every name that the object and the header define.
  std::string prefix = "pleat_";
  CodeForm form = CodeForm::Object;
  /// Hands large loops to a runner that the caller defines.
  bool isParallel = false;
  /// The bytes of temporaries that a function may keep on its stack. By
  /// default it is that of `LowerOptions`, and bare metal has no limit.
  std::optional<int64_t> stackLimit;
};

struct Object {
  std::string code;
  /// A C header. For the source of GPU kernels, their description in JSON.
  std::string header;
};

} // namespace pleat

#endif // PLEAT_OBJECT_H
