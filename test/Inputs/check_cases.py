"""Runs each part of a file folded and compiled, and checks both against its comments.

Parts are split at `// -----`. In each:
  // INPUT: x    an argument of @main
  // RESULT: y   a result, as pleat-run prints it
  // FAULT: z    the error, which must point at the line with `// HERE`
  // WARNING: w  a warning that folding must give
A part without inputs must also fold to nothing but constants, unless it says `// LEFT`.
"""

import re
import subprocess
import sys


def run(text, *command):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def problems(text):
    def comments(key):
        return re.findall(rf"// {key}: (.*)", text)

    inputs = [f"--input={value}" for value in comments("INPUT")]
    results, faults = comments("RESULT"), comments("FAULT")
    if not results and not faults:
        yield "it expects nothing"
    for flags in ([], ["--no-fold"]):
        ran = run(text, "pleat-run", "-", *inputs, *flags)
        errors = re.findall(r"^<stdin>:(\d+):\d+: error: (.*)", ran.stderr, re.MULTILINE)
        line = str(text.partition("// HERE")[0].count("\n") + 1)
        if (
            ran.stdout.splitlines() != results
            or errors != [(line, fault) for fault in faults]
            or ran.returncode != len(faults)
        ):
            yield f"{flags} exits with {ran.returncode}:\n{ran.stdout}{ran.stderr}"
        warnings = re.findall(r": warning: (.*)", ran.stderr)
        if warnings != ([] if flags else comments("WARNING")):
            yield f"{flags} warns: {warnings}"
    if results and not inputs and "// LEFT" not in text:
        folded = run(text, "pleat-opt", "--pleat-fold")
        if set(re.findall(r"\bpleat\.\w+", folded.stdout)) != {"pleat.constant"}:
            yield f"folding leaves:\n{folded.stdout}{folded.stderr}"


def main():
    with open(sys.argv[1], encoding="utf-8") as file:
        parts = file.read().split("// -----\n")
    failures = [f"{part}\n=> {problem}" for part in parts for problem in problems(part)]
    print(*failures, sep="\n\n")
    return 1 if failures else 0


sys.exit(main())
