"""Times `pleat-onnx` beside other ONNX optimizers, each as a whole process.

Run it with a Python that has numpy, onnx, onnxruntime, onnxslim and onnxscript.
It makes two large models, checks each tool's result, and prints a Markdown table.
The inputs for MODEL.onnx are random, unless MODEL.npz has sets of them, with keys
such as "1:INPUT" and "2:INPUT".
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
from processes import cost_of

WIDTH = 2048
COMMANDS = ["fold", "optimize"]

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

Arrays = dict[str, npt.NDArray[np.generic]]


@dataclasses.dataclass
class Result:
    seconds: list[float] = dataclasses.field(default_factory=list)
    megabytes: float = 0
    nodes: int = 0
    # What is wrong with the tool's output, if anything.
    flaw: str = ""

    def cell(self) -> str:
        if not self.seconds:
            return self.flaw
        nodes = f"{self.nodes}, {self.flaw}" if self.flaw else str(self.nodes)
        return f"{nodes}, {statistics.median(self.seconds):.2f} s, {self.megabytes:.0f} MB"


def save_chain(
    path: pathlib.Path,
    nodes: list[onnx.NodeProto],
    weights: dict[str, npt.NDArray[np.floating]],
    shape: list[int],
) -> None:
    first, last = (
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)
        for name in ("x0", nodes[-1].output[0])
    )
    tensors = [numpy_helper.from_array(w.astype(np.float32), name) for name, w in weights.items()]
    graph = helper.make_graph(nodes, "weights", [first], [last], tensors)
    opsets = [helper.make_opsetid("", 17)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)


def make_products(path: pathlib.Path, layers: int) -> None:
    """A chain of `x = x @ (transpose(w) * scale)`."""
    random = np.random.default_rng(0)
    nodes: list[onnx.NodeProto] = []
    weights: dict[str, npt.NDArray[np.floating]] = {}
    for i in range(layers):
        weights[f"w{i}"] = random.standard_normal((WIDTH, WIDTH), dtype=np.float32)
        weights[f"s{i}"] = random.uniform(0.5, 1.5, WIDTH) / np.sqrt(WIDTH)
        nodes += [
            helper.make_node("Transpose", [f"w{i}"], [f"t{i}"], perm=[1, 0]),
            helper.make_node("Mul", [f"t{i}", f"s{i}"], [f"m{i}"]),
            helper.make_node("MatMul", [f"x{i}", f"m{i}"], [f"x{i + 1}"]),
        ]
    save_chain(path, nodes, weights, [1, WIDTH])


def make_convolutions(path: pathlib.Path, layers: int) -> None:
    """A chain of `x = batch_normalization(conv(x, w))`."""
    random = np.random.default_rng(0)
    nodes: list[onnx.NodeProto] = []
    weights: dict[str, npt.NDArray[np.floating]] = {}
    for i in range(layers):
        w = random.standard_normal((WIDTH, WIDTH, 1, 1), dtype=np.float32)
        weights[f"w{i}"] = w / np.float32(np.sqrt(WIDTH))
        vectors = [f"{name}{i}" for name in ("scale", "bias", "mean", "variance")]
        weights |= {name: random.uniform(0.5, 1.5, WIDTH) for name in vectors}
        nodes += [
            helper.make_node("Conv", [f"x{i}", f"w{i}"], [f"c{i}"]),
            helper.make_node("BatchNormalization", [f"c{i}", *vectors], [f"x{i + 1}"]),
        ]
    save_chain(path, nodes, weights, [1, WIDTH, 1, 1])


def session_for(path: pathlib.Path) -> ort.InferenceSession:
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4
    return ort.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def inputs_for(model: pathlib.Path) -> list[Arrays]:
    if model.with_suffix(".npz").exists():
        sets: dict[str, Arrays] = {}
        for key, array in np.load(model.with_suffix(".npz")).items():
            number, name = key.split(":", 1)
            sets.setdefault(number, {})[name] = array
        return list(sets.values())
    random = np.random.default_rng(1)
    inputs: Arrays = {}
    for value in session_for(model).get_inputs():
        shape = [extent if isinstance(extent, int) else 2 for extent in value.shape]
        if value.type == "tensor(int64)":
            inputs[value.name] = random.integers(0, 2, shape)
        else:
            inputs[value.name] = random.standard_normal(shape, dtype=np.float32)
    return [inputs]


def outputs_of(path: pathlib.Path, sets: list[Arrays]) -> list[npt.NDArray[np.float32]]:
    session = session_for(path)
    return [output for inputs in sets for output in session.run(None, inputs)]


def flaw_of(output: pathlib.Path, sets: list[Arrays], wanted: list[npt.NDArray[np.float32]]) -> str:
    try:
        onnx.checker.check_model(output, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError, ValueError):
        return "invalid"
    for found, expected in zip(outputs_of(output, sets), wanted, strict=True):
        tolerance = 1e-4 * max(1.0, float(np.abs(expected).max(initial=0)))
        if found.shape != expected.shape or not np.allclose(found, expected, 1e-3, tolerance):
            return "wrong"
    return ""


def count_nodes(graph: onnx.GraphProto) -> int:
    """With those of subgraphs, and without the constants."""
    inner = (attribute.g for node in graph.node for attribute in node.attribute)
    own = sum(node.op_type != "Constant" for node in graph.node)
    return int(own) + sum(count_nodes(body) for body in inner)


def compare(model: pathlib.Path, output: pathlib.Path, pleat: str, runs: int) -> dict[str, Result]:
    files = [str(model), str(output)]
    commands = {command: [pleat, command, *files] for command in COMMANDS}
    for name, code in PEERS.items():
        commands[name] = [sys.executable, "-c", "import sys" + code, *files]
    sets = inputs_for(model)
    wanted = outputs_of(model, sets)
    results = {name: Result() for name in commands}
    # The tools take turns, so that a busy spell slows them all.
    for run in range(runs):
        for name, command in commands.items():
            result = results[name]
            try:
                cost = cost_of(command)
            except subprocess.CalledProcessError:
                cost = None
            if not cost or not output.exists():
                result.flaw = "fails"
                continue
            result.seconds.append(cost.wall_ms / 1000)
            result.megabytes = max(result.megabytes, cost.megabytes)
            if run == 0:
                result.nodes = count_nodes(onnx.load(output, load_external_data=False).graph)
                result.flaw = flaw_of(output, sets, wanted)
            output.unlink()
    for name in COMMANDS:
        if results[name].flaw:
            sys.exit(f"pleat-onnx {name} on {model}: {results[name].flaw}")
    return results


def main() -> None:
    root = pathlib.Path(__file__).parent.parent
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=pathlib.Path, help="more models")
    parser.add_argument("--pleat-onnx", default=str(root / "build/bin/pleat-onnx"))
    parser.add_argument("--megabytes", type=int, default=400, help="of weights")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()

    tools = [f"`{command}`" for command in COMMANDS] + list(PEERS)
    print("| model | " + " | ".join(tools) + " |")
    print("|---" * (len(tools) + 1) + "|")
    layers = max(1, round(arguments.megabytes * 10**6 / (4 * WIDTH**2)))
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        products = folder / f"{arguments.megabytes} MB of products.onnx"
        convolutions = folder / f"{arguments.megabytes} MB of convolutions.onnx"
        make_products(products, layers)
        make_convolutions(convolutions, layers)
        for model in [products, convolutions, *arguments.models]:
            results = compare(model, folder / "out.onnx", arguments.pleat_onnx, arguments.runs)
            cells = [result.cell() for result in results.values()]
            print(f"| {model.stem} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
