"""A native context, whose diagnostics become warnings and exceptions."""

from __future__ import annotations

import atexit
import contextlib
import operator
import threading
import time
from collections.abc import Iterable, Iterator
from types import TracebackType

from pleat import _native
from pleat._errors import Error, InputError, take_cause, to_diagnostic, warn_of
from pleat._kernels import Kernel, add_kernel

# Some steps cannot be interrupted, and a kernel may never return.
_SECONDS_TO_STOP = 5


@atexit.register
def _stop_daemon_threads() -> None:
    deadline = time.monotonic() + _SECONDS_TO_STOP
    while _native.stop_other_threads() and time.monotonic() < deadline:
        time.sleep(0.01)


class Context:
    """Each native call on the context or on what it holds stands in a `with` block."""

    def __init__(self, threads: int | None = None) -> None:
        self.native = _native.Context(operator.index(threads or 0))
        # The native context refers to them only weakly.
        self.kernels: set[Kernel] = set()
        # A native context serves one thread at a time.
        self._lock = threading.RLock()
        self._is_in_call = False

    def add_kernels(self, kernels: Iterable[Kernel]) -> None:
        for kernel in kernels:
            if kernel not in self.kernels:
                with self:
                    add_kernel(self.native, kernel)
                self.kernels.add(kernel)

    @contextlib.contextmanager
    def in_body(self) -> Iterator[None]:
        """The builder expects calls from the body of a loop, a branch or a function."""
        self._is_in_call = False
        try:
            yield
        finally:
            self._is_in_call = True

    def __enter__(self) -> None:
        self._lock.acquire()
        if self._is_in_call:
            self._lock.release()
            raise InputError("a kernel cannot use the builder or the program that is calling it")
        self._is_in_call = True

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        logged = self.native.take_diagnostics()
        self._is_in_call = False
        self._lock.release()
        # A kernel's exception that led to no error must not pass for a later one's cause.
        take_cause()
        if error and not isinstance(error, Error):
            return
        errors = [each for each in logged if each.severity == _native.Severity.error]
        if isinstance(error, Error) and errors:
            error.diagnostics = tuple(map(to_diagnostic, errors))
        for each in logged:
            if each.severity != _native.Severity.error:
                warn_of(to_diagnostic(each), each.severity == _native.Severity.remark)
