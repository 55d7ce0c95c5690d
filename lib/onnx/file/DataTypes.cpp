#include "onnx/file/DataTypes.h"

#include <algorithm>
#include <bit>

namespace pleat::onnx {
namespace {

static_assert(std::endian::native == std::endian::little,
              "ONNX's raw data is used where it lies");

struct TypeFacts {
  int bits;
  int64_t firstOpsetWithConstant;
  std::optional<ElementType> element;
};

using enum ElementType;
/// By `DataType`.
constexpr TypeFacts kTypes[] =
    {
        {0, INT64_MAX}, // Not known.
        {32, 1, F32},   {8, 9, U8},     {8, 9, I8},
        {16, 9, U16},   {16, 9, I16},   {32, 9, I32},
        {64, 9, I64},   {0, 9}, // A string.
        {8, 9, Bool},   {16, 1, F16},   {64, 1, F64},
        {32, 9, U32},   {64, 9, U64},   {64, 9}, // Two complex types.
        {128, 9},       {16, 13, BF16}, {8, 19}, // Four 8-bit floats.
        {8, 19},        {8, 19},        {8, 19},
        {4, 21},                 // Two 4-bit integers.
        {4, 21},        {4, 23}, // A 4-bit float.
        {8, 24},                 // An 8-bit exponent.
        {2, 25},                 // Two 2-bit integers.
        {2, 25},
};

const TypeFacts &factsOf(DataType type) {
  return kTypes[type > 0 && type < std::ssize(kTypes) ? type : 0];
}

} // namespace

std::optional<ElementType> toElementType(DataType type) {
  return factsOf(type).element;
}

DataType toDataType(ElementType type) {
  return std::ranges::find(kTypes, type, &TypeFacts::element) - kTypes;
}

int bitsOf(DataType type) { return factsOf(type).bits; }

int64_t firstOpsetWithConstant(DataType type) {
  return factsOf(type).firstOpsetWithConstant;
}

std::optional<int64_t> countOf(std::span<const int64_t> shape) {
  constexpr int64_t kMaxCount = INT64_MAX / 256;
  int64_t count = 1;
  bool isEmpty = false;
  for (int64_t extent : shape) {
    isEmpty |= extent == 0;
    if (extent < 0 || extent > kMaxCount / count)
      return std::nullopt;
    count *= std::max<int64_t>(extent, 1);
  }
  return isEmpty ? 0 : count;
}

} // namespace pleat::onnx
