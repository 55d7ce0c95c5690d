"""Folds seeded arith ops with Pleat and with upstream's --canonicalize.

Wherever upstream folds, Pleat must give the same constant, unless the result is
poison. Then Pleat must leave the op. Python's integers say which it is.
"""

import random
import re
import struct
import subprocess
import sys

WIDTHS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "index": 64}
FLOATS = {"f16": 16, "bf16": 16, "f32": 32, "f64": 64}
EXACT = {
    "addi": lambda a, b: a + b,
    "subi": lambda a, b: a - b,
    "muli": lambda a, b: a * b,
    "shli": lambda a, b: a << b,
}
DIVISIONS = ["divsi", "divui", "ceildivsi", "ceildivui", "floordivsi", "remsi", "remui"]
TOTAL = ["andi", "ori", "xori", "maxsi", "maxui", "minsi", "minui"]
FLOAT_OPS = [
    "addf",
    "subf",
    "mulf",
    "divf",
    "remf",
    "maximumf",
    "minimumf",
    "maxnumf",
    "minnumf",
]
INT_PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
FLOAT_PREDICATES = [
    "false",
    "oeq",
    "ogt",
    "oge",
    "olt",
    "ole",
    "one",
    "ord",
    "ueq",
    "ugt",
    "uge",
    "ult",
    "ule",
    "une",
    "uno",
    "true",
]

rng = random.Random(5)


def signed(bits, width):
    return bits - (bits >> (width - 1) << width)


def integer(width):
    top = 1 << (width - 1)
    edges = [0, 1, 2, -1, -2, width - 1, width, top, top - 1, top + 1]
    choices = [rng.choice(edges), rng.randint(-20, 20), rng.getrandbits(width)]
    return rng.choice(choices) % (1 << width)


