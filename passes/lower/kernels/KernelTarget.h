// What turns kernels into code. Everything before it is the same for a CPU and
// a GPU.
#ifndef PLEAT_PASSES_LOWER_KERNELS_KERNELTARGET_H
#define PLEAT_PASSES_LOWER_KERNELS_KERNELTARGET_H

#include "passes/lower/kernels/Kernel.h"

namespace pleat {

/// The work of a `gather` or a `gather_nd`.
struct Gather {
  const View &source;
  const View &indices;
  /// The first axis of `source` that an index selects along.
  int64_t axis;
  /// Whether the last axis of `indices` holds vectors, as for `gather_nd`.
  bool hasVectors;
  /// False if the indices are known to be in range.
  bool checksIndices;
  /// It has memory.
  const View &taken;
};

class KernelTarget {
public:
  virtual ~KernelTarget() = default;

  /// Emits the code that fills the outputs, or else sets the status.
  virtual void emitKernel(LoweringContext &cx, const Kernel &kernel) = 0;

  // The rest is for a target other than the host. Where one of these returns
  // false, the op's own lowering emits loops for the host.

  /// Converts the elements if the types differ.
  virtual bool emitCopy(LoweringContext &, const View & /*from*/,
                        const View & /*to*/) {
    return false;
  }
  /// Fills `line` with each element's index along `axis`.
  virtual bool emitIota(LoweringContext &, const TypedOp & /*cast*/,
                        const View & /*line*/, int64_t /*axis*/) {
    return false;
  }
  virtual bool emitGather(LoweringContext &, const Gather &) { return false; }

  /// Whether it leaves reductions, matrix products and SLEEF's functions to the
  /// host. Fusion then keeps them apart from the other ops.
  [[nodiscard]] virtual bool isDevice() const { return false; }
  /// The location for the code that is emitted for `op`.
  virtual mlir::Location locationFor(mlir::Operation *op) {
    return op->getLoc();
  }
};

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_KERNELS_KERNELTARGET_H
