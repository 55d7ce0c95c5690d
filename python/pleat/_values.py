"""A value of a builder, with Python's operators and NumPy's methods."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeAlias

import numpy as np

from pleat import _native
from pleat._arrays import Shape, Spec, is_float, to_extents, to_spec, type_of
from pleat._errors import InputError
from pleat._indexing import indexed
from pleat._numpy import apply_function, apply_ufunc
from pleat._options import Overflow, choice, to_overflow

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

    from pleat._builder import Builder

Operand: TypeAlias = "Value | ArrayLike"
# A 1-D integer tensor, or its entries.
Extents: TypeAlias = "Value | Sequence[int | Value]"
Axes: TypeAlias = int | Sequence[int] | None
Combiner = Literal["sum", "prod", "min", "max", "and", "or", "replace"]


def _unary(op: str) -> Callable[[Value], Value]:
    return lambda x: x.builder.apply(op, x)


def _binary(op: str) -> Callable[[Value, Operand], Value]:
    return lambda x, y: x.builder.apply(op, x, y)


def _reflected(op: str) -> Callable[[Value, Operand], Value]:
    return lambda y, x: y.builder.apply(op, x, y)


class Value:
    """The result of an op of a `Builder`.

    It has Python's operators with Python's meaning, so `//` rounds down, but a signed integer
    that overflows is a fault. NumPy's elementwise functions, such as `np.exp`, take it too.
    """

    def __init__(self, builder: Builder, native: _native.Value) -> None:
        self.builder = builder
        self._native = native

    @property
    def spec(self) -> Spec:
        """What is known of its type and its shape."""
        return to_spec(self.builder._call(self.builder._native.spec_of, self._native))

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of its elements."""
        return self.spec.dtype

    @property
    def shape(self) -> Shape:
        """With None for each extent that is known only at run time. `extent` gives that one."""
        shape = self.spec.shape
        if shape is None:
            raise InputError("the rank of the value is not known; use assume_shape")
        return shape

    @property
    def ndim(self) -> int:
        """Its rank."""
        return len(self.shape)

    def __repr__(self) -> str:
        return f"<pleat.Value {self.spec}>"

    def __bool__(self) -> NoReturn:
        raise TypeError("a Value is not known yet; use Builder.if_else, or the op 'select'")

    def __iter__(self) -> NoReturn:
        raise TypeError("a Value cannot be iterated; index it, or use Builder.for_loop")

    def __array__(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError("a Value is no array; Builder.evaluate gives that of a constant")

    __neg__, __pos__, __abs__ = _unary("neg"), _unary("pos"), _unary("abs")
    __invert__ = _unary("bit_not")
    __add__, __radd__ = _binary("add"), _reflected("add")
    __sub__, __rsub__ = _binary("sub"), _reflected("sub")
    __mul__, __rmul__ = _binary("mul"), _reflected("mul")
    __truediv__, __rtruediv__ = _binary("truediv"), _reflected("truediv")
    __floordiv__, __rfloordiv__ = _binary("floordiv"), _reflected("floordiv")
    __mod__, __rmod__ = _binary("mod"), _reflected("mod")
    __pow__, __rpow__ = _binary("pow"), _reflected("pow")
    __and__, __rand__ = _binary("bit_and"), _reflected("bit_and")
    __or__, __ror__ = _binary("bit_or"), _reflected("bit_or")
    __xor__, __rxor__ = _binary("bit_xor"), _reflected("bit_xor")
    __lshift__, __rlshift__ = _binary("shl"), _reflected("shl")
    __rshift__, __rrshift__ = _binary("shr"), _reflected("shr")
    __lt__, __le__, __gt__, __ge__ = _binary("lt"), _binary("le"), _binary("gt"), _binary("ge")
    __eq__, __ne__ = _binary("eq"), _binary("ne")  # type: ignore[assignment]
    __hash__ = object.__hash__

    def __matmul__(self, other: Operand) -> Value:
        return self.matmul(other)

    def __rmatmul__(self, other: Operand) -> Value:
        return self.builder.constant(other).matmul(self)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **keywords: Any) -> Any:
        if method != "__call__" or keywords:
            return NotImplemented
        return apply_ufunc(self.builder, ufunc, operands)

    def __array_function__(
        self,
        function: Callable[..., Any],
        types: object,
        arguments: Sequence[Any],
        keywords: Mapping[str, Any],
    ) -> Any:
        return apply_function(self.builder, function, arguments, keywords)

    def __getitem__(self, index: Any) -> Value:
        """Takes integers, slices, `...` and None as NumPy does, or one tensor of indices."""
        return indexed(self, index)

    def astype(self, dtype: DTypeLike, *, overflow: Overflow | None = None) -> Value:
        """The op `cast`. docs/semantics.md says what becomes of a number that does not fit."""
        return self.builder.apply("cast", self, to=dtype, overflow=overflow)

    def clip(self, low: Operand | None = None, high: Operand | None = None) -> Value:
        """Each element, kept within the bounds that are given."""
        raised = self if low is None else self.builder.apply("max", self, low)
        return raised if high is None else self.builder.apply("min", raised, high)

    def round(self) -> Value:
        """To the nearest integer, and a tie to the even one."""
        return self.builder.apply("round", self)

    def extent(self, axis: int) -> Value:
        """One extent, as an `int64` scalar."""
        return self._add("extent", axis)

    def shape_of(self) -> Value:
        """All extents, as a 1-D tensor."""
        return self._add("shape_of")

    def reshape(self, *shape: int | Extents) -> Value:
        """An extent may be a scalar `Value`, and one may be -1."""
        return self._add("reshape", self._shape(shape))

    def broadcast_to(self, *shape: int | Extents) -> Value:
        """Repeats it along new leading axes, and along those of extent 1."""
        return self._add("broadcast_to", self._shape(shape))

    def transpose(self, *axes: Any) -> Value:
        """Without axes, it reverses them."""
        order = np.ravel([axis for axis in axes if axis is not None]).tolist()
        return self._add("transpose", self._axes(order or range(self.ndim)[::-1]))

    @property
    def T(self) -> Value:
        """It with its axes reversed."""
        return self.transpose()

    def take(self, indices: Operand, axis: int | None = None) -> Value:
        """The op `gather`. Without an axis, it takes from the flattened elements."""
        if axis is None:
            return self.reshape(-1).take(indices, 0)
        return self._add("gather", self.builder._operand(indices), axis)

    def gather_nd(self, indices: Operand, batch_axes: int = 0) -> Value:
        """The last axis of `indices` holds the index of each slice to take."""
        return self._add("gather_nd", self.builder._operand(indices), batch_axes)

    def lookup(self, indices: Operand) -> Value:
        """Reads a table of 256 entries at each byte of `indices`."""
        return self._add("lookup", self.builder._operand(indices))

    def scatter(
        self,
        indices: Operand,
        updates: Operand,
        combiner: Combiner = "replace",
        *,
        overflow: Overflow | None = None,
    ) -> Value:
        """A copy, with the updates joined to the slices that `indices` names as in `gather_nd`."""
        operands = self.builder._operands([indices, updates])
        return self._add("scatter", *operands, _to_combiner(combiner), to_overflow(overflow))

    def update_slice(self, update: Operand, start: Extents) -> Value:
        """A copy, with `update` written from the index `start` on."""
        return self._add("update_slice", self.builder._operand(update), self.builder._list(start))

    def pad(
        self, low: Extents, high: Extents, value: Operand = 0, interior: Extents | None = None
    ) -> Value:
        """Adds elements before, after and between those along each axis."""
        amounts = [None if x is None else self.builder._list(x) for x in (low, high, interior)]
        return self._add("pad", self.builder._operand(value), *amounts)

    def windows(
        self,
        sizes: Extents,
        axes: Sequence[int],
        strides: Sequence[int] = (),
        dilations: Sequence[int] = (),
    ) -> Value:
        """Each sliding window along `axes`, with its elements along further, last axes."""
        return self._add("windows", self.builder._list(sizes), axes, strides, dilations)

    def expand_blocks(self, like: Operand, blocks: Sequence[int]) -> Value:
        """Repeats each scale over one block of a tensor with the shape of `like`."""
        return self._add("expand_blocks", self.builder._operand(like), blocks)

    def reduce(
        self,
        combiner: Combiner,
        axis: Axes = None,
        keepdims: bool = False,
        *,
        overflow: Overflow | None = None,
    ) -> Value:
        """Combines the elements along some axes, or along all."""
        axes = self._axes_or_all(axis)
        return self._add(
            "reduce", _to_combiner(combiner), axes, bool(keepdims), to_overflow(overflow)
        )

    def sum(self, axis: Axes = None, *, keepdims: bool = False) -> Value:
        """The sum. Unlike NumPy's, that of narrow integers is not widened."""
        numbers = self.astype(np.int64) if self.dtype == np.bool_ else self
        return numbers.reduce("sum", axis, keepdims)

    def mean(self, axis: Axes = None, *, keepdims: bool = False) -> Value:
        """The sum over the count. Integers give `float64`, and narrow floats sum in `float32`."""
        result = self.dtype if is_float(self.dtype) else np.dtype(np.float64)
        wide = np.float64 if result == np.float64 else np.float32
        count = self.builder.constant(1)
        for each in self._axes_or_all(axis):
            count = count * self.extent(each)
        total = self.astype(wide).sum(axis, keepdims=keepdims)
        return (total / count.astype(wide)).astype(result)

    def cumsum(self, axis: int | None = None) -> Value:
        """The running sums. Without an axis, those of the flattened elements."""
        return self.reshape(-1).scan("sum", 0) if axis is None else self.scan("sum", axis)

    def prod(self, axis: Axes = None, *, keepdims: bool = False) -> Value:
        """The product, in the type of its elements."""
        return self.reduce("prod", axis, keepdims)

    def min(self, axis: Axes = None, *, keepdims: bool = False) -> Value:
        """The least element along some axes, or along all."""
        return self.reduce("min", axis, keepdims)

    def max(self, axis: Axes = None, *, keepdims: bool = False) -> Value:
        """The greatest element along some axes, or along all."""
        return self.reduce("max", axis, keepdims)

    def scan(self, combiner: Combiner, axis: int, *, overflow: Overflow | None = None) -> Value:
        """The running totals along an axis."""
        return self._add("scan", _to_combiner(combiner), axis, to_overflow(overflow))

    def argmin(self, axis: int | None = None, *, keepdims: bool = False) -> Value:
        """The index of the first least element along an axis, or among all."""
        return self._position("arg_min", axis, keepdims)

    def argmax(self, axis: int | None = None, *, keepdims: bool = False) -> Value:
        """The index of the first greatest element along an axis, or among all."""
        return self._position("arg_max", axis, keepdims)

    def argsort(self, axis: int = -1, *, descending: bool = False) -> Value:
        """The indices that sort it along an axis. Equal elements keep their order."""
        return self._add("arg_sort", axis, bool(descending))

    def sorted(self, axis: int = -1, *, descending: bool = False) -> Value:
        """A copy that is sorted along an axis."""
        return self._add("sort", axis, bool(descending))

    def matmul(
        self, other: Operand, dtype: DTypeLike | None = None, *, overflow: Overflow | None = None
    ) -> Value:
        """The operator `@`, with a type for the result, such as `int32` for two `int8` tensors."""
        element = None if dtype is None else type_of(dtype)
        return self._add("matmul", self.builder._operand(other), element, to_overflow(overflow))

    def assume_shape(self, shape: Sequence[int | None]) -> Value:
        """The same tensor, with more known of its shape. That is checked when it runs."""
        return self._add("assume_shape", to_extents(shape))

    def assume_range(self, low: int, high: int) -> Value:
        """The same integers, declared to lie from `low` to `high`. Build on the result."""
        return self._add("assume_range", low, high)

    def assume_extent(self, axis: int, low: int, high: int) -> Value:
        """The same for one extent."""
        return self._add("assume_extent", axis, low, high)

    def _add(self, method: str, *arguments: Any) -> Value:
        return self.builder._add(getattr(self.builder._native, method), self._native, *arguments)

    def _axes(self, axes: Sequence[int]) -> list[int]:
        return [axis + self.ndim if -self.ndim <= axis < 0 else axis for axis in axes]

    def _axes_or_all(self, axis: Axes) -> list[int]:
        return self._axes(range(self.ndim) if axis is None else np.ravel(axis).tolist())

    def _position(self, method: str, axis: int | None, keepdims: bool) -> Value:
        if axis is not None:
            return self._add(method, axis, bool(keepdims))
        flat = self.reshape(-1)._add(method, 0, False)
        return flat.reshape([1] * self.ndim) if keepdims else flat

    def _shape(self, given: Any) -> _native.Value:
        """As in NumPy, the extents are given one by one, or all in one argument."""
        is_whole = len(given) == 1 and (
            isinstance(given[0], Sequence) or getattr(given[0], "ndim", 0) == 1
        )
        return self.builder._list(given[0] if is_whole else given)


def _to_combiner(name: Combiner) -> _native.Combiner:
    return choice(_native.Combiner, name, "the combiner")
