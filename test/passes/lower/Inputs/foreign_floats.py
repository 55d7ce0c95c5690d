"""Compares with exact fractions, rounded as IEEE 754 says."""

import math
import random
import subprocess
import sys
from fractions import Fraction

import numpy as np

# The bits of the significand, the lowest normal exponent, and the width.
FORMATS = {
    "f16": (11, -14, 16),
    "bf16": (8, -126, 16),
    "f32": (24, -126, 32),
    "f64": (53, -1022, 64),
}
MODES = ["to_nearest_even", "to_nearest_away", "upward", "downward", "toward_zero"]
STEM = sys.argv[1]
rng = random.Random(12)


def largest(name):
    digits, lowest, _ = FORMATS[name]
    return (2 - Fraction(2) ** (1 - digits)) * Fraction(2) ** (1 - lowest)


def spacing(size, name):
    digits, lowest, _ = FORMATS[name]
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent -= Fraction(2) ** exponent > size
    return Fraction(2) ** (max(exponent, lowest) + 1 - digits)


def rounded(exact, name, mode="to_nearest_even"):
    size = abs(Fraction(exact))
    step = spacing(size, name) if size else 1
    outward = mode == ("upward" if exact > 0 else "downward")
    if mode == "to_nearest_even":
        steps = round(size / step)
    elif mode == "to_nearest_away":
        steps = math.floor(size / step + Fraction(1, 2))
    else:
        steps = (math.ceil if outward else math.floor)(size / step)
    result = steps * step
    if result > largest(name):
        result = math.inf if outward or "nearest" in mode else largest(name)
    return math.copysign(result, -1 if exact < 0 else 1)


def sample(name):
    digits, lowest, _ = FORMATS[name]
    exponent = rng.choice([lowest - digits, lowest - 1, lowest, -3, 0, 5, -lowest, 1 - lowest])
    return rounded(rng.uniform(-2, 2) * 2.0**exponent, name, "toward_zero")


def near_boundaries(source, target):
    """Values of `target`, the ties between them, and the neighbours of both."""
    values = []
    for value in [sample(target) for _ in range(40)] + [0, largest(target), -largest(target)]:
        size = abs(Fraction(value)) or spacing(Fraction(1, 2**200), target)
        for point in [value, Fraction(value) + spacing(size, target) / 2]:
            nudge = spacing(abs(Fraction(point)) or size, source)
            values += [rounded(Fraction(point) + n * nudge, source) for n in (-1, 0, 1)]
    return [value for value in values if math.isfinite(value)]


def run(types, steps, columns):
    """Runs `steps` on each row, in a region where nothing is imported.

    The arguments are %x0 and on. They come in, and %r goes out, through f64 or i64.
    """
    *inputs, result = types
    wide = [f"tensor<?x{'f64' if name in FORMATS else 'i64'}>" for name in inputs]
    lines = []
    for i, name in enumerate(inputs):
        lines.append(f"%w{i} = tensor.extract %a{i}[%i] : {wide[i]}")
        if name in ("f64", "i64"):
            steps = steps.replace(f"%x{i}", f"%w{i}")
        else:
            lines.append(f"%x{i} = arith.truncf %w{i} : f64 to {name}")
    arguments = ", ".join(f"%a{i}: {name}" for i, name in enumerate(wide))
    source = f"""func.func @main({arguments}) -> tensor<?xf64> {{
      %zero = arith.constant 0 : index
      %count = tensor.dim %a0, %zero : {wide[0]}
      %all = tensor.generate %count {{
      ^bb0(%i: index):
        {" ".join(lines)} {steps}
        %out = arith.extf %r : {result} to f64
        tensor.yield %out : f64
      }} : tensor<?xf64>
      return %all : tensor<?xf64>
    }}"""
    command = ["pleat-run", "-", "--output", f"{STEM}.npy"]
    for i, column in enumerate(columns):
        np.save(f"{STEM}.{i}.npy", np.array(column))
        command += ["--input", f"{STEM}.{i}.npy"]
    subprocess.run(command, input=source, text=True, check=True)
    return np.load(f"{STEM}.npy").tolist()


def check(types, steps, columns, reference):
    for found, *row in zip(run(types, steps, columns), *columns, strict=True):
        if found != reference(*row):
            yield f"{steps}\n  on {row} gives {found}, not {reference(*row)}"


def truncations():
    for source, target in [("f64", "f32"), ("f64", "bf16"), ("f32", "bf16"), ("f32", "f16")]:
        values = near_boundaries(source, target)
        for mode in MODES:
            steps = f"%r = arith.truncf %x0 {mode} : {source} to {target}"
            if source == "f64":
                steps = f"""%v = vector.broadcast %x0 : f64 to vector<2xf64>
                    %t = arith.truncf %v {mode} : vector<2xf64> to vector<2x{target}>
                    %r = vector.extract %t[1] : {target} from vector<2x{target}>"""
            yield from check(
                [source, target], steps, [values], lambda x, t=target, m=mode: rounded(x, t, m)
            )


def arithmetic(name):
    a, b, c = ([sample(name) for _ in range(200)] for _ in range(3))
    # A product that is a tie, with an addend too small for an f64 sum to keep.
    a.append(1.5)
    b.append(2.0**12 * (1 + 2.0 ** (1 - FORMATS[name][0])))
    c.append(-(2.0 ** FORMATS[name][1]))
    for steps, exact in [
        (f"%r = arith.mulf %x0, %x1 : {name}", lambda x, y, _: Fraction(x) * Fraction(y)),
        (
            f"%r = math.fma %x0, %x1, %x2 : {name}",
            lambda x, y, z: Fraction(x) * Fraction(y) + Fraction(z),
        ),
        (
            f"""%v = vector.from_elements %x0, %x2 : vector<2x{name}>
            %r = vector.reduction <add>, %v : vector<2x{name}> into {name}""",
            lambda x, _, z: Fraction(x) + Fraction(z),
        ),
    ]:
        yield from check([name] * 4, steps, [a, b, c], lambda *row, f=exact: rounded(f(*row), name))
    # Just above a tie, by less than an f32 can hold.
    integers = [2**40 + 2**32 + 1, -2049, 2051, 7]
    steps = f"%r = arith.sitofp %x0 : i64 to {name}"
    yield from check(["i64", name], steps, [integers], lambda n: rounded(n, name))


failures = [*truncations(), *arithmetic("f16"), *arithmetic("bf16")]
sys.exit("\n".join(failures[:20]) or 0)
