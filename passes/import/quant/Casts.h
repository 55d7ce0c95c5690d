// The ops that convert to and from the uniform quantized types: those of
// `quant`, and StableHLO's two.
//
// Their mappings take and give the stored integers in place of a quantized
// value, so they work only for an importer that `holdsStorage`.
#ifndef PLEAT_PASSES_IMPORT_QUANT_CASTS_H
#define PLEAT_PASSES_IMPORT_QUANT_CASTS_H

#include "passes/import/Expr.h"

namespace pleat {

/// Whether `op` is any of them.
bool isQuantizationCast(mlir::Operation *op);
/// Whether it is one of StableHLO's.
bool isHloQuantization(mlir::Operation *op);
/// Whether it is a `quant.scast` that gives a quantized value.
bool isCastFromStorage(mlir::Operation *op);

Mapped mapHloQuantization(const SourceOp &x);

} // namespace pleat

#endif // PLEAT_PASSES_IMPORT_QUANT_CASTS_H