def real(name):
    width = FLOATS[name]
    if rng.random() < 0.3:
        return rng.getrandbits(width)
    edges = [0.0, -0.0, 1.0, -1.0, float("inf"), float("-inf"), float("nan")]
    value = rng.choice([rng.choice(edges), rng.uniform(-300, 300)])
    layout = {"f16": ">e", "f64": ">d"}.get(name, ">f")
    return int.from_bytes(struct.pack(layout, value)[: width // 8], "big")


def fits(value, width, is_signed):
    low = -(1 << (width - 1)) if is_signed else 0
    return low <= value < low + (1 << width)


def is_poison(op, flag, a, b, width):
    sa, sb = signed(a, width), signed(b, width)
    if op.startswith("sh") and b >= width:
        return True
    if op in DIVISIONS:
        if b == 0 or (op.endswith("divsi") and not fits(sa // sb, width, True)):
            return True
        return flag == "exact" and (sa % sb if op == "divsi" else a % b) != 0
    if flag == "exact":
        return a % (1 << b) != 0
    second = b if op == "shli" else sb
    return ("nsw" in flag and not fits(EXACT[op](sa, second), width, True)) or (
        "nuw" in flag and not fits(EXACT[op](a, b), width, False)
    )


def integer_case():
    name, width = rng.choice(list(WIDTHS.items()))
    a, b = integer(width), integer(width)
    op = rng.choice([*EXACT, *EXACT, *DIVISIONS, *TOTAL, "shrsi", "shrui"])
    flags = [""]
    if op in EXACT:
        flags += ["", "overflow<nsw>", "overflow<nuw>", "overflow<nsw, nuw>"]
    if op in ("divsi", "divui", "shrsi", "shrui"):
        flags += ["exact"]
    flag = rng.choice(flags)
    text = f"%r = arith.{op} %a, %b {flag} : {name}"
    return name, a, b, text, name, is_poison(op, flag, a, b, width)


def extended_case():
    name = rng.choice(["i1", "i8", "i16", "i32", "i64"])
    op = rng.choice(["addui", "mulsi", "mului"])
    high = "i1" if op == "addui" else name
    types = f"{name}, i1" if op == "addui" else name
    text = f"%low, %r = arith.{op}_extended %a, %b : {types}"
    return name, integer(WIDTHS[name]), integer(WIDTHS[name]), text, high, False


def comparison_case():
    name = rng.choice([*WIDTHS, *FLOATS])
    if name in FLOATS:
        op, a, b = f"cmpf {rng.choice(FLOAT_PREDICATES)}", real(name), real(name)
    else:
        op = f"cmpi {rng.choice(INT_PREDICATES)}"
        a, b = integer(WIDTHS[name]), integer(WIDTHS[name])
    return (
        name,
        a,
        rng.choice([a, b, b]),
        f"%r = arith.{op}, %a, %b : {name}",
        "i1",
        False,
    )


def float_case():
    name = rng.choice(list(FLOATS))
    text = f"%r = arith.{rng.choice(FLOAT_OPS)} %a, %b : {name}"
    return name, real(name), real(name), text, name, False


def cast_case():
    narrow, wide = sorted(rng.sample(list(WIDTHS)[:-1], 2), key=WIDTHS.get)
    small, large = rng.choice([("f16", "f32"), ("bf16", "f64"), ("f32", "f64")])
    op, source, target = rng.choice(
        [
            ("extsi", narrow, wide),
            ("extui", narrow, wide),
            ("trunci", wide, narrow),
            ("index_cast", narrow, "index"),
            ("index_castui", narrow, "index"),
            ("index_cast", "index", wide),
            ("sitofp", rng.choice([narrow, wide]), small),
            ("uitofp", rng.choice([narrow, wide]), large),
            ("extf", small, large),
            ("truncf", large, small),
        ]
    )
    a = real(source) if source in FLOATS else integer(WIDTHS[source])
    return source, a, a, f"%r = arith.{op} %a : {source} to {target}", target, False


def function(index, case):
    name, a, b, text, result, _ = case
    spell = hex if name in FLOATS else lambda bits: signed(bits, WIDTHS[name])
    return f"""func.func @case{index}() -> {result} {{
  %a = arith.constant {spell(a)} : {name}
  %b = arith.constant {spell(b)} : {name}
  {text}
  return %r : {result}
}}
"""


def is_nan(text):
    match = re.fullmatch(r"0x(\w+) : (\w+)", text)
    infinity = {"f16": 0x7C00, "bf16": 0x7F80, "f32": 0xFF << 23, "f64": 0x7FF << 52}
    return bool(match) and (int(match[1], 16) % (1 << (FLOATS[match[2]] - 1)) > infinity[match[2]])


def results(command, source):
    """The constant that each function returns, or None."""
    output = subprocess.run(command, input=source, capture_output=True, text=True, check=True)
    for body in output.stdout.split("func.func")[1:]:
        returned = re.search(r"return (\S+)", body)[1]
        match = re.search(re.escape(returned) + r" = arith.constant (.*)", body)
        yield match and ("nan" if is_nan(match[1]) else match[1])


def main():
    makers = [integer_case] * 4 + [
        extended_case,
        comparison_case,
        float_case,
        cast_case,
    ]
    cases = [rng.choice(makers)() for _ in range(int(sys.argv[1]))]
    source = "".join(function(*numbered) for numbered in enumerate(cases))
    ours = results(["pleat-opt", "--pleat-fold-in-place"], source)
    theirs = results(["mlir-opt", "--canonicalize"], source)
    compared = poison = wrong = 0
    for case, got, wanted in zip(cases, ours, theirs, strict=True):
        poison += case[-1]
        compared += bool(wanted) and not case[-1]
        if (got is None) != case[-1] or (got and wanted and got != wanted):
            wrong += 1
            print(f"{function('', case)}gave {got}, and upstream {wanted}")
    print(f"{compared} compared, {poison} poison, {wrong} wrong")
    return wrong != 0 or compared < len(cases) // 2 or poison == 0


sys.exit(main())
