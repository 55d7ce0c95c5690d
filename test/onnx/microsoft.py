# RUN: %python %s
"""Shapes flow through ONNX Runtime's own ops.

The expected ones are what its version 1.24 gives. For the five ops that it cannot run on a CPU,
they are what it infers or documents.
"""

import unittest

from onnx import TensorProto, helper
from support import ToolTest, constants_of, declare, graph, model, node

TYPES = {
    "f": TensorProto.FLOAT,
    "u": TensorProto.UINT8,
    "i": TensorProto.INT32,
    "l": TensorProto.INT64,
}

# An operand is a letter for its type, and its extents. "_" leaves one out, or stands for a result
# whose shape Pleat does not know.
CASES = [
    ("Gelu", "f2,3", "f2,3", {}),
    ("FastGelu", "f2,3 f3", "f2,3", {}),
    ("BiasGelu", "f2,3 f3", "f2,3", {}),
    ("QuickGelu", "f2,3", "f2,3", {}),
    ("BiasAdd", "f2,3,320 f320 f2,3,320", "f2,3,320", {}),
    ("BiasSoftmax", "f2,3 f2,3", "f2,3", {"axis": 1, "is_inner_broadcast": 0}),
    ("BiasSplitGelu", "f2,3,2560 f2560", "f2,3,1280", {}),
    ("RotaryEmbedding", "f2,3,8 l2,3 f9,4 f9,4", "f2,3,8", {}),
    ("GroupNorm", "f2,3,5,4 f4 f4", "f2,3,5,4", {"groups": 2, "activation": 0}),
    ("SkipGroupNorm", "f2,3,5,4 f4 f4 f2,4", "f2,3,5,4 f2,3,5,4", {"groups": 2, "activation": 0}),
    ("SkipLayerNormalization", "f2,3,4 f1,3,4 f4", "f2,3,4 _ _ f2,3,4", {}),
    ("SkipSimplifiedLayerNormalization", "f2,3,4 f2,3,4 f4", "f2,3,4 _ _ f2,3,4", {}),
    ("EmbedLayerNormalization", "i2,3 _ f9,4 f9,4 _ f4 f4", "f2,3,4 i2 f2,3,4", {}),
    ("MatMulNBits", "f2,3,16 u5,1,8 f5", "f2,3,5", {"K": 16, "N": 5, "block_size": 16}),
    ("MatMulBnb4", "f2,16 u40 f5", "f2,5", {"K": 16, "N": 5, "block_size": 16, "quant_type": 0}),
    ("FusedMatMul", "f2,4,3 f5,4", "f2,3,5", {"transA": 1, "transB": 1}),
    ("FusedGemm", "f3,4 f5,4", "f3,5", {"transB": 1, "activation": "Relu"}),
    ("DynamicQuantizeMatMul", "f2,3,4 u4,5 f1", "f2,3,5", {}),
    ("MatMulIntegerToFloat", "u2,3,4 u4,5 f1 f1", "f2,3,5", {}),
    ("QGemm", "u3,4 f u u5,4 f u", "f3,5", {"transB": 1}),
    ("QGemm", "u3,4 f u u4,5 f u _ f u", "u3,5", {}),
    ("QLinearAdd", "u3,1 f u u4 f u f u", "u3,4", {}),
    ("QLinearMul", "u4 f u u3,1 f u f u", "u3,4", {}),
    ("QLinearSigmoid", "u3,4 f u f u", "u3,4", {}),
    ("QLinearLeakyRelu", "u3,4 f u f u", "u3,4", {}),
    ("QLinearSoftmax", "u3,4 f u f u", "u3,4", {"opset": 13}),
    ("QLinearGlobalAveragePool", "u2,3,4,5 f u f u", "u2,3,1,1", {}),
    ("QLinearGlobalAveragePool", "u2,3,4,5 f u f u", "u2,1,1,5", {"channels_last": 1}),
    ("QuantizeLinear", "f3,4 f u", "u3,4", {}),
    ("DequantizeLinear", "u3,4 f u", "f3,4", {}),
    ("GatherBlockQuantized", "u9,8 l2,3 f9,1", "f2,3,16", {"block_size": 16}),
    ("GatherBlockQuantized", "u9,16 l2 f9,1", "f2,16", {"block_size": 16, "bits": 8}),
    ("Attention", "f2,3,4 f4,24 f24", "f2,3,8", {"num_heads": 2}),
    ("Attention", "f2,3,4 f4,14 f14", "f2,3,6", {"num_heads": 2, "qkv_hidden_sizes": [4, 4, 6]}),
    ("QAttention", "u2,3,8 u8,24 f24 f f", "f2,3,8", {"num_heads": 2}),
    ("MultiHeadAttention", "f2,3,8 f2,5,8 f2,5,6", "f2,3,6", {"num_heads": 2}),
    ("MultiHeadAttention", "f2,3,8 f2,2,5,4 f2,2,5,4", "f2,3,8", {"num_heads": 2}),
    (
        "GroupQueryAttention",
        "f1,1,16 f1,1,8 f1,1,8 _ _ i1 i",
        "f1,1,16 _ _",
        {"num_heads": 2, "kv_num_heads": 1},
    ),
    (
        "GroupQueryAttention",
        "f1,1,32 _ _ _ _ i1 i",
        "f1,1,16 _ _",
        {"num_heads": 2, "kv_num_heads": 1},
    ),
    ("MoE", "f3,4 f3,2 f2,8,4 _ f2,4,8", "f3,4", {}),
]


def operand(name, text):
    return declare(name, [int(n) for n in text[1:].split(",") if n], TYPES[text[0]])


def build(op, operands, results, attributes):
    """A model of one node, whose results are named `y0` and so on."""
    inputs = [operand(f"x{i}", text) for i, text in enumerate(operands.split()) if text != "_"]
    names = " ".join("_" if text == "_" else f"x{i}" for i, text in enumerate(operands.split()))
    outputs = " ".join(f"y{i}" for i in range(len(results.split())))
    body = graph([node(op, names, outputs, domain="com.microsoft", **attributes)], "y0", inputs)
    made = model(body)
    made.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return made


class Shapes(ToolTest):
    def test_each_op(self):
        for case in CASES:
            wanted = [operand(f"y{i}", x) for i, x in enumerate(case[2].split()) if x != "_"]
            with self.subTest(case=case):
                source = build(*case)
                del source.graph.output[:]
                result = self.fold(source, *(f"--outputs={each.name}" for each in wanted))
                self.assertEqual(result.graph.output[:], wanted)

    def test_a_stale_declaration_is_not_believed(self):
        source = build("Gelu", "f2,3", "f2,3", {})
        source.graph.input[0].type.tensor_type.shape.dim[0].dim_param = "n"
        source.graph.node.append(node("Shape", "y0", "s"))
        source.graph.output[0].name = "s"
        source.graph.value_info.append(declare("y0", [1, 3]))
        self.assertNotIn("s", constants_of(self.fold(source).graph))

    def test_an_unknown_form_is_no_fault(self):
        source = build("MultiHeadAttention", "f2,3,2,3,4", "_", {"num_heads": 2})
        source.graph.node.append(node("Shape", "y0", "s"))
        source.graph.output[0].name = "s"
        source.graph.value_info.append(declare("y0", [2, 3, 8]))
        self.assert_same(constants_of(self.fold(source).graph)["s"], [2, 3, 8])
        self.assertEqual(self.stderr, "")


unittest.main()
