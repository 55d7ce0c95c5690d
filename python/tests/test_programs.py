import ctypes
import gc
import subprocess
import tracemalloc

import ml_dtypes
import numpy as np
from support import ROOT, Case

import pleat
from pleat import Builder

SCALE = ROOT / "examples/scale.mlir"
ARITH = """func.func @main(%x: i32) -> i32 {
  %a = arith.constant 6 : i32
  %b = arith.constant {} : i32
  %c = arith.divsi %a, %b : i32
  %y = arith.addi %x, %c : i32
  return %y : i32
}"""


def arith(divisor):
    return ARITH.replace("{}", str(divisor))


class Folding(Case):
    def test_the_dialect_is_kept(self):
        text = pleat.fold(arith(2))
        self.assertRegex(text, r"arith.constant 3 : i32\s+%0 = arith.addi")
        self.assertNotIn("pleat", text)
        self.assertIn("pleat.add", pleat.optimize(arith(2)))

    def test_each_form_of_a_source(self):
        text = SCALE.read_text()
        saved = self.folder() / "modèle"
        saved.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
        wanted = pleat.fold(text)
        self.assertIn("dense<[1.500000e+00, 7.500000e-01]>", wanted)
        data = saved.read_bytes()
        for source in (SCALE, str(SCALE), saved, str(saved), data, bytearray(data), data.decode()):
            self.assertEqual(pleat.fold(source), wanted)

    def test_a_built_program(self):
        b = Builder()
        program = b.build(b.input(np.int32) + b.constant(6) * 7)
        self.assertIn("pleat.constant 42 : i32", pleat.fold(program))
        self.assertEqual(pleat.compile(program)(1), 43)

    def test_a_fault_and_the_options_on_it(self):
        with self.assertRaisesRegex(ZeroDivisionError, "<text>:4:8") as caught:
            pleat.fold(arith(0), on_fault="error")
        self.assertEqual(caught.exception.location, pleat.Location("<text>", 4, 8))
        with self.assertWarnsRegex(pleat.PleatWarning, "division by zero") as warned:
            self.assertIn("arith.divsi", pleat.fold(arith(0), on_fault="warn"))
        self.assertEqual(warned.filename, __file__)
        pleat.fold(arith(0), on_fault="ignore")

    def test_growth_and_remarks(self):
        b = Builder()
        column = b.constant(np.arange(100).reshape(100, 1))
        text = str(b.build(column * column.T))
        self.assertNotIn("pleat.mul", pleat.fold(text, max_growth=10**6))
        with self.assertWarnsRegex(pleat.Remark, "max-growth"):
            self.assertIn("pleat.mul", pleat.fold(text, max_growth=0, explain=True))
        with self.assertWarnsRegex(pleat.Remark, "folded"):
            pleat.fold(arith(2), summary=True)

    def test_bad_input(self):
        with self.assertRaisesRegex(pleat.InputError, "<text>:1:"):
            pleat.fold("func.func @main(")
        for junk in (b"\xff\xfe\x00junk", b"ML\xefR\x0d", "\udcff"):
            with self.subTest(junk), self.assertRaises(pleat.InputError):
                pleat.fold(junk)
        with self.assertRaises(FileNotFoundError):
            pleat.fold("missing.mlir")
        with self.assertRaisesRegex(TypeError, "not a function"):
            pleat.fold(lambda x: x)
        with self.assertRaisesRegex(TypeError, "max_grow"):
            pleat.fold(SCALE, max_grow=1)
        with self.assertRaisesRegex(TypeError, "max_growth takes int"):
            pleat.fold(SCALE, max_growth="1")
        with self.assertRaisesRegex(pleat.InputError, "negative"):
            pleat.fold(SCALE, max_growth=-1)
        with self.assertRaisesRegex(pleat.InputError, "other"):
            pleat.compile(SCALE, "other")


