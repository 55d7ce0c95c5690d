"""Checks a table of ops, folded in place and compiled, against its results.

A row is `op attributes | operand | ... -> result`, and may go on in indented
lines. A value is `literal : type`, where `3xi32` stands for `tensor<3xi32>`.
"""

import re
import subprocess
import sys

CONSTANTS = {
    "stablehlo": '"stablehlo.constant"() <{{value = {}}}> : () -> {}',
    "tosa": '"tosa.const"() <{{values = {}}}> : () -> {}',
    "arith": '"arith.constant"() <{{value = {}}}> : () -> {}',
}


def constant(dialect, value):
    literal, _, name = (part.strip() for part in value.rpartition(":"))
    if name == "shape":
        count = literal.count(",") + 1
        attribute = f"dense<{literal}> : tensor<{count}xindex>"
        name = f"!tosa.shape<{count}>"
        return f"tosa.const_shape {{values = {attribute}}} : () -> {name}", name
    name = f"tensor<{name}>"
    return CONSTANTS[dialect].format(f"dense<{literal}> : {name}", name), name


def function(lines, types):
    results = ", ".join(f"%r{i}" for i in range(len(types)))
    return "\n".join(
        [f"func.func @main() -> ({', '.join(types)}) {{", *lines]
        + [f"return {results} : {', '.join(types)}", "}"]
    )


def programs(dialect, rows):
    """One function that computes the results, and one that states them."""
    computed, stated, types = [], [], []
    for i, row in enumerate(rows):
        call, _, result = row.rpartition(" -> ")
        op, *operands = call.split(" | ")
        name, _, attributes = op.partition(" ")
        inputs = [constant(dialect, operand) for operand in operands]
        computed += [f"%v{i}_{k} = {text}" for k, (text, _) in enumerate(inputs)]
        text, result_type = constant(dialect, result)
        names = ", ".join(f"%v{i}_{k}" for k in range(len(inputs)))
        computed.append(
            f'%r{i} = "{name}"({names}) {attributes} : '
            f"({', '.join(type for _, type in inputs)}) -> {result_type}"
        )
        stated.append(f"%r{i} = {text}")
        types.append(result_type)
    return function(computed, types), function(stated, types)


def run(command, source):
    done = subprocess.run(
        command.split(), input=source, stdout=subprocess.PIPE, text=True, check=True
    )
    return done.stdout


def main():
    dialect, path = sys.argv[1:]
    with open(path, encoding="utf-8") as table:
        lines = re.sub(r"\n +", " ", table.read()).splitlines()
    rows = [line for line in lines if line and not line.startswith(("#", "RUN"))]
    computed, stated = programs(dialect, rows)

    folded = run("pleat-opt --pleat-fold-in-place=float-faults=ignore", computed)
    run("mlir-opt --allow-unregistered-dialect", folded)
    left = set(re.findall(r'^ *%\S+ = "?([\w.]+)', folded, re.MULTILINE))
    failures = [f"{op} is left" for op in left if not op.startswith(f"{dialect}.const")]

    wanted = run("pleat-run --no-fold -", stated).splitlines()
    for how, source in [("folded", folded), ("compiled", computed)]:
        results = run("pleat-run --no-fold -", source).splitlines()
        for row, got, want in zip(rows, results, wanted, strict=True):
            if got != want:
                failures.append(f"{row}\n  {how}, it gives {got}")
    return "\n".join(failures) or 0


sys.exit(main())
