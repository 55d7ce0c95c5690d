// Folds, prints, compiles and calls a program. Needs no MLIR header.
#ifndef PLEAT_PROGRAM_H
#define PLEAT_PROGRAM_H

#include "pleat/Context.h"
#include "pleat/FoldOptions.h"
#include "pleat/Object.h"
#include "pleat/OverflowCheckOptions.h"
#include "pleat/RunReport.h"

#include <iosfwd>

namespace pleat {

class Value;

/// The caller's room for one result. It must not overlap an argument.
struct OutputBuffer {
  void *data = nullptr;
  size_t bytes = 0;
};

struct CallOptions {
  /// A buffer for each result, or none. A result without one gets new memory.
  std::vector<OutputBuffer> outputs;
  /// Handed to the custom kernels.
  void *userData = nullptr;
  /// Receives a fault, with its location apart from its message.
  Diagnostic *fault = nullptr;
};

struct CompileOptions {
  /// Lets an `InterruptScope` stop a call of the function. That adds a step to
  /// each trip of a loop that is not on tensors.
  bool isInterruptible = false;
  /// Where the kernels run: "cpu", "opencl", or "opencl:NUMBER". Arguments and
  /// results are in host memory either way. See docs/gpu.md.
  std::string device = "cpu";
  /// Takes a device even if it cannot promise the CPU's bits.
  bool acceptsInexact = false;
};

/// Machine code. It outlives its program and its context, and many threads may
/// call it at once.
class CompiledFunction {
public:
  [[nodiscard]] const std::vector<TensorSpec> &arguments() const;
  [[nodiscard]] const std::vector<TensorSpec> &results() const;

  /// Reads the arguments in place. After a fault the buffers hold no meaning.
  absl::StatusOr<std::vector<Tensor>>
  call(absl::Span<const Tensor> arguments,
       const CallOptions &options = {}) const;

  /// What all its calls so far ran on the device, and what on the host.
  [[nodiscard]] RunReport report() const;

private:
  friend class Program;
  struct State;
  explicit CompiledFunction(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state;
};

/// What folding made of one value of a `GraphBuilder`.
struct FoldOutcome {
  enum class Kind : uint8_t {
    Constant,
    /// It depends on an input, an impure kernel or an op that was left.
    RunTime,
    /// Its operands are constant, but it was left for `reason`.
    Left,
    /// Nothing needs it any more: it had no use, or was folded into its users.
    Removed,
  };

  Kind kind = Kind::Removed;
  /// Shares the program's bytes, and keeps them alive.
  Tensor constant;
  std::string reason;
};

/// A signed op that is not proved safe.
struct OverflowFinding {
  /// The first `kMaxMessages` have notes, on the inputs that matter.
  Diagnostic diagnostic;
  /// That is only because nothing bounds an input.
  bool isUnbounded = false;
};

struct OverflowReport {
  std::vector<OverflowFinding> findings;
  OverflowCounts counts;
};

/// A module of MLIR: parsed, or from a `GraphBuilder`.
class Program {
public:
  /// Takes text or bytecode. `name` is the file in its locations.
  static absl::StatusOr<Program> parse(const Context &context,
                                       std::string_view source,
                                       std::string_view name = "<source>");

  Program(Program &&) noexcept;
  Program &operator=(Program &&) noexcept;
  ~Program();

  /// Infers shapes and evaluates what is constant. Every other op stays as it
  /// was built. The program is still valid after an error.
  absl::Status fold(const FoldOptions &options = {});

  /// Folds the ops of any mapped dialect, and then Pleat's own, each to its own
  /// dialect's constants. Afterwards `outcomeOf` fails.
  absl::Status foldInPlace(const FoldOptions &options = {},
                           const InPlaceOptions &extras = {});

  /// The whole default pipeline: imports foreign ops, inlines, folds, applies
  /// identities and tabulates. Afterwards `outcomeOf` fails.
  absl::Status optimize(const FoldOptions &options = {});

  /// Tells the context's `onDiagnostic` of each signed op that may overflow,
  /// and then sums up in a remark. It changes nothing.
  absl::Status checkOverflow(const OverflowCheckOptions &options = {}) const;

  /// The same report as data, of which the callback hears nothing.
  [[nodiscard]] absl::StatusOr<OverflowReport>
  overflowReport(const OverflowCheckOptions &options = {}) const;

  /// `value` must come from the builder that made this program.
  [[nodiscard]] absl::StatusOr<FoldOutcome> outcomeOf(const Value &value) const;

  [[nodiscard]] absl::StatusOr<std::vector<TensorSpec>>
  resultSpecs(std::string_view function = "main") const;

  /// The value of a function's result, or nothing if that is not a constant.
  /// It shares the program's bytes, and keeps them alive.
  [[nodiscard]] absl::StatusOr<std::optional<Tensor>>
  constantResult(size_t index, std::string_view function = "main") const;

  /// Writes MLIR text, which `parse` and the tools read.
  void print(std::ostream &stream, bool withLocations = false) const;
  [[nodiscard]] std::string toString(bool withLocations = false) const;

  /// Compiles a public function for this machine, as it stands: call `optimize`
  /// first.
  [[nodiscard]] absl::StatusOr<CompiledFunction>
  compile(std::string_view function = "main",
          const CompileOptions &options = {}) const;

  /// Compiles all public functions as they stand, as `pleat-compile` does.
  [[nodiscard]] absl::StatusOr<Object>
  compileObject(const ObjectOptions &options = {}) const;

private:
  friend class GraphBuilder;
  struct State;
  explicit Program(std::unique_ptr<State> state);

  std::unique_ptr<State> state;
};

} // namespace pleat

#endif // PLEAT_PROGRAM_H
