#include "eval/kernels/KernelLoop.h"

#ifdef __x86_64__

#include <cstring>
#include <immintrin.h>

namespace pleat {
namespace {

struct Avx2 {
  using Result = ArrayKernel;

  template <class F, class... T>
  [[gnu::target("avx2,fma"), gnu::flatten]] static unsigned
  run(const void *const *operands, void *__restrict result, int64_t count) {
    return kernel::run<InstructionSet::Avx2, true, F, T...>(operands, result,
                                                            count);
  }

  template <class F, class... T>
  static ArrayKernel make() {
    return run<F, T...>;
  }
};

/// Casts between f16 and f32 with the CPU's own instructions, which round as
/// the formula does and are several times faster. It serves every f16 op.
template <class From, class To>
[[gnu::target("avx2,fma,f16c")]] unsigned
castInHardware(const void *const *operands, void *result, int64_t count) {
  constexpr int64_t kLanes = 8;
  const auto *from = static_cast<const char *>(operands[0]);
  auto *to = static_cast<char *>(result);
  __m128i largest = _mm_setzero_si128();
  for (; count >= kLanes; count -= kLanes) {
    __m128i halves;
    __m256 floats;
    if constexpr (std::is_same_v<To, Half>) {
      std::memcpy(&floats, from, sizeof(floats));
      halves = _mm256_cvtps_ph(floats, _MM_FROUND_TO_NEAREST_INT);
      std::memcpy(to, &halves, sizeof(halves));
    } else {
      std::memcpy(&halves, from, sizeof(halves));
      floats = _mm256_cvtph_ps(halves);
      std::memcpy(to, &floats, sizeof(floats));
    }
    // Shifting the sign out orders the lanes by magnitude.
    largest = _mm_max_epu16(largest, _mm_slli_epi16(halves, 1));
    from += kLanes * sizeof(From);
    to += kLanes * sizeof(To);
  }

  const void *rest = from;
  unsigned flags =
      Avx2::run<dispatch::CastTo<To, Overflow::Wrap>, From>(&rest, to, count);
  for (uint16_t lane : std::bit_cast<std::array<uint16_t, kLanes>>(largest))
    if (nonFiniteBits(static_cast<Half>(lane >> 1)) != 0)
      flags |= kNonFiniteFlag;
  return flags;
}

} // namespace

ArrayKernel findAvx2Kernel(const TypedOp &step) {
  using enum ElementType;
  if (step.kind == OpKind::Cast && step.operands[0] == F16 &&
      step.result == F32)
    return castInHardware<Half, float>;
  if (step.kind == OpKind::Cast && step.operands[0] == F32 &&
      step.result == F16)
    return castInHardware<float, Half>;
  return findFormula<Avx2>(step);
}

} // namespace pleat

#endif // __x86_64__
