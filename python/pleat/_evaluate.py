"""One op on numbers or arrays, with no program."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pleat import _native
from pleat._arrays import is_number, to_array, to_tensor, type_of
from pleat._options import Overflow, Rounding, to_modes

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike


def evaluate(
    op: str,
    /,
    *operands: ArrayLike,
    overflow: Overflow | None = None,
    rounding: Rounding | None = None,
    to: DTypeLike | None = None,
) -> Any:
    """Computes an elementwise op of the dialect, such as "add", "floordiv", "exp" or "cast".

    A Python number is a literal, which takes the type of the other operands. A NumPy scalar or
    an array has a type of its own. Literals alone give a Python number, scalars give a NumPy
    scalar, and arrays broadcast and give an array.

    `overflow` says what an integer result that does not fit does. By default a signed one raises
    an `OverflowFault`, and an unsigned one wraps. `rounding` is for "quantize", and `to` is the
    result type of "cast" and "bitcast".
    """
    has_modes = overflow is not None or rounding is not None or to is not None
    element = None if to is None else type_of(to)
    modes = to_modes(overflow, rounding, element) if has_modes else None
    result = _native.evaluate_scalars(op, operands, modes)
    return _evaluate_arrays(op, operands, modes) if result is None else result


def _evaluate_arrays(op: str, operands: tuple[ArrayLike, ...], modes: _native.Modes | None) -> Any:
    arrays = [x if is_number(x) else np.asarray(x) for x in operands]
    tensors = [_native.Tensor.of_number(x) if is_number(x) else to_tensor(x) for x in arrays]
    result = to_array(_native.evaluate_arrays(op, tensors, modes))
    if all(is_number(x) or isinstance(x, np.generic) for x in operands):
        return result[()]
    # An op that changes nothing may give its operand.
    is_operand = any(np.may_share_memory(result, x) for x in arrays)
    return result.copy() if is_operand else result
