"""The work that every contestant is given, as lists of ops on n x n tensors."""

from dataclasses import dataclass
from typing import Any

import numpy as np

Array = Any
Step = tuple[Any, ...]
"""An op, then its operands: an input's name, an earlier step's number, or a float."""


@dataclass
class Workload:
    name: str
    inputs: dict[str, Array]
    steps: list[Step]
    is_dynamic: bool = False
    """Compilers are not told the extents."""
    is_headline: bool = True
    """It counts in the geometric means."""


def evaluate(xp: Any, steps: list[Step], inputs: dict[str, Array]) -> list[Array]:
    """Runs the steps on NumPy or jax.numpy. Gives each value that no later step reads."""
    functions = {
        "add": xp.add,
        "mul": xp.multiply,
        "div": xp.divide,
        "mod": xp.mod,
        "sqrt": xp.sqrt,
        "exp": xp.exp,
        "tanh": xp.tanh,
        "transpose": xp.transpose,
        "to_f16": lambda x: x.astype(xp.float16, order="C") if xp is np else x.astype(xp.float16),
    }
    values: dict[Any, Array] = dict(inputs)
    last_use = {x: i for i, step in enumerate(steps) for x in step[1:] if isinstance(x, int)}
    for i, (op, *operands) in enumerate(steps):
        values[i] = functions[op](*(x if isinstance(x, float) else values[x] for x in operands))
        for dead in [x for x in values if isinstance(x, int) and last_use.get(x) == i]:
            del values[dead]
    return [value for key, value in values.items() if isinstance(key, int)]


def chain(length: int) -> list[Step]:
    """a = a * c + b, over and over."""
    return [
        ("add", i - 1, "b") if i % 2 else ("mul", i - 1 if i else "a", 0.5) for i in range(length)
    ]


GELU: list[Step] = [
    ("mul", "a", "a"),
    ("mul", 0, "a"),
    ("mul", 1, 0.044715),
    ("add", "a", 2),
    ("mul", 3, 0.7978845608),
    ("tanh", 4),
    ("add", 5, 1.0),
    ("mul", "a", 0.5),
    ("mul", 7, 6),
]
BATCHNORM: list[Step] = [("add", "v", 1e-5), ("sqrt", 0), ("div", "g", 1), ("mul", "w", 2)]


def workloads(n: int) -> list[Workload]:
    random = np.random.default_rng(0)

    def floats(*shape: int) -> Array:
        return random.standard_normal(shape, dtype=np.float32)

    a, b = floats(n, n), floats(n, n)
    i, j = (random.integers(-30000, 30000, (n, n), dtype=np.int32) for _ in range(2))
    norm = {"w": a, "g": floats(n, 1), "v": np.abs(floats(n, 1))}
    pixels = {"a": floats(n * n // 3, 3), "g": floats(3), "b": floats(3)}
    return [
        Workload("add", {"a": a, "b": b}, [("add", "a", "b")]),
        Workload("batchnorm", norm, BATCHNORM),
        Workload("chain8", {"a": a, "b": b}, chain(8)),
        Workload("gelu", {"a": a}, GELU),
        Workload("exp", {"a": a}, [("exp", "a")]),
        Workload("int-muladd", {"a": i, "b": j}, [("mul", "a", "b"), ("add", 0, "a")]),
        Workload("int-mod", {"a": i, "b": j | 1}, [("mod", "a", "b")]),
        Workload("transpose-f16", {"a": a}, [("transpose", "a"), ("to_f16", 0)], is_headline=False),
        Workload("last-axis-3", pixels, [("mul", "a", "g"), ("add", 0, "b")], is_headline=False),
        Workload("dynamic-chain8", {"a": a, "b": b}, chain(8), True, False),
        Workload("dynamic-broadcast", {"w": a, "g": norm["g"]}, [("mul", "w", "g")], True, False),
    ]
