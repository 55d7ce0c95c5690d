"""What the tests share."""

import contextlib
import os
import pathlib
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
import warnings

import numpy as np

ROOT = pathlib.Path(__file__).resolve().parents[2]

# It never ends, since a number that is doubled stays even.
ENDLESS = """
func.func @main(%start: i64) -> i64 {
  %one = arith.constant 1 : i64
  %six = arith.constant 6 : i64
  %end = scf.while (%x = %start) : (i64) -> i64 {
    %goes_on = arith.cmpi ne, %x, %one : i64
    scf.condition(%goes_on) %x : i64
  } do {
  ^bb0(%x: i64):
    %next = arith.muli %x, %six : i64
    scf.yield %next : i64
  }
  return %end : i64
}"""


class Case(unittest.TestCase):
    """A warning that a test does not expect is an error."""

    def setUp(self):
        catcher = warnings.catch_warnings()
        catcher.__enter__()
        self.addCleanup(catcher.__exit__, None, None, None)
        warnings.filterwarnings("error", category=UserWarning)

    def folder(self):
        folder = tempfile.TemporaryDirectory(suffix=" é")
        self.addCleanup(folder.cleanup)
        return pathlib.Path(folder.name)

    def assertSame(self, found, wanted):
        """The same dtype, shape and bits."""
        found, wanted = np.asarray(found), np.asarray(wanted)
        self.assertEqual((found.dtype, found.shape), (wanted.dtype, wanted.shape))
        self.assertEqual(found.tobytes(), wanted.tobytes(), f"{found} is not {wanted}")


def next_line():
    """The number of the line after the caller's."""
    return sys._getframe(1).f_lineno + 1


def run_python(code, *arguments, **options):
    command = [sys.executable, "-B", "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


@contextlib.contextmanager
def ctrl_c_soon():
    """The signal comes from a Python thread, which can run only if the GIL is free."""
    # A program that was started in the background ignores the signal.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)
