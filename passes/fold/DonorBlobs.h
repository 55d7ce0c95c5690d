// Finds the input blobs that a result may be written over.
#ifndef PLEAT_PASSES_FOLD_DONORBLOBS_H
#define PLEAT_PASSES_FOLD_DONORBLOBS_H

#include "passes/fold/Find.h"

namespace pleat {

/// The stored constants whose blob is mutable, owns its bytes, and is mentioned
/// by no other op. No other module may share the blobs of `module`.
Donors findDonorBlobs(mlir::ModuleOp module, const ConstantSubgraphs &found);

} // namespace pleat

#endif // PLEAT_PASSES_FOLD_DONORBLOBS_H
