"""The commands, started as the scripts that an installer writes would start them."""

import os
import re

import numpy as np
import onnx
from models import chaotic, ops_of, save_with_external_weight
from support import ROOT, Case, run_python

SCRIPTS = re.findall(r'^(pleat-\w+) = "(.+):(.+)"$', (ROOT / "pyproject.toml").read_text(), re.M)
SCALE = ROOT / "examples/scale.mlir"


def run(command, *arguments, **options):
    [(module, entry)] = [(module, entry) for name, module, entry in SCRIPTS if name == command]
    code = f"import sys; from {module} import {entry}; sys.exit({entry}())"
    return run_python(code, *arguments, **options)


class Commands(Case):
    def test_help_and_errors(self):
        self.assertEqual(len(SCRIPTS), 4)
        for command, _, _ in SCRIPTS:
            self.assertIn(command, run(command, "--help").stdout)
            refused = run(command, "--no-such-flag")
            self.assertEqual(refused.returncode, 1)
            self.assertIn("no-such-flag", refused.stderr)

    def test_opt_then_run(self):
        folded = run("pleat-opt", SCALE, "--pleat-fold").stdout
        self.assertNotIn("sqrt", folded)
        printed = run("pleat-run", "-", "--input", "[[2, 4]]", input=folded).stdout
        self.assertEqual(printed, "[[3.0, 3.0]]\n")

    def test_compile(self):
        output = self.folder() / "scale.o"
        self.assertEqual(run("pleat-compile", SCALE, "-o", output).returncode, 0)
        self.assertEqual(output.read_bytes()[:4], b"\x7fELF")

    def test_a_library_of_kernels(self):
        kernels, program = os.environ["PLEAT_TEST_KERNELS"], ROOT / "test/kernels/run.mlir"
        done = run("pleat-run", "--kernels", kernels, program, "--input", "[[1, 2], [3, 4]]")
        self.assertEqual(done.stdout, "[[-1, -4], [-6, -10]]\n", done.stderr)

    def test_verify_passes_a_model_with_external_data(self):
        folder = self.folder()
        save_with_external_weight(folder / "in.onnx")
        done = run("pleat-onnx", "optimize", "in.onnx", "in.onnx", "--verify", cwd=folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(ops_of(onnx.load(folder / "in.onnx")), ["MatMul"])

    def test_verify_refuses_and_takes_inputs(self):
        folder = self.folder()
        onnx.save(chaotic(), folder / "in.onnx")
        np.savez(folder / "zeros.npz", x=np.zeros((8, 64), np.float32))
        arguments = ["pleat-onnx", "optimize", "in.onnx", "out.onnx"]
        for flag, message in [("--verify", "'y' differs"), ("--verify=in.onnx", "in.onnx")]:
            refused = run(*arguments, flag, cwd=folder)
            self.assertEqual(refused.returncode, 1)
            self.assertIn(message, refused.stderr)
            self.assertNotIn("Traceback", refused.stderr)
            self.assertEqual(sorted(os.listdir(folder)), ["in.onnx", "zeros.npz"])
        self.assertEqual(run(*arguments, "--verify=zeros.npz", cwd=folder).returncode, 0)
        self.assertEqual(ops_of(onnx.load(folder / "out.onnx")), ["MatMul", "Sin"])
