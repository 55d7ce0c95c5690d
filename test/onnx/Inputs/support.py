"""Builds small models, and runs pleat-onnx on them."""

import pathlib
import subprocess
import tempfile
import unittest

import numpy as np
import onnx
from onnx import helper, numpy_helper

FLOAT = onnx.TensorProto.FLOAT
INT64 = onnx.TensorProto.INT64
BOOL = onnx.TensorProto.BOOL


def node(op, inputs, outputs, **attributes):
    """Names are separated by spaces, and "_" leaves one out."""
    names = ["" if name == "_" else name for name in inputs.split()]
    return helper.make_node(op, names, outputs.split(), **attributes)


def declare(name, shape=None, element=FLOAT):
    return helper.make_tensor_value_info(name, element, shape)


def tensor_of(name, value):
    if not isinstance(value, onnx.TensorProto):
        return numpy_helper.from_array(np.asarray(value), name)
    tensor = onnx.TensorProto()
    tensor.CopyFrom(value)
    tensor.name = name
    return tensor


def graph(nodes, outputs, inputs=(), **constants):
    if isinstance(outputs, str):
        outputs = [helper.make_empty_tensor_value_info(n) for n in outputs.split()]
    tensors = [tensor_of(name, value) for name, value in constants.items()]
    return helper.make_graph(nodes, "test", list(inputs), outputs, tensors)


def model(body, opset=17, ir_version=8, functions=()):
    imports = [helper.make_opsetid("", opset), helper.make_opsetid("local", 1)]
    made = helper.make_model(body, opset_imports=imports, functions=list(functions))
    made.ir_version = ir_version
    return made


def constants_of(body):
    tensors = {tensor.name: tensor for tensor in getattr(body, "initializer", [])}
    for each in body.node:
        if each.op_type == "Constant":
            tensors[each.output[0]] = each.attribute[0].t
    return {name: numpy_helper.to_array(tensor) for name, tensor in tensors.items()}


def ops_of(body):
    return [each.op_type for each in body.node if each.op_type != "Constant"]


def count_nodes(body):
    """With those of subgraphs, and without the constants."""
    inner = (each.g for outer in body.node for each in outer.attribute)
    return len(ops_of(body)) + sum(count_nodes(graph) for graph in inner)


class ToolTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def run_tool(self, *words, status=0):
        """Keeps what it printed in `self.stdout` and `self.stderr`."""
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)
        self.stdout, self.stderr = done.stdout, done.stderr
        self.assertEqual(done.returncode, status, done.stderr)

    def save(self, source):
        if isinstance(source, onnx.GraphProto):
            source = model(source)
        if isinstance(source, onnx.ModelProto):
            source = source.SerializeToString()
        (self.folder / "in.onnx").write_bytes(source)

    def fold(self, source, *options):
        self.save(source)
        self.run_tool("pleat-onnx", "fold", "in.onnx", "-o", "out.onnx", *options)
        return onnx.load(str(self.folder / "out.onnx"))

    def optimize(self, source, *options):
        self.save(source)
        self.run_tool("pleat-onnx", "optimize", "in.onnx", "out.onnx", *options)
        return onnx.load(str(self.folder / "out.onnx"))

    def refuse(self, source, message, *options):
        self.save(source)
        before = set(self.folder.iterdir())
        self.run_tool("pleat-onnx", "fold", "in.onnx", "-o", "out.onnx", *options, status=1)
        self.assertIn(message, self.stderr)
        self.assertEqual(set(self.folder.iterdir()), before)

    def assert_same(self, found, wanted):
        wanted = np.asarray(wanted)
        self.assertEqual((found.dtype, found.shape), (wanted.dtype, wanted.shape))
        np.testing.assert_array_equal(found, wanted)

    def assert_folds(self, op, inputs, wanted, opset=17, **attributes):
        """An input of `None` is left out."""
        given = {f"x{i}": x for i, x in enumerate(inputs) if x is not None}
        names = " ".join("_" if x is None else f"x{i}" for i, x in enumerate(inputs))
        body = graph([node(op, names, "y", **attributes)], "y", **given)
        folded = self.fold(model(body, opset), "--explain").graph
        self.assertEqual(ops_of(folded), [], self.stderr)
        self.assert_same(constants_of(folded)["y"], wanted)

    def import_and_run(self, source, arguments):
        self.save(source)
        self.run_tool("pleat-onnx", "import", "in.onnx", "-o", "out.mlir")
        words = []
        for i, argument in enumerate(arguments):
            np.save(self.folder / f"x{i}.npy", argument)
            words += ["--input", f"x{i}.npy"]
        count = len(getattr(source, "graph", source).output)
        for i in range(count):
            words += ["--output", f"y{i}.npy"]
        self.run_tool("pleat-run", "out.mlir", *words)
        return [np.load(self.folder / f"y{i}.npy") for i in range(count)]
