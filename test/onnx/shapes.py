# RUN: %python %s
"""A shape folds only if it is proved. The shapes here are ONNX Runtime 1.24's."""

import unittest

import numpy as np
from numpy import float32 as f32
from numpy import int64 as i64
from onnx import TensorProto
from support import BOOL, INT64, ToolTest, constants_of, declare, graph, model, node, ops_of


def ones(*shape):
    return np.ones(shape, f32)


class ShapeTest(ToolTest):
    def extent(self, nodes, inputs, axis, *options, declared=(), opset=17, **constants):
        """The folded extent of the value `y`, or None."""
        probe = [node("Shape", "y", "extents"), node("Gather", "extents axis", "extent")]
        body = graph([*nodes, *probe], "extent", inputs, axis=i64(axis), **constants)
        body.value_info.extend(declared)
        folded = self.fold(model(body, opset), "--explain", *options)
        return constants_of(folded.graph).get("extent")


class Assumptions(ShapeTest):
    def reshaped(self, shape, pieces, axis, *options):
        nodes = [
            node("Shape", "x", "first", end=1),
            node("Shape", "x", "second", start=1, end=2),
            node("Mul", "first second", "both"),
            node("Concat", pieces, "target", axis=0),
            node("Reshape", "x target", "y"),
        ]
        constants = {"rest": i64([-1]), "four": i64([4])}
        return self.extent(nodes, [declare("x", shape)], axis, *options, **constants)

    def test_a_run_time_zero_copies_an_extent(self):
        # With n = 0, the target [-1, 0] means [-1, 3].
        self.assertIsNone(self.reshaped(["n", 3], "rest first", 0))
        self.assertIsNone(self.reshaped(["n", "m", 8], "both rest", 1))
        self.assertEqual(self.reshaped(["n", 3], "rest first", 0, "--trust-shapes"), 3)
        self.assertIn("folded, assuming that no run-time extent is 0 in Reshape", self.stderr)

    def test_a_zero_that_copies_itself_needs_no_trust(self):
        self.assertEqual(self.reshaped(["n", "m", 8], "first second rest four", 2), 2)
        self.assertEqual(self.stderr, "")

    def test_an_extent_may_not_fit_in_32_bits(self):
        nodes = [
            node("Shape", "x", "wide", end=1),
            node("Cast", "wide", "narrow", to=TensorProto.INT32),
            node("Cast", "narrow", "again", to=INT64),
            node("Equal", "wide again", "same"),
        ]
        body = graph(nodes, "same", [declare("x", ["n"])])
        self.assertIn("Equal", ops_of(self.fold(body).graph))
        self.assertEqual(ops_of(self.fold(body, "--trust-shapes").graph), [])

    def test_a_declaration_is_not_believed_of_a_known_op(self):
        inputs = [declare("x", ["n"]), declare("t", ["k"], INT64)]
        stale = {"declared": [declare("y", [1, 4])]}
        nodes = [node("Reshape", "x t", "y")]
        self.assertIsNone(self.extent(nodes, inputs, 0, **stale))
        self.assertEqual(self.extent(nodes, inputs, 0, "--trust-shapes", **stale), 1)
        self.assertIn("assuming that the declared shape of 'y' is right", self.stderr)

    def test_a_declaration_is_believed_of_an_unknown_op(self):
        nodes = [node("Odd", "x", "a", domain="local"), node("Relu", "a", "y")]
        declared = [declare("a", ["n", 4])]
        self.assertEqual(self.extent(nodes, [declare("x", [2])], 1, declared=declared), 4)
        self.assertRegex(self.stderr, "remark: Gather .*the declared shape of 'a' is right")

    def test_a_body_s_declarations_are_not_believed(self):
        nodes = [node("Concat", "carried x", "longer", axis=0), node("Shape", "longer", "size")]
        results = [declare("longer", [2]), declare("size", [1], INT64)]
        counter = [declare("i", [], INT64), declare("go", [], BOOL)]
        loop = graph(nodes, [counter[1], *results], [*counter, declare("carried", [1])])
        scan = graph([node("Shape", "row", "size")], results[1:], [declare("row", [9])])
        for each in [
            node("Loop", "n _ x", "last sizes", body=loop),
            node("Scan", "rows", "sizes", body=scan, num_scan_inputs=1),
        ]:
            inputs = [declare("x", [1]), declare("rows", [3, "n"])]
            folded = self.fold(graph([each], "sizes", inputs, n=i64(3))).graph
            self.assertIn("Shape", ops_of(folded.node[0].attribute[0].g))

    def test_given_shapes_reach_the_declarations(self):
        nodes = [node("Relu", "x", "a"), node("Neg", "a", "y")]
        body = graph(nodes, [declare("y", ["N", 4])], [declare("x", ["N", 4])])
        body.value_info.append(declare("a", [1, 4]))
        self.assertEqual(self.fold(body).graph, body)
        fixed = self.fold(body, "--input-shape", "x:2,4").graph
        self.assertEqual(list(fixed.output), [declare("y", [2, 4])])
        self.assertEqual(list(fixed.value_info), [declare("a", [2, 4])])


