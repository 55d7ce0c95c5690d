"""Folds and optimizes ONNX models, as `pleat-onnx` does.

A model is an `onnx.ModelProto`, its serialized bytes, or a path. The packages `onnx` and
`onnxruntime` are needed only to get a `ModelProto` back, and to verify.
"""

from pleat.onnx._models import Options, Summary, fold, optimize, to_mlir
from pleat.onnx._verify import VerificationError

__all__ = ["Options", "Summary", "VerificationError", "fold", "optimize", "to_mlir"]
