"""NumPy's functions, on a builder's values."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from pleat._builder import Builder

# NumPy's other functions have the dialect's names, if it has them.
_OPS_BY_UFUNC = {
    "absolute": "abs",
    "arccos": "acos",
    "arccosh": "acosh",
    "arcsin": "asin",
    "arcsinh": "asinh",
    "arctan": "atan",
    "arctan2": "atan2",
    "arctanh": "atanh",
    "bitwise_and": "bit_and",
    "bitwise_or": "bit_or",
    "bitwise_xor": "bit_xor",
    "divide": "truediv",
    "equal": "eq",
    "fabs": "abs",
    "floor_divide": "floordiv",
    "fmod": "rem",
    "greater": "gt",
    "greater_equal": "ge",
    "invert": "bit_not",
    "isinf": "is_inf",
    "isnan": "is_nan",
    "left_shift": "shl",
    "less": "lt",
    "less_equal": "le",
    "logical_and": "and",
    "logical_not": "not",
    "logical_or": "or",
    "logical_xor": "xor",
    "maximum": "max",
    "minimum": "min",
    "multiply": "mul",
    "negative": "neg",
    "not_equal": "ne",
    "positive": "pos",
    "power": "pow",
    "remainder": "mod",
    "right_shift": "shr",
    "rint": "round",
    "subtract": "sub",
    "true_divide": "truediv",
}


# Before NumPy 1.25, `np.max` is called "amax", and so on.
_USUAL_NAMES = {"amax": "max", "amin": "min", "around": "round", "round_": "round"}
# A value has a method of the same name and meaning.
_METHODS = (
    "argmax",
    "argmin",
    "argsort",
    "broadcast_to",
    "clip",
    "cumsum",
    "max",
    "mean",
    "min",
    "prod",
    "reshape",
    "round",
    "sum",
    "take",
    "transpose",
)


def apply_ufunc(builder: Builder, ufunc: np.ufunc, operands: Sequence[Any]) -> Any:
    if ufunc is np.matmul:
        return builder.constant(operands[0]).matmul(operands[1])
    if ufunc is np.isfinite:
        return ~(builder.apply("is_nan", *operands) | builder.apply("is_inf", *operands))
    return builder.apply(_OPS_BY_UFUNC.get(ufunc.__name__, ufunc.__name__), *operands)


def apply_function(
    builder: Builder,
    function: Callable[..., Any],
    arguments: Sequence[Any],
    keywords: Mapping[str, Any],
) -> Any:
    if function is np.where:
        return builder.apply("select", *arguments)
    if function is np.concatenate:
        return builder.concat(*arguments, **keywords)
    if function is np.sort:
        return builder.constant(arguments[0]).sorted(*arguments[1:], **keywords)
    name = _USUAL_NAMES.get(function.__name__, function.__name__)
    if name in _METHODS:
        method = getattr(builder.constant(arguments[0]), name)
        return method(*arguments[1:], **keywords)
    raise TypeError(f"NumPy's {function.__name__} does not take a Value")
