"""The manual's examples print what they show."""

import doctest
import os
import re

from support import ROOT, Case


class Examples(Case):
    def check(self, page):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(ROOT)
        blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
        examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, page, 0)
        runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
        report = []
        results = runner.run(examples, out=report.append)
        self.assertGreater(results.attempted, 0)
        self.assertEqual(results.failed, 0, "".join(report))

    def test_readme(self):
        self.check("README.md")

    def test_manual(self):
        self.check("docs/python.md")
