// What the lowering must know of its target. None of it changes a result.
#ifndef PLEAT_LOWEROPTIONS_H
#define PLEAT_LOWEROPTIONS_H

#include <cstdint>

namespace pleat {

struct LowerOptions {
  /// The target multiplies and adds f32 in one instruction. Without it, the
  /// code emulates that exactly rather than call a library.
  bool hasFma = true;
  /// The target divides floats in vectors, which beats its integer division.
  bool hasVectorDivision = true;
  /// The bytes of static temporaries that a function may keep on its stack.
  int64_t stackLimit = int64_t{16} << 10;
};

} // namespace pleat

#endif // PLEAT_LOWEROPTIONS_H
