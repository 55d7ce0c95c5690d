// How OpenCL C and CUDA spell types, numbers and primitives. This is all that
// differs between the two.
#ifndef PLEAT_PASSES_LOWER_GPU_LANGUAGE_H
#define PLEAT_PASSES_LOWER_GPU_LANGUAGE_H

#include "semantics/machines/Num.h"
#include "semantics/types/Element.h"

namespace pleat {

enum class Language : uint8_t { OpenCl, Cuda };

struct Keywords {
  /// Before a kernel's name.
  std::string_view kernel;
  /// Before the type of a pointer to the device's memory, and after its star.
  std::string_view global;
  std::string_view unaliased;
  /// Before a table, and before a function that kernels call.
  std::string_view table;
  std::string_view helper;
  /// The number of this thread, and of all threads.
  std::string_view thread;
  std::string_view threadCount;
  std::string_view atomicMin;
};
const Keywords &keywordsOf(Language language);

/// The pragmas, and the definitions of the names that `typeName` gives.
std::string preludeOf(Language language, bool needsF64);
/// The definition of `low16`, which `spellPrimitive` may call.
std::string low16HelperOf(Language language);

/// "i32". A 16-bit float or a small type is an unsigned integer of its bits.
std::string typeName(ElementType type);
/// The same, but a bool is a byte.
std::string storedTypeName(ElementType type);

std::string spellLiteral(Language language, const Element &value);

/// An expression for a primitive on operands of `type`, which are names or
/// literals. No compiler may round it in another way, or find it undefined.
std::string spellPrimitive(Language language, Primitive primitive,
                           ElementType type, ElementType result,
                           std::span<const std::string> operands);

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_GPU_LANGUAGE_H
