import os

import numpy as np
import onnx
from models import chaotic, ops_of, parse, save_with_external_weight, scaling, shape_of
from support import ROOT, Case, ctrl_c_soon

import pleat
from pleat.onnx import VerificationError, fold, optimize
from pleat.onnx._verify import Comparison, check_same


class Forms(Case):
    def test_a_proto_gives_a_new_proto(self):
        model = scaling()
        self.assertEqual(ops_of(fold(model)), ["Identity", "Div", "Relu"])
        optimized = optimize(model)
        self.assertEqual(ops_of(optimized), ["Div", "Relu"])
        self.assertEqual(
            onnx.numpy_helper.to_array(optimized.graph.initializer[0]).tolist(), [2, 4]
        )
        self.assertEqual(model, scaling())

    def test_bytes_and_paths(self):
        folder, wanted = self.folder(), optimize(scaling())
        onnx.save(scaling(), folder / "in.onnx")
        self.assertEqual(onnx.load_from_string(optimize(scaling().SerializeToString())), wanted)
        self.assertEqual(optimize(folder / "in.onnx"), wanted)
        summary = optimize(str(folder / "in.onnx"), folder / "in.onnx")
        self.assertEqual(onnx.load(folder / "in.onnx"), wanted)
        self.assertEqual(summary.ops_after, {"Div": 1, "Relu": 1})
        self.assertEqual(summary.bytes_after, (folder / "in.onnx").stat().st_size)
        self.assertEqual(os.listdir(folder), ["in.onnx"])

    def test_external_data(self):
        folder = self.folder()
        weight = save_with_external_weight(folder / "in.onnx")
        summary = fold(folder / "in.onnx", folder / "out.onnx", verify=True)
        self.assertEqual(summary.data_file, str(folder / "out.onnx.data"))
        for model in (onnx.load(folder / "out.onnx"), fold(folder / "in.onnx")):
            self.assertSame(onnx.numpy_helper.to_array(model.graph.initializer[0]), weight)
        with self.assertRaisesRegex(pleat.InputError, "path of the model"):
            fold(onnx.load(folder / "in.onnx", load_external_data=False))

    def test_options(self):
        self.assertEqual(shape_of(fold(scaling(), dims={"batch": 5}).graph.output[0]), [5, 2])
        fixed = fold(scaling(), input_shapes={"x": [3, None]}, verify=True)
        self.assertEqual(shape_of(fixed.graph.output[0]), [3, 2])
        self.assertEqual(ops_of(optimize(scaling(), outputs=["half"], verify=True)), ["Div"])
        self.assertEqual(ops_of(optimize(chaotic(), exact=True)), ["MatMul", "Mul", "Sin"])
        with self.assertRaisesRegex(TypeError, "on_fault"):
            fold(scaling(), on_fault="warn")

    def test_a_warning(self):
        model = parse("""
            divide () => (int32 y) <int32 one = {1}, int32 zero = {0}> { y = Div(one, zero) }""")
        with self.assertWarnsRegex(pleat.PleatWarning, "division by zero") as caught:
            self.assertEqual(ops_of(fold(model)), ["Div"])
        self.assertEqual(caught.filename, __file__)

    def test_bad_input_loses_no_file(self):
        output = self.folder() / "out.onnx"
        output.write_text("precious")
        with self.assertRaises(pleat.InputError):
            fold(scaling().SerializeToString()[:-9], output)
        with self.assertRaises(FileNotFoundError):
            fold(output.with_name("missing.onnx"), output)
        with self.assertRaises(FileNotFoundError):
            fold(scaling(), output.parent / "missing/out.onnx")
        with self.assertRaisesRegex(TypeError, "GraphProto"):
            fold(scaling().graph, output)
        self.assertEqual(os.listdir(output.parent), ["out.onnx"])
        self.assertEqual(output.read_text(), "precious")

    def test_ctrl_c(self):
        model = parse("""
            count () => (int64 y)
            <int64 n = {4000000000000}, int64 one = {1}, bool yes = {1}> {
                y = Loop(n, yes, one) <body = trip (int64 i, bool c, int64 x) => (bool d, int64 z) {
                    d = Identity(c)
                    z = Add(x, one)
                }>
            }""")
        folder = self.folder()
        with self.assertRaises(KeyboardInterrupt), ctrl_c_soon():
            fold(model, folder / "out.onnx", max_steps=2**60)
        self.assertEqual(os.listdir(folder), [])


