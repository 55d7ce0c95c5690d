# RUN: %python %s
"""External data, safe output, and broken files."""

import resource
import subprocess
import unittest

import numpy as np
import onnx
from onnx import TensorProto, helper
from support import ToolTest, constants_of, declare, graph, model, node

W = np.arange(300 * 100, dtype=np.float32).reshape(300, 100)


def external(location, dims=W.shape, **keys):
    nodes = [node("Transpose", "w", "t"), node("Add", "x kept", "y")]
    body = graph(nodes, "t y", [declare("x", W.shape)])
    for name in ["w", "kept"]:
        tensor = body.initializer.add(name=name, data_type=1, dims=dims)
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in {"location": location, **keys}.items():
            tensor.external_data.add(key=key, value=str(value))
    return body


class ExternalData(ToolTest):
    def setUp(self):
        super().setUp()
        (self.folder / "in.onnx.data").write_bytes(b"odd" + W.tobytes())
        self.body = external("in.onnx.data", offset=3)

    def assert_folded(self, name):
        path = self.folder / name
        self.assertLess(path.stat().st_size, 1000)
        found = constants_of(onnx.load(str(path)).graph)
        self.assert_same(found["t"], W.T)
        self.assert_same(found["kept"], W)

    def test_it_is_written_back(self):
        self.save(self.body)
        (self.folder / "dé").mkdir()
        for _ in range(2):
            self.run_tool("pleat-onnx", "fold", "in.onnx", "-o", "dé/out.onnx")
        self.assert_folded("dé/out.onnx")
        names = sorted(path.name for path in (self.folder / "dé").iterdir())
        self.assertEqual(names, ["out.onnx", "out.onnx.data"])

    def test_in_place(self):
        self.save(self.body)
        self.run_tool("pleat-onnx", "fold", "in.onnx", "-o", "in.onnx")
        self.assert_folded("in.onnx")
        self.assertEqual((self.folder / "in.onnx.data").read_bytes()[3:], W.tobytes())

    def test_the_output_cannot_be_the_data(self):
        self.save(self.body)
        self.run_tool("pleat-onnx", "fold", "in.onnx", "-o", "in.onnx.data", status=1)
        self.assertIn("it holds the input's data", self.stderr)

    def test_a_path_outside_the_folder(self):
        outside = self.folder / "in.onnx.data"
        self.folder /= "inner"
        self.folder.mkdir()
        (self.folder / "link").symlink_to(outside)
        for location in ["../in.onnx.data", "a/../../in.onnx.data", outside, "link"]:
            self.refuse(external(location), "outside the model's folder")

    def test_bad_references(self):
        self.refuse(external("gone"), "'gone', which cannot be read")
        self.refuse(external("."), "which is not a file")
        self.refuse(external("in.onnx.data", offset=4), "needs 120000 bytes at offset 4")
        self.refuse(external("in.onnx.data", offset=-1), "the offset '-1'")
        self.refuse(external("in.onnx.data", length=8), "has 8 bytes of data")

    def test_data_past_2_gb_is_not_read(self):
        with open(self.folder / "sparse", "wb") as file:
            file.seek(2**32)
            file.write(W.tobytes())
        folded = self.fold(external("sparse", offset=2**32))
        self.assert_same(constants_of(folded.graph)["t"], W.T)


class BrokenFiles(ToolTest):
    BODY = graph([node("Neg", "w", "y")], "y", w=W)

    def test_truncated(self):
        whole = model(self.BODY).SerializeToString()
        for size in [0, 1, 20, len(whole) // 2, len(whole) - 1]:
            self.refuse(whole[:size], "is not an ONNX model")

    def test_names(self):
        cycle = [node("Neg", "b", "a"), node("Neg", "a", "b")]
        self.refuse(graph(cycle, "a"), "the graph has a cycle")
        self.refuse(graph(cycle[:1], "a"), "reads 'b', which nothing defines")
        self.refuse(graph(cycle[:1] * 2, "a", b=W), "'a' is defined twice")
        inner = graph([node("Neg", "y", "r")], "r")
        looped = node("If", "c", "y", then_branch=inner, else_branch=inner)
        self.refuse(graph([looped], "y", c=True), "the graph has a cycle")

    def test_data_that_does_not_match_its_shape(self):
        for fields, message in [
            (
                {"dims": [3], "raw_data": b"12345678"},
                "8 bytes of data, but its shape [3]",
            ),
            ({"dims": [3], "float_data": [1]}, "1 entries of data, but its shape [3]"),
            ({"dims": [-1]}, "the impossible shape [-1]"),
            ({"dims": [2**62, 4]}, "the impossible shape"),
        ]:
            body = graph([], "w")
            body.initializer.add(name="w", data_type=1, **fields)
            self.refuse(body, f"tensor 'w' has {message}")

    def test_typed_fields(self):
        for element, values in [(3, [-1, 2]), (12, [2**32 - 1, 0]), (11, [0.1, 2])]:
            body = graph([node("Concat", "w w", "y", axis=0)], "y")
            body.initializer.append(helper.make_tensor("w", element, [2], values))
            self.assertEqual(list(constants_of(self.fold(body).graph)["y"]), values * 2)

    def test_a_slice_with_steps_as_an_attribute(self):
        nodes = [node("Slice", "x a b", "y", steps=[-1])]
        self.save(graph(nodes, "y", [declare("x", ["n"])], a=np.int64([3]), b=np.int64([0])))
        self.run_tool("pleat-onnx", "import", "in.onnx", "out.mlir", status=1)
        self.assertIn("its attribute 'steps' is not known", self.stderr)

    def test_a_fill_value_in_segments(self):
        value = helper.make_tensor("", onnx.TensorProto.FLOAT, [1], [1.0])
        value.segment.end = 1
        body = graph([node("ConstantOfShape", "s", "y", value=value)], "y", s=np.int64([2]))
        self.assertEqual(self.fold(body, "--explain").graph.node, body.node)
        self.assertIn("Pleat cannot read its value", self.stderr)

    def test_a_node_without_outputs(self):
        nodes = [
            node("MatMul", "x w", "p"),
            node("Add", "p b", "q"),
            node("Reshape", "q s", "y"),
            node("MatMul", "x v", "other"),
            node("Add", "other b", ""),
        ]
        weights = {"w": np.ones((4, 2), "f"), "v": np.ones((4, 3), "f"), "b": np.ones(2, "f")}
        body = graph(nodes, "y", [declare("x", [2, 3, 4])], s=np.int64([3, 4]), **weights)
        self.assertIn(["y"], [each.output for each in self.optimize(body).graph.node])

    def test_an_import_keeps_the_model(self):
        self.save(self.BODY)
        self.run_tool("pleat-onnx", "import", "in.onnx", "-o", "./in.onnx", status=1)
        self.assertIn("is the input, and would be lost", self.stderr)
        self.assertEqual(onnx.load(str(self.folder / "in.onnx")).graph, self.BODY)

    def test_a_failed_write_keeps_the_old_file(self):
        self.save(self.BODY)
        before = (self.folder / "in.onnx").read_bytes()
        done = subprocess.run(
            ["pleat-onnx", "fold", "in.onnx", "-o", "in.onnx"],
            cwd=self.folder,
            capture_output=True,
            check=False,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)),
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"cannot write", done.stderr)
        self.assertEqual([path.read_bytes() for path in self.folder.iterdir()], [before])


unittest.main()
