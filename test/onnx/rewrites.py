# RUN: %python %s %root/docs/onnx-optimize.md
"""Random graphs give the same results after `optimize`, by an evaluator of their own."""

import os
import pathlib
import re
import sys
import unittest

import evaluator
import numpy as np
import onnx
from random_steps import random_model
from support import ToolTest, count_nodes

MANUAL = pathlib.Path(sys.argv.pop(1)).read_text()
FIRST_SEED, _, LAST_SEED = os.environ.get("PLEAT_SEEDS", "0-149").partition("-")
STEP_COUNT = 16


def lines_in(text):
    return set(re.findall(r"^\| `(.* -> [^`]*)` \|", text, re.MULTILINE))


class RandomGraphs(ToolTest):
    def compare(self, found, wanted, name, is_exact):
        self.assertEqual((found.dtype, found.shape), (wanted.dtype, wanted.shape), name)
        if is_exact or found.dtype.kind != "f":
            np.testing.assert_array_equal(found, wanted, name)
            numbers = wanted == wanted
            np.testing.assert_array_equal(np.signbit(found[numbers]), np.signbit(wanted[numbers]))
        elif name.startswith("last"):
            # A merge may change the sign of a zero, and so that of its reciprocal.
            np.testing.assert_allclose(abs(found), abs(wanted), 1e-5, err_msg=name)
        else:
            np.testing.assert_allclose(found, wanted, 1e-5, 1e-6, err_msg=name)

    def check(self, source, feeds, is_exact):
        """Returns the lines of the rewrites that were applied."""
        result = self.optimize(source, "--explain", *["--exact"] * is_exact)
        onnx.checker.check_model(result, full_check=True)
        self.assertLessEqual(count_nodes(result.graph), count_nodes(source.graph))
        names = [output.name for output in source.graph.output]
        self.assertEqual([output.name for output in result.graph.output], names)
        for feed in feeds:
            results = evaluator.run(result.graph, feed), evaluator.run(source.graph, feed)
            for found, wanted, name in zip(*results, names, strict=True):
                self.compare(found, wanted, name, is_exact)
        return set(re.findall("rewritten: (.*)", self.stderr))

    def test_results_stay(self):
        applied = {True: set(), False: set()}
        for seed in range(int(FIRST_SEED), int(LAST_SEED or FIRST_SEED) + 1):
            source, feeds = random_model(seed, STEP_COUNT)
            for is_exact, lines in applied.items():
                with self.subTest(seed=seed, is_exact=is_exact):
                    lines |= self.check(source, feeds, is_exact)

        if "PLEAT_SEEDS" not in os.environ:
            exact_part = MANUAL.split("## Merging into a layer")[0]
            self.assertEqual(applied[True], lines_in(exact_part))
            self.assertEqual(applied[True] | applied[False], lines_in(MANUAL))


unittest.main()
