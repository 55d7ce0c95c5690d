"""Pleat, a constant folder for graph compilers.

`evaluate` computes one op. `fold`, `compile`, `compile_object` and `check_overflow` take a
program: MLIR, what JAX has lowered, or what a `Builder` has built. `pleat.onnx` takes ONNX models.
"""

from pleat import _native, onnx
from pleat._arrays import Spec
from pleat._builder import Builder
from pleat._errors import (
    Diagnostic,
    DivisionByZeroFault,
    Error,
    Fault,
    IndexFault,
    InputError,
    KernelFault,
    Location,
    MemoryFault,
    OverflowFault,
    PleatWarning,
    Remark,
    ValueFault,
)
from pleat._evaluate import evaluate
from pleat._function import Function
from pleat._kernels import Kernel, kernel
from pleat._programs import (
    Object,
    OverflowFinding,
    OverflowReport,
    check_overflow,
    compile,
    compile_object,
    fold,
    optimize,
)
from pleat._sources import Program
from pleat._values import Value

__version__: str = _native.version

__all__ = [
    "Builder",
    "Diagnostic",
    "DivisionByZeroFault",
    "Error",
    "Fault",
    "Function",
    "IndexFault",
    "InputError",
    "Kernel",
    "KernelFault",
    "Location",
    "MemoryFault",
    "Object",
    "OverflowFault",
    "OverflowFinding",
    "OverflowReport",
    "PleatWarning",
    "Program",
    "Remark",
    "Spec",
    "Value",
    "ValueFault",
    "check_overflow",
    "compile",
    "compile_object",
    "evaluate",
    "fold",
    "kernel",
    "onnx",
    "optimize",
]

# So a traceback says `pleat.OverflowFault`, as the user would write it.
for _public in map(globals().get, __all__):
    if isinstance(_public, type) and issubclass(_public, Exception):
        _public.__module__ = __name__
