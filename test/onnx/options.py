# RUN: %python %s
"""The command line, the summary, and the options that edit a model."""

import unittest

import numpy as np
import onnx
from numpy import float32 as f32
from onnx import helper
from support import INT64, ToolTest, constants_of, declare, graph, model, node, ops_of

X, Y = declare("x", ["batch", 2]), declare("y", ["batch", 2])


class CommandLine(ToolTest):
    def setUp(self):
        super().setUp()
        nodes = [node("Constant", "", "c", value_float=2.0), node("Neg", "c", "d")]
        nodes += [node("Identity", "x", "a"), node("Odd\x1b", "a d", "y", domain="local")]
        self.save(graph(nodes, [Y], [X]))

    def test_the_table_leaves_out_constants(self):
        self.run_tool("pleat-onnx", "optimize", "in.onnx", "out.onnx")
        sizes = [(self.folder / name).stat().st_size for name in ("in.onnx", "out.onnx")]
        wanted = [
            "op             before   after",
            "Identity            1       0",
            "Neg                 1       0",
            "local.Odd\\033       1       1",
            "nodes: 3 -> 1",
            f"bytes: {sizes[0]} -> {sizes[1]}",
        ]
        self.assertEqual(self.stdout.splitlines(), wanted)

    def test_the_output_is_named_once(self):
        self.run_tool("pleat-onnx", "fold", "in.onnx", "a.onnx")
        self.run_tool("pleat-onnx", "fold", "in.onnx", "-o", "b.onnx")
        self.assertEqual(*((self.folder / name).read_bytes() for name in ("a.onnx", "b.onnx")))
        self.run_tool("pleat-onnx", "fold", "in.onnx", "c.onnx", "-o", "d.onnx", status=1)
        self.assertIn("the output is given twice", self.stderr)
        self.run_tool("pleat-onnx", "optimize", "in.onnx", status=1)
        self.assertIn("optimize needs an output file", self.stderr)

    def test_help_gives_the_defaults(self):
        self.run_tool("pleat-onnx", "--help")
        for option, default in [
            ("max-growth", "1MiB"),
            ("max-total-growth", "64MiB"),
            ("max-steps", "16777216"),
            ("float-faults", "warn"),
        ]:
            self.assertRegex(self.stdout, rf"--{option}=.*\(default: {default}\)")


class NamedExtents(ToolTest):
    def setUp(self):
        super().setUp()
        nodes = [node("Add", "x z", "y"), node("Shape", "y", "s")]
        outputs = [declare("y", ["batch", "seq", 2]), declare("s", [3], INT64)]
        inputs = [declare("x", ["batch", "seq", 2]), declare("z", ["batch", 1, 2])]
        self.body = graph(nodes, outputs, inputs)

    def test_each_input_with_the_name_is_fixed(self):
        result = self.fold(self.body, "--dim", "batch=3").graph
        self.assertEqual(result.input[:], [declare("x", [3, "seq", 2]), declare("z", [3, 1, 2])])
        self.assertEqual(result.output[0], declare("y", [3, "seq", 2]))
        result = self.optimize(self.body, "--dim=batch=3", "--input-shape=x:?,5,2").graph
        self.assert_same(constants_of(result)["s"], [3, 5, 2])

    def test_mistakes(self):
        self.refuse(
            self.body, "no input has an extent named 'n'; they have: batch, seq", "--dim=n=1"
        )
        for word in "batch", "batch=", "=1", "batch=-1", "batch=x":
            self.refuse(self.body, "--dim takes NAME=1", f"--dim={word}")
        self.refuse(self.body, "names 'seq' twice", "--dim=seq=1", "--dim=seq=1")
        self.refuse(self.body, "given as both 1 and 2", "--dim=batch=1", "--input-shape=z:2,1,2")


