"""Random reductions, windows and products, against loops written from the specification."""

import itertools
import sys

import numpy as np
from against_numpy import numbers, oddities, type_of
from hlo_text import BODIES, Written, array, case, check_all, known, pairs, region

random = np.random.default_rng(14)
np.seterr(all="ignore")


def pick(low, high, count):
    return random.integers(low, high + 1, count).tolist()


def inputs_for(body, shape):
    """Odd integers, so that no product forgets its earlier factors."""
    inputs = [numbers(random, shape, t) for t in body.dtypes]
    if body.initials[0] == 1 and inputs[0].dtype.kind == "i":
        inputs[0] |= 1
    return inputs


def join_all(body, initials, tensors, positions):
    total = [x[()] for x in initials]
    for position in positions:
        total = body.join(*total, *(x[position] for x in tensors))
    return total


def tabulate(shape, dtypes, compute):
    results = [np.zeros(shape, t) for t in dtypes]
    for index in np.ndindex(*shape):
        for result, value in zip(results, compute(index), strict=True):
            result[index] = value
    return results


def reduce(body, shape, axes, is_neutral):
    inputs = inputs_for(body, shape)
    initials = body.scalars() if is_neutral else inputs_for(body, ())
    kept = [axis for axis in range(len(shape)) if axis not in axes]
    moved = [x.transpose(kept + sorted(axes)) for x in inputs]
    inner = list(np.ndindex(moved[0].shape[len(kept) :]))
    results = tabulate(
        [shape[axis] for axis in kept],
        body.dtypes,
        lambda index: join_all(body, initials, moved, [index + rest for rest in inner]),
    )
    operands = inputs + (list(map(known, initials)) if is_neutral else initials)
    return case("reduce", operands, f"dimensions = {array(axes)}", results, [body.text])


def padded(x, filler, edges, spacings):
    for axis, ((low, high), spacing) in enumerate(zip(edges, spacings, strict=True)):
        x = np.moveaxis(x, axis, 0)
        length = low + high + max((len(x) - 1) * spacing + 1, 0)
        wide = np.full((length, *x.shape[1:]), filler, x.dtype)
        for i, row in enumerate(x):
            if 0 <= low + i * spacing < length:
                wide[low + i * spacing] = row
        x = np.moveaxis(wide, 0, axis)
    return x


class Window:
    def __init__(self, sizes, edges, strides=None, spacings=None, gaps=None):
        ones = [1] * len(sizes)
        self.sizes, self.edges = sizes, edges
        self.strides, self.spacings, self.gaps = strides or ones, spacings or ones, gaps or ones

    @staticmethod
    def any(rank):
        edges = list(zip(pick(-1, 2, rank), pick(0, 2, rank), strict=True))
        return Window(pick(1, 3, rank), edges, *(pick(1, 2, rank) for _ in range(3)))

    def pad(self, x, filler):
        return padded(x, filler, self.edges, self.spacings)

    def counts(self, shape):
        axes = zip(shape, self.sizes, self.strides, self.gaps, strict=True)
        return [len(range(0, n - (size - 1) * gap, stride)) for n, size, stride, gap in axes]

    def positions(self, index):
        axes = zip(index, self.sizes, self.strides, self.gaps, strict=True)
        return itertools.product(
            *(range(i * stride, i * stride + size * gap, gap) for i, size, stride, gap in axes)
        )

    def attributes(self, *names):
        lists = zip(names, [self.strides, self.sizes, self.spacings, self.gaps], strict=True)
        written = [f"{name} = {array(values)}" for name, values in lists if name]
        return ", ".join([*written, f"padding = {pairs(self.edges)}"])


def reduce_window(body, shape, window):
    inputs, initials = inputs_for(body, shape), body.scalars()
    wide = list(map(window.pad, inputs, initials))
    results = tabulate(
        window.counts(wide[0].shape),
        body.dtypes,
        lambda index: join_all(body, initials, wide, window.positions(index)),
    )
    names = "window_strides", "window_dimensions", "base_dilations", "window_dilations"
    operands = inputs + list(map(known, initials))
    return case("reduce_window", operands, window.attributes(*names), results, [body.text])


