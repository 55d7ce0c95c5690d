#include "onnx/file/DataTypes.h"

#include <algorithm>
#include <bit>

namespace pleat::onnx {
namespace {

static_assert(std::endian::native == std::endian::little,
              "ONNX's raw data is used where it lies");

struct TypeFacts {
  int bits;
  std::optional<ElementType> element;
};

using enum ElementType;
/// By `DataType`. Those without an element type are strings, complex numbers,
/// and the floats of 8 bits or fewer and the integers of 4 or fewer.
constexpr TypeFacts kTypes[] = {
    {0},       {32, F32}, {8, U8}, {8, I8},   {16, U16},  {16, I16},
    {32, I32}, {64, I64}, {0},     {8, Bool}, {16, F16},  {64, F64},
    {32, U32}, {64, U64}, {64},    {128},     {16, BF16}, {8},
    {8},       {8},       {8},     {4},       {4},        {4},
    {8},       {2},       {2}};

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
