// What fusion yields, and a target turns into code.
#ifndef PLEAT_PASSES_LOWER_KERNELS_KERNEL_H
#define PLEAT_PASSES_LOWER_KERNELS_KERNEL_H

#include "passes/lower/emit/Context.h"
#include "semantics/machines/Trace.h"

namespace pleat {

/// Some ops that are computed together, over one shape.
///
/// Its elements are numbered: first one for each input, then one for each step.
/// So `(a + b) * a` has the inputs 0 and 1, and the steps `2 = add 0, 1` and
/// `3 = mul 2, 0`, of which 3 is an output.
///
/// It may have some steps on rows, or else one matrix product. Then no step can
/// fault. The element of a reduction is its row's outcome, at every index of
/// the row, so `x / sum(x)` is one kernel.
struct Kernel {
  using ElementId = uint32_t;

  /// Reads a table at the unsigned byte of its operand.
  struct Lookup {
    View table;
  };
  /// The batch axes of its factors have been broadcast, and `a` has the
  /// accumulator's type.
  struct Product {
    View a;
    View b;
    Accumulation sum;
  };
  struct Step {
    /// Emits an elementwise step.
    Symbol trace(ArithTracer &emit, TracedMachine &machine,
                 const Symbols &elements) const;
    /// That of its op, such as "add".
    [[nodiscard]] std::string_view name() const;

    /// The last two take and give the accumulator's type.
    std::variant<TypedOp, Lookup, RowOp, Product> action;
    llvm::SmallVector<ElementId, kMaxArity> operands;
    mlir::Location location;
    /// It is not checked for others.
    FaultSet possibleFaults = FaultSet::all();
  };

  /// Hears of a step that has just been traced, with its faults in the machine.
  using AfterStep = llvm::function_ref<void(
      const Step &, const Symbols &operands, const TracedMachine &)>;
  /// For an elementwise kernel: emits the steps for one element of each input,
  /// and returns all elements.
  Symbols trace(ArithTracer &emit, Symbols elements, RarePaths rarePaths,
                AfterStep afterStep) const;

  // These add steps, once all the inputs are there, and return the last.
  ElementId add(Step step);
  ElementId addCast(ElementId id, ElementType to, mlir::Location location);
  ElementId addRowOp(const RowOp &op, ElementId operand,
                     mlir::Location location);
  ElementId addProduct(LoweringContext &cx, const View &a, const View &b,
                       const Accumulation &sum, mlir::Location location);

  [[nodiscard]] const Step &stepOf(ElementId id) const {
    return steps[id - inputs.size()];
  }
  [[nodiscard]] ElementType typeOf(ElementId id) const;
  /// `id`, or what it is a cast of, if that is an elementwise step with several
  /// readers.
  [[nodiscard]] std::optional<ElementId> sharedStepBehind(ElementId id) const;
  [[nodiscard]] ElementId firstNotElementwise() const;
  /// For a kernel that has steps on rows.
  [[nodiscard]] const RowOp &firstRowOp() const {
    return std::get<RowOp>(stepOf(firstNotElementwise()).action);
  }
  [[nodiscard]] bool isElementwise() const {
    return firstNotElementwise() == inputs.size() + steps.size();
  }
  /// Whether a view over `sizes` has only one element for each row.
  [[nodiscard]] bool isPerRow(const View &view) const;
  /// Whether a row must be read again once its outcome is known.
  [[nodiscard]] bool revisitsRows() const;
  [[nodiscard]] int64_t costPerElement() const {
    return facts.cost + std::ssize(inputs) + std::ssize(outputs);
  }
  llvm::SmallVector<View *> viewsOverSizes();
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
  /// The axes of the rows, for all steps on rows.
  Shape rowAxes;
  /// A further output, for a kernel with one exact step: where that overflows.
  std::optional<View> overflows;
};

/// The message for an op that faults on `operands`.
std::string describeFault(Holes &holes, FaultKind kind, const TypedOp &op,
                          const Symbols &operands, const Indices &index);

/// The message for an index that lies off an axis. `place` says where it
/// stands.
std::string describeBadIndex(Holes &holes, const Symbol &index, int64_t axis,
                             const Index &extent, const Indices &place);

/// The entry of a table that `lookup` reads for `q`.
Index lookupIndex(Tracer &tracer, const Symbol &q);

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_KERNELS_KERNEL_H