# An op, the shape of its first input, its other inputs, its attributes, and its shape.
PROVED = [
    ("Conv", [1, 4, 9], [ones(6, 2, 3)], {"group": 2, "dilations": [2], "pads": [1, 0]}, [1, 6, 6]),
    ("Conv", [1, 2, 9], [ones(3, 2, 4)], {"auto_pad": "SAME_LOWER", "strides": [2]}, [1, 3, 5]),
    ("ConvTranspose", [1, 2, 6], [ones(2, 3, 3)], {"output_shape": [4], "pads": [2, 2]}, [1, 3, 4]),
    (
        "ConvTranspose",
        [1, 4, 5],
        [ones(4, 3, 3)],
        {"group": 2, "strides": [2], "output_padding": [1], "pads": [1, 0]},
        [1, 6, 11],
    ),
    ("MaxPool", [1, 1, 5], [], {"kernel_shape": [2], "strides": [2], "ceil_mode": 1}, [1, 1, 3]),
    ("LpPool", [1, 1, 7], [], {"kernel_shape": [2], "dilations": [3]}, [1, 1, 4]),
    ("GlobalMaxPool", [2, 3, 4, 5], [], {}, [2, 3, 1, 1]),
    ("OneHot", [2, 3], [f32(4.7), ones(2)], {"axis": 1}, [2, 4, 3]),
    ("Det", [5, 2, 2], [], {}, [5]),
    (
        "GRU",
        [4, 3, 5],
        [ones(2, 18, 5), ones(2, 18, 6)],
        {"hidden_size": 6, "direction": "bidirectional"},
        [4, 2, 3, 6],
    ),
    ("GridSample", [1, 2, 3, 3, 3], [ones(1, 4, 5, 6, 3)], {}, [1, 2, 4, 5, 6]),
    ("Resize", [1, 1, 4, 10], [f32([]), f32([1, 1, 2, 0.5])], {}, [1, 1, 8, 5]),
    ("ReduceSum", [0, 3], [i64([1])], {}, [0, 1]),
]

DISPUTED = [
    (
        "MaxPool",
        [1, 1, 5],
        [],
        {"kernel_shape": [2], "strides": [2], "ceil_mode": 1, "auto_pad": "VALID"},
    ),
    ("AveragePool", [1, 1, 1], [], {"kernel_shape": [2], "strides": [2]}),
    ("ConvTranspose", [1, 1, 4], [ones(1, 1, 1)], {"auto_pad": "SAME_UPPER", "strides": [2]}),
    ("Resize", [1, 1, 4, 10], [f32([]), f32([1, 1, 1, 0.7])], {}),
    ("ArgMax", [0, 3], [], {"axis": -1}),
    ("ReduceSum", [0, 3], [], {"noop_with_empty_axes": 1}),
    ("Slice", [3], [i64([1]), i64([2**31 - 1]), i64([0]), i64([-1])], {}),
    ("Squeeze", [1, 3], [i64([])], {}),
]


class Rules(ShapeTest):
    def shape(self, op, shape, others, attributes):
        constants = {f"c{i}": value for i, value in enumerate(others)}
        nodes = [node(op, " ".join(["x", *constants]), "y", **attributes), node("Shape", "y", "s")]
        body = graph(nodes, "s", [declare("x", shape)], **constants)
        return constants_of(self.fold(model(body, 22), "--explain").graph).get("s")

    def test_proved(self):
        for *case, wanted in PROVED:
            with self.subTest(case[0], **case[3]):
                self.assert_same(self.shape(*case), wanted)

    def test_disputed(self):
        for case in DISPUTED:
            with self.subTest(case[0]):
                self.assertIsNone(self.shape(*case))
                self.assertRegex(self.stderr, f"remark: {case[0]} .*ONNX Runtime disagree")

    def test_a_reduction_whose_input_may_be_empty(self):
        inputs = [declare("x", ["n", 3])]
        self.assertEqual(self.extent([node("ReduceMax", "x", "y", axes=[1])], inputs, 1), 1)
        self.assertIsNone(self.extent([node("ReduceMax", "x", "y", axes=[-1])], inputs, 1))

    def test_an_empty_operand_says_nothing_of_a_concat(self):
        nodes, inputs = [node("Concat", "x c", "y", axis=0)], [declare("x", ["n", "m"])]
        self.assertEqual(self.extent(nodes, inputs, 1, c=ones(1, 3)), 3)
        self.assertIsNone(self.extent(nodes, inputs, 1, c=ones(0, 3)))

    def test_a_scan(self):
        nodes = [node("Add", "total row", "next"), node("Concat", "row row", "both", axis=0)]
        body = graph(nodes, "next both", [declare("total"), declare("row")])
        axes = {"scan_input_axes": [1], "scan_output_axes": [-1]}
        scan = node("Scan", "first x", "last y", body=body, num_scan_inputs=1, **axes)
        for shape, wanted in [([3, 5], [6, 5]), ([3, "n"], [None, None])]:
            inputs = [declare("first", [3]), declare("x", shape)]
            self.assertEqual([self.extent([scan], inputs, axis) for axis in (0, 1)], wanted)

    def test_keepdims_with_a_split(self):
        nodes = [
            node("SplitToSequence", "x one", "parts", keepdims=0),
            node("SequenceAt", "parts one", "y"),
        ]
        self.assertIsNone(self.extent(nodes, [declare("x", [3, 2])], 0, one=i64(1)))
        self.assertIn("whether keepdims counts", self.stderr)

    def test_an_unknown_attribute_may_change_a_shape(self):
        self.assertIsNone(self.shape("MaxPool", [1, 1, 4], [], {"kernel_shape": [2], "twice": 1}))


unittest.main()
