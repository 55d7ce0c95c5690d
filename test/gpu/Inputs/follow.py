"""Runs emitted OpenCL source as docs/gpu.md tells a user to, from its description alone.

usage: follow.py SOURCE DESCRIPTION INPUT...
"""

import ast
import base64
import ctypes
import json
import pathlib
import re
import sys

import numpy as np

DTYPES = {"i1": "?", "i8": "i1", "i32": "i4", "i64": "i8", "ui64": "u8", "f32": "f4"}
ARITHMETIC = {
    "arith.addi": lambda a, b: a + b,
    "arith.muli": lambda a, b: a * b,
    "arith.cmpi eq": lambda a, b: int(a == b),
    "arith.cmpi ne": lambda a, b: int(a != b),
    "arith.cmpi slt": lambda a, b: int(a < b),
    "arith.andi": lambda a, b: a & b,
    "arith.ori": lambda a, b: a | b,
    "arith.select": lambda condition, a, b: a if condition else b,
}
NO_FAULT = 2**32 - 1
Size, Handle = ctypes.c_size_t, ctypes.c_void_p
cl = ctypes.CDLL("libOpenCL.so.1")


def make(function, *arguments):
    function.restype = Handle
    made = function(*arguments, None)
    assert made, function.__name__
    return Handle(made)


def call(function, *arguments):
    assert function(*arguments) == 0, function.__name__


class Device:
    def __init__(self, source):
        platform, device = Handle(), Handle()
        call(cl.clGetPlatformIDs, 1, ctypes.byref(platform), None)
        call(cl.clGetDeviceIDs, platform, Size(0xFFFFFFFF), 1, ctypes.byref(device), None)
        self.context = make(cl.clCreateContext, None, 1, ctypes.byref(device), None, None)
        self.queue = make(cl.clCreateCommandQueue, self.context, device, Size(0))
        text = ctypes.byref(ctypes.c_char_p(source))
        self.program = make(cl.clCreateProgramWithSource, self.context, 1, text, None)
        options = b"-Werror -cl-fp32-correctly-rounded-divide-sqrt"
        call(cl.clBuildProgram, self.program, 0, None, options, None, None)

    def buffer(self, data):
        copy_host_memory = Size(1 << 5)
        return make(cl.clCreateBuffer, self.context, copy_host_memory, Size(len(data)), data)

    def read(self, buffer, dtype, shape):
        x = np.empty(shape, dtype)
        place = (Size(0), Size(x.nbytes), Handle(x.ctypes.data))
        call(cl.clEnqueueReadBuffer, self.queue, buffer, 1, *place, 0, None, None)
        return x

    def launch(self, name, arguments):
        kernel = make(cl.clCreateKernel, self.program, name.encode())
        for i, x in enumerate(arguments):
            call(cl.clSetKernelArg, kernel, i, Size(len(bytes(x))), bytes(x))
        any_threads = ctypes.byref(Size(3))
        rest = (None, any_threads, None, 0, None, None)
        call(cl.clEnqueueNDRangeKernel, self.queue, kernel, 1, *rest)


def dtype_of(spelling):
    return np.dtype(DTYPES[re.search(r"[a-z]*?(u?[if]\d+)>?$", spelling)[1]])


source, description = (pathlib.Path(path).read_bytes() for path in sys.argv[1:3])
description = json.loads(description)
(function,) = description["functions"]
kernels = {kernel["name"]: kernel for kernel in description["kernels"]}
device = Device(source)
buffers = {
    c["name"]: device.buffer(base64.b64decode(c["base64"])) for c in description["constants"]
}
shapes, values = {}, {}
for i, (spelling, text) in enumerate(zip(function["arguments"], sys.argv[3:], strict=True)):
    x = np.array(ast.literal_eval(text), dtype_of(spelling))
    shapes[f"argument{i}"] = x.shape
    if spelling.startswith("tensor"):
        buffers[f"argument{i}"] = device.buffer(x.tobytes())
    else:
        values[f"argument{i}"] = int.from_bytes(x.tobytes(), "little", signed=True)


def number(x):
    return values[x] if isinstance(x, str) else x


def report_fault(kernel, arguments):
    slots = np.zeros((kernel["fault_slots"], kernel["slot_words"]), np.uint64)
    slots[:, 0] = NO_FAULT
    faults = device.buffer(slots.tobytes())
    for _ in range(2):
        device.launch(kernel["name"], [*arguments, faults])
    for slot in device.read(faults, np.uint64, slots.shape):
        if slot[0] != NO_FAULT:
            (fault,) = (f for f in description["faults"] if f["status"] == slot[2])

            def fill(hole, slot=slot):
                return str(slot[3 + int(hole[1]) :].view(dtype_of(hole[2]))[0])

            sys.exit(re.sub(r"{(\d+):(\w+)}", fill, fault["message"]))


def launch(step):
    kernel = kernels[step["launch"]]
    sizes = iter(dtype_of(parameter["type"]).itemsize for parameter in kernel["parameters"])
    arguments = []
    for buffer in step["buffers"]:
        blank = bytes(next(sizes) * number(buffer["count"]))
        if buffer["name"] not in buffers:
            buffers[buffer["name"]] = device.buffer(blank)
        arguments.append(buffers[buffer["name"]])
    for x in [*step["scalars"], step["count"]]:
        arguments.append(number(x).to_bytes(8, "little", signed=True)[: next(sizes)])
    if kernel["fault_slots"]:
        report_fault(kernel, arguments)
    else:
        device.launch(kernel["name"], arguments)


for step in function["steps"]:
    if "launch" in step:
        launch(step)
    elif "stop_if" in step:
        if number(step["stop_if"]):
            sys.exit(description["faults"][step["status"] - 1]["message"])
    elif step["op"] == "extent":
        values[step["let"]] = shapes[step["operands"][0]][step["operands"][1]]
    else:
        values[step["let"]] = ARITHMETIC[step["op"]](*map(number, step["operands"]))
for i, result in enumerate(function["results"]):
    shape = [number(extent) for extent in result["extents"]]
    print(device.read(buffers[f"result{i}"], dtype_of(result["type"]), shape).tolist())
