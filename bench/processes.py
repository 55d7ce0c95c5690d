"""Measures a whole process, or reads the figures that it prints."""

import re
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass
class Cost:
    wall_ms: float
    cpu_ms: float
    megabytes: float


def cost_of(command: Command) -> Cost:
    """GNU time starts the command, since a child begins with its parent's peak memory."""
    with tempfile.NamedTemporaryFile("r") as figures:
        timed = ["/usr/bin/time", "-o", figures.name, "-f", "%U %S %M", *command]
        start = time.perf_counter()
        subprocess.run(timed, check=True, capture_output=True)
        wall = time.perf_counter() - start
        user, system, kibibytes = map(float, figures.read().split())
    return Cost(1000 * wall, 1000 * (user + system), kibibytes * 1024 / 1e6)


def figures(*command: str | Path) -> dict[str, float]:
    """Runs a command, and reads the `name: number` lines of its standard error."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    printed = done.stderr
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} failed:\n{printed}")
    return {name: float(x) for name, x in re.findall(r"^([\w ]+): ([\d.]+)", printed, re.MULTILINE)}
