"""Passes arrays, saved in each way that NumPy can, through pleat-run and back."""

import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np

TYPES = {"?": "i1", "i1": "i8", "i2": "i16", "i4": "i32", "i8": "i64"}
TYPES |= {f"u{n}": f"ui{8 * n}" for n in (1, 2, 4, 8)}
TYPES |= {"f2": "f16", "f4": "f32", "f8": "f64", "V2": "bf16"}
SHAPES = [(), (5,), (3, 0), (2, 3), (70, 3, 2)]

folder = Path(sys.argv[1]) / "données"
folder.mkdir(parents=True, exist_ok=True)
random = np.random.default_rng(0)
# There are 12 styles and 5 shapes, so 12 types bring every pair of the two.
styles = itertools.cycle(itertools.product([1, 2, 3], "CF", "<>"))

for code, name in TYPES.items():
    cases = []
    for shape, (version, order, endian) in zip(SHAPES, styles, strict=False):
        values = random.integers(0, 2 if code == "?" else 120, shape)
        if code == "V2":
            array = np.array(values, "<u2", order=order).view(code)
        else:
            array = np.array(values, endian + code, order=order)
        path = folder / f"{len(cases)}.npy"
        with open(path, "wb") as file:
            np.lib.format.write_array(file, array, (version, 0))
        cases.append((path, array))
    # One function serves all of them, so that it is compiled once.
    types = [f"tensor<{'?x' * array.ndim}{name}>" for _, array in cases]
    arguments = ", ".join(f"%a{i}: {type}" for i, type in enumerate(types))
    names = ", ".join(f"%a{i}" for i in range(len(cases)))
    results = ", ".join(types)
    program = f"func.func @main({arguments}) -> ({results}) {{return {names} : {results}}}"
    command = ["pleat-run", "-"]
    for path, _ in cases:
        command += [f"--input={path}", f"--output={path}.out"]
    subprocess.run(command, input=program, text=True, check=True)
    for path, array in cases:
        found = np.load(f"{path}.out")
        assert found.dtype == array.dtype.newbyteorder("<"), (path, found.dtype)
        assert found.shape == array.shape and (found == array).all(), path
