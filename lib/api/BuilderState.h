// What a `GraphBuilder` owns: a block of ops that programs are copied from.
#ifndef PLEAT_API_BUILDERSTATE_H
#define PLEAT_API_BUILDERSTATE_H

#include "api/ProgramState.h"
#include "dialect/SmallValues.h"
#include "pleat/GraphBuilder.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace pleat {

struct GraphBuilder::State {
  using Operands = llvm::SmallVector<mlir::Value>;

  explicit State(std::shared_ptr<detail::ContextState> context);
  ~State();

  /// Reports an error at the present location.
  [[nodiscard]] Value fail(const absl::Status &status) const;

  /// Passes on the error of a failed value, without reporting it again.
  absl::StatusOr<Operands> resolve(absl::Span<const Value> operands) const;

  /// The location for the next op.
  [[nodiscard]] mlir::Location nextLocation() const;

  /// Takes an op that is valid and typed, and returns its results.
  Values append(mlir::Operation *op, absl::Span<const Value> operands);
  Value addScalar(Scalar value);
  /// Gives a new value its number, and works out what is known of it.
  Value track(mlir::Value value, bool isRunTime);

  /// Ends a body with an op on what it has given.
  using Finish = llvm::function_ref<absl::Status(const Values &)>;
  /// Builds a region of one block. `isIsolated` hides the values around it.
  absl::StatusOr<mlir::Region *> buildRegion(mlir::TypeRange arguments,
                                             Body body, Finish finish,
                                             bool isIsolated = false);
  /// Gives the values exactly these types, or fails. A tensor is cast to a
  /// compatible shape, and a literal takes a scalar type. `what` names the
  /// values in an error.
  absl::StatusOr<Values> conform(absl::Span<const Value> given,
                                 mlir::TypeRange types, std::string_view what);
  /// Finds the types that a loop carries, and gives its initial values those.
  absl::StatusOr<Values> enterLoop(absl::Span<const Value> initial,
                                   absl::Span<const TensorSpec> carried,
                                   llvm::SmallVector<mlir::Type> &types);
  absl::Status endTrip(const Values &next, mlir::TypeRange types);
  /// Appends an op that has no definition, and moves `regions` into it.
  Values appendOp(llvm::StringRef name, absl::Span<const Value> operands,
                  mlir::TypeRange results = {},
                  llvm::ArrayRef<mlir::Region *> regions = {},
                  llvm::ArrayRef<mlir::NamedAttribute> attributes = {});
  absl::StatusOr<llvm::SmallVector<mlir::Type>>
  typesOf(absl::Span<const TensorSpec> specs) const;
  /// Copies the private functions to the end of a module.
  absl::Status copyFunctionsTo(mlir::ModuleOp module) const;

  /// The value as a constant, if all of its elements are known.
  mlir::TypedAttr knownAttribute(mlir::Value value);

  /// A program that computes one constant from the ops that it needs.
  Program isolate(mlir::Value value);

  std::shared_ptr<detail::ContextState> context;
  std::shared_ptr<std::vector<std::shared_ptr<const void>>> borrowed;
  mlir::Builder builder;
  SourceLocation source;
  mlir::Location location;
  mlir::Block block;
  /// The blocks that are being built, outermost first. Values of those before
  /// `firstVisible` cannot be used.
  std::vector<mlir::Block *> open = {&block};
  size_t firstVisible = 0;
  /// A region whose op has failed stays here, as its values are still named.
  std::vector<std::unique_ptr<mlir::Region>> regions;
  std::map<std::string, mlir::OwningOpRef<mlir::func::FuncOp>, std::less<>>
      functions;
  Lineage lineage;
  std::vector<mlir::Value> values;
  /// Those that depend on the elements of an input, or on an impure kernel.
  llvm::DenseSet<mlir::Value> runTime;
  SmallValues knowledge{SmallValues::Extents::Symbolic};
};

} // namespace pleat

#endif // PLEAT_API_BUILDERSTATE_H
