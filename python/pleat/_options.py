"""Keyword options, as the native module's. Their defaults are stated there."""

from __future__ import annotations

import enum
import functools
from collections.abc import Mapping
from typing import Any, Literal, TypedDict, TypeVar

from pleat import _native
from pleat._errors import InputError

Overflow = Literal["check", "wrap", "saturate"]
Rounding = Literal["half_even", "half_away"]

_Choice = TypeVar("_Choice", bound=enum.Enum)


class Limits(TypedDict, total=False):
    """The options of folding that ONNX models have too. docs/passes.md describes them."""

    max_growth: int
    max_total_growth: int
    max_steps: int
    fold_dequantize: bool
    float_faults: Literal["ignore", "warn", "error"]
    explain: bool


class FoldOptions(Limits, total=False):
    """The options of `--pleat-fold`."""

    resource_threshold: int
    on_fault: Literal["auto", "error", "warn", "ignore"]


def choice(choices: type[_Choice], name: str, option: str) -> _Choice:
    if name not in choices.__members__:
        raise InputError(f"{option} is one of {', '.join(choices.__members__)}, not {name!r}")
    return choices[name]


def to_fold_options(
    given: Mapping[str, Any], known: Any = FoldOptions, entry: str | None = None
) -> _native.FoldOptions:
    """`known` is the `TypedDict` that lists the options which may be given."""
    options = _native.FoldOptions()
    options.entry = entry or ""
    for name, value in given.items():
        if name not in known.__optional_keys__:
            raise TypeError(f"got an unexpected keyword argument {name!r}")
        default = getattr(options, name)
        if isinstance(default, enum.Enum):
            value = choice(type(default), value, name)
        elif not hasattr(value, "__index__"):
            raise TypeError(f"{name} takes {type(default).__name__}, not {value!r}")
        elif abs(value) >= 2**63:
            raise InputError(f"{name} does not fit in 64 bits")
        setattr(options, name, type(default)(value))
    return options


def to_overflow(mode: Overflow | None) -> _native.Overflow | None:
    return None if mode is None else choice(_native.Overflow, mode, "overflow")


# Making them would take most of a scalar op's time.
@functools.cache
def to_modes(
    overflow: Overflow | None, rounding: Rounding | None, to: _native.Type | None
) -> _native.Modes:
    modes = _native.Modes()
    modes.overflow = to_overflow(overflow)
    modes.to = to
    if rounding is not None:
        modes.rounding = choice(_native.Rounding, rounding, "rounding")
    return modes
