# RUN: %python %s
"""A valid model gives a valid model, and no name in it dangles."""

import unittest

import numpy as np
import onnx
from numpy import float32 as f32
from numpy import int64 as i64
from onnx import helper
from support import BOOL, INT64, ToolTest, declare, graph, model, node, ops_of

X = declare("x", [1, 4, 2])
GO = declare("go", [], BOOL)
MATRIX = np.eye(4, dtype=f32)


def choice(condition, output, first, second):
    """Each branch is a list of nodes, and gives the output of its last."""
    then_branch, else_branch = (
        graph(nodes, [declare(nodes[-1].output[0])]) for nodes in (first, second)
    )
    return node("If", condition, output, then_branch=then_branch, else_branch=else_branch)


def mean(output):
    return node("ReduceMean", "x", output, axes=[2], keepdims=0)


# These give a `z` of rank 3, which only folding makes plain.
SQUEEZE_IF_ONE = [
    node("Shape", "x", "last", start=2),
    node("Equal", "last one", "is_one"),
    choice("is_one", "z", [mean("squeezed")], [node("Identity", "x", "whole")]),
]


def branch(owner, name):
    return next(each.g for each in owner.attribute if each.name == name)


class ValidTest(ToolTest):
    def check(self, source, *options):
        onnx.checker.check_model(source, full_check=True)
        folded = self.fold(source, "--explain", *options)
        onnx.checker.check_model(folded, full_check=True)
        return folded


class DeadBranches(ValidTest):
    def guarded(self, before, dead, x=X):
        """The branch that is taken has something to fold."""
        live = [mean("a"), node("Neg", "w", "n"), node("MatMul", "a n", "b")]
        nodes = [*before, choice("go", "y", live, [*dead, node("Gemm", "z w", "c")])]
        return graph(nodes, [declare("y", [1, 4])], [x, GO], one=i64([1]), w=MATRIX)

    def test_a_branch_that_would_fail_stays_as_it_is(self):
        body = self.guarded([], SQUEEZE_IF_ONE)
        (folded,) = self.check(model(body)).graph.node
        self.assertEqual(branch(folded, "else_branch"), branch(body.node[0], "else_branch"))
        self.assertEqual(ops_of(branch(folded, "then_branch")), ["ReduceMean", "MatMul"])
        self.assertIn("it would fail if it ran", self.stderr)

    def test_what_is_folded_around_it_is_hidden_from_it(self):
        folded = self.check(model(self.guarded(SQUEEZE_IF_ONE, []))).graph
        self.assertEqual(ops_of(folded), ["Identity", "If"])
        self.assertEqual(ops_of(branch(folded.node[1], "else_branch"))[-2:], ["Reshape", "Gemm"])

    def test_a_given_shape_is_hidden_from_it(self):
        dead = [node("Add", "x three", "sum"), node("ReduceMean", "sum", "z", axes=[2], keepdims=0)]
        body = self.guarded([], dead, declare("x", [1, 4, "n"]))
        body.initializer.append(onnx.numpy_helper.from_array(f32([1, 2, 3]), "three"))
        self.check(model(body), "--input-shape", "x:1,4,2")

    def test_a_loop_that_may_not_run(self):
        nodes = [*SQUEEZE_IF_ONE, node("Gemm", "z w", "c"), node("Identity", "again", "more")]
        counter = [declare("i", [], INT64), declare("again", [], BOOL)]
        body = graph(nodes, [declare("more", [], BOOL), declare("c")], counter)
        loop = node("Loop", "_ go", "y", body=body)
        outer = graph([loop], [declare("y", ["n", 1, 4])], [X, GO], one=i64([1]), w=MATRIX)
        self.assertEqual(list(self.check(model(outer)).graph.node), [loop])

    def test_a_branch_that_would_fail_in_one_call(self):
        constants = [
            node("Constant", "", "yes", value=onnx.numpy_helper.from_array(np.array(True))),
            node("Constant", "", "w", value=onnx.numpy_helper.from_array(MATRIX)),
        ]
        whole = choice("yes", "z", [node("Identity", "x", "whole")], [mean("squeezed")])
        nodes = [*constants, choice("go", "y", [mean("a")], [whole, node("Gemm", "z w", "c")])]
        imports = [helper.make_opsetid("", 17)]
        function = helper.make_function("local", "F", ["x", "go"], ["y"], nodes, imports)
        body = graph([node("F", "x go", "y", domain="local")], [declare("y", [1, 4])], [X, GO])
        folded = self.check(model(body, functions=[function]))
        self.assertIn("If", ops_of(branch(folded.functions[0].node[-1], "else_branch")))

    def test_a_function_that_would_fail(self):
        imports = [helper.make_opsetid("", 17)]
        whole = choice("yes", "z", [node("Identity", "x", "whole")], [mean("squeezed")])
        yes = node("Constant", "", "yes", value=onnx.numpy_helper.from_array(np.array(True)))
        nodes = [yes, whole, node("Gemm", "z w", "c")]
        function = helper.make_function("local", "F", ["x", "w"], ["c"], nodes, imports)
        call = node("F", "x w", "r", domain="local")
        nodes = [choice("go", "y", [mean("a")], [call])]
        body = graph(nodes, [declare("y", [1, 4])], [X, GO], w=MATRIX)
        self.assertEqual(list(self.check(model(body, functions=[function])).functions), [function])


