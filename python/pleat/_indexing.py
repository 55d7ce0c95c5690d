"""NumPy's indexing, as slices, gathers and reshapes."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from pleat._values import Value

_FAR = 2**63 - 1


def indexed(x: Value, index: Any) -> Value:
    entries = _spelled_out(index if isinstance(index, tuple) else (index,), x.ndim)
    picks = [entry for entry in entries if entry is not None and not isinstance(entry, slice)]
    if any(_is_mask(pick) for pick in picks):
        raise IndexError("a boolean mask cannot be an index; use np.where")
    if len(picks) > 1 and any(_rank_of(pick) > 0 for pick in picks):
        raise IndexError("a tensor of indices cannot stand beside another index; use gather_nd")

    # Going backwards, no entry moves the axes of those before it.
    axis = x.ndim
    for entry in reversed(entries):
        if entry is None:
            extents: list[int | Value] = [x.extent(each) for each in range(x.ndim)]
            x = x.reshape([*extents[:axis], 1, *extents[axis:]])
            continue
        axis -= 1
        x = _sliced(x, axis, entry) if isinstance(entry, slice) else x.take(entry, axis)
    return x


def _is_mask(pick: Any) -> bool:
    dtype = pick.dtype if hasattr(pick, "dtype") else np.asarray(pick).dtype
    return bool(dtype == np.bool_)


def _rank_of(pick: Any) -> int:
    return int(pick.ndim if hasattr(pick, "ndim") else np.ndim(pick))


def _spelled_out(entries: tuple[Any, ...], rank: int) -> list[Any]:
    """With a whole slice for each axis that `...` or the end of the index stands for."""
    ellipses = [position for position, entry in enumerate(entries) if entry is ...]
    named = sum(entry is not None and entry is not ... for entry in entries)
    if len(ellipses) > 1:
        raise IndexError("an index can have only one ellipsis")
    if named > rank:
        raise IndexError(f"a value of rank {rank} cannot take {named} indices")
    gap = ellipses[0] if ellipses else len(entries)
    return [*entries[:gap], *[slice(None)] * (rank - named), *entries[gap + 1 :]]


def _sliced(x: Value, axis: int, bounds: slice) -> Value:
    if bounds.start is None and bounds.stop is None and bounds.step is None:
        return x
    step = 1 if bounds.step is None else operator.index(bounds.step)
    front, back = (0, _FAR) if step > 0 else (_FAR, -_FAR)
    start = front if bounds.start is None else bounds.start
    stop = back if bounds.stop is None else bounds.stop
    return x._add("slice", *(x.builder._list([each]) for each in (start, stop, step)), [axis])
