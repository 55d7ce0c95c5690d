import itertools
import math
import operator

import ml_dtypes
import numpy as np
from support import Case

import pleat
from pleat import evaluate

INTEGERS = [np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32, np.uint64]
SMALL_FLOATS = [
    getattr(ml_dtypes, name) for name in dir(ml_dtypes) if name.startswith(("float", "bfloat"))
]


class Scalars(Case):
    def test_literals_give_what_python_gives(self):
        ops = {"add": operator.add, "mod": operator.mod, "floordiv": operator.floordiv}
        ops |= {"truediv": operator.truediv, "lt": operator.lt}
        for (name, python), x, y in itertools.product(ops.items(), [-7, 7, 0.5], [2, -2, 0.25]):
            found, wanted = evaluate(name, x, y), python(x, y)
            self.assertEqual((type(found), found), (type(wanted), wanted), (name, x, y))

    def test_each_integer_type_at_its_edges(self):
        for dtype in INTEGERS:
            low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
            self.assertIs(type(evaluate("sub", dtype(high), 1)), dtype)
            self.assertEqual(int(evaluate("sub", dtype(high), 1)), high - 1)
            self.assertEqual(int(evaluate("add", dtype(high), 1, overflow="wrap")), low)
            self.assertEqual(int(evaluate("add", dtype(high), 1, overflow="saturate")), high)
            with self.assertRaises(OverflowError):
                evaluate("add", dtype(high), 1, overflow="check")

    def test_a_numpy_double_is_typed_and_a_float_is_not(self):
        self.assertSame(evaluate("add", np.float32(1), 0.5), np.float32(1.5))
        self.assertSame(evaluate("add", np.float32(1), np.float64(0.5)), np.float64(1.5))

    def test_other_names_of_a_type(self):
        for _ in range(2):
            self.assertSame(evaluate("neg", np.longlong(3)), np.int64(-3))
        self.assertSame(evaluate("cast", 3, to="bf16"), ml_dtypes.bfloat16(3))
        self.assertSame(evaluate("cast", 3, to="int4"), ml_dtypes.int4(3))
        with self.assertRaisesRegex(TypeError, "one type in NumPy and another in MLIR"):
            evaluate("cast", 3, to="i8")

    def test_large_literals(self):
        self.assertEqual(int(evaluate("add", np.uint64(1), 2**63)), 2**63 + 1)
        with self.assertRaisesRegex(pleat.OverflowFault, "64 bits"):
            evaluate("neg", 2**64)

    def test_booleans(self):
        self.assertIs(evaluate("and", True, False), False)
        self.assertSame(evaluate("not", np.True_), np.False_)
        self.assertEqual(evaluate("select", False, 1, 2), 2)

    def test_faults_are_pythons_exceptions_too(self):
        cases = [
            (OverflowError, "overflow", lambda: evaluate("neg", np.int8(-128))),
            (ZeroDivisionError, "division_by_zero", lambda: evaluate("mod", 1, 0)),
            (ValueError, "negative_exponent", lambda: evaluate("pow", np.int32(2), -1)),
            (ValueError, "invalid_cast", lambda: evaluate("cast", math.nan, to=np.int32)),
            (ValueError, "shape_mismatch", lambda: evaluate("add", [1, 2], [1, 2, 3])),
        ]
        for exception, kind, call in cases:
            with self.subTest(kind), self.assertRaises(pleat.Fault) as caught:
                call()
            self.assertIsInstance(caught.exception, exception)
            self.assertEqual(caught.exception.kind, kind)

    def test_bad_calls(self):
        with self.assertRaisesRegex(pleat.InputError, "no elementwise op 'plus'"):
            evaluate("plus", 1, 2)
        with self.assertRaisesRegex(pleat.InputError, "2 operands"):
            evaluate("add", 1)
        with self.assertRaisesRegex(pleat.InputError, "check, wrap, saturate"):
            evaluate("add", 1, 2, overflow="clip")
        for operand in ("1", None, 1j, np.complex64(1), np.longdouble(1)):
            with self.subTest(operand), self.assertRaisesRegex(TypeError, "no type"):
                evaluate("neg", operand)


class Arrays(Case):
    def test_any_layout_gives_the_same(self):
        x = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
        unaligned = np.frombuffer(b"\0" + x.tobytes(), np.float32, offset=1)
        repeated = np.broadcast_to(np.float32(2), (3, 2))
        views = [x, x.T, x[:, ::-1], x[..., ::2], x.astype(">f4"), x[:0], x[0, 0, 0, ...]]
        for view in [*views, unaligned, repeated, np.broadcast_to(x[0, 0], (2, 4))]:
            self.assertSame(evaluate("mul", view, 3), (view * 3).astype(np.float32, order="C"))

    def test_a_result_is_the_callers_own(self):
        x = np.array([1, 2], np.int32)
        for result in (evaluate("pos", x), evaluate("add", np.broadcast_to(x[0], 2), 1)):
            result[0] = 9
            self.assertEqual((x[0], result[1]), (1, 2))

    def test_every_value_of_each_small_float(self):
        for dtype in SMALL_FLOATS:
            bits = np.arange(2 ** ml_dtypes.finfo(dtype).bits)
            x = bits.astype(f"u{np.dtype(dtype).itemsize}").view(dtype)
            with self.subTest(dtype), np.errstate(invalid="ignore"):
                np.testing.assert_array_equal(evaluate("cast", x, to="f32"), x.astype(np.float32))
                self.assertIs(type(evaluate("max", x[1], x[2])), dtype)

    def test_small_integers(self):
        x = np.arange(-7, 8).astype(ml_dtypes.int4)
        self.assertEqual(evaluate("neg", x).tolist(), list(range(7, -8, -1)))
        self.assertEqual(evaluate("cast", x, to=np.int32).tolist(), list(range(-7, 8)))

    def test_a_fault_names_its_index(self):
        with self.assertRaisesRegex(ZeroDivisionError, r"\[1, 0\]"):
            evaluate("floordiv", 1, np.array([[1, 1], [0, 1]]))

    def test_a_result_too_large_for_memory(self):
        column = np.zeros((2**23, 1), np.int8)
        with self.assertRaises(MemoryError):
            evaluate("add", column, column.reshape(-1))
