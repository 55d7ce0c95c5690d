// Rewrites that hold for every input, keep the type and the shape, and neither
// add a fault nor lose one.
#ifndef PLEAT_DIALECT_IDENTITIES_H
#define PLEAT_DIALECT_IDENTITIES_H

#include "mlir/IR/PatternMatch.h"

namespace pleat {

class FaultKeeper;

/// Whether broadcasting `other` against `x` is sure to give the shape of `x`.
bool fitsInside(mlir::Value other, mlir::Value x);

/// Replaces `op` if an identity applies to it.
mlir::LogicalResult applyIdentity(mlir::Operation *op,
                                  mlir::RewriterBase &rewriter,
                                  FaultKeeper &keeper);

void populateIdentityPatterns(mlir::RewritePatternSet &patterns);

} // namespace pleat

#endif // PLEAT_DIALECT_IDENTITIES_H
