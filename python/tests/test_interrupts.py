"""Each piece of work here would take hours, or never end, if Ctrl-C did not stop it."""

import numpy as np
from support import ENDLESS, Case, ctrl_c_soon

import pleat
from pleat import Builder, Spec


class Interrupts(Case):
    def assertStops(self, work, *arguments, **keywords):
        with self.assertRaises(KeyboardInterrupt), ctrl_c_soon():
            work(*arguments, **keywords)

    def test_a_compiled_loop(self):
        function = pleat.compile(ENDLESS)
        self.assertStops(function, 2)
        self.assertEqual(function(1), 1)

    def test_a_compiled_loop_on_tensors(self):
        b = Builder()
        x = b.input(np.float32, [None])
        function = pleat.compile(b.build(b.for_loop(0, b.input(int), lambda i, y: np.sin(y), x)))
        zeros = np.zeros(10**6, np.float32)
        self.assertStops(function, zeros, 2**60)
        self.assertSame(function(zeros, 3), zeros)

    def test_one_compiled_kernel(self):
        for threads in (1, 2):
            b = Builder(threads=threads)
            x = b.input(np.float64, [None])
            function = pleat.compile(b.build(np.sin(x[:, None] * x).sum(1)))
            self.assertStops(function, np.ones(2**21))

    def test_compiled_recursion(self):
        b = Builder()

        def ways(n):
            return b.if_else(
                n < 2, lambda: 1, lambda: b.call("ways", n - 1) + b.call("ways", n - 2)
            )

        b.function("ways", [Spec(int)], [Spec(int)], ways)
        self.assertStops(pleat.compile(b.build(b.call("ways", b.input(int)))), 90)

    def test_folding_a_loop(self):
        b = Builder()
        program = b.build(b.while_loop(lambda x: x >= 0, lambda x: x + 1, 0))
        self.assertStops(pleat.fold, program, max_steps=2**60)
        self.assertIn("scf.while", str(program))
        self.assertEqual(b.evaluate(b.constant(1) + 1), 2)

    def test_a_kernel_in_python(self):
        @pleat.kernel(outputs=lambda x: x)
        def spin(x):
            while True:
                pass

        b = Builder()
        self.assertStops(pleat.compile(b.build(spin(b.input(int)))), 1)
