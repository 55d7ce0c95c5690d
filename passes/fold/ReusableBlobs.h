// Finds the input blobs that a result may be written over.
#ifndef PLEAT_PASSES_FOLD_REUSABLEBLOBS_H
#define PLEAT_PASSES_FOLD_REUSABLEBLOBS_H

#include "passes/analysis/ConstantAnalysis.h"

namespace pleat {

/// The stored constants whose blob is mutable, owns its bytes, and is mentioned
/// by no other op. No other module may share the blobs of `module`.
ReusableBuffers findReusableBlobs(mlir::ModuleOp module,
                                  ConstantAnalysis &analysis);

} // namespace pleat

#endif // PLEAT_PASSES_FOLD_REUSABLEBLOBS_H
