// The memory behind views, and their elements.
#ifndef PLEAT_PASSES_LOWER_EMIT_MEMORY_H
#define PLEAT_PASSES_LOWER_EMIT_MEMORY_H

#include "passes/lower/emit/Status.h"
#include "passes/lower/emit/View.h"

namespace pleat {

class Memory {
public:
  /// Returns false to leave a copy to the host.
  using CopyOnTarget = std::function<bool(const View &from, const View &to)>;

  Memory(ArithTracer &emit, Status &status, CopyOnTarget copyOnTarget)
      : emit(emit), status(status), copyOnTarget(std::move(copyOnTarget)) {}

  // Allocate and free only outside of `Status::ifRunning`.

  View allocate(ElementType type, const Indices &sizes,
                bool mayUseStack = true);
  /// Uses `destination`, a flat memref, if it is large enough. Either way the
  /// memory is the caller's to free.
  View allocateResult(ElementType type, const Indices &sizes,
                      mlir::Value destination);
  View adopt(ElementType type, mlir::Value memref, Buffer::Owner owner);
  void freeDeadBuffers();
  /// Faults if no tensor can have this many elements. Allocating checks that,
  /// but a view that is only read may be larger than any memory.
  Count checkedCount(ElementType type, const Indices &sizes);

  /// `view` if it is dense, or whole; else a copy, which is both.
  View makeDense(const View &view);
  View makeWhole(const View &view);
  View copyOf(const View &view, bool mayUseStack = true);
  /// Converts the elements if the types differ.
  void copy(const View &from, const View &to);
  /// It copies the elements only if it must.
  View convert(const View &view, ElementType type);
  /// The same elements in row-major order. It copies them only if it must.
  View reshape(const View &view, const Indices &sizes);

  /// It may give anything after a fault, when the memory may be missing.
  Symbol loadIfRunning(const View &view, const Indices &index);

private:
  std::shared_ptr<Buffer> track(mlir::Value memref, Index count,
                                Buffer::Owner owner);
  void checkAllocated(const View &view, Index count);

  ArithTracer &emit;
  Status &status;
  CopyOnTarget copyOnTarget;
  llvm::SmallVector<Buffer> dead;
  llvm::DenseMap<mlir::Type, llvm::SmallVector<mlir::Value>> spareSlots;
  int64_t stackBytes = 0;
};

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_EMIT_MEMORY_H
