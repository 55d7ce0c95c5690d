// Emits the parts that all lowered code is made of: the status and its checks,
// memory, and loops over views.
//
// After a fault, code still runs to its end and frees what it allocated, but
// everything that touches an element is skipped. Sums on extents are not
// skipped, so they must be safe on any input.
#ifndef PLEAT_PASSES_LOWER_EMITTER_H
#define PLEAT_PASSES_LOWER_EMITTER_H

#include "passes/lower/View.h"
#include "semantics/Faults.h"

namespace pleat {

/// Gives the text for the values in a fault's message.
class Holes {
public:
  std::string operator()(const Symbol &value);
  std::string operator()(const Index &value) { return (*this)(value.rep); }
  wording::Texts each(const Indices &values);
  std::string list(const Indices &values) {
    return wording::list(each(values));
  }

  Symbols recorded;
};

class Emitter : public ArithTracer {
public:
  using Status = Num<Traced, int32_t>;
  using Message = llvm::function_ref<std::string(Holes &)>;

  /// The last argument of `function` is its fault record.
  using ArithTracer::ArithTracer;

  Status status = 0;
  Condition isRunning() { return status == 0; }

  /// Faults if `condition` holds, unless something has faulted already.
  void check(Condition condition, FaultKind kind, Message message);
  /// Fills the record if `condition` holds, and returns the site's status.
  Status record(Condition condition, FaultKind kind, Message message);

  /// Runs `body` unless something has faulted. Then it gives zeros of `types`.
  Symbols ifRunning(llvm::ArrayRef<ElementType> types,
                    llvm::function_ref<Symbols()> body);
  void ifRunning(llvm::function_ref<void()> body);
  /// Runs `body`, which may fault, if `condition` holds.
  void onlyIf(Condition condition, llvm::function_ref<void()> body);

  /// Visits each index in row-major order, carrying the status and `carried`.
  void
  forEach(const Indices &sizes, Symbols carried,
          llvm::function_ref<Symbols(const Indices &, const Symbols &)> body);
  void forEach(const Indices &sizes,
               llvm::function_ref<void(const Indices &)> body);

  // Memory. Allocate and free only outside of `ifRunning`.

  View allocate(ElementType type, const Indices &sizes,
                bool mayUseStack = true);
  /// Uses `destination`, a flat memref, if it is large enough. Either way the
  /// memory is the caller's to free.
  View allocateResult(ElementType type, const Indices &sizes,
                      mlir::Value destination);
  View adopt(ElementType type, mlir::Value memref, Buffer::Owner owner);
  /// A slot at the top of the function.
  mlir::Value stackSlot(mlir::MemRefType type);
  void freeDeadBuffers();
  Index addressOf(mlir::Value memref);

  /// A whole view, as a row-major memref of `type`.
  mlir::Value asMemRef(const View &view, mlir::MemRefType type);
  /// `view` if it is dense, or whole; else a copy, which is both.
  View makeDense(const View &view);
  View makeWhole(const View &view);
  View copyOf(const View &view, bool mayUseStack = true);
  /// Converts the elements if the types differ.
  void copy(const View &from, const View &to);

  /// Gives 0 after a fault, when the memory may be missing.
  Symbol loadIfRunning(const View &view, const Indices &index);

  // Elements. Use these only inside of `ifRunning`.

  Symbol load(const View &view, const Indices &index);
  void store(const Symbol &value, const View &view, const Indices &index);

  /// One `linalg.generic` over views of one shape. With a `flagType`, `body`
  /// gives a bool after the outputs, and the result is whether it was ever
  /// true.
  Condition map(llvm::ArrayRef<View> inputs, llvm::ArrayRef<View> outputs,
                int cost, std::optional<ElementType> flagType,
                llvm::function_ref<Symbols(const Symbols &)> body);

  /// A memref with the view's own strides, on the given axes.
  mlir::Value strided(const View &view, llvm::ArrayRef<int64_t> axes);
  Symbol fromMemory(mlir::Value value, ElementType type);
  mlir::Value toMemory(const Symbol &value);

private:
  std::shared_ptr<Buffer> track(mlir::Value memref, Index count,
                                Buffer::Owner owner);
  Count checkedCount(ElementType type, const Indices &sizes);
  void checkAllocated(const View &view, Index count);
  mlir::Value positionOf(const View &view, const Indices &index);

  llvm::SmallVector<Buffer> dead;
  llvm::DenseMap<mlir::Type, llvm::SmallVector<mlir::Value>> spareSlots;
  int64_t stackBytes = 0;
};

/// The memref that stands for a ranked tensor type.
mlir::MemRefType memRefTypeOf(mlir::Type tensor);

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_EMITTER_H
