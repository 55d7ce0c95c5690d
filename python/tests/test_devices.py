import json
import os

import numpy as np
from support import ROOT, Case

import pleat

EXAMPLE = ROOT / "examples/gpu.mlir"


class Devices(Case):
    def test_a_device_gives_the_results_and_the_faults(self):
        try:
            f = pleat.compile(EXAMPLE, device="opencl")
        except pleat.InputError as error:
            if "CI" in os.environ:
                raise
            self.skipTest(str(error))
        scaled, most = f([[1, 2], [-3, -4]])
        np.testing.assert_array_equal(scaled, [[10, 2000], [-30, -4000]])
        np.testing.assert_array_equal(most, [2000, -30])
        self.assertRegex(f.report(), r"device: .*: mul\nhost: .*: reduce")
        with self.assertRaisesRegex(pleat.OverflowFault, r"3000000 \* 1000 .* index \[1, 1\]"):
            f([[1, 2], [3, 3_000_000]])

    def test_an_unknown_device_is_refused(self):
        with self.assertRaisesRegex(pleat.InputError, "the device 'tpu' is unknown"):
            pleat.compile(EXAMPLE, device="tpu")

    def test_kernels_come_as_source(self):
        emitted = pleat.compile_object(ROOT / "examples/scale.mlir", emit="cuda")
        (kernel,) = json.loads(emitted.header)["kernels"]
        self.assertIn(f"__global__ void {kernel['name']}(", emitted.code.decode())
