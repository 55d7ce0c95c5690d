"""Runs a graph with NumPy, as ONNX's specification says. It shares nothing with Pleat.

A node that is not valid for its inputs raises `Invalid`.
"""

import functools
import math

import numpy as np
from onnx import helper, mapping, numpy_helper


class Invalid(Exception):
    pass


def require(condition):
    if not condition:
        raise Invalid


def listed(given, attribute):
    """A list that is an input in later opsets, and an attribute in earlier ones."""
    found = attribute if given is None else given
    return None if found is None else [int(number) for number in found]


def reshape(x, target, allowzero=0):
    require(target.ndim == 1)
    shape = [x.shape[i] if n == 0 and not allowzero else n for i, n in enumerate(target.tolist())]
    require(not (-1 in shape and 0 in shape))
    return x.reshape(shape)


def slice_of(x, *given, starts=None, ends=None, axes=None):
    given = (*given, None, None, None, None)
    starts, ends = listed(given[0], starts), listed(given[1], ends)
    axes = listed(given[2], axes) or range(len(starts))
    steps = listed(given[3], None) or [1] * len(starts)
    index = [slice(None)] * x.ndim
    for start, end, axis, step in zip(starts, ends, axes, steps, strict=True):
        index[axis] = slice(max(start, -x.shape[axis]), end, step)
    return x[tuple(index)]


def split(x, given=None, *, axis=0, split=None):
    lengths = listed(given, split)
    require(sum(lengths) == x.shape[axis])
    return tuple(np.split(x, np.cumsum(lengths)[:-1], axis))


def split_to_sequence(x, lengths=None, axis=0, keepdims=1):
    if lengths is not None and lengths.ndim == 1:
        return list(split(x, lengths, axis=axis))
    each = 1 if lengths is None else int(lengths)
    extent = x.shape[axis]
    parts = [x.take(range(i, min(i + each, extent)), axis) for i in range(0, extent, each)]
    return parts if keepdims or lengths is not None else [part.squeeze(axis) for part in parts]


def pad(x, given=None, filler=None, *, pads=None, value=0.0, mode=b"constant"):
    amounts = listed(given, pads)
    pairs = list(zip(amounts[: x.ndim], amounts[x.ndim :], strict=True))
    if mode != b"constant":
        return np.pad(x, pairs, mode.decode())
    return np.pad(x, pairs, constant_values=value if filler is None else filler)


def product(a, b):
    """Without BLAS, which may skip a zero and so lose a NaN."""
    require(a.ndim >= 2 and b.ndim >= 2 and a.shape[-1] == b.shape[-2])
    return (a[..., None].astype(float) * b[..., None, :, :]).sum(-2)


def gemm(a, b, c=None, alpha=1.0, beta=1.0, transA=0, transB=0):
    require(a.ndim == b.ndim == 2)
    y = alpha * product(a.T if transA else a, b.T if transB else b)
    if c is not None and beta != 0:
        y = y + beta * np.broadcast_to(c, y.shape)
    return y.astype(a.dtype)


