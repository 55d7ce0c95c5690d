#include "onnx/file/DataTypes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>

namespace pleat::onnx {
namespace {

static_assert(std::endian::native == std::endian::little,
              "ONNX's raw data is used where it lies");

struct TypeFacts {
  int bits;
  int64_t firstOpsetWithConstant;
  std::optional<ElementType> element;
  /// For a complex type.
  std::optional<ElementType> part;
};

using enum ElementType;
/// By `DataType`.
constexpr TypeFacts kTypes[] = {
    {0, INT64_MAX}, // Not known.
    {32, 1, F32},
    {8, 9, U8},
    {8, 9, I8},
    {16, 9, U16},
    {16, 9, I16},
    {32, 9, I32},
    {64, 9, I64},
    {0, 9}, // A string.
    {8, 9, Bool},
    {16, 1, F16},
    {64, 1, F64},
    {32, 9, U32},
    {64, 9, U64},
    {64, 9, std::nullopt, F32},
    {128, 9, std::nullopt, F64},
    {16, 13, BF16},
    {8, 19, F8E4M3FN},
    {8, 19, F8E4M3FNUZ},
    {8, 19, F8E5M2},
    {8, 19, F8E5M2FNUZ},
    {4, 21, U4},
    {4, 21, I4},
    {4, 23, F4E2M1FN},
    {8, 24, F8E8M0FNU},
    {2, 25, U2},
    {2, 25, I2},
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

std::optional<ElementType> heldTypeOf(DataType type) {
  return isComplex(type) ? factsOf(type).part : toElementType(type);
}

bool isComplex(DataType type) { return factsOf(type).part.has_value(); }

bool isSmallType(DataType type) {
  std::optional<ElementType> element = toElementType(type);
  return element && sizeOf(*element) == 1 && element != Bool && element != I8 &&
         element != U8;
}

bool isUnsigned(ElementType type) {
  return std::ranges::count(std::array{U2, U4, U8, U16, U32, U64}, type) != 0;
}

bool isInteger(ElementType type) {
  return isUnsigned(type) ||
         std::ranges::count(std::array{I2, I4, I8, I16, I32, I64}, type) != 0;
}

bool isFloat(ElementType type) { return type != Bool && !isInteger(type); }

double largestFiniteOf(ElementType type) {
  switch (type) {
  case F16:
    return 65504;
  case BF16:
    return 0x1.FEp127;
  case F64:
    return DBL_MAX;
  default:
    return FLT_MAX;
  }
}

bool isOrdinaryType(DataType type) {
  return toElementType(type) && !isSmallType(type);
}

int bitsOf(DataType type) { return factsOf(type).bits; }

int64_t rawBytesOf(DataType type, int64_t count) {
  return (count * bitsOf(type) + 7) / 8;
}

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
