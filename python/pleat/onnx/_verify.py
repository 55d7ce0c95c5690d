"""Runs a model and its result in ONNX Runtime, and compares their outputs."""

from __future__ import annotations

import importlib
import os
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from pleat._errors import Error
from pleat.onnx._files import staging_for

# A path, or the serialized model.
Model = str | bytes
Inputs = Mapping[str, Any] | Sequence[Mapping[str, Any]]

# A model may need its extents to be large, or equal, or far apart. So for each of these, all
# extents but the batch are given that size, and then some are chosen at random up to it.
_SIZES = (3, 8, 1, 32, 64, 224)
_TRIES_FOR_EACH_SIZE = 6
_WANTED_SETS = 2

_DTYPES = {"float": "float32", "double": "float64"}


class VerificationError(Error):
    """The result differs from the model, or ONNX Runtime cannot tell whether it does."""

    __module__ = "pleat.onnx"


def check_same(
    original: Model, result: Model, inputs: Inputs | None, tolerance: float | None
) -> None:
    runtime = _import_runtime()
    before = _open(runtime, original, "the model itself")
    after = _open(runtime, result, "the result")
    names = [output.name for output in after.get_outputs()]
    if not set(names) <= {output.name for output in before.get_outputs()}:
        before = _open(runtime, _with_outputs(original, names), "the model itself", original)

    taken = {each.name for each in after.get_inputs() + after.get_overridable_initializers()}
    for feed, wanted in _runs(before, after, names, inputs):
        try:
            found = after.run(names, {name: feed[name] for name in feed if name in taken})
        except Exception as error:
            raise VerificationError(f"the result fails where the model runs: {error}") from error
        for name, x, y in zip(names, found, wanted, strict=True):
            if difference := _difference(x, y, tolerance):
                raise VerificationError(f"the output '{name}' differs: {difference}")


def check_draft(model: bytes, inputs_file: bytes, files: list[tuple[bytes, bytes]]) -> str | None:
    """For `pleat-onnx --verify`. Returns the error, if there is one."""
    output = os.fsdecode(files[-1][1])
    try:
        inputs = _read_inputs(os.fsdecode(inputs_file)) if inputs_file else None
        with staging_for(output) as staging:
            # The model names its data file, so both need their final names for a while.
            staged = {temporary: staging.path_of(os.fsdecode(final)) for temporary, final in files}
            for temporary, path in staged.items():
                os.rename(temporary, path)
            check_same(os.fsdecode(model), staging.path_of(output), inputs, None)
            for temporary, path in staged.items():
                os.rename(path, temporary)
    except (Error, ImportError, OSError, ValueError, zipfile.BadZipFile) as error:
        return f"--verify: {error}".encode(errors="backslashreplace").decode()
    return None


def _read_inputs(path: str) -> list[dict[str, Any]]:
    """Keys such as "1:x" and "2:x" give several sets."""
    with open(path, "rb") as file:
        if not zipfile.is_zipfile(file):
            raise ValueError(f"'{path}' is no .npz file, with an array for each input's name")
    with np.load(path) as archive:
        arrays = dict(archive)
    if not all(key.partition(":")[0].isdigit() and ":" in key for key in arrays):
        return [arrays]
    sets: dict[str, dict[str, Any]] = {}
    for key, array in arrays.items():
        number, _, name = key.partition(":")
        sets.setdefault(number, {})[name] = array
    return list(sets.values())


def _import_runtime() -> Any:
    try:
        return importlib.import_module("onnxruntime")
    except ImportError as error:
        raise ImportError("verifying needs the package onnxruntime") from error


def _open(runtime: Any, model: Model, what: str, beside: Model = b"") -> Any:
    """`beside` is the model whose external data this one has."""
    options = runtime.SessionOptions()
    options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4
    if isinstance(beside, str):
        folder = os.path.dirname(os.path.abspath(beside))
        options.add_session_config_entry(
            "session.model_external_initializers_file_folder_path", folder
        )
    try:
        return runtime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    # ONNX Runtime's exceptions have no base class of their own.
    except Exception as error:
        raise VerificationError(f"ONNX Runtime cannot load {what}: {error}") from error


def _with_outputs(model: Model, names: list[str]) -> bytes:
    onnx = importlib.import_module("onnx")
    if isinstance(model, bytes):
        message = onnx.load_from_string(model)
    else:
        message = onnx.load(model, format="protobuf", load_external_data=False)
    del message.graph.output[:]
    message.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, names))
    return bytes(message.SerializeToString())


