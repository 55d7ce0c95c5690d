import os
import pathlib
import resource
import subprocess
import tempfile
import unittest

TOOLS = [["pleat-opt"], ["pleat-run"], ["pleat-compile", "-o", "out"]]
IS_SANITIZED = bool(os.environ["PLEAT_SANITIZE"])


def weight(count):
    return f'dense<"0x{"3F800001" * (count - 1)}00000000"> : tensor<{count}xf32>'


class Messages(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def fail_on(self, source, command, **options):
        (self.folder / "in.mlir").write_text(source)
        done = subprocess.run(
            [*command, "in.mlir"], cwd=self.folder, capture_output=True, check=False, **options
        )
        self.assertEqual(done.returncode, 1, done.stderr[:2000])
        self.assertEqual(os.listdir(self.folder), ["in.mlir"])
        return done.stderr.decode()

    def test_a_long_line_is_quoted_in_part(self):
        long = weight(100000)
        function = "func.func @main() {{\n  {}\n  return\n}}"
        for source, place, excerpt in [
            (function.format(f"%w = arith.constant {long} oops"), "2:800056", "f32> oops"),
            (function.format(f"%w = arith.addf %u, %u {{w = {long}}} : f32"), "2:19", "addf %u"),
            (f"#w = {long} ?", "1:800038", "f32> ?"),
            ("é" * 100000, "1:1", "éé"),
        ]:
            for command in TOOLS:
                with self.subTest(place=place, tool=command[0]):
                    printed = self.fail_on(source, command)
                    self.assertLess(len(printed), 2000)
                    self.assertTrue(printed.startswith(f"in.mlir:{place}: error: "), printed)
                    self.assertIn(excerpt, printed.splitlines()[1])

    def test_a_long_message_is_cut(self):
        name = "f" * 100000
        source = f"func.func @main() {{\n call @{name}() : () -> ()\n return\n}}"
        for command in TOOLS:
            printed = self.fail_on(source, command)
            self.assertLess(len(printed), 3000)
            self.assertIn("does not reference a valid function", printed)

    def test_the_verifier_s_errors_are_counted(self):
        source = "".join(f"func.func @f{i}() -> i8 {{\n return\n}}\n" for i in range(1000))
        printed = self.fail_on(source, ["pleat-opt"])
        self.assertEqual(printed.count(": error: "), 101)
        self.assertIn("899 more errors are not shown", printed)

    @unittest.skipIf(IS_SANITIZED, "a sanitizer cannot run under a cap")
    def test_running_out_of_memory_is_an_error(self):
        # The constant needs 8 GB once it is spelled out.
        source = """func.func @main() -> tensor<2000000000xf32> {
          %two = arith.constant sparse<0, 2.0> : tensor<2000000000xf32>
          %r = arith.addf %two, %two : tensor<2000000000xf32>
          return %r : tensor<2000000000xf32>
        }"""

        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

        command = ["pleat-opt", "--canonicalize", "--mlir-disable-threading", "-o", "out"]
        printed = self.fail_on(source, command, preexec_fn=cap)
        self.assertEqual(printed, "pleat-opt: error: out of memory\n")

    def test_a_program_that_crashes_is_an_error(self):
        source = """func.func @main(%i: index) -> i32 {
          %memory = memref.alloc() : memref<1xi32>
          %r = memref.load %memory[%i] : memref<1xi32>
          return %r : i32
        }"""
        printed = self.fail_on(source, ["pleat-run", "--input", str(2**58)])
        self.assertIn("pleat-run: error: the program crashed", printed)


unittest.main()
