"""Reduces with bodies that do not commute, and compares with a loop in Python."""

import ast
import functools
import itertools
import random
import subprocess
import sys

import numpy as np

SCALAR = "tensor<ui32>"
rng = random.Random(12)


class Body:
    """`steps` are `result op left right`, on the arguments a and b and on numbers."""

    def __init__(self, steps, initial, apply):
        self.initial, self.apply = initial, apply
        lines = [f"^bb0(%a: {SCALAR}, %b: {SCALAR}):"]
        for number in sorted({word for step in steps for word in step.split() if word.isdigit()}):
            lines.append(constant(f"n{number}", np.array(int(number))))
        for step in steps:
            result, op, *operands = step.split()
            names = ", ".join(f"%n{x}" if x.isdigit() else f"%{x}" for x in operands)
            lines.append(
                f'%{result} = "stablehlo.{op}"({names}) : ({SCALAR}, {SCALAR}) -> {SCALAR}'
            )
        self.text = "\n".join(["({", *lines, f'"stablehlo.return"(%r) : ({SCALAR}) -> ()', "})"])

    def fold(self, elements):
        return functools.reduce(self.apply, map(int, elements.flat), self.initial)


def type_of(array):
    return "tensor<" + "".join(f"{extent}x" for extent in array.shape) + "ui32>"


def constant(name, array):
    value = f"dense<{array.tolist()}> : {type_of(array)}"
    return f'%{name} = "stablehlo.constant"() <{{value = {value}}}> : () -> {type_of(array)}'


def integers(values):
    return f"array<i64: {', '.join(map(str, values))}>"


# Each number is a map x -> high * x + low on 16 bits, and the body composes two.
COMPOSE = Body(
    [
        "ah shift_right_logical a 16",
        "bh shift_right_logical b 16",
        "product multiply ah bh",
        "high shift_left product 16",
        "scaled multiply a bh",
        "sum add scaled b",
        "low and sum 65535",
        "r or high low",
    ],
    1 << 16,
    lambda a, b: ((a >> 16) * (b >> 16) % 65536) << 16 | (a * (b >> 16) + b) % 65536,
)
# Not even associative, so only a short reduction has one answer.
DIGITS = Body(["t multiply a 10", "r add t b"], 0, lambda a, b: (10 * a + b) % 2**32)


def tensor(*shape):
    """Odd factors, so that no map forgets the ones before it."""
    elements = [rng.getrandbits(32) | 1 << 16 for _ in range(np.prod(shape))]
    return np.array(elements).reshape(shape)


def reduce(body, x, axes):
    kept = [axis for axis in range(x.ndim) if axis not in axes]
    moved = x.transpose(kept + sorted(axes))
    wanted = np.zeros(moved.shape[: len(kept)], int)
    for index in np.ndindex(wanted.shape):
        wanted[index] = body.fold(np.asarray(moved[index]))
    return "reduce", f"dimensions = {integers(axes)}", body, x, wanted


def reduce_window(body, x, sizes, strides, gaps, padding):
    padded = np.pad(x, padding, constant_values=body.initial)
    reaches = [(size - 1) * gap + 1 for size, gap in zip(sizes, gaps, strict=True)]
    starts = [
        range(0, extent - reach + 1, stride)
        for extent, reach, stride in zip(padded.shape, reaches, strides, strict=True)
    ]
    totals = []
    for first in itertools.product(*starts):
        window = zip(first, reaches, gaps, strict=True)
        totals.append(body.fold(padded[tuple(slice(i, i + n, gap) for i, n, gap in window)]))
    attributes = (
        f"window_dimensions = {integers(sizes)}, window_strides = {integers(strides)}, "
        f"window_dilations = {integers(gaps)}, padding = dense<{padding}> : tensor<{x.ndim}x2xi64>"
    )
    return "reduce_window", attributes, body, x, np.reshape(totals, list(map(len, starts)))


CASES = [
    *(reduce(COMPOSE, tensor(length), [0]) for length in [1, 2, 3, 7, 33, 64, 101]),
    reduce(COMPOSE, tensor(7, 2, 9), [2, 0]),
    reduce(COMPOSE, tensor(2, 3, 2), [0, 1]),
    reduce(DIGITS, tensor(2, 32), [1]),
    reduce(DIGITS, tensor(3, 3), [1, 0]),
    reduce_window(COMPOSE, tensor(4, 5), [2, 3], [1, 2], [2, 1], [[1, 0], [1, 2]]),
    reduce_window(COMPOSE, tensor(8, 9), [7, 6], [1, 2], [1, 1], [[0, 1], [2, 0]]),
    reduce_window(COMPOSE, tensor(37), [37], [1], [1], [[36, 0]]),
    reduce_window(DIGITS, tensor(3, 4), [2, 2], [1, 1], [1, 2], [[0, 0], [0, 0]]),
]


def run(command, source):
    done = subprocess.run(
        command.split(), input=source, stdout=subprocess.PIPE, text=True, check=True
    )
    return done.stdout


def main():
    lines = []
    for i, (op, attributes, body, x, wanted) in enumerate(CASES):
        lines += [constant(f"x{i}", x), constant(f"i{i}", np.array(body.initial))]
        lines.append(
            f'%r{i} = "stablehlo.{op}"(%x{i}, %i{i}) <{{{attributes}}}> {body.text}'
            f" : ({type_of(x)}, {SCALAR}) -> {type_of(wanted)}"
        )
    types = ", ".join(type_of(case[-1]) for case in CASES)
    results = ", ".join(f"%r{i}" for i in range(len(CASES)))
    source = "\n".join(
        [f"func.func @main() -> ({types}) {{", *lines, f"return {results} : {types}", "}"]
    )
    folded = run("pleat-opt --pleat-fold-in-place", source)
    failures = ["a reduction is left"] if "stablehlo.reduce" in folded else []
    for how, program in [("folded", folded), ("compiled", source)]:
        printed = run("pleat-run --no-fold -", program).splitlines()
        for (op, attributes, _, _, wanted), found in zip(CASES, printed, strict=True):
            if ast.literal_eval(found) != wanted.tolist():
                failures.append(f"{op} with {attributes}, {how}: {found}, not {wanted}")
    return "\n".join(failures) or 0


sys.exit(main())
