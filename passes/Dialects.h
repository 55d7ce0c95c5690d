#ifndef PLEAT_PASSES_DIALECTS_H
#define PLEAT_PASSES_DIALECTS_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace pleat {

/// Registers the dialects that a program to be folded or run may use.
void registerInputDialects(mlir::DialectRegistry &registry);

} // namespace pleat

#endif // PLEAT_PASSES_DIALECTS_H
