// A module, compiled for this machine and loaded into this process.
#ifndef PLEAT_CODEGEN_EXECUTABLE_H
#define PLEAT_CODEGEN_EXECUTABLE_H

#include "passes/lower/Abi.h"
#include "pleat/RunReport.h"

namespace pleat {

class Device;

/// Row-major data of the type and shape that the function declares. A bare
/// scalar has rank 0.
struct Argument {
  const void *data = nullptr;
  ShapeRef shape;
};

struct Result {
  /// The caller may supply room for `capacity` elements, which must not overlap
  /// an argument. If that is too little, the call points `data` at new memory.
  void *data = nullptr;
  int64_t capacity = 0;
  /// Owns the new memory.
  std::shared_ptr<void> storage;
  Shape shape;
};

struct JitOptions {
  /// The threads that a large loop may use; 0 means one for each core.
  int threads = 0;
  /// The code polls, so that an `InterruptScope` can stop it.
  bool isInterruptible = false;
  /// Where the kernels run. Null for the CPU.
  std::shared_ptr<Device> device;
  /// Takes a device even if its results may differ from the CPU's.
  bool acceptsInexact = false;
  /// See `markCodeThatRunsOnce`.
  int64_t maxOptimizedOps = 5000;
};

/// It needs neither the module nor its context once it is made, and many
/// threads may call it at once.
class Executable {
public:
  /// Compiles the public functions of a module of pleat ops, and leaves the
  /// module as it is. Emits a diagnostic and returns null on failure.
  static std::unique_ptr<Executable> compile(mlir::ModuleOp module,
                                             const JitOptions &options = {});
  ~Executable();

  struct Function {
    Signature signature;
    void (*entry)(uint64_t *slots) = nullptr;
  };

  /// Null if there is no such public function.
  [[nodiscard]] const Function *find(llvm::StringRef name) const;

  /// The arguments must have passed `checkArgument`, and `results` has one
  /// entry for each result. After a fault their contents are unspecified, and
  /// the site comes back with the holes of its message filled. `userData` is
  /// for the custom kernels. An interrupted call gives no site, and no results.
  std::optional<FaultSite> call(const Function &function,
                                std::span<const Argument> arguments,
                                std::span<Result> results,
                                void *userData = nullptr) const;

  /// Covers all calls so far.
  [[nodiscard]] RunReport report() const;

private:
  Executable();

  struct State;
  std::unique_ptr<State> state;
};

/// Names the argument, what was found and what was wanted.
absl::Status checkArgument(const Signature &signature, size_t index,
                           ElementType type, ShapeRef shape);

} // namespace pleat

#endif // PLEAT_CODEGEN_EXECUTABLE_H
