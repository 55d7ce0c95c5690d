"""Times what the Python package adds: its import, a scalar `evaluate`, and a compiled call.

Run it with a Python that has the wheel installed. It prints a Markdown table.
"""

import statistics
import subprocess
import sys
import timeit

import numpy as np

import pleat

PROCESSES = 21
CALLS = 100_000

TIME_IMPORT = """
import time, numpy
start = time.perf_counter()
import pleat
print(time.perf_counter() - start)
"""
STATEMENTS = [
    'pleat.evaluate("mod", -7, 2)',
    'pleat.evaluate("add", one, one)',
    'pleat.evaluate("add", one, one, overflow="wrap")',
    "increment(vector)",
]


def import_seconds() -> float:
    command = [sys.executable, "-c", TIME_IMPORT]
    return statistics.median(float(subprocess.check_output(command)) for _ in range(PROCESSES))


def main() -> None:
    builder = pleat.Builder()
    names = {
        "pleat": pleat,
        "one": np.int32(1),
        "vector": np.zeros(16, np.float32),
        "increment": pleat.compile(builder.build(builder.input(np.float32, [None]) + 1)),
    }
    print("| work | time |\n|---|---|")
    print(f"| `import pleat`, after NumPy | {import_seconds() * 1e3:.0f} ms |")
    for statement in STATEMENTS:
        totals = timeit.repeat(statement, number=CALLS, repeat=5, globals=names)
        print(f"| `{statement}` | {statistics.median(totals) / CALLS * 1e6:.2f} µs |")


if __name__ == "__main__":
    main()
