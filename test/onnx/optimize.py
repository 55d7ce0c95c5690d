# RUN: %python %s
"""What `optimize` rewrites, and what it must leave. rewrites.py checks the results at large."""

import pathlib
import unittest

import evaluator
import numpy as np
import onnx
from numpy import float16 as f16
from numpy import float32 as f32
from numpy import int64 as i64
from onnx import helper
from support import (
    BOOL,
    INT64,
    ToolTest,
    constants_of,
    count_nodes,
    declare,
    graph,
    model,
    node,
    ops_of,
)

X, Y = declare("x", ["n", 4]), declare("y", ["n", 4])
IMAGE, FEATURES = declare("x", ["n", 4, "m"]), declare("y", ["n", None, None])


def weight(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape, dtype=f32)


def statistics(channels, dtype=f32):
    scale, bias, mean = (weight(channels, seed=seed).astype(dtype) for seed in (1, 2, 3))
    return {"scale": scale, "bias": bias, "mean": mean, "variance": abs(scale) + dtype(1)}


def normalize(source, output):
    return node("BatchNormalization", f"{source} scale bias mean variance", output)


class OptimizeTest(ToolTest):
    def checked(self, source, *options):
        result = self.optimize(source, *options)
        onnx.checker.check_model(result, full_check=True)
        return result.graph

    def assert_ops(self, source, wanted, *options):
        result = self.checked(source, *options)
        self.assertEqual(ops_of(result), wanted.split())
        return result


class Sharing(OptimizeTest):
    def test_constants_are_compared_by_their_bits(self):
        large = weight(3000, 4)
        other = large.copy()
        other[-1, -1] += 1
        nan = np.uint32([0x7FC00000, 0x7FC00001]).view(f32)
        for a, b, count in [
            (large, large, 1),
            (large, other, 2),
            (f32(0.0), f32(-0.0), 2),
            (nan[0], nan[0], 1),
            (nan[0], nan[1], 2),
            (f32([2]), f32([[2]]), 2),
        ]:
            nodes = [node("Mul", "x a", "p"), node("Mul", "x b", "q"), node("Sub", "p q", "y")]
            result = self.optimize(graph(nodes, "y", [X], a=a, b=b)).graph
            self.assertEqual((len(result.initializer), len(result.node)), (count, count + 1))

    def test_attributes_count(self):
        def fill(output, value):
            return node("ConstantOfShape", "s", output, value=onnx.numpy_helper.from_array(value))

        nodes = [node("Shape", "x", "s"), fill("a", f32([1])), fill("b", f32([1]))]
        nodes += [fill("c", f32([2])), node("Sum", "a b c", "y")]
        self.assert_ops(graph(nodes, [Y], [X]), "Shape ConstantOfShape ConstantOfShape Sum")

    def test_what_may_differ_is_not_shared(self):
        for op, inputs, attributes in [
            ("RandomUniformLike", "x", {}),
            ("Dropout", "x half yes", {}),
            ("Draw", "x", {"domain": "local"}),
        ]:
            nodes = [node(op, inputs, name, **attributes) for name in "ab"]
            body = graph([*nodes, node("Sub", "a b", "y")], [Y], [X], half=f32(0.5), yes=True)
            self.assertEqual(ops_of(self.optimize(body).graph), [op, op, "Sub"])

    def test_an_overridable_initializer_is_no_constant(self):
        nodes = [node("Mul", "x a", "p"), node("Mul", "p b", "y")]
        body = graph(nodes, [Y], [X, declare("a", [])], a=f32(1), b=f32(1))
        self.assertEqual(self.assert_ops(body, "Mul").node[0].input, ["x", "a"])

    def test_quantized_pairs_stay(self):
        nodes = []
        for i in "01":
            nodes.append(node("QuantizeLinear", "x s z", f"q{i}"))
            nodes.append(node("DequantizeLinear", f"q{i} s z", f"d{i}"))
        nodes += [node("MatMul", "d0 w", "m"), node("Mul", "m s", "p"), node("Add", "p d1", "y")]
        body = graph(nodes, [Y], [X], s=f32(0.5), z=np.int8(0), w=weight(4, 4))
        self.assertEqual(list(self.checked(body).node), nodes)

    def test_a_quantized_number_stays_beside_a_quantized_tensor(self):
        nodes = [node("QuantizeLinear", "x s z", "q"), node("DequantizeLinear", "q s z", "d")]
        nodes += [node("DequantizeLinear", "two s z", "one"), node("Mul", "d one", "m")]
        nodes += [node("QuantizeLinear", "m s z", "r"), node("DequantizeLinear", "r s z", "y")]
        body = graph(nodes, [Y], [X], s=f32(0.5), z=np.int8(0), two=np.int8(2))
        self.assertEqual(self.checked(body).node[:], nodes)


