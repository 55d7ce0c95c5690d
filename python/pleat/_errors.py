"""Exceptions, warnings and diagnostics."""

from __future__ import annotations

import dataclasses
import os
import sys
import threading
import types
import warnings

from pleat import _native

_PACKAGE_FOLDER = os.path.join(os.path.dirname(__file__), "")


@dataclasses.dataclass(frozen=True)
class Location:
    """A place in a program's source. A part that is not known is empty or 0."""

    file: str = ""
    line: int = 0
    column: int = 0
    name: str = ""

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{place} ({self.name})" if place and self.name else place or self.name


@dataclasses.dataclass(frozen=True)
class Diagnostic:
    """What Pleat says of one place, with notes on other places."""

    location: Location
    message: str
    notes: tuple[Diagnostic, ...] = ()

    def __str__(self) -> str:
        place = str(self.location)
        own = f"{place}: {self.message}" if place else self.message
        return "\n  note: ".join([own, *map(str, self.notes)])


class Error(Exception):
    """The base of Pleat's exceptions. `diagnostics` has each error that the call found."""

    diagnostics: tuple[Diagnostic, ...] = ()

    @property
    def location(self) -> Location | None:
        """Where the first error is, if it has a place."""
        return self.diagnostics[0].location if self.diagnostics else None


class InputError(Error, ValueError):
    """A program, a model, an argument or an option is not valid."""


class Fault(Error):
    """An op has no result. `kind` says why, as in "overflow" or "division_by_zero"."""

    kind: str = ""


class OverflowFault(Fault, OverflowError):
    """An integer result does not fit its type."""


class DivisionByZeroFault(Fault, ZeroDivisionError):
    """An integer is divided by zero."""


class IndexFault(Fault, IndexError):
    """An index is out of range."""


class ValueFault(Fault, ValueError):
    """Shapes do not fit, a cast is invalid, or an operand is outside its op's domain."""


class MemoryFault(Fault, MemoryError):
    """A result does not fit in memory."""


class KernelFault(Fault, RuntimeError):
    """A custom kernel failed. What it raised is the `__cause__`."""


class PleatWarning(UserWarning):
    """Something that does not stop the work, such as a fault in a branch that may never run."""


class Remark(PleatWarning):
    """What `explain` and `summary` report."""


_FAULT_CLASSES: dict[str, type[Fault]] = {
    "overflow": OverflowFault,
    "division_by_zero": DivisionByZeroFault,
    "index_out_of_range": IndexFault,
    "out_of_memory": MemoryFault,
    "kernel_failed": KernelFault,
}


class _Causes(threading.local):
    """What a callback last raised on this thread, until an error takes it as its cause."""

    last: BaseException | None = None


_causes = _Causes()


def note_cause(error: BaseException) -> str:
    """The native module calls this with what a callback raised, and reports the text."""
    _causes.last = error
    return f"{type(error).__name__}: {error}".encode(errors="backslashreplace").decode()


def take_cause() -> BaseException | None:
    cause, _causes.last = _causes.last, None
    return cause


def error_for(
    kind: _native.FaultKind | None, message: bytes, fault: _native.Diagnostic | None
) -> Error:
    """The native module calls this to turn a status into an exception."""
    error: Error = InputError(decoded(message))
    if kind is not None:
        error = _FAULT_CLASSES.get(kind.name, ValueFault)(decoded(message))
        error.kind = kind.name
    if fault is not None:
        error.diagnostics = (to_diagnostic(fault),)
    if cause := take_cause():
        error.__cause__ = cause
    return error


def decoded(text: bytes) -> str:
    return text.decode(errors="backslashreplace")


def to_diagnostic(native: _native.Diagnostic) -> Diagnostic:
    location = Location(os.fsdecode(native.file), native.line, native.column, decoded(native.name))
    return Diagnostic(location, decoded(native.message), tuple(map(to_diagnostic, native.notes)))


def callers_frame() -> tuple[types.FrameType, int]:
    """The innermost frame of the user's own code, and how many frames lie inside it."""
    frame, depth = sys._getframe(1), 0
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE_FOLDER):
        frame, depth = frame.f_back, depth + 1
    return frame, depth


def warn(message: str, is_remark: bool = False) -> None:
    """Issues a warning at the user's call."""
    _, depth = callers_frame()
    warnings.warn(message, Remark if is_remark else PleatWarning, stacklevel=depth + 1)


def warn_of(diagnostic: Diagnostic, is_remark: bool = False) -> None:
    """Issues a warning at the diagnostic's own line if that is Python, or else at the call."""
    place = diagnostic.location
    if not place.file.endswith(".py") or not place.line:
        warn(str(diagnostic), is_remark)
        return
    message = str(dataclasses.replace(diagnostic, location=Location()))
    warnings.warn_explicit(message, Remark if is_remark else PleatWarning, place.file, place.line)
