"""Custom kernels that are Python functions."""

from __future__ import annotations

import dataclasses
import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from pleat import _native
from pleat._arrays import (
    Spec,
    converted,
    dtype_of,
    to_array,
    to_native_spec,
    to_spec,
    to_tensor,
    type_of,
)
from pleat._errors import InputError

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

ShapeFunction = Callable[..., Spec | Sequence[Spec]]


@dataclasses.dataclass(frozen=True, eq=False)
class Kernel:
    """What a `pleat.custom` op of this name runs. `kernel` makes one of a function."""

    name: str
    compute: Callable[..., Any]
    outputs: ShapeFunction | None = None
    pure: bool = False
    input_types: Mapping[int, Sequence[DTypeLike]] = dataclasses.field(default_factory=dict)

    def __call__(self, *inputs: Any, **attributes: Any) -> Any:
        """Adds the op if an input is a builder's `Value`. Otherwise it calls the function."""
        for x in inputs:
            if builder := getattr(x, "builder", None):
                return builder.custom(self, *inputs, **attributes)
        return self.compute(*inputs, **attributes)


def kernel(
    name: str | Callable[..., Any] | None = None,
    *,
    outputs: ShapeFunction | None = None,
    pure: bool = False,
    input_types: Mapping[int, Sequence[DTypeLike]] | None = None,
) -> Any:
    """Decorates a function of NumPy arrays, and gives a `Kernel`.

    The function gets the op's inputs, and its attributes as keywords. It returns an array, or a
    tuple of them. The kernel has the function's name, unless `name` gives another.

    `outputs` gets a `Spec` for each input, and the same keywords. It returns a `Spec`, or a tuple
    of them. Without it, the op must declare its outputs. Only a kernel that is `pure` is folded.
    `input_types` limits inputs, by their positions, to some dtypes.
    """

    def decorate(compute: Callable[..., Any]) -> Kernel:
        own_name = name if isinstance(name, str) else compute.__name__
        return Kernel(own_name, compute, outputs, pure, input_types or {})

    return decorate(name) if callable(name) else decorate


def to_native_attribute(value: object) -> _native.Attribute:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise InputError(f"the attribute {value} does not fit in int64")
    if isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list | tuple):
        entries: list[Any] = list(map(to_native_attribute, value))
        if not all(isinstance(entry, int | float) for entry in entries):
            raise TypeError("a list that is an attribute can hold only numbers")
        return entries
    if isinstance(value, np.dtype | type):
        return type_of(value)
    if isinstance(value, np.ndarray):
        return to_tensor(value)
    raise TypeError(f"an attribute cannot be a {type(value).__name__}")


def _to_keywords(attributes: Mapping[str, _native.Attribute]) -> dict[str, Any]:
    keywords: dict[str, Any] = dict(attributes)
    for name, value in attributes.items():
        if isinstance(value, _native.Tensor):
            keywords[name] = to_array(value).copy()
        elif isinstance(value, _native.Type):
            keywords[name] = dtype_of(value)
    return keywords


def add_kernel(context: _native.Context, given: Kernel) -> None:
    """The caller keeps the kernel alive. Python could not collect a cycle through native code."""
    if not isinstance(given, Kernel):
        raise TypeError(f"expected a pleat.Kernel, not {type(given).__name__}")
    definition = cast(Kernel, weakref.proxy(given))

    def compute(
        inputs: list[_native.Tensor],
        attributes: Mapping[str, _native.Attribute],
        outputs: list[_native.Spec],
    ) -> list[_native.Tensor]:
        # The inputs' memory is freed after the call, and the function might keep a view.
        arrays = [to_array(tensor).copy() for tensor in inputs]
        results = definition.compute(*arrays, **_to_keywords(attributes))
        if not isinstance(results, tuple):
            results = () if results is None else (results,)
        if len(results) != len(outputs):
            raise InputError(f"it gave {len(results)} outputs, but the op has {len(outputs)}")
        pairs = zip(results, outputs, strict=True)
        return [to_tensor(converted(result, dtype_of(spec.type))) for result, spec in pairs]

    def infer_shapes(
        inputs: list[_native.Spec], attributes: Mapping[str, _native.Attribute]
    ) -> list[_native.Spec]:
        assert definition.outputs
        specs = definition.outputs(*map(to_spec, inputs), **_to_keywords(attributes))
        return [
            to_native_spec(spec) for spec in (specs if isinstance(specs, Sequence) else [specs])
        ]

    types = {index: list(map(type_of, dtypes)) for index, dtypes in definition.input_types.items()}
    shapes = infer_shapes if definition.outputs else None
    _native.add_kernel(context, definition.name, definition.pure, types, compute, shapes)
