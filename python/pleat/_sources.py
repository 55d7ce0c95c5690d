"""The forms in which a program may be given."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any, Protocol

from pleat import _jax, _native
from pleat._context import Context
from pleat._errors import InputError
from pleat._kernels import Kernel

_FILE_SUFFIXES = (".mlir", ".mlirbc")


class Program:
    """A module of MLIR that a `Builder` has built. `str` gives its text.

    `fold`, `optimize` and the compilers work on it in place, and it keeps its meaning.
    """

    def __init__(
        self,
        context: Context,
        native: _native.Program,
        convention: _jax.Convention | None = None,
    ) -> None:
        self._context = context
        self._native = native
        self._convention = convention

    def text(self, *, locations: bool = False) -> str:
        """Its MLIR text, with the location of each op if `locations` is set."""
        with self._context:
            return self._native.text(locations)

    def __str__(self) -> str:
        return self.text()


class Lowered(Protocol):
    """What `jax.jit(f).lower(x)` gives."""

    def as_text(self) -> str: ...


class Exported(Protocol):
    """What `jax.export.export(f)(x)` gives."""

    def mlir_module(self) -> str: ...


class MlirModule(Protocol):
    """A module of MLIR's own Python bindings."""

    @property
    def operation(self) -> Any: ...


Source = (
    str
    | bytes
    | bytearray
    | memoryview
    | os.PathLike[str]
    | Program
    | Lowered
    | Exported
    | MlirModule
)


def load(source: Source, kernels: Iterable[Kernel], threads: int | None) -> Program:
    if isinstance(source, Program):
        if threads is not None:
            raise InputError("a built program has the threads of its Builder")
        source._context.add_kernels(kernels)
        return source
    context = Context(threads)
    context.add_kernels(kernels)
    if isinstance(source, os.PathLike) or (isinstance(source, str) and _is_path(source)):
        if os.fsdecode(source).endswith(".onnx"):
            raise InputError(f"{os.fsdecode(source)}: an ONNX model is for the calls of pleat.onnx")
        with open(source, "rb") as file:
            return _parse_bytes(context, file.read(), os.fsencode(source))
    if isinstance(source, bytes | bytearray | memoryview):
        return _parse_bytes(context, bytes(source), b"<bytes>")
    return _parse_object(context, source)


def _is_path(text: str) -> bool:
    is_one_line = "\n" not in text and "{" not in text and "\0" not in text
    return is_one_line and (text.endswith(_FILE_SUFFIXES) or os.path.isfile(text))


def _parse(context: Context, data: bytes, name: bytes) -> _native.Program:
    with context:
        return _native.Program.parse(context.native, data, name)


def _parse_bytes(context: Context, data: bytes, name: bytes) -> Program:
    try:
        return Program(context, _parse(context, data, name))
    except InputError as error:
        # Pleat recognizes the forms that only StableHLO's own library can decode.
        decoded = _jax.decoded(data) if "With JAX" in str(error) else None
        if decoded is None:
            raise
    return _parse_object(context, decoded)


def _parse_object(context: Context, source: Any) -> Program:
    convention = None
    if isinstance(source, str):
        text = source
    elif _jax.is_lowered(source) or _jax.is_exported(source):
        text, convention = _jax.text_of(source), _jax.Convention(source)
    elif hasattr(source, "operation"):
        text = source.operation.get_asm(enable_debug_info=True)
    else:
        raise TypeError(
            "a program is MLIR text or bytes, a path, a pleat.Program, or what JAX has lowered or "
            f"exported, not a {type(source).__name__}"
        )
    data = text.encode(errors="surrogateescape")
    return Program(context, _parse(context, data, b"<text>"), convention)
