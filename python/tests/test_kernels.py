import concurrent.futures
import gc
import weakref

import numpy as np
from support import Case

import pleat
from pleat import Builder, Spec


@pleat.kernel(pure=True, outputs=lambda x: (Spec(x.dtype, [None]), Spec(np.int64, [None])))
def unique(x):
    return tuple(np.unique(x, return_counts=True))


class Kernels(Case):
    def test_outputs_whose_size_only_the_call_tells(self):
        b = Builder()
        function = pleat.compile(b.build(*unique(b.input(np.int16, [None]))))
        values, counts = function([7, 3, 7])
        self.assertSame(values, np.array([3, 7], np.int16))
        self.assertSame(counts, [1, 2])
        self.assertEqual([x.size for x in function([])], [0, 0])

    def test_only_a_pure_kernel_is_folded(self):
        for is_pure in (True, False):
            calls = []

            @pleat.kernel("counted", pure=is_pure, outputs=lambda x: x)
            def double(x, calls=calls):
                calls.append(x)
                return x * 2

            b = Builder()
            function = pleat.compile(b.build(double(b.constant([1, 2]))))
            self.assertEqual(len(calls), 1 if is_pure else 0)
            self.assertEqual([function().tolist(), function().tolist()], [[2, 4], [2, 4]])
            self.assertEqual([x.tolist() for x in calls], [[1, 2]] * (1 if is_pure else 2))

    def test_attributes(self):
        seen = {}
        record = pleat.kernel("record")(lambda **attributes: seen.update(attributes))
        given = {"flag": True, "n": -3, "x": 0.5, "text": 'é"\n', "axes": [1, 2]}
        b = Builder()
        b.custom(record, table=np.eye(2), to=np.float16, **given)
        self.assertEqual(pleat.compile(b.build())(), ())
        self.assertSame(seen.pop("table"), np.eye(2))
        self.assertEqual(seen, given | {"to": np.float16})
        self.assertIs(seen["flag"], True)

    def test_a_kernel_in_mlir_text(self):
        text = """func.func @main() -> tensor<?xi32> {
          %x = pleat.constant dense<[5, 5, 4]> : tensor<3xi32>
          %u:2 = pleat.custom "unique"(%x) : (tensor<3xi32>) -> (tensor<?xi32>, tensor<?xi64>)
          return %u#0 : tensor<?xi32>
        }"""
        self.assertIn("dense<[4, 5]>", pleat.fold(text, kernels=[unique]))
        with self.assertRaisesRegex(pleat.InputError, "unique"):
            pleat.compile(text)

    def test_an_exception_is_the_cause_of_a_fault(self):
        @pleat.kernel(pure=True, outputs=lambda x: x)
        def broken(x):
            raise KeyError("no such thing")

        b = Builder()
        compiled = pleat.compile(b.build(broken(b.input(np.int32))))
        for call in (lambda: compiled(1), lambda: b.evaluate(broken(b.constant(1)))):
            with self.assertRaisesRegex(pleat.KernelFault, "broken.*no such thing") as caught:
                call()
            self.assertIsInstance(caught.exception.__cause__, KeyError)

    def test_leaving_the_program_is_no_fault(self):
        @pleat.kernel(outputs=lambda x: x)
        def leave(x):
            raise SystemExit(3)

        b = Builder()
        with self.assertRaises(SystemExit):
            pleat.compile(b.build(leave(b.input(np.int32))))(1)

    def test_wrong_outputs(self):
        for result in ([1, 2, 3], [0.5, 1], ([1, 2], [3, 4]), None, "text"):
            wrong = pleat.Kernel("wrong", lambda x, result=result: result, outputs=lambda x: x)
            b = Builder()
            function = pleat.compile(b.build(wrong(b.input(np.int32, [2]))))
            with self.subTest(result), self.assertRaises(pleat.Fault):
                function([1, 2])

    def test_input_types(self):
        floats = pleat.Kernel("floats", abs, lambda x: x, input_types={0: [np.float32]})
        with self.assertRaisesRegex(pleat.InputError, "floats"):
            floats(Builder().input(np.int32))

    def test_a_kernel_cannot_change_the_program_that_is_folding_it(self):
        b = Builder()
        meddler = pleat.Kernel("meddler", lambda x: pleat.optimize(program), lambda x: x, pure=True)
        program = b.build(meddler(b.constant(1)))
        with self.assertRaisesRegex(pleat.KernelFault, "cannot use the builder or the program"):
            pleat.fold(program)

    def test_a_kernel_lives_as_long_as_its_function(self):
        class Layer:
            def __init__(self):
                b = Builder()
                kernel = pleat.Kernel("double", self.double, lambda x: x)
                self.function = pleat.compile(b.build(kernel(b.input(np.int32))))

            def double(self, x):
                return x * 2

        layer = Layer()
        gc.collect()
        self.assertEqual(layer.function(4), 8)
        reference = weakref.ref(layer)
        del layer
        gc.collect()
        self.assertIsNone(reference())

    def test_many_threads_call_one_function(self):
        b = Builder()
        function = pleat.compile(b.build(unique(b.input(np.int64, [None]) % 3)[1]))
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            counts = pool.map(lambda n: function(np.arange(3 * n)).tolist(), range(1, 100))
        self.assertEqual(list(counts), [[n] * 3 for n in range(1, 100)])
