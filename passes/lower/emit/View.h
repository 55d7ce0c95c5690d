// What a value is while it is lowered.
#ifndef PLEAT_PASSES_LOWER_EMIT_VIEW_H
#define PLEAT_PASSES_LOWER_EMIT_VIEW_H

#include "passes/lower/emit/ArithTracer.h"
#include "semantics/structured/StructuredOp.h"

namespace pleat {

struct Buffer {
  enum class Owner : uint8_t { Other, Heap, Stack };

  /// As it was allocated or passed, and as a `memref<?xT>`.
  mlir::Value memref;
  mlir::Value flat;
  Owner owner;
  /// The elements that its views may reach.
  Index count = 0;
  /// It holds a few numbers that the host has put together, such as a shape. A
  /// GPU's target leaves the work on those to the host.
  bool isHostList = false;
  /// For such a list: the elements that need not be loaded, by their positions.
  /// Whatever writes to it but `Memory::copy` must clear this.
  std::map<int64_t, Symbol> known;

  /// Whether it is one of the program's constants.
  [[nodiscard]] bool isConstant() const {
    return memref.getDefiningOp<mlir::memref::GetGlobalOp>() != nullptr;
  }
};

/// A scalar or a tensor: one value for all its elements, or strided memory. It
/// has neither while its elements are still to be computed, or never needed.
/// Elements never change, so layout ops just make new views of a buffer.
struct View {
  ElementType type = ElementType::Bool;
  Indices sizes;
  std::optional<Symbol> uniform;
  /// The code frees the memory where the last view of it is dropped.
  std::shared_ptr<Buffer> buffer;
  Index offset = 0;
  Indices strides;
  /// Known to be row-major, with no gaps.
  bool isDense = false;

  static View of(const Symbol &value, Indices sizes = {}) {
    return {value.type(), std::move(sizes), value};
  }
  static View dense(ElementType type, const Indices &sizes,
                    std::shared_ptr<Buffer> buffer, Index offset = 0);

  [[nodiscard]] int64_t rank() const { return std::ssize(sizes); }
  /// Whether its buffer holds just this, from the start.
  [[nodiscard]] bool isWhole() const {
    return isDense && literalOf(offset) == 0;
  }
  [[nodiscard]] bool isOneElement() const;
  /// Whether it is short enough for a shape, and may hold one.
  [[nodiscard]] bool mayBeList() const;

  // Other views of the same elements. They check nothing.

  [[nodiscard]] View remap(const Indices &shape, const IndexMap &map) const;
  [[nodiscard]] View window(const Indices &start, const Indices &shape) const;
  /// Nothing unless `shape` differs only in axes of extent 1.
  [[nodiscard]] std::optional<View> withUnitAxes(const Indices &shape) const;
};

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_EMIT_VIEW_H
