// Reads and writes views at vectors of indices.
#include "passes/lower/emit/Elements.h"
#include "passes/lower/kernels/Kernel.h"
#include "passes/lower/ops/Lowerings.h"
#include "semantics/formulas/Indexing.h"
#include "semantics/machines/Trace.h"

namespace pleat {
namespace {

/// Visits the slices of `source` that the vectors in `indices` select.
class SliceWalk {
public:
  SliceWalk(LoweringContext &cx, const View &source, const View &indices,
            int64_t batchAxes)
      : cx(cx), source(source), indices(indices), batchAxes(batchAxes),
        depth(*literalOf(indices.sizes.back())),
        outerSizes(indices.sizes.begin(), indices.sizes.end() - 1),
        innerSizes(source.sizes.begin() + batchAxes + depth,
                   source.sizes.end()) {}

  /// With no element to move, no index is used.
  void checkIndices() {
    auto checkVector = [&](const Indices &outer) {
      for (int64_t entry = 0; entry < depth; ++entry)
        checkEntry(outer, entry);
    };
    cx.status.ifRunning([&] {
      cx.status.onlyIf(!isEmpty(innerSizes),
                       [&] { cx.status.forEach(outerSizes, checkVector); });
    });
  }

  /// Gives `visit` the index of each element in the source, and among all the
  /// slices.
  void forEachElement(
      llvm::function_ref<void(const Indices &, const Indices &)> visit) {
    auto visitSlice = [&](const Indices &outer) {
      Indices start(outer.begin(), outer.begin() + batchAxes);
      for (int64_t entry = 0; entry < depth; ++entry)
        start.push_back(find(entryAt(outer, entry), entry).position);
      cx.status.forEach(innerSizes, [&](const Indices &inner) {
        visit(joined(start, inner), joined(outer, inner));
      });
    };
    cx.status.ifRunning([&] { cx.status.forEach(outerSizes, visitSlice); });
  }

private:
  static Indices joined(Indices first, const Indices &second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  }

  Symbol entryAt(const Indices &outer, int64_t entry) {
    return load(cx.emit, indices, joined(outer, {entry}));
  }

  formula::GatherPosition<Index> find(const Symbol &index, int64_t entry) {
    return formula::gatherPosition(toIndex(cx.emit, index),
                                   source.sizes[batchAxes + entry]);
  }

  void checkEntry(const Indices &outer, int64_t entry) {
    Symbol index = entryAt(outer, entry);
    int64_t axis = batchAxes + entry;
    cx.status.check(!find(index, entry).inRange, FaultKind::IndexOutOfRange,
                    [&](Holes &holes) {
                      return describeBadIndex(holes, index, axis,
                                              source.sizes[axis],
                                              joined(outer, {entry}));
                    });
  }

  LoweringContext &cx;
  const View &source;
  const View &indices;
  int64_t batchAxes;
  int64_t depth;
  Indices outerSizes;
  Indices innerSizes;
};

} // namespace

void checkSliceIndices(LoweringContext &cx, const View &source,
                       const View &indices, int64_t batchAxes) {
  SliceWalk(cx, source, indices, batchAxes).checkIndices();
}

void emitGatherSlices(LoweringContext &cx, const View &source,
                      const View &indices, int64_t batchAxes,
                      const View &taken) {
  SliceWalk slices(cx, source, indices, batchAxes);
  slices.forEachElement([&](const Indices &inSource, const Indices &inSlices) {
    store(cx.emit, load(cx.emit, source, inSource), taken, inSlices);
  });
}

void emitScatter(LoweringContext &cx, const View &target, const View &indices,
                 const View &updates, const std::optional<TypedOp> &combine) {
  SliceWalk slices(cx, target, indices, /*batchAxes=*/0);
  slices.forEachElement([&](const Indices &inTarget, const Indices &inSlices) {
    Symbol update = load(cx.emit, updates, inSlices);
    if (!combine)
      return store(cx.emit, update, target, inTarget);
    Symbols operands = {load(cx.emit, target, inTarget), update};
    TracedMachine machine(cx.emit, RarePaths::Take);
    store(cx.emit, trace(machine, *combine, operands), target, inTarget);
    for (const auto &fault : machine.faults)
      cx.status.check(fault.holds, fault.kind, [&](Holes &holes) {
        return describeFault(holes, fault.kind, *combine, operands, inTarget);
      });
  });
}

} // namespace pleat