class OldOpsets(ValidTest):
    def test_a_constant_holds_only_floats_before_opset_9(self):
        def shape(name):
            return graph([node("Shape", "x", name)], [declare(name, [3], INT64)])

        nodes = [node("If", "go", "y", then_branch=shape("a"), else_branch=shape("b"))]
        body = graph(nodes, [declare("y", [3], INT64)], [X, GO])
        self.assertEqual(self.check(model(body, 8, ir_version=3)).graph, body)
        self.assertIn("cannot hold its type at this opset", self.stderr)
        (newer,) = self.check(model(body, 9, ir_version=3)).graph.node
        self.assertEqual(ops_of(branch(newer, "then_branch")), [])

    def test_identity_takes_no_sequence_at_opset_13(self):
        def pair(name):
            sequence = helper.make_tensor_sequence_value_info(name, onnx.TensorProto.FLOAT, None)
            return graph([node("SequenceConstruct", "x x", name)], [sequence, sequence])

        nodes = [
            node("If", "yes", "a b", then_branch=pair("p"), else_branch=pair("q")),
            node("ConcatFromSequence", "a", "c", axis=0),
            node("ConcatFromSequence", "b", "d", axis=0),
            node("Add", "c d", "y"),
        ]
        body = graph(nodes, [declare("y", [2, 4, 2])], [X], yes=True)
        self.assertIn("If", ops_of(self.check(model(body, 13)).graph))
        self.assertNotIn("If", ops_of(self.check(model(body, 14)).graph))


class GivenShapes(ValidTest):
    def test_a_loop_that_was_traced_at_another_size(self):
        nodes = [node("Identity", "again", "more"), node("Neg", "carried", "next")]
        inputs = [declare("i", [], INT64), declare("again", [], BOOL), declare("carried", [3])]
        body = graph(nodes, [declare("more", [], BOOL), declare("next", [3])], inputs)
        loop = node("Loop", "n _ x", "y", body=body)
        outer = graph([loop], [declare("y", ["m"])], [declare("x", ["m"])], n=i64(2))
        inner = self.check(model(outer), "--input-shape", "x:8").graph.node[0].attribute[0].g
        self.assertEqual(
            (inner.input[2], inner.output[1]), (declare("carried", [None]), declare("next", [None]))
        )

    def test_a_default_of_another_shape(self):
        body = graph([node("Neg", "x", "y")], "y", [declare("x", ["n"])], x=f32([1, 2]))
        self.refuse(body, "has a default of the shape [2]", "--input-shape", "x:3")


class Names(ValidTest):
    @staticmethod
    def sharding(name):
        """Newer than this ONNX: field 10 of a node, then field 2, then the name."""
        field = name.encode()
        for tag in b"\x0a\x12\x52":
            field = bytes([tag, len(field)]) + field
        return field

    def sharded(self, each, name):
        each.MergeFromString(self.sharding(name))
        return each

    def test_a_sharded_weight_keeps_its_name(self):
        nodes = [node("Identity", "w", "v"), self.sharded(node("Sum", "x w v", "y"), "v")]
        body = graph(nodes, "y", [declare("x", [999])], w=np.arange(999, dtype=f32))
        self.assertEqual(list(self.fold(body).graph.node), nodes[1:])

    def test_a_sharding_follows_an_inlined_name(self):
        taken = [self.sharded(node("Neg", "x", "r"), "r")]
        nodes = [choice("yes", "y", taken, [node("Abs", "x", "s")])]
        (only,) = self.fold(graph(nodes, "y", [X], yes=True)).graph.node
        self.assertEqual(only, self.sharded(node("Neg", "x", "y"), "y"))

    def test_a_stale_declaration_that_folding_exposes_is_corrected(self):
        nodes = [node("Neg", "negated", "t"), node("Reshape", "x t", "r"), node("Abs", "r", "y")]
        body = graph(nodes, [declare("y", ["a", "b"])], [X], negated=i64([-2, -4]))
        body.value_info.append(declare("r", [1, 8]))
        folded = self.check(model(body)).graph
        self.assertEqual(list(folded.value_info), [declare("r", [2, 4])])


unittest.main()
