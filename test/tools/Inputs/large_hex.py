"""Holds pleat-opt's own reading and printing of large hex constants to MLIR's.

Under --verify-roundtrip, pleat-opt leaves both to MLIR, so that run is the reference.
"""

import random
import subprocess
import sys
import unittest
from pathlib import Path

BYTES = 1 << 20
DIGITS = random.Random(0).randbytes(BYTES).hex().upper()
FLOATS = f"tensor<{BYTES // 4}xf32>"
SOURCE = Path(sys.argv.pop())


def constant(name="c", digits=DIGITS, type=FLOATS):
    return f'%{name} = arith.constant dense<"0x{digits}"> : {type}'


def run(*options):
    done = subprocess.run(["pleat-opt", SOURCE, *options], capture_output=True, check=False)
    return done.returncode, done.stdout, done.stderr


class LargeHex(unittest.TestCase):
    def check(self, lines, *options, status=0):
        SOURCE.write_bytes("\n".join([*lines, ""]).encode())
        ours = run(*options)
        self.assertEqual(ours[0], status, ours[2][:500])
        self.assertTrue(ours == run(*options, "--verify-roundtrip"), "the runs differ")
        return (ours[2] if status else ours[1]).decode()

    def test_each_type_keeps_its_digits(self):
        for element, size in [("f32", 4), ("bf16", 2), ("i8", 1), ("i64", 8), ("complex<f32>", 8)]:
            printed = self.check([constant(type=f"tensor<{BYTES // size}x{element}>")])
            self.assertTrue(f'dense<"0x{DIGITS}">' in printed, element)

    def test_lower_case_digits_and_crlf(self):
        printed = self.check([constant(digits=DIGITS.lower()) + "\r"])
        self.assertTrue(DIGITS in printed)

    def test_several_constants_and_their_locations(self):
        lines = [constant("a"), constant("b", DIGITS[::-1]), constant("again")]
        printed = self.check(lines, "--mlir-print-debuginfo")
        self.assertEqual((printed.count(DIGITS), printed.count(DIGITS[::-1])), (2, 1))
        self.check([constant("a") + " " + constant("b")], "--mlir-print-debuginfo")
        self.check(["func.func @f() {", constant() + " return }"], "--mlir-print-debuginfo")

    def test_printing_options(self):
        self.check([constant()], "--mlir-print-op-generic")
        elided = self.check([constant()], "--mlir-elide-elementsattrs-if-larger=8")
        self.assertIn("__elided__", elided)

    def test_equal_elements_are_a_splat(self):
        self.assertIn("dense<0.000000e+00>", self.check([constant(digits="00" * BYTES)]))

    def test_digits_that_are_no_op_s_constant(self):
        alias = [f'#w = dense<"0x{DIGITS}"> : {FLOATS}', "%c = arith.constant #w"]
        self.assertTrue(DIGITS in self.check(alias))
        comment = [f'%c = arith.constant 1 : i32 // dense<"0x{DIGITS}"> : {FLOATS}']
        self.assertNotIn("dense", self.check(comment))

    def test_errors_are_located(self):
        for digits in [DIGITS[:-1] + "G", DIGITS + "0", DIGITS + "00"]:
            self.assertIn(":1:", self.check([constant(digits=digits)], status=1))
        later = [constant(), f"%d = arith.addf %c, %missing : {FLOATS}"]
        self.assertIn(":2:21: error: use of undeclared", self.check(later, status=1))


unittest.main()
