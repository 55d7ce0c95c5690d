// The C interface of an object, which its code and its header both follow.
// docs/compiling.md describes it.
#ifndef PLEAT_CODEGEN_OBJECT_INTERFACE_H
#define PLEAT_CODEGEN_OBJECT_INTERFACE_H

#include "passes/lower/Abi.h"

namespace pleat {

/// One parameter of an exported C function. A pointer to the fault record
/// follows the last one.
struct Parameter {
  enum class Role : uint8_t {
    Scalar,
    Elements,
    Extent,
    Result,
    Capacity,
    ResultShape,
  };
  Role role;
  /// The number of the argument or the result that it belongs to.
  size_t index;
  size_t axis = 0;
};

/// A C function of the object: a public function `f`, or its *companion*
/// `f_extents`, which gives only the extents of its results.
struct Export {
  std::string symbol;
  /// Its name in the source, and its place there as `Outcome::place`.
  std::string name;
  std::string place;
  Signature signature;
  bool isCompanion = false;
  /// For each argument, whether its elements are wanted.
  std::vector<bool> reads;
  /// Unknown if it calls itself or the runner.
  std::optional<uint64_t> stackBytes;

  [[nodiscard]] std::vector<Parameter> parameters() const;
};

/// What a status means.
struct Outcome {
  /// One of `kOutcomeKinds`.
  std::string_view kind;
  /// "model.mlir:4:8: error: "
  std::string place;
  /// See `wording::hole`.
  std::string message;
};

inline constexpr std::string_view kBadArgument = "bad_argument";
inline constexpr std::string_view kBufferTooSmall = "buffer_too_small";
/// A kind's position is its value in C. The last ones follow `FaultKind`.
inline constexpr std::array<std::string_view, 11> kOutcomeKinds = {
    "none",
    kBadArgument,
    kBufferTooSmall,
    "division_by_zero",
    "negative_exponent",
    "overflow",
    "invalid_cast",
    "domain",
    "index_out_of_range",
    "shape_mismatch",
    "out_of_memory"};

Outcome outcomeOf(FaultSite site);

/// All that the header says of an object.
struct Interface {
  std::string prefix;
  std::vector<Export> exports;
  /// For each status from 1.
  std::vector<Outcome> outcomes;
  /// The size of the fault record.
  int64_t recordWords = 1;
  bool isParallel = false;

  /// For the header's first comment.
  std::string target;
  std::vector<std::string> undefinedSymbols;

  [[nodiscard]] std::string runner() const { return prefix + "run_parts"; }
};

/// The prefix, then the name with `_` for each byte that C does not allow.
std::string symbolFor(llvm::StringRef prefix, llvm::StringRef name);

/// Why the header cannot declare a function `symbol`, or else nothing.
std::string_view objectionTo(llvm::StringRef symbol);

} // namespace pleat

#endif // PLEAT_CODEGEN_OBJECT_INTERFACE_H
