// What fusion yields, and a target turns into code.
#ifndef PLEAT_PASSES_LOWER_KERNELS_KERNEL_H
#define PLEAT_PASSES_LOWER_KERNELS_KERNEL_H

#include "passes/lower/emit/Context.h"
#include "semantics/machines/Trace.h"

namespace pleat {

/// Some elementwise ops that are computed in one pass over one shape.
///
/// Its elements are numbered: first one for each input, then one for each step.
/// So `(a + b) * a` has the inputs 0 and 1, and the steps `2 = add 0, 1` and
/// `3 = mul 2, 0`, of which 3 is an output.
struct Kernel {
  using ElementId = uint32_t;

  /// Reads a table at the unsigned byte of its operand.
  struct Lookup {
    View table;
  };
  struct Step {
    std::variant<TypedOp, Lookup> action;
    llvm::SmallVector<ElementId, kMaxArity> operands;
    mlir::Location location;
  };

  /// Hears of a step that has just been traced, with its faults in the machine.
  using AfterStep = llvm::function_ref<void(
      const Step &, const Symbols &operands, const TracedMachine &)>;
  /// Emits the steps for one element of each input, and returns all elements.
  Symbols trace(ArithTracer &emit, Symbols elements, RarePaths rarePaths,
                AfterStep afterStep) const;

  [[nodiscard]] std::string toString() const;

  Indices sizes;
  /// Each has been broadcast to `sizes`.
  std::vector<View> inputs;
  /// In program order. If several fault, the first of them counts, at its first
  /// index in row-major order.
  std::vector<Step> steps;
  /// The memory for the elements in `results`. There may be none, if the kernel
  /// only has to look for faults.
  std::vector<View> outputs;
  llvm::SmallVector<ElementId> results;
  OpFacts facts;
};

/// The message for a step that faults on `operands`.
std::string describeFault(Holes &holes, FaultKind kind,
                          const Kernel::Step &step, const Symbols &operands,
                          const Indices &index);

class KernelTarget {
public:
  virtual ~KernelTarget() = default;

  /// Emits the code that fills the outputs, or else sets the status.
  virtual void emitKernel(LoweringContext &cx, const Kernel &kernel) const = 0;
};

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_KERNELS_KERNEL_H