class Cutting(ToolTest):
    def setUp(self):
        super().setUp()
        nodes = [node("Neg", "x", "a"), node("Shape", "a", "b,c"), node("Mul", "a w", "d")]
        nodes += [node("Odd", "d", "e", domain="local"), node("Add", "e z", "y")]
        self.body = graph(nodes, [Y], [X, declare("z", ["other"])], w=f32(2))

    def test_the_rest_goes(self):
        result = self.fold(self.body, "--outputs=d,a", "--outputs=b,c", "--dim=other=2")
        onnx.checker.check_model(result, full_check=True)
        self.assertEqual(
            (ops_of(result.graph), result.graph.input[:]), (["Neg", "Shape", "Mul"], [X])
        )
        wanted = [declare("d", [None, 2]), declare("a", [None, 2]), declare("b,c", [2], INT64)]
        self.assertEqual(result.graph.output[:], wanted)
        self.assertEqual(len(self.optimize(self.body, "--outputs=a").graph.initializer), 0)

    def test_a_declaration_is_kept(self):
        self.refuse(self.body, "the type of 'e' is not known", "--outputs=e")
        self.body.value_info.append(declare("e"))
        self.fold(self.body, "--outputs=e")
        self.assertIn("warning: the rank of the output 'e' is not known", self.stderr)
        self.body.value_info[0].CopyFrom(declare("e", ["batch", 2]))
        result = self.fold(self.body, "--outputs=e").graph
        self.assertEqual(result.output[:], [declare("e", ["batch", 2])])

    def test_mistakes(self):
        self.refuse(self.body, "no value 'q' to be an output", "--outputs=a,q")
        self.refuse(self.body, "the output 'a' is named twice", "--outputs=a,a")

    def test_import(self):
        self.save(self.body)
        self.run_tool("pleat-onnx", "import", "in.onnx", "a.mlir", "--outputs=d", "--dim=batch=1")
        self.run_tool("pleat-run", "a.mlir", "--input", "[[1, 2]]")
        self.assertEqual(self.stdout.strip(), "[[-2.0, -4.0]]")


class Freezing(ToolTest):
    def setUp(self):
        super().setUp()
        nodes = [node("Neg", "w", "n"), node("Add", "x n", "y")]
        self.body = graph(nodes, [Y], [X, declare("w", [2])], w=f32([1, 2]))

    def test_a_hint_suggests_it(self):
        self.assertEqual(ops_of(self.fold(self.body).graph), ["Neg", "Add"])
        self.assertRegex(self.stdout, "hint: 1 of .* --freeze-initializers")

    def test_weights_become_constants(self):
        for version in 3, 8:
            result = self.fold(model(self.body, 8, version), "--freeze-initializers")
            onnx.checker.check_model(result, full_check=True)
            self.assertEqual((result.graph.input[:], result.ir_version), ([X], max(version, 4)))
            self.assert_same(constants_of(result.graph)["n"], f32([-1, -2]))
            self.assertNotIn("hint", self.stdout)


def with_metadata(message, field):
    """`metadata_props` is newer than this ONNX in most messages."""
    entry = onnx.StringStringEntryProto(key="k", value="secret").SerializeToString()
    tag = bytes([field << 3 | 2]) if field < 16 else bytes([field << 3 | 2, 1])
    message.MergeFromString(tag + bytes([len(entry)]) + entry)
    message.doc_string = "secret"


class Stripping(ToolTest):
    def test_metadata_goes_everywhere(self):
        branch = graph([node("F", "x", "r", domain="local")], [declare("r", ["batch", 2])])
        nodes = [node("If", "c", "a", then_branch=branch, else_branch=branch)]
        nodes.append(node("Mul", "a w", "y"))
        body = graph(nodes, [Y], [X, declare("c", [], onnx.TensorProto.BOOL)], w=np.float32(2))
        imports = [helper.make_opsetid("", 17)]
        function = helper.make_function(
            "local", "F", ["p"], ["q"], [node("Neg", "p", "q")], imports
        )
        source = model(body, functions=[function])
        clean = self.fold(source)

        inner = source.graph.node[0].attribute[0].g
        with_metadata(source, 14)
        with_metadata(source.functions[0], 14)
        with_metadata(source.graph.input[0], 4)
        for each in source.graph, inner, source.graph.initializer[0]:
            with_metadata(each, 16)
        for each in source.graph.node[1], inner.node[0], source.functions[0].node[0]:
            with_metadata(each, 9)
        self.assertEqual(self.optimize(source).SerializeToString().count(b"secret"), 18)
        stripped = self.fold(source, "--strip-metadata")
        self.assertEqual(stripped.SerializeToString(), clean.SerializeToString())


unittest.main()
