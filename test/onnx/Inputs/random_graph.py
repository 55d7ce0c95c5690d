"""Grows a random graph, and runs each node on several sets of inputs as it is added.

The inputs have two dynamic extents, which are 0 or 1 in some sets. A set on which a node
fails is dropped, so the graph is valid for those that remain. The numbers are small
multiples of powers of two, so that merging them rounds nothing.
"""

import math
import random

import evaluator
import numpy as np
import onnx
from evaluator import Invalid
from onnx import helper, mapping, numpy_helper

# The first two sets are never dropped, and tell the dynamic extents from the static ones.
SIZES = [(2, 3), (5, 7), (0, 2), (3, 0), (1, 1), (0, 0), (4, 1)]
INPUT_SHAPES = [("n", 4, "m"), ("n", "m", 4), ("n", 4), (2, 4, 6), (4, 1, "m"), ("m", 1)]
NUMBERS = [-2, -1, -0.5, -0.0, 0.0, 0.5, 1, 2]
MAX_ELEMENTS = 2000


class RandomGraph:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.opset = self.random.choice([9, 11, 13, 17, 17, 17])
        self.inputs, self.initializers, self.nodes = [], [], []
        self.sets = [{} for _ in SIZES]
        # The float tensors that a later step may read.
        self.pool = []
        self.count = 0
        for shape in INPUT_SHAPES:
            self.add_input(shape)

    def add_input(self, shape):
        name = self.fresh_name()
        self.inputs.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape))
        self.pool.append(name)
        for index, (n, m) in enumerate(SIZES):
            extents = [{"n": n, "m": m}.get(extent, extent) for extent in shape]
            unusual = [math.nan, math.inf] if index == 0 else []
            self.sets[index][name] = self.numbers(extents, NUMBERS * 4 + unusual)

    def fresh_name(self, stem="v"):
        self.count += 1
        return f"{stem}{self.count}"

    def chance(self, probability=0.5):
        return self.random.random() < probability

    def one_of(self, *choices):
        return self.random.choice(choices)

    def numbers(self, shape, choices=NUMBERS):
        return np.float32(self.random.choices(choices, k=math.prod(shape))).reshape(shape)

    def shape(self, name):
        """With `None` for each dynamic extent."""
        first, second = (values[name].shape for values in self.sets[:2])
        return [a if a == b else None for a, b in zip(first, second, strict=True)]

    def rank(self, name):
        return self.sets[0][name].ndim

    def axis(self, name):
        """It is negative at times, where the opset allows that."""
        evaluator.require(self.rank(name) > 0)
        axis = self.random.randrange(self.rank(name))
        return axis - self.rank(name) if self.opset >= 11 and self.chance(0.3) else axis

    def pick(self, suits=lambda shape: True):
        names = [name for name in self.pool if suits(self.shape(name))]
        evaluator.require(names)
        return names[-1] if self.chance() else self.random.choice(names)

    def constant(self, value):
        array = np.asarray(value, getattr(value, "dtype", np.int64))
        if self.chance(0.3):
            return self.op("Constant", value=numpy_helper.from_array(array))
        name = self.fresh_name()
        self.initializers.append(numpy_helper.from_array(array, name))
        for values in self.sets:
            values[name] = array
        return name

    def ops(self, op, inputs, count, stem="v", **attributes):
        """An input that is no name becomes a constant. Returns the names of the outputs."""
        names = [x if isinstance(x, str) else self.constant(x) for x in inputs]
        outputs = [self.fresh_name(stem) for _ in range(count)]
        node = helper.make_node(op, names, outputs, name=self.fresh_name("node"), **attributes)
        for values in self.sets[:2]:
            evaluator.run_node(node, values)
            evaluator.require(all(np.size(x) <= MAX_ELEMENTS for x in tensors(values[outputs[0]])))
        self.sets[2:] = [values for values in self.sets[2:] if runs(node, values)]
        self.nodes.append(node)
        return outputs

    def op(self, op, *inputs, **attributes):
        return self.ops(op, inputs, 1, **attributes)[0]

    def op_with_list(self, op, x, name, numbers, since, count=None, **attributes):
        """The list is an input from the opset `since` on, and an attribute before."""
        inputs = [x, numbers] if self.opset >= since else [x]
        if self.opset < since:
            attributes[name] = numbers
        outputs = self.ops(op, inputs, count or 1, **attributes)
        return outputs if count else outputs[0]

    def declare(self, name):
        element = mapping.NP_TYPE_TO_TENSOR_TYPE[self.sets[0][name].dtype]
        return helper.make_tensor_value_info(name, element, [None] * self.rank(name))

    def try_step(self, step):
        """A step that fails may leave some nodes, which is as good a graph."""
        try:
            result = step(self)
        except Invalid:
            return
        if result is not None:
            self.pool.append(result)

    def subgraph(self, build):
        """`build` adds its nodes, and returns the name of its result."""
        outer = self.nodes, self.pool
        self.nodes, self.pool = [], list(self.pool)
        try:
            result = self.op("Identity", build())
            return helper.make_graph(self.nodes, "branch", [], [self.declare(result)])
        finally:
            self.nodes, self.pool = outer

    def finish(self):
        """Returns the model, and the sets of inputs on which it runs."""
        read = {name for node in self.nodes for name in node.input}
        results = [name for node in self.nodes for name in node.output]
        outputs = [
            self.declare(name)
            for name in results
            if not isinstance(self.sets[0][name], list) and (name not in read or self.chance(0.03))
        ]
        body = helper.make_graph(self.nodes, "random", self.inputs, outputs, self.initializers)
        model = helper.make_model(body, opset_imports=[helper.make_opsetid("", self.opset)])
        model.ir_version = 8
        feeds = [{x.name: values[x.name] for x in self.inputs} for values in self.sets]
        return model, feeds


def tensors(value):
    return value if isinstance(value, list) else [value]


def runs(node, values):
    try:
        evaluator.run_node(node, values)
    except Invalid:
        return False
    return True