def select_and_scatter(shape, window, direction, scatter):
    x = numbers(random, shape, "i1") // 32
    # Each element is its own position, so that the padding can be told from it.
    places = window.pad(np.arange(x.size).reshape(shape), -1)
    source = numbers(random, window.counts(places.shape), "i1")
    result = np.full(x.size, 3, "i1")
    keeps = {"GE": np.greater_equal, "LT": np.less}[direction]
    for index in np.ndindex(source.shape):
        best = -1
        for place in (places[position] for position in window.positions(index)):
            if place >= 0 and (best < 0 or not keeps(x.flat[best], x.flat[place])):
                best = place
        if best >= 0:
            result[best] = getattr(np, scatter)(result[best], source[index])
    regions = [region(["i1"] * 2, [f"r {op} a b"], "r") for op in (direction, scatter)]
    attributes = window.attributes("window_strides", "window_dimensions", None, None)
    operands = [x, source, np.array(3, "i1")]
    return case("select_and_scatter", operands, attributes, [result.reshape(shape)], regions)


def arg_extreme(x, axis, direction):
    """As JAX prints it. Only its position is sure to be NumPy's, so the value is not used."""
    steps = [f"beats {direction} a c", "nan NE a a", "wins or beats nan", "same EQ a c"]
    steps += ["early LT b d", "ties and same early", "first or wins ties"]
    steps += ["value select wins a c", "index select first b d"]
    is_max = direction == "GT"
    lowest, highest = {"f": (-np.inf, np.inf), "i": (-128, 127), "b": (False, True)}[x.dtype.kind]
    like = np.zeros(x.shape, "i4")
    iota = f'"stablehlo.iota"() <{{iota_dimension = {axis} : i64}}> : () -> {type_of(like)}'
    initials = [np.array(lowest if is_max else highest, x.dtype), np.array(0, "i4")]
    index = like.sum(axis) if x.size == 0 else (np.argmax if is_max else np.argmin)(x, axis)
    found = case(
        "reduce",
        [x, Written(iota, like), *map(known, initials)],
        f"dimensions = {array([axis])}",
        [index.astype("i4")] * 2,
        [region([x.dtype, "i4"] * 2, steps, "value index")],
    )
    found.text = found.text.replace("%r0", "%unused").replace("$r0", type_of(index.astype(x.dtype)))
    found.text = found.text.replace("%r1", "%r0").replace("$r1", "$r0")
    found.results.pop()
    return found


def dot_general(left, right, batch, summed, dtypes):
    extents = dict(zip("ijklm", pick(1, 3, 5), strict=True), z=0)
    a = numbers(random, [extents[letter] for letter in left], dtypes[0])
    b = numbers(random, [extents[letter] for letter in right], dtypes[1])
    free = "".join(letter for letter in left + right if letter not in batch + summed)
    wide = "f8" if "f" in dtypes[2] else dtypes[2]
    result = np.einsum(f"{left},{right}->{batch}{free}", a.astype(wide), b.astype(wide))
    fields = [
        f"{side}_{kind}_dimensions = {[axes.index(letter) for letter in letters]}"
        for kind, letters in [("batching", batch), ("contracting", summed)]
        for side, axes in [("lhs", left), ("rhs", right)]
    ]
    attributes = f"dot_dimension_numbers = #stablehlo.dot<{', '.join(fields)}>"
    return case("dot_general", [a, b], attributes, [np.asarray(result).astype(dtypes[2])])


