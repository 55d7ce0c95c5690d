"""ONNX models for the tests."""

import numpy as np
import onnx


def parse(text):
    return onnx.parser.parse_model('<ir_version: 8, opset_import: ["": 17]>' + text)


def scaling():
    return parse("""
        scale (float[batch, 2] x) => (float[batch, 2] y) <float[2] variance = {4, 16}> {
            deviation = Sqrt(variance)
            same = Identity(x)
            half = Div(same, deviation)
            y = Relu(half)
        }""")


def chaotic():
    """Merging the factor into the weight changes the last bits, and `Sin` makes them count."""
    model = parse("""
        chaos (float[8, 64] x) => (float[8, 64] y) <float factor = {1234567.9}> {
            product = MatMul(x, w)
            large = Mul(product, factor)
            y = Sin(large)
        }""")
    weight = np.random.default_rng(0).standard_normal((64, 64), np.float32)
    model.graph.initializer.append(onnx.numpy_helper.from_array(weight, "w"))
    return model


def save_with_external_weight(path):
    """Gives the weight by which the model multiplies."""
    model = parse(
        "product (float[1, 32] x) => (float[1, 32] y) { t = Transpose(w) y = MatMul(x, t) }"
    )
    weight = np.arange(1024, dtype=np.float32).reshape(32, 32)
    model.graph.initializer.append(onnx.numpy_helper.from_array(weight, "w"))
    onnx.save(model, path, save_as_external_data=True, location="weights", size_threshold=0)
    return weight.T


def ops_of(model):
    return [node.op_type for node in model.graph.node]


def shape_of(value):
    return [extent.dim_param or extent.dim_value for extent in value.type.tensor_type.shape.dim]
