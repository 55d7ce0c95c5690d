// Reads and writes the elements of views. Use the loads, the stores and the
// loop only inside of `Status::ifRunning`.
#ifndef PLEAT_PASSES_LOWER_EMIT_ELEMENTS_H
#define PLEAT_PASSES_LOWER_EMIT_ELEMENTS_H

#include "passes/lower/emit/View.h"

namespace pleat {

Symbol load(ArithTracer &emit, const View &view, const Indices &index);
void store(ArithTracer &emit, const Symbol &value, const View &view,
           const Indices &index);

/// Starts to bring an element into the cache. It need not exist.
void prefetch(ArithTracer &emit, const View &view, const Indices &index);

/// Emits an op that cannot fault.
Symbol compute(Tracer &emit, const TypedOp &op, const Symbols &operands);
/// Converts, and wraps what does not fit.
Symbol convertElement(Tracer &emit, const Symbol &element, ElementType to);

/// One `linalg.generic` over views of one shape. With a `flagType`, `body`
/// gives a bool after the outputs, and the result is whether it was ever true.
Condition mapElements(ArithTracer &emit, llvm::ArrayRef<View> inputs,
                      llvm::ArrayRef<View> outputs, int cost,
                      std::optional<ElementType> flagType,
                      llvm::function_ref<Symbols(const Symbols &)> body);

/// Between an element in memory and one in a register.
Symbol fromMemory(ArithTracer &emit, mlir::Value value, ElementType type);
mlir::Value toMemory(ArithTracer &emit, const Symbol &value);

/// An integer of any type. A `ui64` past the signed range saturates.
Index toIndex(Tracer &emit, const Symbol &integer);

/// The memref that stands for a ranked tensor type.
mlir::MemRefType memRefTypeOf(mlir::Type tensor);
/// A whole view, as a row-major memref of `type`.
mlir::Value asMemRef(ArithTracer &emit, const View &view,
                     mlir::MemRefType type);
/// A memref with the view's own strides, on the given axes.
mlir::Value stridedMemRef(ArithTracer &emit, const View &view,
                          llvm::ArrayRef<int64_t> axes);
Index addressOf(ArithTracer &emit, mlir::Value memref);

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_EMIT_ELEMENTS_H
