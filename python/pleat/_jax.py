"""What JAX lowers and exports. JAX is imported only if the user has such a program."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pleat._errors import InputError

_BYTECODE_MAGIC = b"ML\xefR"


def is_lowered(source: object) -> bool:
    return "jax" in sys.modules and isinstance(source, sys.modules["jax"].stages.Lowered)


def is_exported(source: object) -> bool:
    return "jax" in sys.modules and hasattr(source, "mlir_module_serialized")


def text_of(source: Any) -> str:
    """With the locations, which name the user's own Python lines."""
    return str(source.as_text(debug_info=True) if is_lowered(source) else source.mlir_module())


def decoded(data: bytes) -> Any:
    """What JAX makes of StableHLO's binary forms: an MLIR module, an `Exported`, or else None."""
    if not importlib.util.find_spec("jax"):
        return None
    export = importlib.import_module("jax.export")
    extended = importlib.import_module("jax.extend.mlir")
    context = importlib.import_module("jax.interpreters.mlir").make_ir_context()
    try:
        if not data.startswith(_BYTECODE_MAGIC):
            return export.deserialize(bytearray(data))
        # This also reads bytecode in StableHLO's own encoding.
        return extended.deserialize_portable_artifact(data, context)
    except ImportError:
        raise
    # Each decoder has exceptions of its own.
    except Exception as error:
        raise InputError(f"JAX cannot decode the StableHLO bytecode: {error}") from error


class Convention:
    """JAX passes trees of arrays, and leaves out the arguments that a function does not use."""

    def __init__(self, source: Any) -> None:
        self._jax = importlib.import_module("jax")
        self._arguments = source.in_tree
        self._results = source.out_tree
        self._leading: list[Any] = []
        if is_lowered(source):
            # JAX has no public way to tell them of a `Lowered`.
            self._kept = sorted(source._lowering.compile_args["kept_var_idx"])
        else:
            self._kept = list(source.module_kept_var_idx)
            # An export for several platforms is told first which one it runs on.
            if len(platforms := source.platforms) > 1:
                self._leading = [platforms.index("cpu") if "cpu" in platforms else 0]

    def flatten(self, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> list[Any]:
        leaves, tree = self._jax.tree_util.tree_flatten((tuple(arguments), dict(keywords)))
        if tree != self._arguments:
            raise TypeError(f"the function was lowered for {self._arguments}, but got {tree}")
        return self._leading + [self._to_argument(leaves[index]) for index in self._kept]

    def unflatten(self, results: list[Any]) -> Any:
        return self._jax.tree_util.tree_unflatten(self._results, results)

    def _to_argument(self, leaf: Any) -> Any:
        jax = self._jax
        if isinstance(leaf, np.ndarray | np.generic):
            # Unless its 64-bit types are on, JAX takes a `float64` array for a `float32` one.
            return leaf.astype(jax.dtypes.canonicalize_dtype(leaf.dtype), copy=False)
        if isinstance(leaf, jax.Array) and jax.dtypes.issubdtype(leaf.dtype, jax.dtypes.prng_key):
            return jax.random.key_data(leaf)
        return leaf
