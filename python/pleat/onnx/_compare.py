"""Runs a model and its result in ONNX Runtime, and compares their outputs."""

from __future__ import annotations

import importlib
import os
import pickle
from collections.abc import Sequence
from typing import Any

import numpy as np

from pleat.onnx._random_inputs import Run, random_runs
from pleat.onnx._verify import Comparison, Feed, Model, Verdict, VerificationError


def main(comparison: Comparison, answer_path: str) -> None:
    try:
        verdict = _compare(comparison)
    except VerificationError as error:
        verdict = Verdict(str(error))
    with open(answer_path, "wb") as answer:
        pickle.dump(verdict, answer)


def _compare(comparison: Comparison) -> Verdict:
    original = comparison.original
    before = _open(original, "the model itself")
    after = _open(comparison.result, "the result")
    names = _names(after.get_outputs())
    declared = before.get_inputs()
    if not comparison.keeps_interface:
        # The result's inputs may have had some extents fixed.
        declared += after.get_inputs()
        if not set(names) <= set(_names(before.get_outputs())):
            before = _open(_with_outputs(original, names), "the model itself", original)
    elif names != _names(before.get_outputs()):
        return Verdict(f"the result has other outputs than the model: {names}")

    if comparison.feeds is None:
        runs = random_runs(
            lambda feed: before.run(names, feed), declared, comparison.least_random_integer
        )
    else:
        runs = _given_runs(before, names, comparison.feeds)
    taken = _names(after.get_inputs() + after.get_overridable_initializers())
    for run in runs:
        try:
            found = after.run(names, {name: x for name, x in run.feed.items() if name in taken})
        except Exception as error:
            return Verdict(f"the result fails where the model runs: {error}")
        for name, x, y in zip(names, found, run.outputs, strict=True):
            if difference := _difference(x, y, comparison.tolerance):
                return Verdict(f"the output '{name}' differs: {difference}")

    for index, name in enumerate(names):
        if all(_is_all_nan(run.outputs[index]) for run in runs):
            return Verdict(warning=f"the output '{name}' was all NaN, so verifying shows little")
    return Verdict()


def _names(values: Sequence[Any]) -> list[str]:
    return [value.name for value in values]


def _is_all_nan(x: Any) -> bool:
    is_floats = isinstance(x, np.ndarray) and x.dtype.kind == "f" and x.size > 0
    return is_floats and bool(np.isnan(x).all())


def _open(model: Model, what: str, beside: Model = b"") -> Any:
    """`beside` is the model whose external data this one has."""
    runtime = importlib.import_module("onnxruntime")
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


def _given_runs(session: Any, names: list[str], feeds: Sequence[Feed]) -> list[Run]:
    if not feeds:
        raise VerificationError("there is no set of inputs to verify on")
    try:
        return [Run(feed, session.run(names, feed)) for feed in feeds]
    except Exception as error:
        raise VerificationError(f"the model fails on these inputs: {error}") from error


def _scale_of(x: Any) -> float:
    """Its largest size. A mask's large numbers must not excuse an error in the others."""
    sizes = np.abs(x[(x != 0) & (np.abs(x) < 1e9)])
    return float(min(sizes.max(), 100 * np.quantile(sizes, 0.25))) if sizes.size else 0.0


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
        is_same = np.isclose(x, y, tolerance, tolerance * _scale_of(y), equal_nan=True)
    else:
        is_same = np.asarray(x == y)
    if is_same.all():
        return None
    index = np.unravel_index(np.argmin(is_same), y.shape)
    count = is_same.size - np.count_nonzero(is_same)
    place = list(map(int, index))
    return f"at {place} it is {x[index]}, not {y[index]} ({count} of {y.size} elements)"