class Names(OptimizeTest):
    def test_outputs_keep_their_names(self):
        nodes = [node("Relu", "x", "a"), node("Identity", "a", "y"), node("Relu", "x", "z")]
        nodes.append(node("Mul", "x one", "same"))
        outputs = [Y, declare("z", ["n", 4]), declare("same", ["n", 4])]
        result = self.assert_ops(graph(nodes, outputs, [X], one=f32(1)), "Relu Identity Identity")
        self.assertEqual(list(result.output), outputs)
        found = evaluator.run(result, {"x": f32([[-1, 0, 1, 2]])})
        self.assertEqual([y.tolist() for y in found], [[[0, 0, 1, 2]]] * 2 + [[[-1, 0, 1, 2]]])

    def test_a_merged_node_keeps_the_name_of_its_layer(self):
        nodes = [node("Conv", "x w", "c", name="stem", doc_string="why"), normalize("c", "y")]
        body = graph(nodes, [FEATURES], [IMAGE], w=weight(2, 4, 1), **statistics(2))
        (conv,) = self.assert_ops(body, "Conv").node
        self.assertEqual((conv.name, conv.doc_string, conv.output), ("stem", "why", ["y"]))

    def test_an_annotated_value_stays(self):
        body = graph([node("Identity", "x", "a"), node("Neg", "a", "y")], [Y], [X])
        body.quantization_annotation.add(tensor_name="a")
        self.assert_ops(body, "Identity Neg")

    def test_a_shared_axis_is_declared_with_its_shape(self):
        # ONNX's inference ignores axes whose declaration has no shape.
        nodes = [node("Slice", "x one end axis", "y")]
        body = graph(nodes, [declare("y", [2, 3])], [declare("x", [2, 4])])
        for name, value in {"one": 1, "end": 9, "axis": 1}.items():
            body.initializer.append(onnx.numpy_helper.from_array(i64([value]), name))
        body.value_info.append(declare("one", None, INT64))
        self.assertEqual(self.checked(body).value_info[0], declare("one", [1], INT64))


class Subgraphs(OptimizeTest):
    def test_a_body_reads_what_replaces_a_value(self):
        inner = [node("Identity", "go", "again"), node("Neg", "x", "m"), node("Add", "t m", "s")]
        inner.append(node("Mul", "s same", "next"))
        inputs = [declare("i", [], INT64), declare("go", [], BOOL), declare("t", ["n", 4])]
        body = graph(inner, [declare("again", [], BOOL), declare("next", ["n", 4])], inputs)
        nodes = [node("Neg", "x", "a"), node("Identity", "a", "same")]
        nodes.append(node("Loop", "trips _ x", "y", body=body))
        result = self.assert_ops(graph(nodes, [Y], [X], trips=i64(3)), "Neg Loop")
        inputs = [each.input for each in result.node[1].attribute[0].g.node]
        self.assertEqual(inputs, [["go"], ["t", "a"], ["s", "a"]])

    def test_a_name_that_a_body_hides_is_not_read_there(self):
        inputs = [declare("i", [], INT64), declare("go", [], BOOL), declare("x", ["n", 4])]
        inner = [node("Identity", "go", "again"), node("Add", "x outer", "next")]
        body = graph(inner, [declare("again", [], BOOL), declare("next", ["n", 4])], inputs)
        nodes = [node("Identity", "x", "outer"), node("Loop", "trips _ x", "y", body=body)]
        result = self.optimize(graph(nodes, [Y], [X], trips=i64(3))).graph
        self.assertEqual(result.node[-1].attribute[0].g.node[-1].input, ["x", "outer"])

    def test_a_layer_does_not_move_into_a_branch(self):
        def branch(op):
            return graph([node(op, "m c", op)], [declare(op, ["n", 4])])

        choice = node("If", "p", "y", then_branch=branch("Mul"), else_branch=branch("Div"))
        inputs = [X, declare("p", [], BOOL)]
        body = graph([node("MatMul", "x w", "m"), choice], [Y], inputs, w=weight(4, 4), c=f32(2))
        self.assertEqual(count_nodes(self.assert_ops(body, "MatMul If")), 4)

    def test_symbols_decide_a_branch(self):
        def branch(op):
            return graph([node(op, "x", op)], [declare(op, ["n", 4])])

        start = [node("Shape", "x", "s"), node("Gather", "s zero", "n"), node("Add", "n one", "m")]
        choice = node("If", "c", "y", then_branch=branch("Neg"), else_branch=branch("Abs"))
        doubt = node("Equal", "n one", "d")
        for condition, op in [
            ([node("Cast", "m", "c", to=BOOL)], "Neg"),
            ([doubt, node("Less", "m n", "e"), node("And", "d e", "c")], "Abs"),
            ([doubt, node("Less", "n m", "e"), node("Or", "d e", "c")], "Neg"),
            ([doubt, node("Less", "n m", "e"), node("And", "d e", "c")], "If"),
            ([node("Cast", "n", "c", to=BOOL)], "If"),
        ]:
            body = graph([*start, *condition, choice], [Y], [X], zero=i64(0), one=i64(1))
            self.assertEqual(ops_of(self.checked(body))[-1], op)

    def test_a_function_is_rewritten_inside(self):
        inner = [node("Identity", "p", "q"), node("Relu", "q", "a"), node("Relu", "p", "b")]
        inner.append(node("Add", "a b", "r"))
        imports = [helper.make_opsetid("", 17)]
        function = helper.make_function("local", "F", ["p"], ["r"], inner, imports)
        body = graph([node("F", "x", "y", domain="local")], [Y], [X])
        result = self.optimize(model(body, functions=[function]))
        self.assertEqual(ops_of(result.functions[0]), ["Relu", "Add"])