class Calling(Case):
    def test_arguments_and_results(self):
        function = pleat.compile(SCALE)
        self.assertEqual(function.arguments, (pleat.Spec(np.float32, (None, 2)),))
        self.assertSame(function([[2, 4]]), np.array([[3, 3]], np.float32))
        x = np.array([[2, 10], [4, 20]], ">f4").T
        self.assertSame(function(x), np.array([[3, 3], [15, 15]], np.float32))
        self.assertSame(function(np.broadcast_to(np.float32(4), (1, 2))), np.float32([[6, 3]]))
        self.assertEqual(function(np.zeros((0, 2), np.float32)).shape, (0, 2))

    def test_a_list_of_integers_keeps_its_values(self):
        b = Builder()
        identity = pleat.compile(b.build(b.input(np.uint64, [None])))
        for numbers in ([2**64 - 1, 0], [2**63 + 1, 1], [2**53 + 1, 1.0], []):
            self.assertEqual(identity(numbers).tolist(), numbers)
        with self.assertRaisesRegex(ValueError, "do not fit"):
            identity([2**63, -1])

    def test_wrong_arguments(self):
        function = pleat.compile(SCALE)
        with self.assertRaisesRegex(TypeError, "takes 1 argument"):
            function()
        with self.assertRaisesRegex(ValueError, "f64"):
            function(np.zeros((1, 2)))
        with self.assertRaisesRegex(ValueError, "1x3"):
            function([[1, 2, 3]])
        for number in (2**31, 2**70, 0.5):
            with self.subTest(number), self.assertRaisesRegex(ValueError, "argument 0"):
                pleat.compile(arith(2))(number)

    def test_arrays_are_not_copied(self):
        for dtype in (np.float32, ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.int4):
            x = np.ones(2**22, dtype)
            x.flags.writeable = False
            b = Builder()
            function = pleat.compile(b.build(-b.input(dtype, [None])))
            # It sees what NumPy allocates, and not what Pleat does.
            tracemalloc.start()
            results = [function(x), pleat.evaluate("neg", x)]
            b.constant(x)
            _, peak = tracemalloc.get_traced_memory()
            tracemalloc.stop()
            self.assertLess(peak, x.nbytes // 8)
            for result in results:
                self.assertEqual((result.dtype, float(result[-1])), (dtype, -1))

    def test_a_call_reads_the_arrays_own_memory(self):
        x = np.zeros(4096, np.int32)

        @pleat.kernel(outputs=lambda: pleat.Spec(np.int32))
        def change():
            x[:] = 5
            return 1

        b = Builder()
        function = pleat.compile(b.build(b.input(np.int32, [None]) + b.custom(change)))
        self.assertEqual(function(x)[0], 6)

    def test_results_outlive_everything_else(self):
        b = Builder()
        x = b.input(np.int64, [None])
        function = pleat.compile(b.build(x, x + 1, b.constant(np.arange(5000))))
        argument = np.arange(5000)
        results = function(argument)
        for result in function(argument):
            result[:] = -1
        self.assertSame(argument, np.arange(5000))
        self.assertSame(function(argument)[2], np.arange(5000))
        del b, x, function, argument
        gc.collect()
        self.assertSame(results, [np.arange(5000), np.arange(1, 5001), np.arange(5000)])


class Objects(Case):
    def test_an_object_links_and_runs(self):
        folder = self.folder()
        built = pleat.compile_object(arith(2), prefix="my_")
        (folder / "model.o").write_bytes(built.code)
        (folder / "model.h").write_text(built.header)
        (folder / "caller.c").write_text(
            '#include "model.h"\nint call(int x) { int32_t y; my_main(x, &y, 0); return y; }\n'
        )
        link = ["gcc", "-shared", "-fPIC", "-Werror", "caller.c", "model.o", "-o", "caller.so"]
        subprocess.run(link, cwd=folder, check=True)
        self.assertEqual(ctypes.CDLL(str(folder / "caller.so")).call(39), 42)

    def test_other_targets_and_forms(self):
        self.assertEqual(pleat.compile_object(SCALE, target="wasm32").code[:4], b"\0asm")
        self.assertIn(b"@pleat_main(", pleat.compile_object(SCALE, emit="llvm").code)
        with self.assertRaisesRegex(pleat.InputError, "abacus"):
            pleat.compile_object(SCALE, target="abacus")
        with self.assertRaisesRegex(pleat.InputError, "prefix"):
            pleat.compile_object(SCALE, prefix="not a name")
