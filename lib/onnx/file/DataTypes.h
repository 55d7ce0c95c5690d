// ONNX's element types, and their counterparts in Pleat.
#ifndef PLEAT_ONNX_FILE_DATATYPES_H
#define PLEAT_ONNX_FILE_DATATYPES_H

#include "pleat/Tensor.h"

#include <span>

namespace pleat::onnx {

using Ints = std::vector<int64_t>;

/// A `TensorProto.DataType`, or 0 if it is unknown. It may be newer than the
/// ONNX library.
using DataType = int32_t;

/// Nothing for a type that Pleat does not have.
std::optional<ElementType> toElementType(DataType type);
DataType toDataType(ElementType type);
/// The type in which the folder holds such a tensor. For complex numbers it is
/// that of their parts, which lie along a further, last axis.
std::optional<ElementType> heldTypeOf(DataType type);
bool isComplex(DataType type);
/// A float of 8 bits or fewer, or an integer of 4 bits or fewer.
bool isSmallType(DataType type);
/// A type that Pleat has, and that is not small.
bool isOrdinaryType(DataType type);
/// Zero for strings and for types that are not known.
int bitsOf(DataType type);
/// What so many elements take in a file.
int64_t rawBytesOf(DataType type, int64_t count);
/// The first opset in which a `Constant` node can hold the type.
int64_t firstOpsetWithConstant(DataType type);

bool isFloat(ElementType type);
bool isInteger(ElementType type);
bool isUnsigned(ElementType type);
/// For a float type. A small float counts as the `f32` that it computes in.
double largestFiniteOf(ElementType type);

/// Nothing if an extent is negative or the size in bits could overflow.
std::optional<int64_t> countOf(std::span<const int64_t> shape);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FILE_DATATYPES_H