class Guards(OptimizeTest):
    def test_a_zero_is_added_where_its_sign_could_show(self):
        for after, wanted in [
            (node("Softmax", "a", "y"), "Softmax"),
            (node("Add", "a one", "y"), "Add"),
            (node("Div", "one a", "y"), "Add Div"),
            (node("Tanh", "a", "y"), "Add Tanh"),
            (node("Identity", "a", "y"), "Add"),
        ]:
            nodes = [node("Add", "x zero", "a"), after]
            self.assert_ops(graph(nodes, [Y], [X], zero=f32(0), one=f32(1)), wanted)

    def test_a_target_is_spelled_only_if_empty_inputs_allow(self):
        nodes = [node("Shape", "x", "s"), node("Gather", "s first", "n")]
        nodes += [node("Shape", "z", "m"), node("Concat", "n m rest", "t", axis=0)]
        nodes.append(node("Reshape", "x t", "y", allowzero=1))
        inputs = [declare("x", ["n", "k"]), declare("z", ["m"])]
        body = graph(nodes, [declare("y", ["n", "m", 8])], inputs, first=i64([0]), rest=i64([8]))
        self.assertIn("Concat", ops_of(self.checked(body)))
        result = self.assert_ops(body, "Reshape", "--trust-shapes", "--explain")
        self.assert_same(constants_of(result)[result.node[0].input[1]], i64([0, -1, 8]))
        self.assertIn("assuming that no run-time extent is 0", self.stderr)

    def test_a_cast_to_a_small_float_may_saturate(self):
        float8 = 19
        nodes = [node("Cast", "x", "y", to=float8)]
        body = graph(nodes, "y", [declare("x", [4], float8)])
        self.assertEqual(ops_of(self.optimize(model(body, 19, 9)).graph), ["Cast"])

    def test_an_old_model_gains_no_constant_that_it_cannot_hold(self):
        nodes = [node("Flatten", "x", "a", axis=2), node("Flatten", "a", "y", axis=0)]
        body = graph(nodes, [declare("y", [1, 24])], [declare("x", [2, 3, 4])])
        self.assert_ops(model(body, 8, ir_version=3), "Flatten Flatten")
        self.assert_ops(model(body, 8, ir_version=4), "Reshape")

    def test_a_dropout_with_an_unread_mask(self):
        nodes = [node("Dropout", "x", "a mask"), node("Neg", "a", "y")]
        self.assert_ops(model(graph(nodes, [Y], [X]), 9), "Neg")
        outputs = [Y, declare("mask", ["n", 4], BOOL)]
        self.assert_ops(graph(nodes, outputs, [X]), "Dropout Neg")


