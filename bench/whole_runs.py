"""Times the tools from file to file, as a user waits for them, and the compiling of long programs.

With --baseline, it also times the programs of another build, in turn with those of this one.
"""

import argparse
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from long_programs import PROGRAMS, LongProgram
from processes import Command, Cost, cost_of, figures
from tables import ROOT, Row, record_table, table
from workloads import Array

ROUNDS = 7
SIDE = 2048
WEIGHTS = 12
HEX_SIDE = 5000


def median_costs(commands: list[Command], output: Path) -> list[Cost]:
    """The commands take turns, and each writes a new file. The first one's stays."""
    rounds = []
    for _ in range(ROUNDS):
        costs: list[Cost] = []
        for command in reversed(commands):
            output.unlink(missing_ok=True)
            costs.insert(0, cost_of(command))
        rounds.append(costs)
    fields = ("wall_ms", "cpu_ms", "megabytes")
    return [
        Cost(*(statistics.median(getattr(cost, field) for cost in costs) for field in fields))
        for costs in zip(*rounds, strict=True)
    ]


@dataclass
class FileJob:
    name: str
    source: Path
    output: Path
    tool: str
    arguments: Command
    check: Callable[[], bool]


def holds(output: Path, expected: Array) -> bool:
    return expected.tobytes() in output.read_bytes()


def weights_job(programs: Path, scratch: Path) -> FileJob:
    matrix = f"tensor<{SIDE}x{SIDE}xf32>"
    weights = np.random.default_rng(0).standard_normal((WEIGHTS, SIDE, SIDE), np.float32)
    lines = [f"func.func @main(%x0: {matrix}) -> {matrix} {{"]
    lines.append(f"%empty = tensor.empty() : {matrix}")
    lines.append(f"%scale = arith.constant dense<0.125> : {matrix}")
    for i in range(WEIGHTS):
        into = f"outs(%empty : {matrix})"
        lines += [
            f"%w{i} = arith.constant dense_resource<w{i}> : {matrix}",
            f"%t{i} = linalg.transpose ins(%w{i} : {matrix}) {into} permutation = [1, 0]",
            f"%s{i} = arith.mulf %t{i}, %scale : {matrix}",
            f"%x{i + 1} = linalg.matmul ins(%x{i}, %s{i} : {matrix}, {matrix}) {into} -> {matrix}",
        ]
    lines.append(f"return %x{WEIGHTS} : {matrix} }}")
    # A blob's text starts with its alignment.
    blobs = ", ".join(f'w{i}: "0x04000000{w.tobytes().hex()}"' for i, w in enumerate(weights))
    lines.append(f"{{-# dialect_resources: {{ builtin: {{ {blobs} }} }} #-}}")
    source, output = scratch / "weights.mlirbc", scratch / "folded.mlirbc"
    to_bytecode: Command = [programs / "pleat-opt", "--emit-bytecode", "-o", source]
    subprocess.run(to_bytecode, input="\n".join(lines).encode(), check=True)
    arguments: Command = [source, "--pleat-fold-in-place", "--emit-bytecode", "-o", output]

    def check() -> bool:
        return all(holds(output, w.T * np.float32(0.125)) for w in weights)

    return FileJob("twelve weights, bytecode", source, output, "pleat-opt", arguments, check)


def digits_of(x: Array) -> str:
    return bytes(x.tobytes()).hex().upper()


def hex_job(scratch: Path) -> FileJob:
    """It is in the generic form, which the first release reads too."""
    matrix = f"tensor<{HEX_SIDE}x{HEX_SIDE}xf32>"
    weight = np.random.default_rng(0).standard_normal((HEX_SIDE, HEX_SIDE), np.float32)
    source, output = scratch / "hex.mlir", scratch / "folded.mlir"
    value = f'dense<"0x{digits_of(weight)}"> : {matrix}'
    source.write_text(f"""func.func @main(%x: {matrix}) -> {matrix} {{
  %w = "stablehlo.constant"() <{{value = {value}}}> : () -> {matrix}
  %scale = "stablehlo.constant"() <{{value = dense<0.125> : {matrix}}}> : () -> {matrix}
  %s = "stablehlo.multiply"(%w, %scale) : ({matrix}, {matrix}) -> {matrix}
  %y = "stablehlo.add"(%x, %s) : ({matrix}, {matrix}) -> {matrix}
  return %y : {matrix}
}}""")
    arguments: Command = [source, "--pleat-fold-in-place", "-o", output]

    def check() -> bool:
        return f'dense<"0x{digits_of(weight * np.float32(0.125))}">' in output.read_text()

    return FileJob("one 100 MB constant, text", source, output, "pleat-opt", arguments, check)


def onnx_job(scratch: Path) -> FileJob:
    source, output = ROOT / "test/onnx/Inputs/t5enc-script.onnx", scratch / "folded.onnx"

    def check() -> bool:
        return 0 < output.stat().st_size < source.stat().st_size

    arguments: Command = ["fold", source, "-o", output]
    return FileJob("a 130 KB ONNX model", source, output, "pleat-onnx", arguments, check)


def file_to_file(builds: list[Path], scratch: Path) -> str:
    rows: list[Row] = []
    for job in weights_job(builds[0], scratch), hex_job(scratch), onnx_job(scratch):
        commands: list[Command] = [[build / job.tool, *job.arguments] for build in builds]
        *costs, copy = median_costs([*commands, ["cp", job.source, job.output]], job.output)
        if not job.check():
            raise AssertionError(f"the output is wrong for {job.name}")
        for name, cost in zip([job.name, "the baseline"], costs, strict=False):
            ratio = f"{cost.wall_ms / copy.wall_ms:.1f}"
            rows.append([name, cost.wall_ms, cost.cpu_ms, cost.megabytes, copy.wall_ms, ratio])
    return table(["", "time", "CPU time", "peak MB", "`cp`", "times `cp`"], rows)


def compile_ms(programs: Path, program: LongProgram, scratch: Path) -> float:
    source, result = scratch / "long.mlir", scratch / "result.npy"
    source.write_text(program.text)
    command: list[str | Path] = [programs / "pleat-run", source, "--repeat=1", f"--output={result}"]
    for i, x in enumerate(program.inputs):
        np.save(scratch / f"{i}.npy", x)
        command.append(f"--input={scratch}/{i}.npy")
    found = figures(*command)
    if not np.array_equal(np.load(result), program.expected):
        raise AssertionError("a long program gives a wrong result")
    return found["compile"]


def long_programs(builds: list[Path], scratch: Path) -> str:
    rows: list[Row] = []
    for name, (make, count) in PROGRAMS.items():
        times = [compile_ms(build, make(count), scratch) for build in builds]
        longer = compile_ms(builds[0], make(4 * count), scratch)
        rows.append([name, f"{count:,}", times[0], times[0] / count, longer, *times[1:]])
    head = ["", "count", "time", "for each", "four times as many", "the baseline"]
    return table(head[: len(rows[0])], rows)


def main() -> None:
    parts = {"file-to-file": file_to_file, "long-programs": long_programs}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--baseline", type=Path, help="the folder of another build's programs")
    parser.add_argument("--record", action="store_true", help="rewrite docs/performance.md")
    options = parser.parse_args()
    builds = [ROOT / "build/bin", *([options.baseline] if options.baseline else [])]
    for name in options.only:
        with tempfile.TemporaryDirectory() as scratch:
            text = parts[name](builds, Path(scratch))
        print(f"## {name} (ms)\n\n{text}", flush=True)
        if options.record:
            record_table(name, text)


if __name__ == "__main__":
    main()
