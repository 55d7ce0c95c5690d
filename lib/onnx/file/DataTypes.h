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
/// Zero for strings and for types that are not known.
int bitsOf(DataType type);
/// The first opset in which a `Constant` node can hold the type.
int64_t firstOpsetWithConstant(DataType type);

inline bool isFloat(ElementType type) { return type >= ElementType::F16; }
inline bool isInteger(ElementType type) {
  return type != ElementType::Bool && !isFloat(type);
}
inline bool isUnsigned(ElementType type) {
  return isInteger(type) && type >= ElementType::U8;
}

/// Nothing if an extent is negative or the size in bits could overflow.
std::optional<int64_t> countOf(std::span<const int64_t> shape);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FILE_DATATYPES_H
