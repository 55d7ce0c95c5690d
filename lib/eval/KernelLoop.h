// The loop around a formula. Each instruction set inlines it into a function
// with its own target attribute, and the compiler vectorizes it there.
#ifndef PLEAT_EVAL_KERNELLOOP_H
#define PLEAT_EVAL_KERNELLOOP_H

#include "eval/Kernels.h"
#include "semantics/Dispatch.h"

#include <algorithm>

namespace pleat::kernel {

/// Any non-zero byte is true, and operands may sit at any address.
template <class T>
PLEAT_INLINE Num<Native, T> load(const void *data, int64_t index) {
  std::conditional_t<std::is_same_v<T, bool>, uint8_t, T> stored;
  __builtin_memcpy(&stored, static_cast<const char *>(data) + index * sizeof(T),
                   sizeof(T));
  return static_cast<T>(stored);
}

template <class T>
PLEAT_INLINE bool isNonFinite(T x) {
  if constexpr (std::is_floating_point_v<T>)
    return !(std::fabs(x) <= std::numeric_limits<T>::max());
  else if constexpr (std::is_same_v<T, Half>)
    return (static_cast<uint16_t>(x) & 0x7c00) == 0x7c00;
  else if constexpr (std::is_same_v<T, BFloat16>)
    return (static_cast<uint16_t>(x) & 0x7f80) == 0x7f80;
  else
    return false;
}

template <class Machine, class F, class... T, size_t... I>
PLEAT_INLINE unsigned sweep(const void *const *operands,
                            void *__restrict result, int64_t count,
                            std::index_sequence<I...>) {
  const std::array<const void *, sizeof...(T)> inputs = {operands[I]...};
  Machine machine;
  for (int64_t i = 0; i < count; ++i) {
    auto value = F::apply(machine, load<T>(inputs[I], i)...).rep;
    machine.raise(isNonFinite(value), kNonFiniteFlag);
    static_cast<decltype(value) *>(result)[i] = value;
  }
  return machine.flags;
}

/// Runs at the fast pace, and again with care if some element needed it.
template <bool HasFma, class F, class... T>
PLEAT_INLINE unsigned run(const void *const *operands, void *result,
                          int64_t count) {
  using Flags = BitsOf<std::array<char, std::max({sizeof(T)...})>>;
  constexpr std::index_sequence_for<T...> kIndices;
  unsigned flags = sweep<NativeMachine<Pace::Fast, HasFma, Flags>, F, T...>(
      operands, result, count, kIndices);
  if constexpr ((std::is_floating_point_v<T> && ...))
    if ((flags & kRareFlag) != 0)
      return sweep<NativeMachine<Pace::Careful, HasFma, Flags>, F, T...>(
          operands, result, count, kIndices);
  return flags;
}

} // namespace pleat::kernel

#endif // PLEAT_EVAL_KERNELLOOP_H