class Verifying(Case):
    def test_a_real_model(self):
        model = onnx.load(ROOT / "test/onnx/Inputs/t5enc-script.onnx")
        optimized = optimize(model, verify=True, float_faults="ignore")
        self.assertLess(len(optimized.graph.node), len(model.graph.node) / 2)

    def test_a_result_that_differs_is_refused(self):
        output = self.folder() / "out.onnx"
        output.write_text("precious")
        for target in (None, output):
            with self.assertRaisesRegex(VerificationError, r"'y' differs: at \[\d+, \d+\]"):
                optimize(chaotic(), target, verify=True)
        self.assertEqual(os.listdir(output.parent), ["out.onnx"])
        self.assertEqual(output.read_text(), "precious")

    def test_the_given_inputs_and_tolerance_decide(self):
        zeros, ones = ({"x": np.full((8, 64), n, np.float32)} for n in (0, 1))
        self.assertEqual(ops_of(optimize(chaotic(), inputs=zeros)), ["MatMul", "Sin"])
        optimize(chaotic(), inputs=ones, tolerance=2)
        with self.assertRaisesRegex(VerificationError, "differs"):
            optimize(chaotic(), verify=True, inputs=[zeros, ones])
        with self.assertRaisesRegex(VerificationError, "fails on these inputs"):
            optimize(chaotic(), inputs={"other": zeros["x"]})

    def test_a_model_that_cannot_run_is_not_passed(self):
        model = parse("""
            rows (float[n] x) => (float[1000, m] y) <int64[2] shape = {1000, -1}> {
                y = Reshape(x, shape)
            }""")
        with self.assertRaisesRegex(VerificationError, "random inputs, so give some"):
            fold(model, verify=True)

    def test_a_random_divisor_of_zero_is_no_crash(self):
        model = parse("divide (int64[8] x, int64[8] w) => (int64[8] y) { y = Div(x, w) }")
        self.assertEqual(ops_of(optimize(model, verify=True)), ["Div"])
        with self.assertRaises(VerificationError):
            optimize(model, inputs={"x": np.ones(8, int), "w": np.zeros(8, int)})

    def test_ctrl_c(self):
        model = parse("""
            spin (int64 n) => (int64 y) <bool yes = {1}> {
                y = Loop(n, yes, n) <body = trip (int64 i, bool c, int64 x) => (bool d, int64 z) {
                    d = Identity(c)
                    z = Neg(x)
                }>
            }""")
        with self.assertRaises(KeyboardInterrupt), ctrl_c_soon():
            fold(model, inputs={"n": np.array(2**62)})

    def test_wrong_results_that_are_easy_to_miss(self):
        floats, integers = "g (float[n, 3] x) => (float[n, 3] y", "g (int64[8] x) => (int64[8] y)"
        masked = floats + ") <float[3] m = {%s, -10000}> { y = Add(x, m) }"
        pairs = [
            (integers + "{ y = Mul(x, x) }", integers + "{ y = Identity(x) }"),
            (masked % "0, 0", masked % "0.5, 0"),
            (floats + ", float[n, 3] z) { y = Neg(x) z = Abs(x) }", floats + ") { y = Neg(x) }"),
            (floats + ") { y = Neg(x) }", floats.replace("n", "1") + ") { y = Neg(x) }"),
        ]
        for pair in pairs:
            original, result = (parse(text).SerializeToString() for text in pair)
            with (
                self.subTest(pair),
                self.assertRaisesRegex(VerificationError, "differs|the result"),
            ):
                check_same(Comparison(original, result, keeps_interface=True))

    def test_outputs_that_show_nothing(self):
        model = parse(
            "g (float[3] x) => (float[3] y) <float c = {99}> { d = Sub(x, c) y = Log(d) }"
        )
        with self.assertWarnsRegex(pleat.PleatWarning, "all NaN"):
            fold(model, verify=True)
