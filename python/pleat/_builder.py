"""Builds a program op by op."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from pleat import _native
from pleat._arrays import Spec, is_number, to_array, to_native_spec, to_tensor, type_of
from pleat._context import Context
from pleat._errors import callers_frame
from pleat._kernels import Kernel, to_native_attribute
from pleat._options import FoldOptions, Overflow, Rounding, to_fold_options, to_modes
from pleat._sources import Program
from pleat._values import Extents, Operand, Value

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray
    from typing_extensions import Unpack

_Result = TypeVar("_Result")
_NativeBody = Callable[[list[_native.Value]], list[_native.Value]]


def _callers_place() -> tuple[bytes, int]:
    """The file and the line of the user's own code."""
    frame, _ = callers_frame()
    return os.fsencode(frame.f_code.co_filename), frame.f_lineno


def _as_sequence(results: Any) -> Sequence[Any]:
    """A body gives one value, a tuple of them, or None."""
    if results is None:
        return ()
    return results if isinstance(results, tuple | list) else (results,)


class Builder:
    """Builds a function, and infers the type and the shape of each value.

    Each op has the Python line that added it as its location, so an error in building, folding
    or running it points there. Wherever a `Value` is taken, a number or an array will do too.
    """

    def __init__(self, *, threads: int | None = None) -> None:
        self._context = Context(threads)
        self._native = _native.Builder(self._context.native)

    def input(self, dtype: DTypeLike | Spec, shape: Sequence[int | None] | None = None) -> Value:
        """Adds an argument. Without a shape it is a scalar. An extent of None may be any."""
        spec = dtype if isinstance(dtype, Spec) else Spec(dtype, shape)
        return self._add(self._native.input, to_native_spec(spec))

    def constant(self, x: Operand) -> Value:
        """A Python number takes the type of what it meets. A large array is shared, not copied."""
        if isinstance(x, Value):
            return x
        if is_number(x):
            return self._add(self._native.scalar, x)
        if isinstance(x, np.generic):
            # The native module knows a scalar's class only once its dtype has been looked up.
            type_of(x.dtype)
            return self._add(self._native.scalar, x)
        return self._add(self._native.constant, to_tensor(x))

    def apply(
        self,
        op: str,
        *operands: Operand,
        overflow: Overflow | None = None,
        rounding: Rounding | None = None,
        to: DTypeLike | None = None,
    ) -> Value:
        """Adds any elementwise op of the dialect. The keywords are those of `evaluate`."""
        _native.check_op(op)
        modes = to_modes(overflow, rounding, None if to is None else type_of(to))
        return self._add(self._native.apply, op, self._operands(operands), modes)

    def iota(self, dtype: DTypeLike, shape: Extents, axis: int = 0) -> Value:
        """A tensor that counts from 0 along one axis."""
        return self._add(self._native.iota, type_of(dtype), self._list(shape), axis)

    def concat(self, pieces: Iterable[Operand], axis: int = 0) -> Value:
        """Joins tensors along an axis."""
        return self._add(self._native.concat, self._operands(pieces), axis)

    def custom(
        self, kernel: Kernel, /, *inputs: Operand, outputs: Sequence[Spec] = (), **attributes: Any
    ) -> Any:
        """Adds a call of a kernel. It gives a `Value`, or a tuple unless there is just one."""
        self._context.add_kernels([kernel])
        named = {name: to_native_attribute(value) for name, value in attributes.items()}
        specs = list(map(to_native_spec, outputs))
        operands = self._operands(inputs)
        return self._results(self._call(self._native.custom, kernel.name, operands, named, specs))

    def if_else(
        self, condition: Operand, if_true: Callable[[], Any], if_false: Callable[[], Any]
    ) -> Any:
        """Adds a branch. Each function builds its way, and gives a value or a tuple of them."""
        test = self._operand(condition)
        return self._with_bodies(
            lambda first, second: self._native.if_else(test, first, second), if_true, if_false
        )

    def for_loop(
        self,
        start: Operand,
        stop: Operand,
        body: Callable[..., Any],
        *initial: Operand,
        step: Operand = 1,
        carried: Sequence[Spec] = (),
    ) -> Any:
        """Adds a loop that counts up. `body(counter, *carried)` gives the next carried values.

        If their shapes change, `carried` gives looser types than those of the initial ones.
        """
        first, end, stride = self._operands([start, stop, step])
        values, specs = self._operands(initial), list(map(to_native_spec, carried))
        return self._with_bodies(
            lambda trip: self._native.for_loop(first, end, stride, values, trip, specs), body
        )

    def while_loop(
        self,
        goes_on: Callable[..., Operand],
        body: Callable[..., Any],
        *initial: Operand,
        carried: Sequence[Spec] = (),
    ) -> Any:
        """Replaces the carried values by `body(*carried)`, while `goes_on(*carried)` holds."""
        values, specs = self._operands(initial), list(map(to_native_spec, carried))
        return self._with_bodies(
            lambda test, trip: self._native.while_loop(values, test, trip, specs),
            lambda *now: self.constant(goes_on(*now)),
            body,
        )

    def function(
        self,
        name: str,
        arguments: Sequence[Spec],
        results: Sequence[Spec],
        body: Callable[..., Any],
    ) -> None:
        """Adds a private function. Its body may `call` it, but may use no value from outside."""
        takes, gives = (list(map(to_native_spec, specs)) for specs in (arguments, results))
        self._with_bodies(
            lambda native: self._native.define_function(name, takes, gives, native) or [], body
        )

    def call(self, name: str, *arguments: Operand) -> Any:
        """Adds a call of a private function."""
        return self._results(self._call(self._native.call, name, self._operands(arguments)))

    def evaluate(self, value: Operand, **options: Unpack[FoldOptions]) -> NDArray[Any] | None:
        """Folds one value now. It gives None if that is no constant, or is past `max_growth`."""
        native, checked = self._operand(value), to_fold_options(options)
        tensor = self._call(self._native.evaluate, native, checked)
        # The memory may be that of a constant which the builder still uses.
        return None if tensor is None else to_array(tensor).copy()

    def build(self, *results: Operand, name: str = "main") -> Program:
        """Makes a program whose public function gives these results.

        The builder can go on. A program has every op so far, and one with no use may still fault.
        """
        # A tuple of values, as a loop gives, is several results. One of numbers is a constant.
        only = results[0] if len(results) == 1 else None
        if isinstance(only, tuple) and any(isinstance(x, Value) for x in only):
            results = only
        return Program(self._context, self._call(self._native.build, self._operands(results), name))

    def _call(self, method: Callable[..., _Result], *arguments: Any) -> _Result:
        """Calls the native builder, at the user's line."""
        with self._context:
            self._native.at(*_callers_place())
            result = method(*arguments)
            if isinstance(result, _native.Value):
                result.check()
            return result

    def _add(self, method: Callable[..., _native.Value], *arguments: Any) -> Value:
        return Value(self, self._call(method, *arguments))

    def _operand(self, x: Operand) -> _native.Value:
        return self.constant(x)._native

    def _operands(self, operands: Iterable[Operand]) -> list[_native.Value]:
        return [self._operand(x) for x in operands]

    def _list(self, extents: Extents) -> _native.Value:
        """A shape or a bound, as a 1-D tensor."""
        if isinstance(extents, Value):
            return extents._native
        given = [extents] if isinstance(extents, int | np.integer) else extents
        entries = [x._native if isinstance(x, Value) else operator.index(x) for x in given]
        return self._add(self._native.list_of, entries)._native

    def _results(self, natives: Sequence[_native.Value]) -> Any:
        values = tuple(Value(self, native) for native in natives)
        return values[0] if len(values) == 1 else values

    def _with_bodies(
        self, add: Callable[..., list[_native.Value]], *bodies: Callable[..., Any]
    ) -> Any:
        """An exception must not pass through the native builder, so it waits until that is done."""
        place = _callers_place()
        raised: list[BaseException] = []

        def to_native(body: Callable[..., Any]) -> _NativeBody:
            def build(arguments: list[_native.Value]) -> list[_native.Value]:
                try:
                    with self._context.in_body():
                        results = body(*(Value(self, native) for native in arguments))
                        return self._operands(_as_sequence(results))
                except BaseException as error:
                    raised.append(error)
                    return [_native.Value.failed()]
                finally:
                    self._native.at(*place)

            return build

        try:
            return self._results(self._call(add, *map(to_native, bodies)))
        finally:
            if raised:
                raise raised[0] from raised[0].__cause__
