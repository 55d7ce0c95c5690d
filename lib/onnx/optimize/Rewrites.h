// The rewrites of run-time nodes. Each gives the same results for every input
// on which the model runs.
#ifndef PLEAT_ONNX_OPTIMIZE_REWRITES_H
#define PLEAT_ONNX_OPTIMIZE_REWRITES_H

#include "onnx/optimize/Site.h"

namespace pleat::onnx {

/// A rewrite changes no node. It only names a value that equals the first
/// result of the site's node, and may draft new nodes to compute that. What is
/// then no longer read dies by itself.
struct Rewrite {
  enum class Rounding : uint8_t { Kept, MayChange };

  /// As in "Not(Not(x)) -> x". `--explain` prints it, and the manual lists it.
  std::string_view line;
  /// The ops of ONNX's own domain that it is tried on. Empty for all.
  std::vector<std::string_view> ops;
  /// Null if it does not apply.
  Value *(*apply)(Site &);
  Rounding rounding = Rounding::Kept;
};

using Rewrites = std::vector<Rewrite>;

/// In the order in which they are tried.
Rewrites allRewrites();

void addNoOpRewrites(Rewrites &rewrites);
void addElementwiseRewrites(Rewrites &rewrites);
void addExtentRewrites(Rewrites &rewrites);
void addReshapeRewrites(Rewrites &rewrites);
void addTransposeRewrites(Rewrites &rewrites);
void addDetourRewrites(Rewrites &rewrites);
void addPieceRewrites(Rewrites &rewrites);
void addSequenceRewrites(Rewrites &rewrites);
void addMergeRewrites(Rewrites &rewrites);
void addLayerRewrites(Rewrites &rewrites);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_OPTIMIZE_REWRITES_H
