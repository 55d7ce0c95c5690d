// How a lowered function is called.
//
// Its arguments are the original ones, then a destination for each tensor
// result, then the fault record. Its results are the original ones without the
// static tensors, then an i32 status.
//
//   - Integers are signless, `index` is i64, and a 16-bit float is an i16.
//   - A tensor is a row-major memref, with an i8 for each bool.
//   - A static result is written to its destination. For any other, the
//     destination is a flat memref. If the result is not empty and fits, it is
//     returned as a view of that; otherwise it is returned in new memory, which
//     the caller frees, after a fault too.
//   - The status is 0, or the number of a fault site, counted from 1. The
//     record then holds the values for the holes in that site's message.
#ifndef PLEAT_PASSES_LOWER_ABI_H
#define PLEAT_PASSES_LOWER_ABI_H

#include "semantics/shapes/Shapes.h"
#include "semantics/types/ElementTypes.h"

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

/// The 64-bit words of a fault record: room for two shapes and some operands.
inline constexpr int64_t kRecordWords = 2 * kMaxRank + 8;

/// On a lowered module: its fault sites.
inline constexpr llvm::StringLiteral kFaultSitesAttr = "pleat.faults";
/// On a lowered function: its type before lowering.
inline constexpr llvm::StringLiteral kSignatureAttr = "pleat.signature";
/// On a function to be lowered: compute no element that its results do not
/// need, even to look for a fault.
inline constexpr llvm::StringLiteral kExtentsOnlyAttr = "pleat.extents_only";
/// On a `linalg.generic` of fused ops: the work for one element.
inline constexpr llvm::StringLiteral kCostAttr = "pleat.cost";
/// On the function that such an op becomes: the work in each of its tasks. Its
/// last three arguments are the bytes of its results and a range of tasks;
/// different ranges may run at once. It returns whether any element needs a
/// second look.
inline constexpr llvm::StringLiteral kKernelAttr = "pleat.kernel";

/// On an `scf.if` whose code is run only to find and record a fault.
inline constexpr llvm::StringLiteral kAfterFaultAttr = "pleat.after_fault";

struct ValueType {
  ElementType element = ElementType::Bool;
  bool isTensor = false;
  Shape shape;

  [[nodiscard]] std::string toString() const;
};

struct Signature {
  std::vector<ValueType> arguments;
  std::vector<ValueType> results;
};

/// The original signature of a lowered function, if it has only types of the
/// dialect.
std::optional<Signature> signatureOf(mlir::Operation *function);

struct FaultSite {
  FaultKind kind = FaultKind::Overflow;
  /// The op's place in its source. The file is empty if that is unknown.
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  /// See `wording::hole`.
  std::string message;
  /// Stands for the place if there is no file, as for a node of a graph.
  std::string name = {};

  /// "model.mlir:4:8: error: ..."
  [[nodiscard]] std::string toString() const;
};

/// "model.mlir:4:8", or nothing if the location has no file.
std::string placeOf(mlir::Location location);

mlir::Attribute encodeFaultSite(FaultKind kind, mlir::Location location,
                                llvm::StringRef message);
std::vector<FaultSite> faultSitesOf(mlir::ModuleOp lowered);

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_ABI_H
