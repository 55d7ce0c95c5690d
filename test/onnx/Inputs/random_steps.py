"""The steps by which a random graph grows.

Each builds what some rewrite looks for, or nearly that. It returns a float tensor for later
steps to read, or `None`.
"""

import numpy as np
from evaluator import require
from onnx import TensorProto
from random_graph import RandomGraph

END = 2**63 - 1
STEPS = []


def step(function):
    STEPS.append(function)
    return function


def unsqueeze(g, x, axes):
    return g.op_with_list("Unsqueeze", x, "axes", axes, 13)


def sliced(g, x, start, end, axis, stride=1):
    if g.opset < 10:
        return g.op("Slice", x, starts=[start], ends=[end], axes=[axis])
    return g.op("Slice", x, [start], [end], [axis], [stride])


def extent(g, x, axis):
    """One extent as a list, in one of the ways in which exporters write that."""
    require(axis < g.rank(x))
    if g.chance(0.3):
        return sliced(g, g.op("Shape", x), axis, axis + 1, 0)
    return unsqueeze(g, g.op("Gather", g.op("Shape", x), axis), [0])


def extents(g, x, axes):
    return [extent(g, x, axis) for axis in axes]


def broadcastable(g, x):
    """A static shape that broadcasts against `x`, and now and then enlarges it."""
    shape = [g.one_of(1, n or 1) for n in g.shape(x)][g.random.randint(0, g.rank(x)) :]
    return [g.one_of(1, 2), *shape] if g.chance(0.1) else shape


def permutation(g, x):
    require(g.rank(x) > 0)
    return g.random.sample(range(g.rank(x)), g.rank(x))


@step
def no_op(g):
    x = g.pick()
    op = g.one_of("Identity", "Dropout", "Sum", "Concat", "Tile", "Split", "Gather", "Expand")
    axis = g.axis(x)
    length = g.shape(x)[axis] or 1
    if op == "Concat":
        return g.op(op, x, axis=axis)
    if op in ("Tile", "Expand"):
        return g.op(op, x, [g.one_of(1, 1, 1, 2) for _ in range(g.rank(x))])
    if op == "Split":
        return g.op_with_list(op, x, "split", [length], 13, axis=axis)
    if op == "Gather":
        return g.op(op, x, list(range(length))[:: g.one_of(1, 1, -1)], axis=axis)
    return g.op(op, x)


