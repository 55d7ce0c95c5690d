"""Checks a result against its model, in a process of its own.

ONNX Runtime does not stop on Ctrl-C, and it dies of an integer that is divided by zero.
"""

from __future__ import annotations

import dataclasses
import importlib.util
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pleat._errors import Error, warn
from pleat.onnx._files import staging_for

# A path, or the serialized model.
Model = str | bytes
Feed = Mapping[str, Any]
Inputs = Feed | Sequence[Feed]

_CHILD = """
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
from pleat.onnx._compare import main
main(pickle.load(sys.stdin.buffer), sys.argv[1])
"""


class VerificationError(Error):
    """The result differs from the model, or ONNX Runtime cannot tell whether it does."""

    __module__ = "pleat.onnx"


@dataclasses.dataclass(frozen=True)
class Comparison:
    original: Model
    result: Model
    # Whether the result must have the same inputs and outputs, as no option has changed them.
    keeps_interface: bool
    # None for random ones.
    feeds: Sequence[Feed] | None = None
    tolerance: float | None = None
    least_random_integer: int = 0


@dataclasses.dataclass(frozen=True)
class Verdict:
    error: str = ""
    warning: str = ""


def check_same(comparison: Comparison) -> None:
    verdict = _judge(comparison)
    if verdict.error:
        raise VerificationError(verdict.error)
    if verdict.warning:
        warn(verdict.warning)


def check_draft(
    model: bytes, inputs_file: bytes, files: list[tuple[bytes, bytes]], keeps_interface: bool
) -> str | None:
    """For `pleat-onnx --verify`. Returns the error, if there is one."""
    # An exception removes the draft, and stops the other process.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    try:
        feeds = _read_inputs(os.fsdecode(inputs_file)) if inputs_file else None
        output = os.fsdecode(files[-1][1])
        with staging_for(output) as staging:
            # The model names its data file, so both need their final names for a while.
            staged = {temporary: staging.path_of(os.fsdecode(final)) for temporary, final in files}
            for temporary, path in staged.items():
                os.rename(temporary, path)
            result = staging.path_of(output)
            verdict = _judge(Comparison(os.fsdecode(model), result, keeps_interface, feeds))
            for temporary, path in staged.items():
                os.rename(path, temporary)
    except (ImportError, OSError, ValueError, zipfile.BadZipFile) as error:
        verdict = Verdict(str(error))
    except KeyboardInterrupt:
        verdict = Verdict("interrupted")
    if verdict.warning:
        print(f"pleat-onnx: warning: {verdict.warning}", file=sys.stderr)
    if not verdict.error:
        return None
    return f"--verify: {verdict.error}".encode(errors="backslashreplace").decode()


def _judge(comparison: Comparison) -> Verdict:
    if not importlib.util.find_spec("onnxruntime"):
        raise ImportError("verifying needs the package onnxruntime")
    with tempfile.NamedTemporaryFile() as answer:
        child = subprocess.run(
            [sys.executable, "-I", "-c", _CHILD, answer.name],
            input=pickle.dumps(sys.path) + pickle.dumps(comparison),
            capture_output=True,
            check=False,
        )
        if child.returncode == 0:
            verdict: Verdict = pickle.load(answer)
            return verdict
    may_have_drawn_zero = comparison.feeds is None and comparison.least_random_integer == 0
    if child.returncode == -signal.SIGFPE and may_have_drawn_zero:
        return _judge(dataclasses.replace(comparison, least_random_integer=1))
    if child.returncode < 0:
        return Verdict(f"ONNX Runtime crashed: {signal.strsignal(-child.returncode)}")
    last_line = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return Verdict(f"ONNX Runtime could not be run: {last_line}")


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
