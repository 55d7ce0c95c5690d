// The options of folding, and their defaults. Needs no MLIR.
#ifndef PLEAT_FOLDOPTIONS_H
#define PLEAT_FOLDOPTIONS_H

#include <cstdint>
#include <string>

namespace pleat {

/// How a fault that is found at compile time is reported.
enum class OnFault : uint8_t {
  /// An error if the op runs whenever a public function does; else a warning.
  Auto,
  Error,
  Warn,
  Ignore,
};

/// How to report finite operands that fold to an infinity or a NaN.
enum class FloatFaults : uint8_t { Ignore, Warn, Error };

struct FoldOptions {
  /// The bytes that a result may add, beyond the constants that it frees.
  int64_t maxGrowth = int64_t{1} << 20;
  /// The bytes that all results together may add.
  int64_t maxTotalGrowth = int64_t{64} << 20;
  /// A result of at least this many bytes becomes a `dense_resource`.
  int64_t resourceThreshold = int64_t{64} << 10;
  OnFault onFault = OnFault::Auto;
  FloatFaults floatFaults = FloatFaults::Warn;
  /// Emit a remark for each constant op that is left, with the reason.
  bool explain = false;
  /// Also fold `dequantize` of a stored weight.
  bool foldDequantize = false;
  /// Free the input blobs that die, or reuse a mutable one for a result. Unsafe
  /// if another module shares them.
  bool releaseInputs = false;
  /// The one function that counts as public for `OnFault::Auto`, if not all do.
  std::string entry;
  /// The work that evaluating loops and calls may take, all of them together. A
  /// step is one op on scalars, one trip or one call; tensors cost more.
  int64_t maxSteps = int64_t{1} << 24;
};

/// What folding in place can report, beyond what folding does.
struct InPlaceOptions {
  /// Warn of signed wrap-around that the source allows.
  bool warnOnWrap = false;
  /// Emit a remark that counts the ops folded and left, and the constant bytes.
  bool summary = false;
};

} // namespace pleat

#endif // PLEAT_FOLDOPTIONS_H
