#ifndef PLEAT_PASSES_IMPORT_STABLEHLO_OPAQUEDIALECTS_H
#define PLEAT_PASSES_IMPORT_STABLEHLO_OPAQUEDIALECTS_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace pleat {

/// Lets the dialects that JAX prints parse in generic form, unless `registry`
/// has the real ones.
void registerOpaqueDialects(mlir::DialectRegistry &registry);

} // namespace pleat

#endif // PLEAT_PASSES_IMPORT_STABLEHLO_OPAQUEDIALECTS_H
