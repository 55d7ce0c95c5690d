"""Prints a program that is too long to keep: programs.py NAME COUNT."""

import sys

VECTOR = "tensor<100xi64>"


def main(body, last, type, argument=""):
    yield f"func.func @main({argument}) -> {type} {{"
    yield from body
    yield f"return {last} : {type}\n}}"


def additions(count, type):
    one = "1" if type == "i64" else "dense<1>"
    yield f"%one = pleat.constant {one} : {type}"
    for i in range(count):
        yield f"%{i + 1} = pleat.add %{i}, %one : {type}"


def scalar_chain(count):
    body = ["%0 = pleat.constant 0 : i64", *additions(count, "i64")]
    return main(body, f"%{count}", "i64")


def tensor_chain(count):
    body = [f"%0 = pleat.iota axis<0> : {VECTOR}", *additions(count, VECTOR)]
    return main(body, f"%{count}", VECTOR)


def run_time_chain(count):
    type = "tensor<?xi64>"
    body = ["%one = pleat.constant 1 : i64"] + [
        f"%{i + 1} = pleat.add %{i}, %one overflow<wrap> : ({type}, i64) -> {type}"
        for i in range(count)
    ]
    return main(body, f"%{count}", type, f"%0: {type}")


def checked_chain(count, type="tensor<?xi32>"):
    """Line 2i + 1 adds i, so the kernels differ only in their constants and their faults."""
    body = []
    for i in range(1, count + 1):
        body.append(f"%c{i} = pleat.constant {i} : i32")
        body.append(f"%{i} = pleat.add %{i - 1}, %c{i} : ({type}, i32) -> {type}")
    return main(body, f"%{count}", type, f"%0: {type}")


def checked_scalars(count):
    return checked_chain(count, "i32")


def paths(count):
    """Each op reads the last result in two ways."""
    type = "tensor<10x10xi32>"
    body = [f"%0 = pleat.iota axis<0> : {type}"]
    for i in range(count):
        body.append(f"%t{i} = pleat.transpose %{i} permutation<1, 0> : {type}")
        body.append(f"%{i + 1} = pleat.max %{i}, %t{i} : {type}")
    return main(body, f"%{count}", type)


def faults(count):
    body = ["%c = pleat.constant 0 : i32"]
    for i in range(count):
        body.append(f"%{i} = pleat.div %c, %c : i32\npleat.keep %{i} : i32")
    return main(body, "%c", "i32")


def calls(count, fan_out=1):
    """Each function adds 1, and calls the next."""
    type = "tensor<?xi64>"
    for i in range(count):
        yield f"func.func private @f{i}(%0: {type}) -> {type} {{"
        yield "%one = pleat.constant 1 : i64"
        yield f"%1 = pleat.add %0, %one : ({type}, i64) -> {type}"
        last = 1 + fan_out * (i + 1 < count)
        for j in range(1, last):
            yield f"%{j + 1} = call @f{i + 1}(%{j}) : ({type}) -> {type}"
        yield f"return %{last} : {type}\n}}"
    body = [f"%1 = call @f0(%0) : ({type}) -> {type}"]
    yield from main(body, "%1", type, f"%0: {type}")


def call_tree(count):
    return calls(count, fan_out=2)


def index_code(count):
    """Each step tests the last value, and then counts up to it in a loop."""
    body = [f"%c{n} = pleat.constant {n} : i32" for n in (0, 1, 1000)]
    for i in range(count):
        body.append(f"""%small{i} = pleat.lt %{i}, %c1000 : (i32, i32) -> i1
%end{i} = scf.if %small{i} -> i32 {{
  %more = pleat.add %{i}, %c1 : i32
  scf.yield %more : i32
}} else {{
  scf.yield %c1 : i32
}}
%{i + 1} = scf.for %i = %c0 to %end{i} step %c1 iter_args(%sum = %c0) -> i32 : i32 {{
  %next = pleat.add %sum, %c1 : i32
  scf.yield %next : i32
}}""")
    return main(body, f"%{count}", "i32", "%0: i32")


def nest(count, head, tail):
    type = "tensor<?xi64>"
    body = ["%z = arith.constant 0 : index", "%o = arith.constant 1 : index"]
    body += ["%a0 = pleat.pos %x : " + type]
    body += [head.format(i=i, next=i + 1, type=type) for i in range(count)]
    body += [f"%r{count} = pleat.neg %x : {type}"]
    body += [tail.format(next=i + 1, type=type) for i in reversed(range(count))]
    return main(body, "%r0", type, f"%x: {type}, %c: i1")


def branches(count):
    return nest(
        count,
        "%r{i} = scf.if %c -> {type} {{",
        "scf.yield %r{next} : {type} }} else {{ scf.yield %x : {type} }}",
    )


def loops(count):
    return nest(
        count,
        "%r{i} = scf.for %i{i} = %z to %o step %o iter_args(%a{next} = %a{i}) -> {type} {{",
        "scf.yield %r{next} : {type} }}",
    )


print("\n".join(globals()[sys.argv[1]](int(sys.argv[2]))))
