import operator
import random

import numpy as np
from support import Case, next_line

import pleat
from pleat import Builder, Spec

X = np.arange(-12, 12, dtype=np.int32).reshape(2, 3, 4)


class Operations(Case):
    def check(self, function, *arrays, numpy=None):
        """It gives what NumPy does, both folded and compiled for any extents."""
        wanted = (numpy or function)(*arrays)
        b = Builder()
        self.assertSame(b.evaluate(function(*map(b.constant, arrays))), wanted)
        inputs = [b.input(x.dtype, [None] * x.ndim) for x in arrays]
        self.assertSame(pleat.compile(b.build(function(*inputs)))(*arrays), wanted)

    def test_operators(self):
        y = np.array([1, 2, 3, 5], np.int32)
        names = "add sub mul floordiv mod pow and_ or_ xor lshift rshift lt le gt ge eq ne"
        for name in names.split():
            op = getattr(operator, name)
            with self.subTest(name):
                self.check(op, X, y)
                self.check(lambda x, op=op: op(7, x), y)
                self.check(lambda x, op=op: op(y[::-1], x), y)
        for op in (operator.neg, operator.pos, operator.invert, abs):
            self.check(op, X)
        self.check(lambda x: 3 / x / 2, y.astype(np.float32))

    def test_boolean_operators(self):
        self.check(lambda x: (x > 0) & ~(x > 5) | (x == -3), X)

    def test_numpys_functions(self):
        x = np.array([-2.5, -0.5, 0.5, 4], np.float32)
        for function in (np.abs, np.rint, np.floor, np.square, np.sign, np.isnan, np.negative):
            self.check(function, x)
        for function in (np.maximum, np.minimum, np.fmod, np.remainder, np.less_equal, np.divide):
            self.check(function, x, x[::-1])

    def test_methods(self):
        self.check(lambda x: x.T, X)
        self.check(lambda x: x.transpose(1, -1, 0), X)
        self.check(lambda x: x.transpose((1, 0, 2)), X)
        self.check(lambda x: x.reshape(-1, 6), X)
        self.check(lambda x: x.reshape((4, 6)), X)
        self.check(lambda x: x.astype(np.float16), X)
        self.check(lambda x: x.take([2, 0], axis=1), X)
        self.check(lambda x: x.max(), X)
        self.check(lambda x: x.min((0, -1), keepdims=True), X)
        self.check(lambda x: x.sum(1) + x.prod(1), X.astype(np.int64))
        self.check(lambda x: abs(x).argmin(1) + x.argmax(1), X)
        self.check(lambda x: x @ X[0].T, X)
        self.check(lambda x: X[0].T @ x, X)
        self.check(lambda x: x.scan("sum", 1), X, numpy=lambda x: x.cumsum(1, np.int32))
        self.check(lambda x: (-x).sorted(1), X, numpy=lambda x: np.sort(-x, 1))
        self.check(lambda x: (-x).argsort(), X)
        self.check(lambda x: x.pad([1], [2], 9), X[0, 0], numpy=lambda x: np.r_[9, x, 9, 9])
        self.check(lambda x: x.builder.concat([x, x], 1), X, numpy=lambda x: np.hstack([x, x]))

    def test_numpys_other_functions(self):
        x = X.astype(np.float32)
        self.check(lambda x: np.where(x > 0, x, np.clip(x, -3, None)), x)
        self.check(lambda x: np.concatenate([np.sort(-x), np.round(x / 2)], axis=1), x)
        self.check(lambda x: np.mean(x, axis=(0, 2), keepdims=True) + np.sum(x), x)
        self.check(lambda x: np.transpose(x, np.array([2, 0, 1])), x)
        self.check(lambda x: np.take(x, [5, 1]) + np.cumsum(x)[:2], x)
        self.check(lambda x: np.argmax(x) + x.argmin(keepdims=True) + (x > 0).sum(), x)
        self.check(lambda x: np.amax(x) - np.min(x) + np.around(x), x)
        self.check(lambda x: x.mean(), X)
        self.check(np.isfinite, np.array([0, np.inf, np.nan]))
        value = Builder().constant(X)
        with self.assertRaisesRegex(TypeError, "array_equal"):
            np.array_equal(value, value)
        with self.assertRaisesRegex(IndexError, "mask"):
            value[value > 0]

    def test_scattering_and_windows(self):
        x = np.array([1, 2, 3, 4])
        self.check(lambda x: x.scatter([[0], [0]], [5, 6], "sum"), x, numpy=lambda x: [12, 2, 3, 4])
        self.check(lambda x: x.update_slice([7, 8], [1]), x, numpy=lambda x: [1, 7, 8, 4])
        self.check(lambda x: x.gather_nd([[3], [1]]), x, numpy=lambda x: [4, 2])
        self.check(lambda x: x.windows([3], [0]), x, numpy=lambda x: [[1, 2, 3], [2, 3, 4]])
        self.check(lambda x: x.broadcast_to(2, x.extent(0)), x, numpy=lambda x: [x, x])
        self.check(lambda x: x.builder.iota(int, x.shape_of()), x, numpy=lambda x: x - 1)

    def test_random_indices(self):
        choose = random.Random(0).choice
        bounds = [None, None, -9, -2, -1, 0, 1, 2, 9]
        for _ in range(300):
            index = []
            for _ in range(choose([1, 2, 3])):
                whole = slice(choose(bounds), choose(bounds), choose([None, 1, 2, -1, -2]))
                index += choose([[whole], [whole], [choose([-2, -1, 0, 1])], [None, whole]])
            if choose([True, False]):
                index.insert(choose(range(len(index) + 1)), ...)
            found = Builder().constant(X)[tuple(index)]
            with self.subTest(index):
                self.assertSame(found.builder.evaluate(found), X[tuple(index)])

    def test_run_time_indices(self):
        self.check(lambda x: x[None, ::-1, 1:, -1], X)
        self.check(lambda x, rows: x[:, rows], X, np.array([[2, 0], [-1, 1]]))
        b = Builder()
        start = b.input(np.int64)
        self.assertSame(pleat.compile(b.build(b.constant(X)[start:]))(1), X[1:])


