// The layout ops on views, with the run-time checks of their shapes. A source
// that has no elements gives a result that has none.
#ifndef PLEAT_PASSES_LOWER_LAYOUT_H
#define PLEAT_PASSES_LOWER_LAYOUT_H

#include "passes/lower/Emitter.h"
#include "semantics/Shapes.h"

namespace pleat::layout {

/// Checks the extents that `declared` gives, and makes them static.
Indices declare(Emitter &emit, Indices sizes, ShapeRef declared);

/// The same check, against extents that may be known only at run time.
void checkSizes(Emitter &emit, const Indices &found, const Indices &declared);

Indices checkNotNegative(Emitter &emit, Indices sizes);

/// Where it `matters`, faults unless 0 <= `position` < `extent`.
void checkPosition(Emitter &emit, Condition matters, const Index &position,
                   int64_t axis, const Index &extent);

/// Repeats `view` to fill `sizes`, which it is known to fit. Where `isSame`
/// holds of two extents, no stride waits for run time.
View stretch(
    const View &view, const Indices &sizes,
    llvm::function_ref<bool(const Index &, const Index &)> isSame = {});

View broadcastTo(Emitter &emit, const View &view, const Indices &sizes);
View reshape(Emitter &emit, const View &view, const Indices &requested);
View transpose(const View &view, ShapeRef permutation);

/// `count` elements along `axis`, from `first` on, `step` apart. Unchecked.
View window(View view, int64_t axis, Index first, Index count, Index step);
View slice(Emitter &emit, const View &view, int64_t axis, Index start,
           Index stop, Index step);

Indices concatSizes(Emitter &emit, llvm::ArrayRef<View> pieces, int64_t axis);
void concat(Emitter &emit, llvm::ArrayRef<View> pieces, int64_t axis,
            const View &result);

Indices gatherSizes(const View &source, const View &indices, int64_t axis);
void gather(Emitter &emit, const View &source, const View &indices,
            int64_t axis, const View &result);

View iota(Emitter &emit, const TypedOp &cast, const Indices &sizes,
          int64_t axis);

/// An integer of any type. A `ui64` past the signed range saturates.
Index toIndex(Emitter &emit, const Symbol &integer);

} // namespace pleat::layout

#endif // PLEAT_PASSES_LOWER_LAYOUT_H
