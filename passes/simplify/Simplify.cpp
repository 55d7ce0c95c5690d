#include "dialect/Faulting.h"
#include "dialect/Identities.h"
#include "passes/support/DeadOps.h"
#include "passes/support/ModulePass.h"
#include "pleat/Passes.h"

using namespace mlir;

namespace pleat {
namespace {

struct SimplifyPass : ModulePass<SimplifyPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SimplifyPass)
  static constexpr StringLiteral kArgument = "pleat-simplify";
  static constexpr StringLiteral kDescription =
      "Apply the identities that hold for every input";

  /// An identity looks only at operands, so one walk in program order does.
  void runOnOperation() override {
    eraseDeadOps(getOperation());
    IRRewriter rewriter(&getContext());
    FaultKeeper keeper;
    getOperation().walk(
        [&](Operation *op) { (void)applyIdentity(op, rewriter, keeper); });
    eraseDeadOps(getOperation());
  }
};

} // namespace

std::unique_ptr<Pass> createSimplifyPass() {
  return std::make_unique<SimplifyPass>();
}

void populateSimplifyPatterns(RewritePatternSet &patterns) {
  populateIdentityPatterns(patterns);
}

} // namespace pleat
