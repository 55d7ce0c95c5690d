// Reads MLIR ops into the partial evaluator's routines.
#ifndef PLEAT_PASSES_ANALYSIS_OPREADER_H
#define PLEAT_PASSES_ANALYSIS_OPREADER_H

#include "eval/partial/RoutineBuilder.h"
#include "passes/analysis/ControlFlow.h"
#include "passes/analysis/StandIns.h"
#include "passes/globals/GlobalAnalysis.h"
#include "passes/import/Importer.h"

namespace pleat {

/// The ops that a pass folds. Inside a loop or a call, it evaluates both kinds.
enum class Source : uint8_t { PleatOps, MappedOps };

/// The operands that `op` reads, and the values that its regions capture.
llvm::SmallVector<mlir::Value> inputsOf(mlir::Operation *op);

/// The op that an `OpId` of this reader stands for.
inline mlir::Operation *opOf(OpId id) {
  return static_cast<mlir::Operation *>(const_cast<void *>(id));
}

using SlotMap = llvm::SmallDenseMap<mlir::Value, Slot, 8>;

/// Turns an op into instructions of a routine.
///
/// An op that has a definition is one instruction. For another dialect's op,
/// its mapping builds pleat ops in a scratch block, and those are read. Loops,
/// branches and calls go to a `RegionReader`.
///
/// It must outlive the routines that it reads.
class OpReader {
public:
  /// `warnsOfWrap` asks for a finding where a mapped op wraps around.
  OpReader(mlir::ModuleOp module, Source source, bool warnsOfWrap);

  /// The attribute of an op that only holds a constant. Null for any other op.
  absl::StatusOr<mlir::TypedAttr> storedValueOf(mlir::Operation *op);

  /// The value of a global that is a constant.
  absl::StatusOr<Constant> readGlobal(const Global &global);

  /// Fails if the op's mapping refuses it, whatever its inputs hold.
  absl::Status checkMapping(mlir::Operation *op);

  /// Whether some inputs leave a mapped op undefined, or fail an assertion.
  bool mayBeUndefined(mlir::Operation *op);

  /// Reads an op, whose `inputs` are the first parameters of `builder`.
  absl::StatusOr<Slots> read(RoutineBuilder &builder, mlir::Operation *op,
                             llvm::ArrayRef<mlir::Value> inputs);

  /// Reads an op without control flow, as one step of a longer routine.
  absl::StatusOr<Slots> readStep(RoutineBuilder &builder, mlir::Operation *op,
                                 llvm::ArrayRef<mlir::Value> inputs,
                                 const Slots &slots);

  /// The routine of a function.
  Callee &routineOf(mlir::FunctionOpInterface function);
  /// Whether some evaluation has called it.
  [[nodiscard]] bool hasCalled(mlir::Operation *function) const;
  [[nodiscard]] llvm::DenseSet<mlir::Operation *> calledFunctions() const;

  mlir::SymbolTableCollection symbols;
  const GlobalAnalysis globals;
  /// Only folding in place has them.
  StandIns standIns;

private:
  /// What a mapping is shown of one input.
  struct Input {
    mlir::Value value;
    Slot slot;
    MaybeShape shape;
    /// A mapping may need to know a bound or a shift.
    std::optional<Element> integer;
  };
  /// How much a mapping is told of the values of its inputs.
  enum class Shown : uint8_t { Shapes, ShapesAndIntegers };

  /// Applies the op's mapping to new arguments of `scratch`.
  absl::Status mapInto(mlir::Block &scratch, mlir::Operation *op);
  [[nodiscard]] bool usesMapping(mlir::Operation *op) const;
  absl::StatusOr<Slots> readDefined(RoutineBuilder &builder,
                                    mlir::Operation *op, const Slots &operands,
                                    bool isMapped) const;
  absl::Status readBuilt(RoutineBuilder &builder, mlir::Operation *op,
                         SlotMap &slots) const;
  absl::StatusOr<Slots> readMapped(RoutineBuilder &builder, mlir::Operation *op,
                                   llvm::ArrayRef<Input> inputs);
  absl::StatusOr<Slots> readMove(RoutineBuilder &builder, mlir::Operation *op,
                                 llvm::ArrayRef<Input> inputs);
  absl::StatusOr<Slots> readAnyMapped(RoutineBuilder &builder,
                                      mlir::Operation *op,
                                      llvm::ArrayRef<Input> inputs);
  [[nodiscard]] absl::Status checkInputs(mlir::Operation *op,
                                         mlir::ValueRange inputs) const;
  absl::StatusOr<Slots> readForArguments(RoutineBuilder &builder,
                                         mlir::Operation *op,
                                         llvm::ArrayRef<mlir::Value> inputs,
                                         Shown shown);

  Source source;
  bool warnsOfWrap;
  Importer importer;
  llvm::DenseMap<mlir::Operation *, std::unique_ptr<Callee>> functions;
};

} // namespace pleat

#endif // PLEAT_PASSES_ANALYSIS_OPREADER_H
