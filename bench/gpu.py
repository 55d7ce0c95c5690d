"""Times the CUDA source of two workloads beside XLA and a copy, on an NVIDIA GPU.

It needs CuPy, JAX for CUDA and nvcc. It also checks the kernel's bits against `pleat-run`'s.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cupy
import jax
import numpy as np
from programs import pleat_text
from workloads import Array, Workload, evaluate, workloads

NAMES = ("gelu", "chain8")
THREADS_PER_BLOCK = 256
ELEMENTS_PER_THREAD = 8
CALLS_PER_ROUND = 100
ROUNDS = 9


def median_us(start: Callable[[], Any], wait: Callable[[Any], Any]) -> float:
    """The calls of a round are queued back to back, so that the host's part is hidden."""
    times = []
    for _ in range(ROUNDS + 1):
        begin = time.perf_counter()
        for _ in range(CALLS_PER_ROUND):
            last = start()
        wait(last)
        times.append(1e6 * (time.perf_counter() - begin) / CALLS_PER_ROUND)
    return statistics.median(times[1:])


def wait_for_cupy(_: Any) -> None:
    cupy.cuda.Device().synchronize()


def run_on_cpu(programs: Path, source: Path, work: Workload) -> Array:
    command: list[str | Path] = [programs / "pleat-run", source]
    for name, x in work.inputs.items():
        np.save(source.with_name(f"{name}.npy"), x)
        command += ["--input", source.with_name(f"{name}.npy")]
    subprocess.run([*command, "--output", source.with_suffix(".npy")], check=True)
    return np.load(source.with_suffix(".npy"))


def time_pleat(programs: Path, source: Path, work: Workload) -> float:
    code, description = source.with_suffix(".cu"), source.with_suffix(".json")
    emit: list[str | Path] = ["--emit", "cuda", "-o", code, "--header", description]
    subprocess.run([programs / "pleat-compile", source, *emit], check=True)
    (launch,) = json.loads(description.read_text())["functions"][0]["steps"]
    kernel = cupy.RawKernel(code.read_text(), launch["launch"], backend="nvcc")

    buffers = {f"argument{i}": cupy.asarray(x) for i, x in enumerate(work.inputs.values())}
    buffers["result0"] = cupy.empty_like(buffers["argument0"])
    arguments = [buffers[buffer["name"]] for buffer in launch["buffers"]]
    arguments.append(np.uint64(launch["count"]))
    blocks = -(-launch["count"] // (THREADS_PER_BLOCK * ELEMENTS_PER_THREAD))
    taken = median_us(lambda: kernel((blocks,), (THREADS_PER_BLOCK,), arguments), wait_for_cupy)
    if buffers["result0"].get().tobytes() != run_on_cpu(programs, source, work).tobytes():
        raise AssertionError(f"the GPU's bits differ from the CPU's on {work.name}")
    return taken


def time_xla(work: Workload) -> float:
    function = jax.jit(lambda inputs: evaluate(jax.numpy, work.steps, inputs)[0])
    inputs = jax.device_put(work.inputs)
    return median_us(lambda: function(inputs), jax.block_until_ready)


def time_copy(work: Workload) -> float:
    """It reads and writes as many bytes, in all, as the workload does."""
    moved = sum(x.nbytes for x in work.inputs.values()) + work.inputs["a"].nbytes
    source, target = cupy.ones(moved // 2, np.uint8), cupy.empty(moved // 2, np.uint8)
    return median_us(
        lambda: target.data.copy_from_device_async(source.data, source.nbytes), wait_for_cupy
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, default=Path("build/bin"))
    parser.add_argument("--size", type=int, default=8192, help="the tensors are SIZE x SIZE")
    options = parser.parse_args()
    print(f"{jax.devices('gpu')[0].device_kind}, JAX {jax.__version__}")
    print("| workload | Pleat | XLA | copy |\n|---|--:|--:|--:|")
    for work in workloads(options.size):
        if work.name not in NAMES:
            continue
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "program.mlir")
            source.write_text(pleat_text(work))
            times = [time_pleat(options.programs, source, work), time_xla(work), time_copy(work)]
        print(f"| `{work.name}` | " + " | ".join(f"{x:.0f} µs" for x in times) + " |")


if __name__ == "__main__":
    main()
