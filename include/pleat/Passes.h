// The passes. Each runs on a module; docs/passes.md describes them.
#ifndef PLEAT_PASSES_H
#define PLEAT_PASSES_H

#include "pleat/FoldOptions.h"
#include "pleat/LowerOptions.h"
#include "pleat/OverflowCheckOptions.h"

#include "mlir/Pass/Pass.h"

#include <memory>
#include <vector>

namespace mlir {
class DialectRegistry;
class OpPassManager;
class RewritePatternSet;
} // namespace mlir

namespace pleat {

class KernelRegistry;

/// Gives a copy of `kernels` to each context that is made from `registry`. Call
/// it once for a registry.
void registerKernels(mlir::DialectRegistry &registry,
                     const KernelRegistry &kernels);

/// What importing does with an op that has no mapping and cannot be lowered.
enum class UnknownOps : uint8_t { Refuse, Keep };

std::unique_ptr<mlir::Pass>
createImportPass(UnknownOps unknown = UnknownOps::Refuse);
std::unique_ptr<mlir::Pass> createFoldPass(const FoldOptions &options = {});
std::unique_ptr<mlir::Pass>
createFoldRangesPass(const FoldOptions &options = {});
std::unique_ptr<mlir::Pass>
createCheckOverflowPass(const OverflowCheckOptions &options = {});
std::unique_ptr<mlir::Pass> createInlinePass();
std::unique_ptr<mlir::Pass> createSimplifyPass();
std::unique_ptr<mlir::Pass> createTabulatePass();

std::unique_ptr<mlir::Pass>
createFoldInPlacePass(const FoldOptions &options = {},
                      const InPlaceOptions &extras = {});

/// Uses only `onFault` and `entry` of the options.
std::unique_ptr<mlir::Pass>
createInferShapesPass(const FoldOptions &options = {});

/// Each of these includes the stages before it.
std::unique_ptr<mlir::Pass>
createToLinalgPass(const LowerOptions &options = {});
std::unique_ptr<mlir::Pass> createToLoopsPass(const LowerOptions &options = {});
std::unique_ptr<mlir::Pass> createToLlvmPass(const LowerOptions &options = {});

/// Lowers to `linalg` on tensors, for other compilers. Functions keep their
/// types, and each check that remains is a `cf.assert`.
std::unique_ptr<mlir::Pass> createToTensorsPass();

/// Adds the default pipeline, `--pleat-optimize`.
void buildOptimizePipeline(mlir::OpPassManager &manager,
                           const FoldOptions &options = {});

/// Makes the passes known by name, with `defaults` for their options, and
/// returns the names.
std::vector<std::string> registerPleatPasses(const FoldOptions &defaults = {});

/// The identities of `--pleat-simplify`. The dialect must be loaded.
void populateSimplifyPatterns(mlir::RewritePatternSet &patterns);

} // namespace pleat

#endif // PLEAT_PASSES_H
