"""The native module: Pleat's C++ interface, with Python's spelling. Only the package uses it."""

import enum
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

version: str
DYNAMIC: int

def stop_other_threads() -> int: ...

# The package looks the members of these up by name.
class Type(enum.Enum): ...  # type: ignore[misc]
class Overflow(enum.Enum): ...  # type: ignore[misc]
class Rounding(enum.Enum): ...  # type: ignore[misc]
class Combiner(enum.Enum): ...  # type: ignore[misc]
class FaultKind(enum.Enum): ...  # type: ignore[misc]
class OnFault(enum.Enum): ...  # type: ignore[misc]
class FloatFaults(enum.Enum): ...  # type: ignore[misc]
class CodeForm(enum.Enum): ...  # type: ignore[misc]

class Severity(enum.Enum):
    remark = ...
    warning = ...
    error = ...
    note = ...

class Spec:
    type: Type
    shape: list[int] | None
    is_scalar: bool
    def __init__(self, type: Type, shape: Sequence[int] | None, is_scalar: bool) -> None: ...

class Tensor:
    type: Type
    shape: list[int]
    is_splat: bool
    def __init__(
        self, type: Type, shape: Sequence[int], data: NDArray[np.uint8], is_splat: bool, /
    ) -> None: ...
    @staticmethod
    def of_number(number: object, /) -> Tensor: ...
    def bytes(self) -> NDArray[np.uint8]: ...

class Modes:
    overflow: Overflow | None
    rounding: Rounding
    to: Type | None

def add_scalar_type(type: Type, dtype: np.dtype[Any], from_bytes: object, /) -> None: ...
def evaluate_scalars(op: str, operands: tuple[object, ...], modes: Modes | None) -> Any: ...
def evaluate_arrays(op: str, operands: Sequence[Tensor], modes: Modes | None) -> Tensor: ...
def check_op(op: str, /) -> None: ...

class Diagnostic:
    severity: Severity
    notes: list[Diagnostic]
    message: bytes
    file: bytes
    name: bytes
    line: int
    column: int

class OverflowFinding:
    diagnostic: Diagnostic
    is_unbounded: bool

class OverflowCounts:
    safe: int
    may_overflow: int
    unbounded: int
    not_judged: int

class OverflowReport:
    findings: list[OverflowFinding]
    counts: OverflowCounts

class FoldOptions:
    max_growth: int
    max_total_growth: int
    resource_threshold: int
    on_fault: OnFault
    float_faults: FloatFaults
    explain: bool
    fold_dequantize: bool
    entry: str
    max_steps: int

class Target:
    def __init__(self, triple: str, cpu: str, features: str, /) -> None: ...

class ObjectOptions:
    target: Target
    prefix: str
    form: CodeForm
    is_parallel: bool
    stack_limit: int | None

class Object:
    code: bytes
    header: str

class Context:
    def __init__(self, threads: int, /) -> None: ...
    def take_diagnostics(self) -> list[Diagnostic]: ...

class Function:
    arguments: list[Spec]
    results: list[Spec]
    def call(self, arguments: Sequence[Tensor], /) -> list[Tensor]: ...
    def report(self) -> bytes: ...

class Program:
    @staticmethod
    def parse(context: Context, source: bytes, name: bytes, /) -> Program: ...
    def fold_in_place(self, options: FoldOptions, warn_on_wrap: bool, summary: bool, /) -> None: ...
    def optimize(self, options: FoldOptions, /) -> None: ...
    def overflow_report(self, list_unbounded: bool, /) -> OverflowReport: ...
    def compile(self, entry: str, device: str, accept_inexact: bool, /) -> Function: ...
    def compile_object(self, options: ObjectOptions, /) -> Object: ...
    def text(self, with_locations: bool, /) -> str: ...

Attribute: TypeAlias = bool | int | float | str | Type | list[int] | list[float] | Tensor
_Attributes: TypeAlias = Mapping[str, Attribute]

def add_kernel(
    context: Context,
    name: str,
    is_pure: bool,
    input_types: Mapping[int, Sequence[Type]],
    compute: Callable[[list[Tensor], _Attributes, list[Spec]], list[Tensor]],
    infer_shapes: Callable[[list[Spec], _Attributes], list[Spec]] | None,
) -> None: ...

class Value:
    @staticmethod
    def failed() -> Value: ...
    def check(self) -> None: ...

class Builder:
    def __init__(self, context: Context, /) -> None: ...
    def at(self, file: bytes, line: int, /) -> None: ...
    def spec_of(self, value: Value, /) -> Spec: ...
    def evaluate(self, value: Value, options: FoldOptions, /) -> Tensor | None: ...
    def build(self, results: Sequence[Value], name: str, /) -> Program: ...
    # The ops, which take what those of the C++ `GraphBuilder` do.
    def __getattr__(self, op: str) -> Callable[..., Any]: ...

class ShapeOptions:
    def __init__(self, inputs: Mapping[str, Sequence[int]], is_trusting: bool, /) -> None: ...

class ModelOptions:
    fold: FoldOptions
    shapes: ShapeOptions
    named_extents: dict[str, int]
    outputs: list[str]
    freezes_initializers: bool
    strips_metadata: bool
    optimizes: bool
    is_exact: bool
    def keeps_interface(self) -> bool: ...

class Summary:
    ops_before: dict[bytes, int]
    ops_after: dict[bytes, int]
    bytes_before: int
    bytes_after: int
    overridable_weights: int

def fold_onnx(
    path: bytes,
    model: bytes | None,
    output: bytes,
    options: ModelOptions,
    open: Callable[[bytes], Callable[[memoryview], object]],
    reported: list[bytes],
) -> Summary: ...
def import_onnx(
    path: bytes, model: bytes | None, options: ModelOptions, reported: list[bytes]
) -> str: ...
def run_command(
    name: str,
    words: Sequence[bytes],
    verify: Callable[[bytes, bytes, list[tuple[bytes, bytes]], bool], str | None],
    /,
) -> int: ...