def convolution(rank, feature_groups, batch_groups, dtypes, op="convolution"):
    window, reverses = Window.any(rank), pick(0, 1, rank)
    groups = feature_groups * batch_groups
    x = numbers(random, [2 * batch_groups, 2 * feature_groups, *pick(4, 6, rank)], dtypes[0])
    kernel = numbers(random, [2 * groups, 2, *window.sizes], dtypes[0])
    wide = padded(x, 0, [(0, 0)] * 2 + window.edges, [1, 1] + window.spacings).astype(dtypes[1])
    flipped = np.flip(kernel, [2 + axis for axis in range(rank) if reverses[axis]])

    def element(index):
        group = index[1] // 2
        image = wide[index[0] + 2 * (group % batch_groups)]
        features = image[2 * (group % feature_groups) :][:2]
        seen = [features[(slice(None), *position)] for position in window.positions(index[2:])]
        return [(np.transpose(seen) * flipped[index[1]].reshape(2, -1)).sum()]

    [result] = tabulate([2, 2 * groups, *window.counts(wide.shape[2:])], dtypes[1:], element)
    tensors, layouts = [], []
    for tensor, letters in [(x, "bf"), (kernel, "oi"), (result, "bf")]:
        order = random.permutation(rank + 2)
        labels = [*letters, *map(str, range(rank))]
        tensors.append(tensor.transpose(order).copy())
        layouts.append(f"[{', '.join(labels[axis] for axis in order)}]")
    attributes = [
        "dimension_numbers = #stablehlo.conv<{}x{}->{}>".format(*layouts),
        f"feature_group_count = {feature_groups} : i64, batch_group_count = {batch_groups} : i64",
        f"window_reversal = array<i1: {', '.join(str(bool(r)).lower() for r in reverses)}>",
        window.attributes("window_strides", None, "lhs_dilation", "rhs_dilation"),
    ]
    if op == "convolution":
        return case(op, tensors[:2], ", ".join(attributes), tensors[2:])
    attributes = ", ".join(attributes).rpartition(", padding")[0]
    edges = np.array(window.edges, "i4")
    return case(op, [*tensors[:2], edges], attributes, tensors[2:], static=("a2",))


def reductions():
    for i, body in enumerate(BODIES):
        shape = pick(1, 4, 3)
        yield reduce(body, shape, random.permutation(3)[: i % 4].tolist(), i % 2 == 0)
        yield reduce(body, [2, 0], [1], True)
    for length in [1, 32, 33, 77]:
        yield reduce(BODIES[-1], [length, 2], [0], False)
    for x, direction in itertools.product([oddities(random, [9, 3])], ["GT", "LT"]):
        yield from (arg_extreme(x, axis, direction) for axis in (0, 1))
    yield arg_extreme(numbers(random, [3, 40], "i1") // 64, 1, "LT")
    yield arg_extreme(numbers(random, [3, 4], "?"), 0, "GT")
    yield arg_extreme(np.zeros([2, 0], "f4"), 1, "GT")


def windows():
    for i, body in enumerate(BODIES):
        yield reduce_window(body, pick(2, 5, 2), Window.any(2))
        # A running total, forwards or backwards.
        yield reduce_window(body, [2, 5], Window([1, 5], [(0, 0), (0, 4) if i % 2 else (4, 0)]))
    yield reduce_window(BODIES[0], [7], Window([3], [(2, 0)]))
    yield reduce_window(BODIES[0], [2], Window([3], [(0, 0)]))
    yield reduce_window(BODIES[0], [600], Window([300], [(0, 0)]))
    yield reduce_window(BODIES[-1], [8, 9], Window([7, 6], [(0, 1), (2, 0)], [1, 2]))
    for direction, scatter in itertools.product(["GE", "LT"], ["add", "subtract"]):
        window = Window(pick(1, 3, 2), [(1, 0), (0, 3)], pick(1, 2, 2))
        yield select_and_scatter(pick(3, 5, 2), window, direction, scatter)
    yield select_and_scatter([8, 7], Window([6, 6], [(0, 0), (1, 1)]), "GE", "add")


def products():
    yield dot_general("ik", "kj", "", "k", ["f4", "f4", "f4"])
    yield dot_general("kil", "ljk", "l", "k", ["i1", "i1", "i4"])
    yield dot_general("ikml", "lmjk", "mk", "l", ["i8", "i8", "i8"])
    yield dot_general("kl", "lk", "", "lk", ["f2", "f4", "f8"])
    yield dot_general("ij", "k", "", "", ["i1", "f4", "f4"])
    yield dot_general("ik", "k", "", "k", ["?", "?", "?"])
    yield dot_general("iz", "zj", "", "z", ["f2", "f2", "f2"])
    a, b = numbers(random, [2, 3], "i2"), numbers(random, [3], "i2")
    yield case("dot", [a, b], "", [a @ b])
    for rank, groups in itertools.product([1, 2], [(1, 1), (3, 1), (1, 2)]):
        yield convolution(rank, *groups, ["f4", "f4"] if rank == 1 else ["i1", "i4"])
    yield convolution(2, 1, 1, ["f4", "f4"], "dynamic_conv")


sys.exit(check_all(globals()[sys.argv[1]]()))
