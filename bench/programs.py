"""Writes a workload as MLIR and as ONNX."""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from workloads import Array, Workload

ELEMENTS = {"float32": "f32", "float16": "f16", "int32": "i32"}
ONNX_OPS: dict[str, tuple[str, dict[str, Any]]] = {"to_f16": ("Cast", {"to": TensorProto.FLOAT16})}
UPSTREAM_OPS = {
    "f32": {op: f"arith.{op}f" for op in ("add", "mul", "div")}
    | {op: f"math.{op}" for op in ("sqrt", "exp", "tanh")},
    "i32": {"add": "arith.addi", "mul": "arith.muli"},
}


def result_of(op: str, operands: list[Array]) -> Array:
    """An array with the result's shape and type, and no memory of its own."""
    first = operands[0]
    shape = np.broadcast_shapes(*(x.shape for x in operands))
    dtype = np.float16 if op == "to_f16" else first.dtype
    return np.broadcast_to(np.zeros((), dtype), shape[::-1] if op == "transpose" else shape)


def pleat_text(work: Workload) -> str:
    def type_of(x: Array) -> str:
        extents = "".join("?x" if work.is_dynamic else f"{extent}x" for extent in x.shape)
        return f"tensor<{extents}{ELEMENTS[x.dtype.name]}>"

    values: dict[Any, Array] = dict(work.inputs)
    lines = []
    for i, (op, *operands) in enumerate(work.steps):
        for k, x in enumerate(operands):
            if isinstance(x, float):
                operands[k] = f"c{i}"
                values[f"c{i}"] = np.float32(x)
                lines.append(f"%c{i} = pleat.constant dense<{x:.10e}> : tensor<f32>")
        values[i] = result_of(op, [values[x] for x in operands])
        names = ", ".join(f"%{x}" for x in operands)
        types = ", ".join(type_of(values[x]) for x in operands)
        suffix = " permutation<1, 0>" if op == "transpose" else ""
        mnemonic = "cast" if op == "to_f16" else op
        lines.append(f"%{i} = pleat.{mnemonic} {names}{suffix} : ({types}) -> {type_of(values[i])}")
    last = len(work.steps) - 1
    arguments = ", ".join(f"%{name}: {type_of(x)}" for name, x in work.inputs.items())
    result = type_of(values[last])
    body = "\n  ".join([*lines, f"return %{last} : {result}"])
    return f"func.func @main({arguments}) -> {result} {{\n  {body}\n}}\n"


def arith_text(work: Workload) -> str | None:
    """The workload on constants in `arith` and `math`, if they have its ops.

    They do not broadcast, so every constant has the result's shape.
    """
    shape = np.broadcast_shapes(*(x.shape for x in work.inputs.values()))
    element = ELEMENTS[next(iter(work.inputs.values())).dtype.name]
    tensor = f"tensor<{'x'.join(map(str, shape))}x{element}>"
    if any(step[0] not in UPSTREAM_OPS[element] for step in work.steps):
        return None
    lines = []
    for name, x in work.inputs.items():
        data = np.broadcast_to(x, shape).tobytes().hex()
        lines.append(f'%{name} = arith.constant dense<"0x{data}"> : {tensor}')
    for i, (op, *operands) in enumerate(work.steps):
        for k, x in enumerate(operands):
            if isinstance(x, float):
                operands[k] = f"c{i}"
                lines.append(f"%c{i} = arith.constant dense<{x:.10e}> : {tensor}")
        names = ", ".join(f"%{x}" for x in operands)
        lines.append(f"%{i} = {UPSTREAM_OPS[element][op]} {names} : {tensor}")
    end = f"return %{len(work.steps) - 1} : {tensor}"
    return "\n".join([f"func.func @main() -> {tensor} {{", *lines, end, "}"])


def scalar_chain(length: int, dialect: str) -> str:
    """Adds, multiplies and takes remainders in i64, with no overflow."""
    ops = ["add", "mul", "rem"] if dialect == "pleat" else ["addi", "muli", "remsi"]
    constants = {"v0": 1, "c0": 12345, "c1": 48271, "c2": 2147483647}
    lines = [f"%{name} = {dialect}.constant {x} : i64" for name, x in constants.items()]
    lines += [f"%v{i + 1} = {dialect}.{ops[i % 3]} %v{i}, %c{i % 3} : i64" for i in range(length)]
    return "\n".join(["func.func @main() -> i64 {", *lines, f"return %v{length} : i64", "}"])


def onnx_model(work: Workload, result: Array, as_constants: bool) -> bytes:
    def declare(name: str, x: Array) -> Any:
        shape = [None if work.is_dynamic else extent for extent in x.shape]
        return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), shape)

    constants = dict(work.inputs) if as_constants else {}
    nodes = []
    for i, (op, *operands) in enumerate(work.steps):
        constants |= {f"c{x}": np.float32(x) for x in operands if isinstance(x, float)}
        names = [f"c{x}" if isinstance(x, float) else str(x) for x in operands]
        kind, attributes = ONNX_OPS.get(op, (op.capitalize(), {}))
        nodes.append(helper.make_node(kind, names, [str(i)], **attributes))
    graph = helper.make_graph(
        nodes,
        work.name,
        [] if as_constants else [declare(name, x) for name, x in work.inputs.items()],
        [declare(str(len(nodes) - 1), result)],
        [numpy_helper.from_array(np.asarray(x), name) for name, x in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    return bytes(model.SerializeToString())
