"""Finds random inputs on which a model runs."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pleat.onnx._verify import Feed, VerificationError

# A model may need its extents to be large, or equal, or far apart. So for each of these, all
# extents but the batch are given that size, and then some are chosen at random up to it.
_SIZES = (32, 7, 3, 1, 64, 224)
_TRIES_FOR_EACH_SIZE = 6
_WANTED_SETS = 2
# An integer is most often an index, into a table whose size only trying tells.
_INTEGER_BOUNDS = (100, 64, 16, 4)

_FLOATS = {"float16": "float16", "float": "float32", "double": "float64"}
_WIDE_INTEGERS = ("int16", "int32", "int64", "uint16", "uint32", "uint64")


@dataclasses.dataclass(frozen=True)
class Run:
    feed: Feed
    outputs: list[Any]


def random_runs(
    model: Callable[[Feed], list[Any]], declared: Sequence[Any], least_integer: int
) -> list[Run]:
    """`declared` has ONNX Runtime's description of each input. The last of one name counts."""
    search = _Search(model, {each.name: each for each in declared}, least_integer)
    runs: list[Run] = []
    for size in _SIZES:
        if len(runs) < _WANTED_SETS and (run := search.run_of_size(size)):
            runs.append(run)
    if not runs:
        raise VerificationError(
            f"the model fails on random inputs, so give some: {search.first_failure}"
        )
    return [*runs, search.with_larger_integers(runs[0])]


class _Search:
    def __init__(
        self, model: Callable[[Feed], list[Any]], declared: dict[str, Any], least_integer: int
    ) -> None:
        self._model = model
        self._declared = declared
        self._least_integer = least_integer
        self._random = np.random.default_rng(0)
        self.first_failure: Exception | None = None

    def run_of_size(self, size: int) -> Run | None:
        for attempt in range(_TRIES_FOR_EACH_SIZE):
            shapes = self._shapes(size, is_varied=attempt > 0)
            if run := self._try({name: self._array(name, shapes[name]) for name in shapes}):
                return run
        return None

    def with_larger_integers(self, run: Run) -> Run:
        for name, x in run.feed.items():
            # A mask of other numbers than 0 and 1 would magnify every rounding.
            if x.dtype.name not in _WIDE_INTEGERS or "mask" in name.lower():
                continue
            for bound in _INTEGER_BOUNDS:
                larger = self._integers(bound, x.shape).astype(x.dtype)
                if better := self._try({**run.feed, name: larger}):
                    run = better
                    break
        return run

    def _try(self, feed: Feed) -> Run | None:
        try:
            return Run(feed, self._model(feed))
        # ONNX Runtime's exceptions have no base class of their own.
        except Exception as error:
            self.first_failure = self.first_failure or error
            return None

    def _shapes(self, size: int, is_varied: bool) -> dict[str, list[int]]:
        chosen: dict[object, int] = {}

        def fixed(axis: int, extent: int | str | None) -> int:
            if isinstance(extent, int):
                return extent
            usual = min(size, 2) if axis == 0 else size
            pick = int(self._random.integers(1, usual + 1)) if is_varied else usual
            # Extents of one name, or else at one axis, are most likely equal.
            return chosen.setdefault(extent or axis, pick)

        return {
            name: [fixed(axis, extent) for axis, extent in enumerate(each.shape)]
            for name, each in self._declared.items()
        }

    def _array(self, name: str, shape: list[int]) -> Any:
        kind = self._declared[name].type
        element = kind.removeprefix("tensor(").removesuffix(")")
        if element in _FLOATS:
            return self._random.standard_normal(shape).astype(_FLOATS[element])
        if element in ("int8", "uint8"):
            return self._integers(128, shape).astype(element)
        if element == "bool" or element in _WIDE_INTEGERS:
            return self._integers(2, shape).astype(element)
        raise VerificationError(
            f"there are no random values for the {kind} '{name}', so give inputs"
        )

    def _integers(self, bound: int, shape: Sequence[int]) -> Any:
        return np.asarray(self._random.integers(self._least_integer, bound, shape))
