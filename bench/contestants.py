"""Times each contestant on a workload, and checks its result against NumPy's."""

import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jax
import numpy as np
import onnxruntime as ort
from processes import figures
from programs import arith_text, onnx_model, pleat_text, scalar_chain
from reductions import Traced
from workloads import Array, Workload, evaluate

FOLD_REPEATS = 15
TRACED_REPEATS = 9


def median_ms(work: Callable[[], Any], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(1000 * (time.perf_counter() - start))
        del result
    return statistics.median(times)


def run_repeats(work: Workload) -> int:
    return max(15, 2**28 // int(max(x.size for x in work.inputs.values())))


def reference(work: Workload) -> Array:
    return evaluate(np, work.steps, work.inputs)[0]


def check(name: str, work: Workload, result: Array) -> None:
    expected = reference(work)
    tolerance = 1e-5 if expected.dtype == np.float32 else 0
    if result.dtype != expected.dtype or not np.allclose(result, expected, tolerance, tolerance):
        raise AssertionError(f"{name} disagrees with NumPy on {work.name}")


@dataclass
class Pleat:
    programs: Path
    scratch: Path

    def write(self, work: Workload | Traced) -> tuple[Path, list[Path]]:
        source = self.scratch / "work.mlir"
        source.write_text(work.text() if isinstance(work, Traced) else pleat_text(work))
        paths = [self.scratch / f"{name}.npy" for name in work.inputs]
        for path, x in zip(paths, work.inputs.values(), strict=True):
            np.save(path, x)
        os.sync()
        return source, paths

    def fold(self, work: Workload, *flags: str) -> dict[str, float]:
        source, inputs = self.write(work)
        result = self.scratch / "folded.npy"
        found = figures(
            self.programs / "pleat-time-fold", *flags, str(FOLD_REPEATS), source, result, *inputs
        )
        check("Pleat", work, np.load(result))
        return found

    def run(self, work: Workload, repeats: int = 0) -> dict[str, float]:
        source, inputs = self.write(work)
        result = self.scratch / "ran.npy"
        flags = [f"--input={path}" for path in inputs]
        flags += [f"--output={result}", f"--repeat={repeats or run_repeats(work)}"]
        found = figures(self.programs / "pleat-run", source, *flags)
        check("Pleat", work, np.load(result))
        return found

    def fold_traced(self, work: Traced) -> list[dict[str, float]]:
        """Imports and folds with the inputs released, then with them kept, then folds in place."""
        source, inputs = self.write(work)
        result = self.scratch / "folded.npy"
        found = []
        for flags in ["--optimize"], ["--optimize", "--keep-inputs"], ["--in-place"]:
            tool = self.programs / "pleat-time-fold"
            found.append(figures(tool, *flags, str(TRACED_REPEATS), source, result, *inputs))
            work.check("Pleat", np.load(result))
        return found

    def run_traced(self, work: Traced) -> float:
        source, inputs = self.write(work)
        result = self.scratch / "ran.npy"
        flags = [f"--input={path}" for path in inputs]
        flags += [f"--output={result}", f"--repeat={TRACED_REPEATS}"]
        found = figures(self.programs / "pleat-run", source, *flags)
        work.check("Pleat", np.load(result))
        return found["run"]

    def fold_scalars(self, length: int, dialect: str) -> tuple[float, str]:
        """The pass time and the value, under `--pleat-fold` or upstream's `--canonicalize`."""
        name = "pleat-fold" if dialect == "pleat" else "canonicalize"
        source = self.scratch / "chain.mlir"
        source.write_text(scalar_chain(length, dialect))
        runs = [self.time_pass(source, name) for _ in range(3)]
        value = re.findall(r"constant (\d+)", runs[0][1])[0]
        return statistics.median(elapsed for elapsed, _ in runs), value

    def canonicalize(self, work: Workload) -> float | None:
        """One run of upstream's folder, which `pleat-opt` includes."""
        text = arith_text(work)
        if text is None:
            return None
        source = self.scratch / "upstream.mlir"
        source.write_text(text)
        elapsed, folded = self.time_pass(source, "canonicalize")
        (data,) = re.findall(r'dense<"0x(\w+)">', folded)
        wanted = reference(work)
        result = np.frombuffer(bytes.fromhex(data), wanted.dtype).reshape(wanted.shape)
        check("--canonicalize", work, result)
        return elapsed

    def time_pass(self, source: Path, name: str) -> tuple[float, str]:
        """The time of one pass, and its output."""
        command = [str(self.programs / "pleat-opt"), str(source), f"--{name}", "--mlir-timing"]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        row = re.findall(rf"([\d.]+) \(\s*[\d.]+%\)\s+{name[:-1]}", done.stderr, re.IGNORECASE)
        return 1000 * float(row[0]), done.stdout


def time_numpy(work: Workload, repeats: int) -> float:
    return median_ms(lambda: reference(work), repeats)


def session(model: bytes, level: Any) -> Any:
    options = ort.SessionOptions()
    options.graph_optimization_level = level
    options.intra_op_num_threads = os.cpu_count()
    return ort.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def fold_onnx_runtime(work: Workload) -> float:
    """The time that its constant folding adds to making a session."""
    model = onnx_model(work, reference(work), as_constants=True)
    levels = ort.GraphOptimizationLevel
    check("ONNX Runtime", work, session(model, levels.ORT_ENABLE_BASIC).run(None, {})[0])
    folding = median_ms(lambda: session(model, levels.ORT_ENABLE_BASIC), 3)
    return folding - median_ms(lambda: session(model, levels.ORT_DISABLE_ALL), 3)


def run_onnx_runtime(work: Workload) -> float:
    result = np.zeros_like(reference(work))
    model = onnx_model(work, result, as_constants=False)
    runner = session(model, ort.GraphOptimizationLevel.ORT_ENABLE_ALL)
    binding = runner.io_binding()
    for name, x in work.inputs.items():
        binding.bind_cpu_input(name, x)
    binding.bind_ortvalue_output(
        runner.get_outputs()[0].name, ort.OrtValue.ortvalue_from_numpy(result)
    )
    elapsed = median_ms(lambda: runner.run_with_iobinding(binding), run_repeats(work))
    check("ONNX Runtime", work, result)
    return elapsed


def run_xla(work: Workload) -> dict[str, float]:
    inputs = {name: jax.device_put(x) for name, x in work.inputs.items()}
    lowered = jax.jit(lambda x: evaluate(jax.numpy, work.steps, x)[0]).lower(inputs)
    start = time.perf_counter()
    compiled = lowered.compile()
    compile_time = 1000 * (time.perf_counter() - start)
    check("XLA", work, np.asarray(compiled(inputs)))
    elapsed = median_ms(lambda: compiled(inputs).block_until_ready(), run_repeats(work))
    return {"compile": compile_time, "run": elapsed}


def run_traced_xla(work: Traced) -> float:
    inputs = [jax.device_put(x) for x in work.inputs.values()]
    compiled = jax.jit(work.in_jax).lower(*inputs).compile()
    work.check("XLA", np.asarray(compiled(*inputs)))
    return median_ms(lambda: compiled(*inputs).block_until_ready(), TRACED_REPEATS)
