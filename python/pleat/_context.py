"""A native context, whose diagnostics become warnings and exceptions."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from types import TracebackType

from pleat import _native
from pleat._errors import Error, take_cause, to_diagnostic, warn_of
from pleat._kernels import Kernel, add_kernel


class Context:
    """Each native call on the context or on what it holds stands in a `with` block."""

    def __init__(self, threads: int | None = None) -> None:
        self.native = _native.Context(threads or 0)
        self._kernels: set[Kernel] = set()
        # A native context serves one thread at a time.
        self._lock = threading.RLock()

    def add_kernels(self, kernels: Iterable[Kernel]) -> None:
        for kernel in kernels:
            if kernel not in self._kernels:
                with self:
                    add_kernel(self.native, kernel)
                self._kernels.add(kernel)

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        logged = self.native.take_diagnostics()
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
