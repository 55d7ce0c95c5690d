"""Output files that appear whole or not at all."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator


class Staging:
    """A model and its data file, under their final names in a folder of their own.

    A runtime can load them from there, before they replace anything.
    """

    def __init__(self, folder: str, files: contextlib.ExitStack) -> None:
        self._folder = folder
        self._files = files
        # The data file comes first, and the model last.
        self.targets: list[str] = []

    def path_of(self, target: str) -> str:
        return os.path.join(self._folder, os.path.basename(target))

    def open(self, target: bytes) -> Callable[[memoryview], object]:
        """Returns the function that appends to the file."""
        self.targets.append(os.fsdecode(target))
        return self._files.enter_context(open(self.path_of(self.targets[-1]), "wb")).write

    def finish(self) -> None:
        self._files.close()

    def commit(self) -> None:
        for target in self.targets:
            # To replace the target of a link keeps the link.
            real = os.path.realpath(target)
            if os.path.exists(real):
                shutil.copymode(real, self.path_of(target))
            os.replace(self.path_of(target), real)


@contextlib.contextmanager
def staging_for(output: str) -> Iterator[Staging]:
    """The folder lies beside the output, so that to commit is only to rename."""
    real = os.path.realpath(output)
    if os.path.exists(real) and not os.path.isfile(real):
        raise OSError(errno.EINVAL, "The output must be an ordinary file", output)
    if os.path.exists(real) and not os.stat(real).st_mode & 0o222:
        raise PermissionError(errno.EACCES, "The output is read-only", output)
    if not os.path.isdir(os.path.dirname(real)):
        raise FileNotFoundError(errno.ENOENT, "The output's folder does not exist", output)
    with (
        tempfile.TemporaryDirectory(prefix=".pleat-", dir=os.path.dirname(real)) as folder,
        contextlib.ExitStack() as files,
    ):
        yield Staging(folder, files)