class ControlFlow(Case):
    def test_branch(self):
        b = Builder()
        x = b.input(np.int32)
        function = pleat.compile(b.build(b.if_else(x == 0, lambda: -1, lambda: 12 // x)))
        self.assertEqual([function(0), function(5)], [-1, 2])

    def test_loops(self):
        b = Builder()
        n = b.input(np.int64)
        fibonacci, _ = b.for_loop(0, n, lambda i, x, y: (y, x + y), 0, 1)
        power = b.while_loop(lambda x: x < n, lambda x: x * 2, 1)
        self.assertEqual(pleat.compile(b.build(fibonacci, power))(20), (6765, 32))

    def test_recursion(self):
        b = Builder()

        def factorial(n):
            return b.if_else(n == 0, lambda: 1, lambda: n * b.call("factorial", n - 1))

        b.function("factorial", [Spec(np.int64)], [Spec(np.int64)], factorial)
        self.assertEqual(b.evaluate(b.call("factorial", 20)), 2432902008176640000)

    def test_an_exception_in_a_body_leaves_the_builder_usable(self):
        b = Builder()
        with self.assertRaises(KeyError):
            b.for_loop(0, 3, lambda i, x: {}["missing"], 0)
        self.assertEqual(pleat.compile(b.build(b.constant(2) + 3))(), 5)

    def test_a_value_cannot_leave_its_body(self):
        b = Builder()
        kept = []
        b.for_loop(0, 3, lambda i: kept.append(i))
        with self.assertRaises(pleat.InputError):
            b.build(kept[0] + 1)


class Diagnostics(Case):
    def assertAt(self, error, line):
        self.assertEqual((error.location.file, error.location.line), (__file__, line))
        self.assertIn(f"{__file__}:{line}", str(error))

    def test_building(self):
        x = Builder().input(np.float32, [3])
        with self.assertRaises(pleat.ValueFault) as caught:
            line = next_line()
            x + np.zeros(4, np.float32)
        self.assertAt(caught.exception, line)

    def test_folding(self):
        b = Builder()
        line = next_line()
        product = b.constant(np.int32(4096)) * 1048576
        with self.assertRaises(OverflowError) as caught:
            pleat.fold(b.build(product))
        self.assertAt(caught.exception, line)

    def test_running(self):
        b = Builder()
        line = next_line()
        item = b.constant([5, 6])[b.input(np.int64)]
        with self.assertRaises(IndexError) as caught:
            pleat.compile(b.build(item))(2)
        self.assertAt(caught.exception, line)

    def test_a_warning(self):
        b = Builder()
        line = next_line()
        infinite = b.constant(np.float32(1e30)) * 1e30
        with self.assertWarns(pleat.PleatWarning) as caught:
            pleat.fold(b.build(infinite), float_faults="warn")
        self.assertEqual((caught.filename, caught.lineno), (__file__, line))

    def test_the_overflow_report(self):
        b = Builder()
        declaration = next_line()
        row = b.input(np.int32).assume_range(0, 262143)
        line = next_line()
        program = b.build(row * 8960, row + 1, b.input(np.int32) + 1)
        report = pleat.check_overflow(program)
        self.assertEqual((report.safe, report.may_overflow, report.unbounded), (1, 1, 1))
        [finding] = report.findings
        self.assertAt(finding, line)
        self.assertAt(finding.notes[0], declaration)
        self.assertIn(f"at most {(2**31 - 1) // 8960}", finding.notes[0].message)
        listed = pleat.check_overflow(program, list_unbounded=True).findings
        self.assertEqual([each.is_unbounded for each in listed], [False, True])

    def test_misuse(self):
        x = Builder().input(np.int32, [2])
        with self.assertRaisesRegex(pleat.InputError, "builder"):
            x + Builder().constant(1)
        for misuse in (bool, list, np.array):
            with self.subTest(misuse), self.assertRaisesRegex(TypeError, "a Value"):
                misuse(x)
        with self.assertRaisesRegex(pleat.InputError, "negative extent"):
            x.builder.input(np.int32, [-1])
        self.assertIsNone(x.builder.evaluate(x))
