# RUN: %python %s
"""Loop and Scan on constants. NumPy gives the expected values."""

import unittest

import numpy as np
from numpy import float32 as f32
from numpy import int64 as i64
from onnx import checker, helper
from support import BOOL, INT64, ToolTest, constants_of, declare, graph, model, node, ops_of

COUNTER, CONDITION = declare("i", [], INT64), declare("more", [], BOOL)


def body(nodes, outputs, *carried, **constants):
    return graph(nodes, outputs, [COUNTER, CONDITION, *carried], **constants)


def accumulate():
    nodes = [node("Add", "sum i", "next"), node("Identity", "more", "again")]
    return body(nodes, "again next next", declare("sum", [], INT64))


class Loops(ToolTest):
    def check(self, source, **expected):
        folded = self.fold(source, "--explain").graph
        self.assertEqual(ops_of(folded), [], self.stderr)
        for name, value in expected.items():
            np.testing.assert_array_equal(constants_of(folded)[name], value, strict=True)

    def check_left(self, source, reason, *options):
        self.assertEqual(ops_of(self.fold(source, "--explain", *options).graph), ["Loop"])
        self.assertIn(reason, self.stderr)

    def test_a_counted_loop_gives_its_state_and_each_trip(self):
        loop = node("Loop", "n yes zero", "total each", body=accumulate())
        source = graph([loop], "total each", n=i64(5), yes=True, zero=i64(0))
        self.check(source, total=i64(10), each=np.cumsum(np.arange(5)))

    def test_a_carried_tensor_grows_until_the_condition_fails(self):
        nodes = [
            node("Mul", "x two", "twice"),
            node("Concat", "x twice", "longer", axis=0),
            node("Size", "longer", "size"),
            node("Less", "size limit", "again"),
        ]
        grow = body(nodes, "again longer", declare("x", [None]), limit=i64(5))
        loop = node("Loop", "_ yes first", "y", body=grow)
        source = graph([loop], "y", yes=True, first=f32([1]), two=f32(2))
        self.check(source, y=f32([1, 2, 2, 4, 2, 4, 4, 8]))

    def test_branches_calls_and_loops_nest(self):
        halve = helper.make_function(
            "local",
            "Halve",
            ["a"],
            ["b"],
            [node("Constant", "", "c", value_int=2), node("Div", "a c", "b")],
            [helper.make_opsetid("", 17)],
        )
        inner = node("Loop", "i yes v", "t each", body=accumulate())
        nodes = [
            node("Mod", "i two", "rest"),
            node("Cast", "rest", "odd", to=BOOL),
            node(
                "If",
                "odd",
                "w",
                then_branch=graph([inner], "t"),
                else_branch=graph([node("Halve", "v", "h", domain="local")], "h"),
            ),
        ]
        outer = body(nodes, "more w", declare("v", [], INT64))
        loop = node("Loop", "n yes first", "y", body=outer)
        source = graph([loop], "y", n=i64(6), yes=True, first=i64(100), two=i64(2))
        value = 100
        for trip in range(6):
            value = value + sum(range(trip)) if trip % 2 else value // 2
        self.check(model(source, functions=[halve]), y=i64(value))

    def test_a_scan_follows_its_axes_and_directions(self):
        x = np.arange(6, dtype=f32).reshape(2, 3)
        step = graph([node("Add", "s e", "t")], "t t", [declare("s", [2]), declare("e", [2])])
        scan = node(
            "Scan",
            "zeros x",
            "last all",
            body=step,
            num_scan_inputs=1,
            scan_input_axes=[1],
            scan_input_directions=[1],
            scan_output_axes=[-1],
            scan_output_directions=[1],
        )
        sums = np.cumsum(x[:, ::-1], axis=1)[:, ::-1]
        self.check(graph([scan], "last all", zeros=f32([0, 0]), x=x), last=x.sum(1), all=sums)

    def test_a_loop_that_cannot_be_finished_says_why(self):
        def counted(trips):
            loop = node("Loop", "n yes zero", "total each", body=accumulate())
            return graph([loop], "total each", n=i64(trips), yes=True, zero=i64(0))

        self.check_left(counted(10**12), "more than max-steps", "--max-steps=10000")
        self.check_left(counted(0), "it makes no trip")
        random = body([node("RandomNormalLike", "x", "r")], "more r", declare("x", []))
        loop = node("Loop", "n yes x0", "y", body=random)
        self.check_left(graph([loop], "y", n=i64(2), yes=True, x0=f32(0)), "RandomNormalLike")

    def test_a_fault_names_the_node_in_the_body(self):
        divide = body([node("Div", "x i", "q")], "more q", declare("x", [], INT64))
        loop = node("Loop", "n yes n", "y", body=divide)
        source = graph([loop], "y", n=i64(2), yes=True)
        self.check_left(source, "in Div node (output 'q'): division by zero")

    def test_runtimes_disagree_on_a_condition_that_was_left_out(self):
        stop = body([node("Not", "more", "again")], "again i", declare("x", [], INT64))
        loop = node("Loop", "n _ n", "y", body=stop)
        self.check_left(graph([loop], "y", n=i64(3)), "ONNX Runtime disagree")

    def test_a_loop_that_stays_keeps_no_stale_declaration(self):
        outputs = [declare("more2", [], BOOL), declare("t", [None]), declare("u", [5])]
        nodes = [
            node("Identity", "more", "more2"),
            node("Neg", "s", "t"),
            node("Shape", "s", "q"),
            node("Abs", "q", "r"),
            node("Reshape", "s r", "u"),
        ]
        loop = node("Loop", "n yes x", "a b", body=body(nodes, outputs, declare("s", [None])))
        results = [declare("b", [None, 5])]
        source = graph([loop], results, n=i64(100), yes=True, x=np.arange(100, dtype=f32))
        folded = self.fold(source, "--max-growth=0")
        self.assertEqual(ops_of(folded.graph), ["Loop"])
        checker.check_model(folded, full_check=True)

    def test_a_loop_is_not_charged_for_its_operands(self):
        nodes = [node("Gather", "product i", "row"), node("Add", "s row", "t")]
        loop = node("Loop", "n yes x", "y", body=body(nodes, "more t", declare("s", [None])))
        w = np.eye(400, dtype=f32)
        source = graph(
            [node("MatMul", "w w", "product"), loop], "y", n=i64(3), yes=True, w=w, x=w[9]
        )
        folded = self.fold(source, "--max-steps=20000").graph
        np.testing.assert_array_equal(constants_of(folded)["y"], w[[0, 1, 2, 9]].sum(0))

    def test_a_body_that_never_runs_gets_no_warning(self):
        divide = body([node("Div", "n n", "q")], "more q", declare("x", [], INT64))
        loop = node("Loop", "n yes n", "y", body=divide)
        self.check(graph([loop], "y", n=i64(0), yes=True), y=i64(0))
        self.assertNotIn("warning", self.stderr)

    def test_a_malformed_loop_is_left(self):
        def counted(trips, **attributes):
            loop = node("Loop", "n yes zero", "total", body=accumulate(), **attributes)
            return graph([loop], "total", n=trips, yes=True, zero=i64(0))

        self.check_left(counted(f32(2)), "its trip count is not an int64")
        self.check_left(counted(i64(2), unroll=1), "its attribute 'unroll'")


unittest.main()
