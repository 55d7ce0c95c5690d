// Applies the mappings, one op at a time, for both passes that use them.
#ifndef PLEAT_PASSES_IMPORT_IMPORTER_H
#define PLEAT_PASSES_IMPORT_IMPORTER_H

#include "dialect/Types.h"
#include "passes/import/AddedMappings.h"
#include "pleat/Import.h"
#include "semantics/Errors.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/SetVector.h"

namespace pleat {

class GlobalAnalysis;

using ValueList = llvm::SmallVector<mlir::Value>;

/// An `unsupported` status if the op is beyond Pleat, and an `invalid` one if
/// it is malformed.
using Mapped = absl::StatusOr<ValueList>;

inline absl::Status unknownOp() { return unsupported("it has no mapping"); }

inline bool isUnknownOp(const absl::Status &status) {
  return status == unknownOp();
}

/// `unsupported` unless the dialect has all of `types`.
absl::Status checkTypes(mlir::TypeRange types);

/// The mapping for a whole dialect: the user's, or else Pleat's, or null.
const Mapping *mappingFor(mlir::MLIRContext *context, llvm::StringRef dialect);

/// The first mapping that is asked about `op`, or null.
const Mapping *mappingOf(mlir::Operation *op);

/// Whether `op` gives no more than a shape, which mappings read for themselves.
bool isBlank(mlir::Operation *op);

/// The builder that a mapping is given. It lists the ops that are built, so
/// that it can check them, and erase those that a result does not need.
class Importer final : public ImportBuilder, public mlir::OpBuilder::Listener {
public:
  /// Whether the ops take the place of the source op and are run, or are only
  /// read to fold it. Only the latter checks for what is undefined.
  enum class Purpose : uint8_t { Run, FoldInPlace };

  /// What `undefinedWhere` was told.
  struct Precondition {
    mlir::Value isBroken;
    std::string reason;
  };

  Importer(mlir::MLIRContext *context, Purpose purpose)
      : ImportBuilder(mlir::UnknownLoc::get(context), context, this),
        purpose(purpose), holdsStorage(purpose == Purpose::FoldInPlace) {}

  /// Builds verified ops at the insertion point. A failure leaves nothing.
  Mapped import(mlir::Operation *op);

  /// A body without some of its ops. The caller may put what stands for their
  /// results into `values`.
  struct BodyPart {
    llvm::DenseSet<mlir::Operation *> skipped;
    /// The values to give, in place of those that the body yields.
    ValueList wanted;
    /// Gives an `i1` that says if a condition holds wherever the body runs.
    /// Without it, an import takes no `cf.assert` in the body.
    std::function<mlir::Value(mlir::Value)> holdsOnEachTrip = nullptr;
  };

  /// Applies a region's one block of scalar ops to whole tensors.
  Mapped applyBody(mlir::Region &body, mlir::ValueRange arguments,
                   const BodyPart *part = nullptr);
  /// The body of the function that `user` names, if the module has it.
  mlir::Region *bodyOfFunction(mlir::Operation *user, mlir::Attribute name);

  /// The mode for an overflow that gives poison. A program may compute poison
  /// so long as it does not use it, so running one must not fault.
  [[nodiscard]] Overflow poisonMode() const {
    return purpose == Purpose::Run ? Overflow::Wrap : Overflow::Check;
  }

  void fail(absl::Status status) { failure.Update(std::move(status)); }
  void refuse(const llvm::Twine &reason) override;
  void undefinedWhere(mlir::Value condition,
                      const llvm::Twine &reason) override;

  const Purpose purpose;
  /// Whether integers of its storage type stand for each quantized value.
  bool holdsStorage;
  /// What stands for an op in a body has that op's location, not the outer
  /// one's.
  bool usesLocationsInBodies = false;
  /// An import leaves each body that has a `cf.assert`, which so goes on
  /// guarding the ops behind it.
  bool leavesAssertions = false;
  /// If it is set, a body may load these.
  const GlobalAnalysis *globals = nullptr;
  /// What stands for each source value. A missing one stands for itself.
  mlir::IRMapping values;
  /// What the last `import` built, and what it was told.
  llvm::SmallVector<mlir::Operation *> built;
  llvm::SmallVector<Precondition> preconditions;
  /// The `cf.assert` ops in `built` that stand for those of a body. One that is
  /// not listed is erased.
  llvm::SetVector<mlir::Operation *> assertions;
  /// The functions that any body has called.
  llvm::DenseSet<mlir::Operation *> calledFunctions;

private:
  void notifyOperationInserted(mlir::Operation *op, InsertPoint) override {
    built.push_back(op);
  }
  Mapped applyMapping(mlir::Operation *op);
  /// Gives no value if `mapping` does not know the op.
  Mapped ask(const Mapping &mapping, mlir::Operation *op);
  Mapped applyBlock(mlir::Region &body, mlir::ValueRange arguments,
                    const BodyPart *part);
  /// Returns false unless `op` is a `cf.assert` that it can apply.
  bool applyAssertion(mlir::Operation *op, const BodyPart *part);
  /// Applies the callee of a call in a body.
  Mapped applyCall(mlir::Operation *call);
  /// In a body, a whole tensor stands for each scalar. A body inside that one
  /// would mistake such a tensor's axes for its own.
  bool capturesTensorForScalar(mlir::Region &body) const;
  Mapped importChecked(mlir::Operation *op);
  absl::StatusOr<mlir::Value> conform(mlir::Value value, mlir::Type declared);
  void eraseUnwanted(const Mapped &results);

  absl::Status failure;
  int depth = 0;
  /// The calls in bodies: how many are open, and how many this import has met.
  int callDepth = 0;
  int callCount = 0;
  mlir::SymbolTableCollection symbols;
};

/// The base of Pleat's own mappings, which report through a status.
class BuiltinMapping : public Mapping {
public:
  ValueList map(ImportBuilder &builder, mlir::Operation *op,
                mlir::ValueRange operands) const final;

private:
  virtual Mapped build(Importer &importer, mlir::Operation *op,
                       mlir::ValueRange operands) const = 0;
};

const Mapping &arithMapping();
const Mapping &quantMapping();
const Mapping &stableHloMapping();
const Mapping &structuredMapping();
const Mapping &tosaMapping();

} // namespace pleat

#endif // PLEAT_PASSES_IMPORT_IMPORTER_H
