// Facts about the element types, and their C++ counterparts.
#ifndef PLEAT_SEMANTICS_TYPES_ELEMENTTYPES_H
#define PLEAT_SEMANTICS_TYPES_ELEMENTTYPES_H

#include "pleat/Types.h"

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace pleat {

/// Raw bits. The formulas convert them, so no target needs 16-bit floats.
enum class Half : uint16_t {};
enum class BFloat16 : uint16_t {};

#define PLEAT_ELEMENT_TYPES(X)                                                 \
  X(Bool, bool, "i1")                                                          \
  X(I8, int8_t, "i8")                                                          \
  X(I16, int16_t, "i16")                                                       \
  X(I32, int32_t, "i32")                                                       \
  X(I64, int64_t, "i64")                                                       \
  X(U8, uint8_t, "ui8")                                                        \
  X(U16, uint16_t, "ui16")                                                     \
  X(U32, uint32_t, "ui32")                                                     \
  X(U64, uint64_t, "ui64")                                                     \
  X(F16, Half, "f16")                                                          \
  X(BF16, BFloat16, "bf16")                                                    \
  X(F32, float, "f32")                                                         \
  X(F64, double, "f64")

inline constexpr std::array kElementTypes = {
#define PLEAT_ENTRY(Name, Native, spelling) ElementType::Name,
    PLEAT_ELEMENT_TYPES(PLEAT_ENTRY)
#undef PLEAT_ENTRY
};

template <class T>
struct ElementTypeOf;
#define PLEAT_ENTRY(Name, Native, spelling)                                    \
  template <>                                                                  \
  struct ElementTypeOf<Native> {                                               \
    static constexpr ElementType value = ElementType::Name;                    \
  };
PLEAT_ELEMENT_TYPES(PLEAT_ENTRY)
#undef PLEAT_ENTRY

template <class T>
inline constexpr ElementType kTypeOf = ElementTypeOf<T>::value;

/// Returns `visit(T{})` for the C++ type `T` that holds a `type`.
template <class Visitor>
constexpr auto visitType(ElementType type, Visitor &&visit) {
  switch (type) {
#define PLEAT_ENTRY(Name, Native, spelling)                                    \
  case ElementType::Name:                                                      \
    return visit(static_cast<Native>(0));
    PLEAT_ELEMENT_TYPES(PLEAT_ENTRY)
#undef PLEAT_ENTRY
  }
  __builtin_unreachable();
}

constexpr std::string_view nameOf(ElementType type) {
  constexpr std::array names = {
#define PLEAT_ENTRY(Name, Native, spelling) spelling,
      PLEAT_ELEMENT_TYPES(PLEAT_ENTRY)
#undef PLEAT_ENTRY
  };
  return names[static_cast<size_t>(type)];
}

constexpr int64_t byteWidth(ElementType type) {
  return visitType(type, [](auto zero) -> int64_t { return sizeof(zero); });
}

/// A set of element types, one bit each.
using TypeSet = uint16_t;

template <class... T>
inline constexpr TypeSet kSetOf =
    ((1U << static_cast<unsigned>(kTypeOf<T>)) | ...);

inline constexpr TypeSet kBool = kSetOf<bool>;
inline constexpr TypeSet kSigned = kSetOf<int8_t, int16_t, int32_t, int64_t>;
inline constexpr TypeSet kUnsigned =
    kSetOf<uint8_t, uint16_t, uint32_t, uint64_t>;
inline constexpr TypeSet kIntegers = kSigned | kUnsigned;
inline constexpr TypeSet kQuantized = kIntegers & ~kSetOf<int64_t, uint64_t>;
inline constexpr TypeSet kHalves = kSetOf<Half, BFloat16>;
inline constexpr TypeSet kFloats = kHalves | kSetOf<float, double>;
inline constexpr TypeSet kNumbers = kIntegers | kFloats;
inline constexpr TypeSet kAllTypes = kNumbers | kBool;

constexpr bool isIn(ElementType type, TypeSet set) {
  return ((set >> static_cast<unsigned>(type)) & 1U) != 0;
}
constexpr bool isSigned(ElementType type) { return isIn(type, kSigned); }
constexpr bool isUnsigned(ElementType type) { return isIn(type, kUnsigned); }
constexpr bool isInteger(ElementType type) { return isIn(type, kIntegers); }
constexpr bool isFloat(ElementType type) { return isIn(type, kFloats); }

/// The unsigned integer as wide as `T`.
template <class T>
using BitsOf = std::conditional_t<
    sizeof(T) == 1, uint8_t,
    std::conditional_t<sizeof(T) == 2, uint16_t,
                       std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;

/// The type that mixed operands are converted to. `ui64` and a signed type
/// have none.
std::optional<ElementType> commonType(ElementType a, ElementType b);

/// Lists the members of `set`, as in "f16, bf16, f32 or f64".
std::string describe(TypeSet set);

} // namespace pleat

#endif // PLEAT_SEMANTICS_TYPES_ELEMENTTYPES_H