class UnknownShapes(OptimizeTest):
    def test_a_declared_result_says_nothing_of_the_inputs(self):
        sequence = helper.make_tensor_sequence_value_info("u", onnx.TensorProto.FLOAT, None)
        for nodes, unknown in [
            ([node("ConcatFromSequence", "u", "y", axis=0)], sequence),
            ([node("Concat", "x u", "y", axis=0)], declare("u")),
            ([node("MatMul", "x w", "m"), node("Add", "m u", "y")], declare("u")),
        ]:
            body = graph(nodes, [Y], [X, unknown], w=weight(4, 4))
            self.assertEqual(self.optimize(body, "--trust-shapes").graph.node[:], nodes)

    def test_casts_that_a_runtime_would_remove_stay_behind_their_identity(self):
        inner = [node("Cast", "p", "a", to=11), node("Cast", "a", "b", to=1)]
        inner.append(node("Identity", "b", "r"))
        imports = [helper.make_opsetid("", 17)]
        function = helper.make_function("local", "F", ["p"], ["r"], inner, imports)
        body = graph([node("F", "x", "y", domain="local")], [Y], [X])
        self.assertEqual(self.optimize(model(body, functions=[function])).functions[0], function)

    def test_a_revealed_rank_is_hidden_from_a_branch_that_would_fail(self):
        fails = graph([node("DFT", "a", "r", axis=2)], [declare("r")])
        works = graph([node("Neg", "a", "s")], [declare("s")])
        nodes = [node("SequenceConstruct", "x c", "q"), node("SequenceAt", "q zero", "a")]
        nodes.append(node("If", "p", "y", then_branch=works, else_branch=fails))
        inputs = [X, declare("p", [], BOOL)]
        result = self.checked(graph(nodes, [Y], inputs, c=f32([1]), zero=i64(0)))
        self.assertEqual(ops_of(result), ["If"])
        self.assertEqual(ops_of(result.node[0].attribute[0].g)[-2:], ["Reshape", "DFT"])

    def test_a_loop_gives_the_types_of_its_body(self):
        inner = [node("Identity", "go", "again"), node("Neg", "t", "next")]
        inputs = [declare("i", [], INT64), declare("go", [], BOOL), declare("t", ["n", 4])]
        body = graph(inner, [declare("again", [], BOOL), declare("next", ["n", 4])], inputs)
        nodes = [node("Loop", "trips _ x", "a", body=body), node("Cast", "a", "y", to=1)]
        self.assert_ops(graph(nodes, [Y], [X], trips=i64(3)), "Loop")