def conv(x, w, b=None, group=1, pads=(0, 0), auto_pad=b"NOTSET"):
    """Along one axis, with a stride of 1."""
    require(x.ndim == 3 and x.shape[1] == w.shape[1] * group)
    if auto_pad == b"SAME_UPPER":
        pads = ((w.shape[2] - 1) // 2, w.shape[2] // 2)
    padded = np.pad(x.astype(float), [(0, 0), (0, 0), pads])
    length = padded.shape[2] - w.shape[2] + 1
    require(length > 0)
    y = np.zeros((len(x), len(w), length))
    for out, channel, tap in np.ndindex(w.shape):
        source = out // (len(w) // group) * w.shape[1] + channel
        y[:, out] += padded[:, source, tap : tap + length] * w[out, channel, tap]
    return (y if b is None else y + b[:, None]).astype(x.dtype)


def conv_transpose(x, w, b=None, group=1):
    require(x.ndim == 3 and x.shape[1] == len(w) and x.shape[2] > 0)
    y = np.zeros((len(x), w.shape[1] * group, x.shape[2] + w.shape[2] - 1))
    for source, channel, tap in np.ndindex(w.shape):
        out = source // (len(w) // group) * w.shape[1] + channel
        y[:, out, tap : tap + x.shape[2]] += x[:, source].astype(float) * w[source, channel, tap]
    return (y if b is None else y + b[:, None]).astype(x.dtype)


def batch_normalization(x, *vectors, epsilon=1e-5):
    require(x.ndim >= 2 and all(vector.shape == x.shape[1:2] for vector in vectors))
    scale, bias, mean, variance = (v.reshape(-1, *[1] * (x.ndim - 2)) for v in vectors)
    return ((x - mean) / np.sqrt(variance + epsilon) * scale + bias).astype(x.dtype)


def reduce_sum(x, given=None, *, axes=None, keepdims=1):
    return x.sum(tuple(listed(given, axes)), x.dtype, keepdims=bool(keepdims))


def divide(a, b):
    return a / b if a.dtype.kind == "f" else (np.sign(a) * np.sign(b)) * (abs(a) // abs(b))


def cast(x, to):
    dtype = mapping.TENSOR_TYPE_TO_NP_TYPE[to]
    if x.dtype.kind == "f" and dtype.kind in "iu":
        require(((x >= np.iinfo(dtype).min) & (x < np.iinfo(dtype).max)).all())
    return x.astype(dtype)


def gather(x, indices, axis=0):
    require(((indices >= -x.shape[axis]) & (indices < x.shape[axis])).all())
    return x.take(indices, axis)


def variadic(combine):
    return lambda *xs: functools.reduce(combine, xs)


OPS = {
    "Abs": np.abs,
    "Add": np.add,
    "And": np.logical_and,
    "BatchNormalization": batch_normalization,
    "Cast": cast,
    "CastLike": lambda x, like: cast(x, mapping.NP_TYPE_TO_TENSOR_TYPE[like.dtype]),
    "Concat": lambda *xs, axis: np.concatenate(xs, axis),
    "ConcatFromSequence": lambda xs, axis, new_axis: (np.stack if new_axis else np.concatenate)(
        xs, axis
    ),
    "Constant": lambda value: numpy_helper.to_array(value),
    "ConstantOfShape": lambda shape, value: np.full(shape, numpy_helper.to_array(value)[0]),
    "Conv": conv,
    "ConvTranspose": conv_transpose,
    "Div": divide,
    "Dropout": lambda x: x,
    "Equal": np.equal,
    "Exp": np.exp,
    "Expand": lambda x, shape: np.broadcast_to(x, np.broadcast_shapes(x.shape, shape.tolist())),
    "Flatten": lambda x, axis: x.reshape(math.prod(x.shape[:axis]), math.prod(x.shape[axis:])),
    "Gather": gather,
    "Gemm": gemm,
    "Greater": np.greater,
    "Identity": lambda x: x,
    "MatMul": lambda a, b: product(a, b).astype(a.dtype),
    "Max": variadic(np.maximum),
    "Mul": np.multiply,
    "Neg": np.negative,
    "Not": np.logical_not,
    "Or": np.logical_or,
    "Pad": pad,
    "Reciprocal": np.reciprocal,
    "ReduceSum": reduce_sum,
    "Relu": lambda x: np.where(x < 0, x.dtype.type(0), x),
    "Reshape": reshape,
    "SequenceAt": lambda xs, position: xs[int(position)],
    "SequenceConstruct": lambda *xs: list(xs),
    "Shape": lambda x, start=0, end=None: np.array(x.shape[start:end], np.int64),
    "Slice": slice_of,
    "Split": split,
    "SplitToSequence": split_to_sequence,
    "Squeeze": lambda x, given=None, *, axes=None: x.squeeze(tuple(listed(given, axes))),
    "Sub": np.subtract,
    "Sum": variadic(np.add),
    "Tile": np.tile,
    "Transpose": lambda x, perm=None: x.transpose(perm),
    "Unsqueeze": lambda x, given=None, *, axes=None: np.expand_dims(x, listed(given, axes)),
    "Where": np.where,
}


def run_node(node, values):
    """Adds its outputs to `values`."""
    inputs = [values[name] if name else None for name in node.input]
    attributes = {each.name: helper.get_attribute_value(each) for each in node.attribute}
    if node.op_type == "If":
        results = run(attributes["then_branch" if inputs[0].item() else "else_branch"], values)
    else:
        try:
            with np.errstate(all="ignore"):
                results = OPS[node.op_type](*inputs, **attributes)
        except (ValueError, IndexError) as error:
            raise Invalid from error
    if not isinstance(results, tuple):
        results = (results,)
    for name, result in zip(node.output, results, strict=True):
        values[name] = result if isinstance(result, list) else np.asarray(result)


def run(graph, inputs):
    values = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    values = inputs | values
    for node in graph.node:
        run_node(node, values)
    return tuple(values[output.name] for output in graph.output)
