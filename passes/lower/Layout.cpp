#include "passes/lower/Layout.h"

#include "semantics/Trace.h"
#include "semantics/formulas/Indexing.h"

namespace pleat::layout {
namespace {

using enum FaultKind;

bool isSameValue(const Index &a, const Index &b) { return a.rep == b.rep; }

/// With static strides, density can be read off.
View withDensity(View view) {
  Index expected = 1;
  view.isDense = view.buffer != nullptr;
  for (int64_t axis = view.rank(); view.isDense && axis-- > 0;) {
    if (literalOf(view.sizes[axis]) == 1)
      continue;
    view.isDense =
        literalOf(expected) && isSameValue(view.strides[axis], expected);
    expected = expected * view.sizes[axis];
  }
  if (view.isDense)
    view.strides = denseStridesOf(view.sizes);
  return view;
}

/// The view in a shape that differs only in axes of extent 1, if `sizes` does.
std::optional<View> withUnitAxes(View view, const Indices &sizes) {
  Indices strides;
  int64_t axis = 0;
  auto skipUnits = [&] {
    while (axis < view.rank() && literalOf(view.sizes[axis]) == 1)
      ++axis;
  };
  for (const Index &size : sizes) {
    skipUnits();
    if (literalOf(size) == 1)
      strides.push_back(0);
    else if (axis < view.rank() && isSameValue(view.sizes[axis], size))
      strides.push_back(view.strides[axis++]);
    else
      return std::nullopt;
  }
  skipUnits();
  if (axis != view.rank())
    return std::nullopt;
  view.sizes = sizes;
  view.strides = strides;
  return view;
}

} // namespace

Indices declare(Emitter &emit, Indices sizes, ShapeRef declared) {
  Indices found = sizes;
  Condition differs = false;
  for (auto [size, extent] : llvm::zip_equal(sizes, declared)) {
    if (extent != kDynamic) {
      differs = differs | (size != extent);
      size = extent;
    }
  }
  emit.check(differs, ShapeMismatch, [&](Holes &holes) {
    return wording::notAsDeclared(holes.list(found), wording::list(declared));
  });
  return sizes;
}

void checkSizes(Emitter &emit, const Indices &found, const Indices &declared) {
  Condition differs = false;
  for (auto [size, extent] : llvm::zip_equal(found, declared))
    differs = differs | (size != extent);
  emit.check(differs, ShapeMismatch, [&](Holes &holes) {
    std::string foundText = holes.list(found);
    return wording::notAsDeclared(foundText, holes.list(declared));
  });
}

Indices checkNotNegative(Emitter &emit, Indices sizes) {
  Condition negative = false;
  for (const Index &size : sizes)
    negative = negative | (size < 0);
  emit.check(negative, ShapeMismatch, [&](Holes &holes) {
    return wording::negativeExtent(holes.list(sizes));
  });
  for (Index &size : sizes)
    size = select(size < 0, 0, size);
  return sizes;
}

void checkPosition(Emitter &emit, Condition matters, const Index &position,
                   int64_t axis, const Index &extent) {
  emit.check(matters & (bitsOf(position) >= bitsOf(extent)), IndexOutOfRange,
             [&](Holes &holes) {
               return wording::indexOutOfRange(holes(position), axis,
                                               holes(extent));
             });
}

View stretch(const View &view, const Indices &sizes,
             llvm::function_ref<bool(const Index &, const Index &)> isSame) {
  View result = view;
  result.sizes = sizes;
  if (!view.buffer)
    return result;
  result.strides.assign(sizes.size() - view.rank(), 0);
  result.isDense &= result.strides.empty();
  for (auto [size, stride] : llvm::zip_equal(view.sizes, view.strides)) {
    const Index &wanted = sizes[result.strides.size()];
    bool stays = isSame ? isSame(size, wanted) : isSameValue(size, wanted);
    result.strides.push_back(stays ? stride : select(size == 1, 0, stride));
    result.isDense &= stays;
  }
  return result;
}

View broadcastTo(Emitter &emit, const View &view, const Indices &requested) {
  Indices sizes = checkNotNegative(emit, requested);
  int64_t axis = std::ssize(sizes) - view.rank();
  for (const Index &size : view.sizes) {
    emit.check((size != 1) & (size != sizes[axis]), ShapeMismatch,
               [&](Holes &holes) {
                 return wording::cannotBroadcastTo(holes.list(view.sizes),
                                                   holes.list(sizes), axis);
               });
    ++axis;
  }
  return stretch(view, sizes);
}

View reshape(Emitter &emit, const View &view, const Indices &requested) {
  Indices sizes;
  Condition hasFree = false;
  Condition invalid = false;
  for (const Index &size : requested) {
    invalid = invalid | (size < -1) | (hasFree & (size == -1));
    hasFree = hasFree | (size == -1);
    sizes.push_back(select(size < 0, 1, size));
  }
  Count have = countOf(view.sizes);
  Count wanted = countOf(sizes);
  Index rest = quotient(have.value, select(wanted.value == 0, 1, wanted.value));
  Condition fits =
      select(hasFree, (wanted.value != 0) & (rest * wanted.value == have.value),
             wanted.value == have.value);
  emit.check(invalid | have.overflowed | wanted.overflowed | !fits,
             ShapeMismatch, [&](Holes &holes) {
               return wording::cannotReshape(holes.list(view.sizes),
                                             holes.list(requested));
             });
  for (auto [size, asked] : llvm::zip_equal(sizes, requested))
    size = select(asked == -1, rest, size);

  if (!view.buffer)
    return {view.type, sizes, view.uniform};
  if (!view.isDense)
    if (std::optional<View> same = withUnitAxes(view, sizes))
      return *same;
  View dense = emit.makeDense(view);
  return View::dense(view.type, sizes, dense.buffer, dense.offset);
}

View transpose(const View &view, ShapeRef permutation) {
  View result = view;
  for (auto [to, from] : llvm::enumerate(permutation)) {
    result.sizes[to] = view.sizes[from];
    if (view.buffer)
      result.strides[to] = view.strides[from];
  }
  return withDensity(result);
}

View window(View view, int64_t axis, Index first, Index count, Index step) {
  view.sizes[axis] = count;
  if (!view.buffer)
    return view;
  view.offset = view.offset + first * view.strides[axis];
  // One element needs no step, which may be large enough to overflow.
  if (literalOf(count).value_or(2) > 1)
    view.strides[axis] = view.strides[axis] * step;
  if (literalOf(view.strides[axis]) == kDynamic)
    view.strides[axis] = 0;
  return view.isDense && axis == 0 && literalOf(step) == 1 ? view
                                                           : withDensity(view);
}

View slice(Emitter &emit, const View &view, int64_t axis, Index start,
           Index stop, Index step) {
  emit.check(step == 0, ShapeMismatch,
             [&](Holes &) { return wording::zeroStep(axis); });
  auto [first, count] =
      formula::sliceRange(view.sizes[axis], start, stop, step);
  return window(view, axis, first, count, step);
}

Indices concatSizes(Emitter &emit, llvm::ArrayRef<View> pieces, int64_t axis) {
  Indices sizes = pieces.front().sizes;
  for (const View &piece : pieces.drop_front()) {
    Indices joined = sizes;
    for (int64_t other = 0; other < piece.rank(); ++other) {
      const Index &size = piece.sizes[other];
      joined[other] = other == axis     ? sizes[axis] + size
                      : literalOf(size) ? size
                                        : sizes[other];
      if (other != axis)
        emit.check(size != sizes[other], ShapeMismatch, [&](Holes &holes) {
          return wording::cannotConcat(holes.list(sizes),
                                       holes.list(piece.sizes), other);
        });
    }
    emit.check(joined[axis] < 0, ShapeMismatch, [&](Holes &holes) {
      return wording::concatOverflows(holes.list(sizes),
                                      holes.list(piece.sizes));
    });
    sizes = joined;
  }
  return sizes;
}

void concat(Emitter &emit, llvm::ArrayRef<View> pieces, int64_t axis,
            const View &result) {
  Index first = 0;
  for (View piece : pieces) {
    View part = window(result, axis, first, piece.sizes[axis], 1);
    first = first + piece.sizes[axis];
    piece.sizes = part.sizes;
    emit.copy(piece, part);
  }
}

Index toIndex(Emitter &emit, const Symbol &integer) {
  TracedMachine machine(emit, Pace::Careful);
  return Index::from(trace(
      machine, castOp(integer.type(), ElementType::I64, Overflow::Saturate),
      {&integer, 1}));
}

Indices gatherSizes(const View &source, const View &indices, int64_t axis) {
  Indices sizes(source.sizes.begin(), source.sizes.begin() + axis);
  sizes.append(indices.sizes);
  sizes.append(source.sizes.begin() + axis + 1, source.sizes.end());
  return sizes;
}

void gather(Emitter &emit, const View &source, const View &indices,
            int64_t axis, const View &result) {
  Indices sizes = gatherSizes(source, indices, axis);
  auto *split = sizes.begin() + axis + indices.rank();
  Indices inner(split, sizes.end());
  const Index &extent = source.sizes[axis];
  auto copyRun = [&](const Indices &outer) {
    Symbol index = emit.load(indices, {outer.begin() + axis, outer.end()});
    auto found = formula::gatherPosition(toIndex(emit, index), extent);
    emit.check(!found.inRange, IndexOutOfRange, [&](Holes &holes) {
      Indices place = outer;
      place.resize(sizes.size(), 0);
      return wording::indexOutOfRange(holes(index), axis, holes(extent)) +
             wording::atIndex(holes.each(place));
    });
    if (!result.buffer)
      return;
    emit.ifRunning([&] {
      emit.forEach(inner, [&](const Indices &rest) {
        Indices from(outer.begin(), outer.begin() + axis);
        from.push_back(found.position);
        from.append(rest);
        Indices to = outer;
        to.append(rest);
        emit.store(emit.load(source, from), result, to);
      });
    });
  };
  // With no element to fill, no index is used.
  emit.ifRunning([&] {
    emit.onlyIf(!isEmpty(inner),
                [&] { emit.forEach(Indices(sizes.begin(), split), copyRun); });
  });
}

View iota(Emitter &emit, const TypedOp &cast, const Indices &sizes,
          int64_t axis) {
  Indices lineSizes(sizes.size(), 1);
  lineSizes[axis] = select(isEmpty(sizes), 0, sizes[axis]);
  View line = emit.allocate(cast.result, lineSizes);
  emit.ifRunning([&] {
    emit.forEach(lineSizes, [&](const Indices &index) {
      TracedMachine machine(emit, Pace::Careful);
      emit.store(trace(machine, cast, {&index[axis].rep, 1}), line, index);
      for (const auto &fault : machine.faults)
        emit.check(fault.holds, fault.kind, [&](Holes &holes) {
          return wording::elementFault(fault.kind, cast, {holes(index[axis])}) +
                 wording::atIndex(holes.each(index));
        });
    });
  });
  line.sizes[axis] = sizes[axis];
  return stretch(line, sizes);
}

} // namespace pleat::layout
