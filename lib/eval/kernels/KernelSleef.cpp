#include "eval/kernels/KernelSleef.h"

#include <cstring>

namespace pleat::kernel {
namespace {

using Lanes2 [[gnu::vector_size(16)]] = double;
using Lanes4 [[gnu::vector_size(32)]] = double;

template <class Lanes>
using Unary = Lanes(Lanes);
template <class Lanes>
using Binary = Lanes(Lanes, Lanes);

/// Answers from `first` on while whole vectors remain, and returns where it
/// stopped. A macro, because the calling convention of the widest vectors needs
/// the target attribute on the very function that passes them.
#define PLEAT_DEFINE_ANSWER(name, Lanes, ...)                                  \
  template <class... Operands>                                                 \
  __VA_ARGS__ int64_t name(Lanes (*function)(Operands...), SleefBatch &batch,  \
                           int64_t first, int64_t count) {                     \
    constexpr auto kWidth = int64_t{sizeof(Lanes)} / 8;                        \
    for (; first + kWidth <= count; first += kWidth) {                         \
      Lanes x;                                                                 \
      std::memcpy(&x, &batch.arguments[0][first], sizeof(x));                  \
      if constexpr (sizeof...(Operands) == 2) {                                \
        Lanes y;                                                               \
        std::memcpy(&y, &batch.arguments[1][first], sizeof(y));                \
        x = function(x, y);                                                    \
      } else {                                                                 \
        x = function(x);                                                       \
      }                                                                        \
      std::memcpy(&batch.answers[first], &x, sizeof(x));                       \
    }                                                                          \
    return first;                                                              \
  }

PLEAT_DEFINE_ANSWER(answerSingly, double)

#ifdef __x86_64__
PLEAT_DEFINE_ANSWER(answerPairs, Lanes2)
PLEAT_DEFINE_ANSWER(answerQuads, Lanes4, [[gnu::target("avx")]])
#endif

} // namespace

#ifdef __x86_64__
#define PLEAT_ENTRY(name, accuracy, Signature)                                 \
  extern "C" Signature<Lanes2> Sleef_cinz_##name##d2_##accuracy##sse2;         \
  extern "C" Signature<Lanes4> Sleef_cinz_##name##d4_##accuracy##avx;
PLEAT_SLEEF_FUNCTIONS(PLEAT_ENTRY)
#undef PLEAT_ENTRY
#endif

void SleefBatch::answer(int64_t count, [[maybe_unused]] InstructionSet set) {
  int64_t done = 0;
#ifdef __x86_64__
#define PLEAT_ENTRY(name, accuracy, Signature)                                 \
  if (symbol == sleef::name.symbol)                                            \
    done = set >= InstructionSet::Avx2                                         \
               ? answerQuads(Sleef_cinz_##name##d4_##accuracy##avx, *this, 0,  \
                             count)                                            \
               : answerPairs(Sleef_cinz_##name##d2_##accuracy##sse2, *this, 0, \
                             count);
  PLEAT_SLEEF_FUNCTIONS(PLEAT_ENTRY)
#undef PLEAT_ENTRY
#endif

#define PLEAT_ENTRY(name, accuracy, Signature)                                 \
  if (symbol == sleef::name.symbol)                                            \
    answerSingly(sleef::name.scalar, *this, done, count);
  PLEAT_SLEEF_FUNCTIONS(PLEAT_ENTRY)
#undef PLEAT_ENTRY
}

} // namespace pleat::kernel