def _runs(
    before: Any, after: Any, names: list[str], inputs: Inputs | None
) -> Iterator[tuple[Mapping[str, Any], list[Any]]]:
    """Sets of inputs on which the original runs, each with what it gives."""
    if inputs is not None:
        sets = [inputs] if isinstance(inputs, Mapping) else inputs
        if not sets:
            raise VerificationError("there is no set of inputs to verify on")
        for feed in sets:
            try:
                yield feed, before.run(names, feed)
            except Exception as error:
                raise VerificationError(f"the model fails on these inputs: {error}") from error
        return

    count, failure = 0, None
    for feed in _random_inputs(before, after):
        try:
            wanted = before.run(names, feed)
        except Exception as error:
            failure = failure or error
            continue
        yield feed, wanted
        count += 1
        if count == _WANTED_SETS:
            return
    if count == 0:
        raise VerificationError(f"the model fails on random inputs, so give some: {failure}")


def _random_inputs(before: Any, after: Any) -> Iterator[dict[str, Any]]:
    random = np.random.default_rng(0)
    # The result's inputs may have had some extents fixed.
    declared = {each.name: each for each in before.get_inputs() + after.get_inputs()}
    has_free_extents = any(not isinstance(n, int) for each in declared.values() for n in each.shape)
    for size in _SIZES if has_free_extents else _SIZES[:1]:
        for attempt in range(_TRIES_FOR_EACH_SIZE):
            chosen: dict[object, int] = {}
            feed = {}
            for name, each in declared.items():
                shape = []
                for axis, extent in enumerate(each.shape):
                    if not isinstance(extent, int):
                        usual = min(size, 2) if axis == 0 else size
                        pick = usual if attempt == 0 else int(random.integers(1, usual + 1))
                        # Extents of one name, or else at one axis, are most likely equal.
                        extent = chosen.setdefault(extent or axis, pick)
                    shape.append(extent)
                feed[name] = _random_array(random, name, each.type, shape)
            yield feed


def _random_array(random: np.random.Generator, name: str, kind: str, shape: list[int]) -> Any:
    element = kind.removeprefix("tensor(").removesuffix(")")
    element = _DTYPES.get(element, element)
    if element in ("float16", "float32", "float64"):
        return random.standard_normal(shape).astype(element)
    if element in ("int8", "uint8"):
        return np.asarray(random.integers(0, 128, shape)).astype(element)
    # A wider integer is most often an index or a mask.
    if element in ("bool", "int16", "int32", "int64", "uint16", "uint32", "uint64"):
        return np.asarray(random.integers(0, 2, shape)).astype(element)
    raise VerificationError(f"there are no random values for the {kind} '{name}', so give inputs")


def _difference(found: Any, wanted: Any, tolerance: float | None) -> str | None:
    """Says how two outputs differ, if they do. They are tensors, sequences or maps."""
    if isinstance(wanted, dict) and isinstance(found, dict) and found.keys() == wanted.keys():
        found, wanted = [found[key] for key in wanted], list(wanted.values())
    if isinstance(wanted, list):
        if len(found) != len(wanted):
            return f"it has {len(found)} items, not {len(wanted)}"
        differences = (_difference(x, y, tolerance) for x, y in zip(found, wanted, strict=True))
        return next(filter(None, differences), None)

    x, y = np.asarray(found), np.asarray(wanted)
    if (x.dtype, x.shape) != (y.dtype, y.shape):
        return f"it is {x.dtype}{list(x.shape)}, not {y.dtype}{list(y.shape)}"
    if y.dtype.kind == "f":
        if tolerance is None:
            tolerance = 1e-2 if y.itemsize == 2 else 1e-4
        x, y = x.astype(np.float64), y.astype(np.float64)
        # A mask's huge number must not excuse an error in the other elements.
        ordinary = np.abs(y[np.abs(y) < 1e9])
        is_same = np.isclose(x, y, tolerance, tolerance * ordinary.max(initial=0), equal_nan=True)
    else:
        is_same = np.asarray(x == y)
    if is_same.all():
        return None
    index = np.unravel_index(np.argmin(is_same), y.shape)
    count = is_same.size - np.count_nonzero(is_same)
    place = list(map(int, index))
    return f"at {place} it is {x[index]}, not {y[index]} ({count} of {y.size} elements)"