class Merges(OptimizeTest):
    def test_every_layer_takes_a_normalization(self):
        for op, shape, attributes in [
            ("Conv", (6, 2, 2), {"group": 2}),
            ("ConvTranspose", (4, 3, 2), {"group": 2}),
            ("ConvTranspose", (4, 6, 2), {}),
            ("Gemm", (6, 4), {"transB": 1, "alpha": 2.0, "beta": 3.0}),
        ]:
            nodes = [node(op, "x w b", "c", **attributes), normalize("c", "a")]
            nodes.append(node("Mul", "a k", "y"))
            x, k = (weight(3, 4), weight(6)) if op == "Gemm" else (weight(3, 4, 5), weight(6, 1))
            sides = [declare("y", [None] * x.ndim)], [declare("x", x.shape)]
            body = graph(nodes, *sides, w=weight(*shape), b=weight(6), k=k, **statistics(6))
            (found,) = evaluator.run(self.assert_ops(body, op), {"x": x})
            np.testing.assert_allclose(found, evaluator.run(body, {"x": x})[0], 1e-5, 1e-5)
            self.assert_ops(body, f"{op} BatchNormalization Mul", "--exact")

    def test_half_weights_are_rounded_once(self):
        w, a, b = weight(4, 4).astype(f16), f16([3, 0.1, 7, 0.3]), f16(0.7)
        nodes = [node("MatMul", "x w", "m"), node("Mul", "m a", "p"), node("Mul", "p b", "y")]
        half = onnx.TensorProto.FLOAT16
        sides = [declare("y", [1, 4], half)], [declare("x", [1, 4], half)]
        (merged,) = constants_of(
            self.assert_ops(graph(nodes, *sides, w=w, a=a, b=b), "MatMul")
        ).values()
        self.assert_same(merged, (w.astype(float) * a * float(b)).astype(f16))

    def test_weights_stay_in_range(self):
        half = onnx.TensorProto.FLOAT16
        nodes = [node("MatMul", "x w", "m"), node("Mul", "m c", "y")]
        sides = [declare("y", [1, 4], half)], [declare("x", [1, 4], half)]
        for w, c in [(300, 300), (0.001, 0.001), (1, np.inf), (1, np.nan), (np.inf, 0)]:
            body = graph(nodes, *sides, w=np.full((4, 4), w, f16), c=f16(c))
            self.assert_ops(body, "MatMul Mul")

    def test_each_channel_of_half_weights_stays_in_range(self):
        half = onnx.TensorProto.FLOAT16
        nodes = [node("MatMul", "x w", "m"), node("Mul", "m c", "y")]
        sides = [declare("y", [1, 2], half)], [declare("x", [1, 1], half)]
        self.assert_ops(graph(nodes, *sides, w=f16([[1, 1e-4]]), c=f16([1, 1e-4])), "MatMul Mul")
        self.assert_ops(graph(nodes, *sides, w=f16([[300, 1]]), c=f16([1, 300])), "MatMul")

    def test_narrow_statistics_take_no_wide_bias(self):
        nodes = [normalize("x", "a"), node("Add", "a k", "y")]
        body = graph(nodes, [Y], [X], k=f32(1000.3), **statistics(4, f16))
        self.assert_ops(body, "BatchNormalization Add")

    def test_a_huge_fill_is_not_spelled_out(self):
        nodes = [node("ConstantOfShape", "s", "w"), node("MatMul", "x w", "m")]
        nodes.append(node("Mul", "m c", "y"))
        body = graph(nodes, [declare("y", ["n", None])], [X], s=i64([4, 2**40]), c=f32(2))
        self.assert_ops(body, "ConstantOfShape MatMul Mul")

    def test_a_result_that_is_read_again_stays(self):
        nodes = [node("Conv", "x w", "c"), normalize("c", "y")]
        constants = {"w": weight(2, 4, 1), **statistics(2)}
        body = graph(nodes, [FEATURES, declare("c", ["n", 2, "m"])], [IMAGE], **constants)
        self.assert_ops(body, "Conv BatchNormalization")

    def test_a_normalization_that_trains_stays(self):
        trains = normalize("c", "y new_mean new_variance")
        trains.attribute.append(helper.make_attribute("training_mode", 1))
        nodes = [node("Conv", "x w", "c"), trains]
        body = graph(nodes, [FEATURES], [IMAGE], w=weight(2, 4, 1), **statistics(2))
        self.assert_ops(body, "Conv BatchNormalization")

    def test_shared_weights_are_copied_within_the_limits(self):
        w = weight(500, 4, 1)
        nodes = [node("Conv", "x w", "c"), normalize("c", "a"), node("Neg", "x", "n")]
        nodes += [node("Conv", "n w", "b"), node("Sub", "a b", "y")]
        body = graph(nodes, [FEATURES], [IMAGE], w=w, **statistics(500))
        self.assert_same(constants_of(self.assert_ops(body, "Conv Neg Conv Sub"))["w"], w)
        for limit in "--max-growth=4KiB", "--max-total-growth=4KiB":
            self.assert_ops(body, "Conv BatchNormalization Neg Conv Sub", limit)

    def test_merges_in_a_row_take_no_growth(self):
        nodes = [node("Conv", "x w", "c"), node("Add", "c k", "a"), node("Mul", "a k", "y")]
        body = graph(nodes, [FEATURES], [IMAGE], w=weight(500, 4, 1), k=weight(500, 1))
        self.assert_ops(body, "Conv", "--max-growth=0")

    def test_a_narrow_weight_stays_narrow(self):
        nodes = [node("Cast", "q", "w", to=1), node("MatMul", "x w", "m"), node("Mul", "m c", "y")]
        body = graph(nodes, [declare("y", ["n", 999])], [X], q=np.int8(weight(4, 999)), c=f32(2))
        self.assert_ops(body, "Cast MatMul Mul")
        self.assert_ops(body, "MatMul", "--fold-dequantize")

    def test_merged_weights_go_to_external_data(self):
        nodes = [node("MatMul", "x w", "m"), node("Mul", "m c", "y")]
        body = graph(nodes, [declare("y", ["n", 9999])], [X], w=weight(4, 9999), c=f32(2))
        onnx.save(model(body), str(self.folder / "big.onnx"), save_as_external_data=True)
        self.run_tool("pleat-onnx", "optimize", "big.onnx", "out.onnx")
        self.assertLess((self.folder / "out.onnx").stat().st_size, 1000)
        result = onnx.load(str(self.folder / "out.onnx")).graph
        self.assert_same(constants_of(result)[result.node[0].input[1]], weight(4, 9999) * 2)


class RealModel(OptimizeTest):
    def test_a_second_run_changes_nothing(self):
        source = (pathlib.Path(__file__).parent / "Inputs" / "t5enc-script.onnx").read_bytes()
        once = self.optimize(source)
        onnx.checker.check_model(once, full_check=True)
        # That is what the best of ONNX Runtime, onnxslim and onnxscript leaves.
        self.assertLessEqual(count_nodes(once.graph), 73)
        self.assertEqual(self.optimize(once), once)


unittest.main()
