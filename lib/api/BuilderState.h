// What a `GraphBuilder` owns: a block of ops that programs are copied from.
#ifndef PLEAT_API_BUILDERSTATE_H
#define PLEAT_API_BUILDERSTATE_H

#include "api/ProgramState.h"
#include "dialect/SmallValues.h"
#include "pleat/GraphBuilder.h"

namespace pleat {

struct GraphBuilder::State {
  using Operands = llvm::SmallVector<mlir::Value>;

  explicit State(std::shared_ptr<detail::ContextState> context);

  /// Reports an error at the present location.
  [[nodiscard]] Value fail(const absl::Status &status) const;
  static Value failed(absl::Status status);

  /// Passes on the error of a failed value, without reporting it again.
  absl::StatusOr<Operands> resolve(absl::Span<const Value> operands) const;

  /// The location for the next op.
  [[nodiscard]] mlir::Location nextLocation() const;

  /// Takes an op that is valid and typed, and returns its first result.
  Value append(mlir::Operation *op, absl::Span<const Value> operands);
  Value track(mlir::Value value, bool isRunTime);

  /// Adds a value op, with the type that follows from what is known.
  Value infer(llvm::StringRef mnemonic, absl::Span<const Value> operands,
              llvm::ArrayRef<detail::MaybeAttribute> attributes = {},
              ElementType element = ElementType::I64);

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
  Lineage lineage;
  std::vector<mlir::Value> values;
  /// Those that depend on the elements of an input, or on an impure kernel.
  llvm::DenseSet<mlir::Value> runTime;
  SmallValues knowledge;
};

} // namespace pleat

#endif // PLEAT_API_BUILDERSTATE_H
