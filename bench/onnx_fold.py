"""Times `pleat-onnx fold` beside other ONNX folders, each as a whole process.

Run it with a Python that has numpy, onnx, onnxruntime, onnxslim and onnxscript.
It makes a model of transposed and scaled weights, checks that every tool's result
computes the same outputs, and prints a Markdown table.
"""

import argparse
import dataclasses
import pathlib
import statistics
import subprocess
import sys
import tempfile

import numpy as np
import numpy.typing as npt
import onnx
import onnxruntime as ort
from onnx import helper, numpy_helper

WIDTH = 2048

# Each reads sys.argv[1] and writes sys.argv[2]. The size limits that would stop a
# peer from folding large weights are lifted.
PEERS = {
    "ONNX Runtime": """
import onnxruntime as ort
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC
options.optimized_model_filepath = sys.argv[2]
options.add_session_config_entry("session.disable_prepacking", "1")
ort.InferenceSession(sys.argv[1], options, providers=["CPUExecutionProvider"])
""",
    "onnxslim": """
import onnxslim
onnxslim.slim(sys.argv[1], sys.argv[2])
""",
    "onnxscript": """
import onnx_ir as ir
from onnxscript import optimizer
model = ir.load(sys.argv[1])
optimizer.optimize(model, input_size_limit=2**40, output_size_limit=2**40)
ir.save(model, sys.argv[2])
""",
}

# A child starts with its parent's peak memory, so a small process measures it.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
seconds = time.perf_counter() - start
print(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""

Arrays = dict[str, npt.NDArray[np.generic]]


@dataclasses.dataclass
class Result:
    seconds: list[float] = dataclasses.field(default_factory=list)
    peak_bytes: int = 0
    nodes: int = 0


def make_model(path: pathlib.Path, megabytes: int) -> None:
    """A chain of `x = x @ (transpose(w) * scale)`."""
    random = np.random.default_rng(0)
    layers = max(1, round(megabytes * 10**6 / (4 * WIDTH**2)))
    nodes, weights = [], []
    for i in range(layers):
        w = random.standard_normal((WIDTH, WIDTH), dtype=np.float32)
        scale = random.uniform(0.5, 1.5, WIDTH) / np.sqrt(WIDTH)
        weights.append(numpy_helper.from_array(w, f"w{i}"))
        weights.append(numpy_helper.from_array(scale.astype(np.float32), f"s{i}"))
        nodes += [
            helper.make_node("Transpose", [f"w{i}"], [f"t{i}"], perm=[1, 0]),
            helper.make_node("Mul", [f"t{i}", f"s{i}"], [f"m{i}"]),
            helper.make_node("MatMul", [f"x{i}", f"m{i}"], [f"x{i + 1}"]),
        ]
    first, last = (
        helper.make_tensor_value_info(f"x{i}", onnx.TensorProto.FLOAT, [1, WIDTH])
        for i in (0, layers)
    )
    graph = helper.make_graph(nodes, "weights", [first], [last], weights)
    opsets = [helper.make_opsetid("", 17)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)


def outputs_of(path: pathlib.Path) -> list[npt.NDArray[np.float32]]:
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 3
    session = ort.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    random = np.random.default_rng(1)
    inputs: Arrays = {}
    for value in session.get_inputs():
        shape = [extent if isinstance(extent, int) else 2 for extent in value.shape]
        if value.type == "tensor(int64)":
            inputs[value.name] = random.integers(0, 2, shape)
        else:
            inputs[value.name] = random.standard_normal(shape, dtype=np.float32)
    return list(session.run(None, inputs))


def count_nodes(path: pathlib.Path) -> int:
    nodes = onnx.load(path, load_external_data=False).graph.node
    return sum(node.op_type != "Constant" for node in nodes)


def compare(model: pathlib.Path, output: pathlib.Path, pleat: str, runs: int) -> dict[str, Result]:
    commands = {"pleat-onnx": [pleat, "fold", str(model), "-o", str(output)]}
    for name, code in PEERS.items():
        commands[name] = [
            sys.executable,
            "-c",
            "import sys" + code,
            str(model),
            str(output),
        ]
    wanted = outputs_of(model)
    results = {name: Result() for name in commands}
    # The tools take turns, so that a busy spell slows them all.
    for run in range(runs):
        for name, command in commands.items():
            done = subprocess.run(
                [sys.executable, "-S", "-c", MEASURE, *command],
                capture_output=True,
                text=True,
                check=False,
            )
            if done.returncode != 0:
                sys.exit(f"{name} failed on {model}:\n{done.stderr}")
            seconds, kibibytes = done.stdout.split()
            result = results[name]
            result.seconds.append(float(seconds))
            result.peak_bytes = max(result.peak_bytes, int(kibibytes) * 1024)
            if run == 0:
                result.nodes = count_nodes(output)
                for found, expected in zip(outputs_of(output), wanted, strict=True):
                    np.testing.assert_allclose(found, expected, rtol=1e-3, atol=1e-4, err_msg=name)
            output.unlink()
    return results


def main() -> None:
    root = pathlib.Path(__file__).parent.parent
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=pathlib.Path, help="more models")
    parser.add_argument("--pleat-onnx", default=str(root / "build/bin/pleat-onnx"))
    parser.add_argument("--megabytes", type=int, default=400, help="of weights")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()

    print("| model | pleat-onnx | " + " | ".join(PEERS) + " | speed-up |")
    print("|---" * (len(PEERS) + 3) + "|")
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        large = folder / f"{arguments.megabytes} MB of weights.onnx"
        make_model(large, arguments.megabytes)
        for model in [large, *arguments.models]:
            results = compare(model, folder / "out.onnx", arguments.pleat_onnx, arguments.runs)
            times = [statistics.median(each.seconds) for each in results.values()]
            cells = [
                f"{seconds:.2f} s, {each.peak_bytes / 1e6:.0f} MB, {each.nodes}"
                for seconds, each in zip(times, results.values(), strict=True)
            ]
            ratio = min(times[1:]) / times[0]
            print(f"| {model.stem} | {' | '.join(cells)} | {ratio:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
