"""Programs of any length, whose compile time must grow no faster than they do."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from workloads import Array

FLOATS = "tensor<32xf32>"
ONES = np.ones(32, np.float32)


@dataclass
class LongProgram:
    text: str
    inputs: list[Array]
    expected: Array


def function(arguments: str, body: Iterable[str], result: str, result_type: str) -> str:
    lines = "\n".join(body)
    end = f"return {result} : {result_type}"
    return f"func.func @main({arguments}) -> {result_type} {{\n{lines}\n{end}\n}}\n"


def checked_additions(n: int, x: Array, x_type: str) -> LongProgram:
    """Each adds another number, so that no two kernels are the same."""
    body = []
    for i in range(n):
        body.append(f"%c{i} = pleat.constant {i + 1} : i32")
        body.append(f"%v{i + 1} = pleat.add %v{i}, %c{i} : ({x_type}, i32) -> {x_type}")
    text = function(f"%v0: {x_type}", body, f"%v{n}", x_type)
    return LongProgram(text, [x], x + n * (n + 1) // 2)


def checked_scalars(n: int) -> LongProgram:
    return checked_additions(n, np.array(5, np.int32), "i32")


def checked_tensors(n: int) -> LongProgram:
    return checked_additions(n, np.arange(32, dtype=np.int32), "tensor<?xi32>")


def divisions(n: int) -> LongProgram:
    body = [f"%v{i + 1} = arith.divsi %v{i}, %v0 : i32" for i in range(n)]
    one = np.array(1, np.int32)
    return LongProgram(function("%v0: i32", body, f"%v{n}", "i32"), [one], one)


def arguments(n: int) -> LongProgram:
    names = ["%v0", *(f"%a{i}" for i in range(n))]
    body = [f"%v{i + 1} = pleat.add %v{i}, %a{i} : {FLOATS}" for i in range(n)]
    declared = ", ".join(f"{name}: {FLOATS}" for name in names)
    return LongProgram(function(declared, body, f"%v{n}", FLOATS), [ONES] * (n + 1), ONES + n)


def branches(n: int) -> LongProgram:
    body = [f"%w = pleat.iota axis<0> : {FLOATS}"]
    for i in range(n):
        body.append(f"%v{i + 1} = scf.if %p -> {FLOATS} {{")
        body.append(f"%t = pleat.add %v{i}, %w : {FLOATS}")
        body.append(f"scf.yield %t : {FLOATS} }} else {{ scf.yield %v{i} : {FLOATS} }}")
    text = function(f"%v0: {FLOATS}, %p: i1", body, f"%v{n}", FLOATS)
    return LongProgram(text, [ONES, np.array(True)], ONES + n * np.arange(32, dtype=np.float32))


def loops(n: int) -> LongProgram:
    body = [f"%c{k} = arith.constant {k} : index" for k in (0, 1, 3)]
    for i in range(n):
        trips = f"scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %v{i})"
        body.append(f"%v{i + 1} = {trips} -> {FLOATS} {{")
        body.append(f"%t = pleat.add %a, %v0 : {FLOATS}\nscf.yield %t : {FLOATS} }}")
    return LongProgram(function(f"%v0: {FLOATS}", body, f"%v{n}", FLOATS), [ONES], ONES + 3 * n)


def pieces(n: int) -> LongProgram:
    body = []
    for i in range(n):
        body.append(f"%c{i} = pleat.constant dense<{i}.0> : {FLOATS}")
        body.append(f"%s{i} = pleat.add %x, %c{i} : {FLOATS}")
    whole = f"tensor<{32 * n}xf32>"
    names, types = ", ".join(f"%s{i}" for i in range(n)), ", ".join([FLOATS] * n)
    body.append(f"%all = pleat.concat {names} axis<0> : ({types}) -> {whole}")
    expected = np.repeat(np.arange(1, n + 1, dtype=np.float32), 32)
    return LongProgram(function(f"%x: {FLOATS}", body, "%all", whole), [ONES], expected)


PROGRAMS: dict[str, tuple[Callable[[int], LongProgram], int]] = {
    "checked `i32` additions of scalars": (checked_scalars, 4000),
    "checked `i32` additions of tensors": (checked_tensors, 1000),
    "`arith.divsi` of scalars": (divisions, 1000),
    "tensor arguments, added up": (arguments, 2000),
    "branches on tensors": (branches, 500),
    "loops on tensors": (loops, 500),
    "computed pieces of a `concat`": (pieces, 500),
}
"""What each repeats, how to make it, and how often it does so."""