@step
def neutral_operand(g):
    x = g.pick()
    c = np.full(broadcastable(g, x), g.one_of(0.0, 0.0, -0.0, 1, 1), np.float32)
    if g.chance(0.1):
        c.flat[c.size // 2] = 2
    op = g.one_of("Add", "Add", "Sub", "Mul", "Div")
    y = g.op(op, *((x, c) if g.chance(0.7) else (c, x)))
    if g.chance():
        return y
    # What follows may or may not tell -0 from 0.
    if g.chance():
        y = g.op(g.one_of("Add", "Mul"), y, g.numbers(broadcastable(g, y)))
    g.op(g.one_of("Exp", "Reciprocal"), y, stem="last")
    return None


@step
def repeated_op(g):
    x = g.pick()
    op = g.one_of("Neg", "Abs", "Relu")
    if g.chance(0.3):
        return g.op(g.one_of("Max", "Sub"), x, x)
    return g.op(op, g.op(op, x)) if g.chance() else g.op("Add", g.op(op, x), g.op(op, x))


@step
def casts(g):
    types = [TensorProto.FLOAT, TensorProto.DOUBLE, TensorProto.FLOAT16, TensorProto.BOOL]
    types += [TensorProto.INT8, TensorProto.UINT8, TensorProto.INT64]
    # Some of these numbers are lost in `f16`, and some in 8 bits.
    x = g.op("Mul", g.pick(), np.float32(g.one_of(1, 100, 4098)))
    for _ in range(g.random.randint(1, 3)):
        x = g.op("Cast", x, to=g.one_of(*types))
    if g.opset >= 15 and g.chance():
        g.op("CastLike", x, g.pick())
    else:
        g.op("Cast", x, to=TensorProto.FLOAT)


@step
def where(g):
    x = g.pick()
    condition = g.op("Greater", x, np.float32(0))
    if g.chance():
        condition = g.op(g.one_of("And", "Or"), condition, np.bool_(g.chance()))
    for _ in range(g.random.randint(0, 2)):
        condition = g.op("Not", condition)
    if g.chance(0.3):
        condition = np.full(broadcastable(g, x), g.chance())
    y = g.op("Where", condition, *g.random.sample([x, x, g.op("Neg", x), np.float32(1)], 2))
    return g.op("Abs", y) if g.chance() else y


@step
def expanded_operand(g):
    x = g.pick(lambda shape: shape)
    pieces = [piece if g.chance(0.7) else [-1] for piece in extents(g, x, range(g.rank(x)))]
    target = g.op("Concat", *pieces, axis=0)
    if g.opset >= 11:
        target = g.op("Where", g.op("Equal", target, -1), [1] * g.rank(x), target)
    small = g.pick() if g.chance(0.3) else g.numbers(broadcastable(g, x))
    expanded = g.op("Expand", small, target)
    return g.op("Mul", expanded, x if g.chance(0.7) else g.pick())


@step
def listed_extents(g):
    pieces = []
    for _ in range(2):
        x = g.pick(lambda shape: shape)
        pieces += extents(g, x, g.random.choices(range(g.rank(x)), k=g.random.randint(1, 2)))
    g.op("Concat", *pieces, [7], axis=0)


def reshaped(g, x):
    """Keeps the elements of `x` in some shape."""
    rank = g.rank(x)
    kind = g.one_of("unsqueeze", "squeeze", "flatten", "constant", "computed", "computed")
    if kind == "unsqueeze":
        return unsqueeze(g, x, [g.random.randint(0, rank)])
    if kind == "squeeze":
        return g.op_with_list("Squeeze", x, "axes", [g.axis(x)], 13)
    if kind == "flatten":
        return g.op("Flatten", x, axis=g.random.randint(0, rank))
    if kind == "constant":
        return g.op("Reshape", x, g.one_of([-1], [0, -1], [-1, 2], [0, 0, 2, -1], [0, 1, -1]))
    axes = list(range(rank)) if g.chance() else permutation(g, x)
    pieces = extents(g, x, axes)
    if len(pieces) > 1 and g.chance(0.3):
        pieces[-2:] = [g.op("Mul", *pieces[-2:])]
    if pieces and g.chance(0.3):
        pieces[g.random.randrange(len(pieces))] = [-1]
    if not pieces or g.chance(0.3):
        pieces.insert(g.random.randint(0, len(pieces)), [1])
    options = {"allowzero": 1} if g.opset >= 14 and g.chance(0.4) else {}
    return g.op("Reshape", x, g.op("Concat", *pieces, axis=0), **options)


@step
def reshapes(g):
    first = x = g.pick()
    for _ in range(g.random.randint(1, 3)):
        x = reshaped(g, x)
    if g.chance(0.4):
        if g.chance():
            x = g.op("Mul", g.op("Relu", x), g.numbers(broadcastable(g, x)[-1:]))
        options = {"allowzero": 1} if g.opset >= 14 and g.chance() else {}
        x = g.op("Reshape", x, g.op("Shape", first), **options)
    return x


@step
def repeated_entries(g):
    x = g.pick(lambda shape: shape)
    axis = g.random.randrange(g.rank(x))
    repeats = [1] * (g.rank(x) + 1)
    new_axis = axis + g.one_of(1, 1, 0)
    repeats[new_axis] = 2
    pieces = extents(g, x, range(g.rank(x)))
    pieces[axis] = g.op("Mul", pieces[axis], [2])
    expanded = g.op("Expand", unsqueeze(g, x, [new_axis]), repeats)
    return g.op("Reshape", expanded, g.op("Concat", *pieces, axis=0))


@step
def reduction(g):
    x = g.pick(lambda shape: shape)
    axis = g.random.randrange(g.rank(x))
    keeps = g.chance()
    total = g.op_with_list("ReduceSum", x, "axes", [axis], 13, keepdims=int(keeps))
    if keeps:
        return g.op_with_list("Squeeze", total, "axes", [axis], 13)
    return unsqueeze(g, total, [g.one_of(axis, axis, 0)])


@step
def transposes(g):
    x = g.pick()
    order = permutation(g, x)
    y = g.op("Transpose", x, perm=order) if g.chance(0.8) else g.op("Transpose", x)
    if g.chance():
        other = y if g.chance() else g.numbers(broadcastable(g, y))
        y = g.op(g.one_of("Add", "Mul"), g.op("Relu", y), other)
    undone = np.argsort(order).tolist()
    return g.op("Transpose", y, perm=undone if g.chance() else permutation(g, y))


@step
def slices(g):
    x = g.pick()
    for _ in range(g.random.randint(1, 3)):
        stride = g.one_of(1, 1, 1, 2, -1)
        start = g.one_of(0, 0, 0, 1, -1, -3)
        end = g.one_of(END, END, 4, 2, -1) if stride > 0 else g.one_of(-END, 0)
        x = sliced(g, x, start, end, g.axis(x), stride)
    return x


@step
def parts(g):
    x = g.pick()
    axis = g.axis(x)
    length = g.shape(x)[axis] or 2
    require(length > 1)
    if g.chance():
        pieces = g.op_with_list("Split", x, "split", [1, length - 1], 13, count=2, axis=axis)
    else:
        pieces = [sliced(g, x, g.one_of(1, 1, 2), END, axis), sliced(g, x, 0, 1, axis)]
    if g.chance(0.3):
        pieces = [g.op("Concat", *pieces[::-1], axis=g.one_of(axis, axis, 0)), x]
    if g.chance(0.3):
        pieces.append(sliced(g, x, 0, 0, axis))
    return g.op("Concat", *pieces, axis=axis)


@step
def sequences(g):
    require(g.opset >= 11)
    x = g.pick()
    axis = g.axis(x)
    kind = g.one_of("ones", "twos", "lengths", "built")
    if kind == "built":
        sequence = g.op("SequenceConstruct", x, g.op("Neg", x))
    elif kind == "ones":
        sequence = g.op("SplitToSequence", x, axis=axis, keepdims=g.one_of(0, 1))
    else:
        lengths = 2 if kind == "twos" else [1, (g.shape(x)[axis] or 2) - 1]
        sequence = g.op("SplitToSequence", x, lengths, axis=axis)
    if kind == "built" and g.chance():
        return g.op("ConcatFromSequence", sequence, axis=axis, new_axis=g.one_of(0, 0, 1))
    g.op("SequenceAt", sequence, g.one_of(0, -1))
    return g.op("SequenceAt", sequence, g.one_of(0, 1))


def padded(g, x):
    pads = [g.one_of(0, 0, 1) if i % g.rank(x) == 2 or g.chance(0.1) else 0 for i in range(6)]
    return g.op_with_list("Pad", x, "pads", pads, 11, mode=g.one_of("constant", "constant", "edge"))


def convolution(g):
    x = g.pick(lambda shape: len(shape) == 3 and shape[1] == 4)
    group = g.one_of(1, 2, 4)
    bias = [g.numbers([4])] if g.chance() else []
    weights = g.constant(g.numbers([4, 4 // group, g.one_of(1, 2)]))
    if g.chance(0.2):
        g.op("Conv", x, weights, group=group)
    if g.chance(0.4):
        return g.op("ConvTranspose", x, weights, *bias, group=group)
    padding = g.one_of({}, {"pads": [1, 0]}, {"auto_pad": "VALID"}, {"auto_pad": "SAME_UPPER"})
    return g.op("Conv", padded(g, x) if g.chance() else x, weights, *bias, group=group, **padding)


def matrix_product(g, x=None):
    x = x or g.pick(lambda shape: len(shape) > 1 and shape[-1] == 4)
    if g.rank(x) > 2 or g.chance():
        y = g.op("MatMul", x, g.numbers([4, 4]))
        return g.op("Add", g.numbers([4]), y) if g.chance(0.7) else y
    flips = g.chance(0.3)
    bias = [g.numbers(g.one_of([4], [1, 4], []))] if g.opset < 11 or g.chance() else []
    factors = {"alpha": g.one_of(1.0, 2.0), "beta": g.one_of(1.0, 0.5), "transB": g.one_of(0, 1)}
    x = g.op("Transpose", x, perm=[1, 0]) if flips else x
    return g.op("Gemm", x, g.numbers([4, 4]), *bias, transA=int(flips), **factors)


def scaled_and_shifted(g, y):
    if g.chance(0.4):
        vectors = [g.numbers([4]) for _ in range(3)]
        variance = g.numbers([4], [0, 0.75, 3.75])
        return g.op("BatchNormalization", y, *vectors, variance, epsilon=0.25)
    c = g.numbers(broadcastable(g, y), [-2, -1, 0.5, 2])
    op = g.one_of("Add", "Sub", "Mul", "Div")
    return g.op(op, y, c) if op == "Div" or g.chance() else g.op(op, c, y)


@step
def layer(g):
    y = g.one_of(convolution, matrix_product)(g)
    if g.chance(0.2):
        y = g.op("Transpose", y, perm=permutation(g, y))
    if g.chance(0.1):
        g.op("Shape", y)
    for _ in range(g.random.randint(1, 3)):
        y = scaled_and_shifted(g, y)
    return y


@step
def heads(g):
    x = g.pick(lambda shape: len(shape) == 3 and shape[-1] == 4)
    for _ in range(2):
        y = g.op("Reshape", matrix_product(g, x), g.one_of([0, 0, 2, 2], [-1, 2, 2]))
    return y


@step
def branches(g):
    # Before opset 11, the branches must give one shape.
    require(g.opset >= 11)
    x = g.pick()

    def build():
        g.pool.append(x)
        g.try_step(g.one_of(no_op, reshapes, transposes, slices, repeated_op, layer))
        inner = g.pool[-1]
        return inner if g.rank(inner) == g.rank(x) else x

    if g.chance():
        condition = g.op("Equal", extent(g, x, 0), extent(g, g.pick(), 0))
    else:
        total = g.op("Cast", extent(g, x, 0), to=TensorProto.FLOAT)
        condition = g.op("Greater", total, np.float32(2))
    g.op("If", condition, then_branch=g.subgraph(build), else_branch=g.subgraph(build))


def random_model(seed, step_count):
    """Returns the model, and the sets of inputs on which it runs."""
    g = RandomGraph(seed)
    for _ in range(step_count):
        g.try_step(g.one_of(*STEPS))
    return g.finish()
