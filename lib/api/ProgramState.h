// What a `Program` owns, and how it finds a builder's values after folding.
#ifndef PLEAT_API_PROGRAMSTATE_H
#define PLEAT_API_PROGRAMSTATE_H

#include "api/ContextState.h"
#include "pleat/Program.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"

namespace pleat {

/// One op as it was built. Folding replaces values and erases ops, but an op
/// that stays keeps its location, which holds the number of its step. So its
/// operands tell what became of the values that it was built on.
struct BuildStep {
  mlir::OperationName name;
  llvm::SmallVector<uint32_t, 2> operands;
  uint32_t firstResult = 0;
};

mlir::Location withStep(mlir::Location location, size_t step);
std::optional<size_t> stepOf(mlir::Location location);

/// What a program knows of the builder that made it.
struct Lineage {
  std::shared_ptr<const void> builder;
  /// Keeps the data of the builder's constants alive.
  std::shared_ptr<const void> borrowed;
  std::vector<BuildStep> steps;
  std::vector<uint32_t> arguments;
  /// The values that bodies are given, in rising order.
  std::vector<uint32_t> parameters;
  uint32_t valueCount = 0;
};

struct Program::State {
  State(std::shared_ptr<detail::ContextState> context,
        mlir::OwningOpRef<mlir::ModuleOp> module)
      : context(std::move(context)), module(std::move(module)) {}
  ~State();

  /// `isQuiet` keeps the diagnostics from the callback.
  absl::Status fold(FoldOptions options, bool isQuiet);

  using AddPasses =
      llvm::function_ref<void(mlir::OpPassManager &, const FoldOptions &)>;
  /// Runs passes after which the builder's values cannot be found.
  absl::Status transform(FoldOptions options, AddPasses addPasses);

  /// The value, if it is a constant, perhaps behind casts.
  absl::StatusOr<std::optional<Tensor>> read(mlir::Value value) const;

  /// A copy of the module, without the stand-in.
  [[nodiscard]] mlir::OwningOpRef<mlir::ModuleOp> visibleModule() const;

  /// Fills `current`, unless it is up to date.
  void locateValues();

  std::shared_ptr<detail::ContextState> context;
  mlir::OwningOpRef<mlir::ModuleOp> module;
  Lineage lineage;
  /// An op that reads the `used` values of `GraphBuilder::build`, in place of
  /// the frontend's own run-time ops. Null if there are none.
  mlir::Operation *standIn = nullptr;
  bool isOptimized = false;
  /// For each of the builder's values, what it is now. Null if it is gone.
  std::vector<mlir::Value> current;
  /// Why the op of a step was left.
  llvm::DenseMap<size_t, std::string> reasons;
};

} // namespace pleat

#endif // PLEAT_API_PROGRAMSTATE_H
