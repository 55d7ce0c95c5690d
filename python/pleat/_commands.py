"""The programs, as the commands that the wheel installs."""

from __future__ import annotations

import ctypes
import os
import signal
import sys

from pleat import _native
from pleat.onnx import _verify


def _run(name: str) -> int:
    # Python's own handlers would wait for the program to end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return _native.run_command(name, list(map(os.fsencode, sys.argv[1:])), _verify.check_draft)


def _run_with_kernels(name: str) -> int:
    # A library of kernels finds Pleat's C interface among the process's global symbols.
    ctypes.CDLL(_native.__file__, os.RTLD_GLOBAL)
    return _run(name)


def opt() -> int:
    return _run_with_kernels("pleat-opt")


def run() -> int:
    return _run_with_kernels("pleat-run")


def compile() -> int:
    return _run("pleat-compile")


def onnx() -> int:
    return _run("pleat-onnx")
