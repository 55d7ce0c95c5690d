// `--pleat-import`: replaces other dialects' ops by pleat ops.
#include "passes/import/Import.h"

#include "dialect/Declarations.h"
#include "dialect/Definitions.h"
#include "passes/globals/ImportGlobals.h"
#include "passes/import/Importer.h"
#include "passes/import/linalg/Split.h"
#include "passes/import/quant/Strip.h"
#include "passes/import/stablehlo/StableHlo.h"
#include "passes/simplify/Inline.h"
#include "passes/support/ModulePass.h"
#include "pleat/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace pleat {
namespace {

/// Whether the lowering takes the ops of this op's dialect as they are.
bool isNative(Operation *op) {
  return llvm::is_contained({"affine", "arith", "bufferization", "builtin",
                             "cf", "func", "index", "linalg", "llvm", "math",
                             "memref", "pleat", "scf", "tensor", "ub",
                             "vector"},
                            op->getName().getDialectNamespace());
}

/// Whether the lowering can pass a fault out of this op's regions.
bool carriesFaults(Operation *op) {
  return isa<ModuleOp, func::FuncOp, scf::IfOp, scf::IndexSwitchOp,
             scf::ExecuteRegionOp, scf::ForOp, scf::WhileOp>(op);
}

/// Whether a reduction's body, which is applied as it is written, may call
/// `op`.
bool isFunctionOnScalars(Operation *op) {
  auto function = dyn_cast<func::FuncOp>(op);
  if (!function || !function.getBody().hasOneBlock())
    return false;
  auto isScalar = [](Type type) { return shapeOf(type) == Shape(); };
  return llvm::all_of(function.getArgumentTypes(), isScalar) &&
         llvm::all_of(function.front(), [&](Operation &inner) {
           return inner.getNumRegions() == 0 &&
                  llvm::all_of(inner.getResultTypes(), isScalar);
         });
}

/// MLIR allows that in a module's own block, and in an unregistered op's.
bool usesOwnResult(Operation *op) {
  return llvm::any_of(op->getUsers(),
                      [&](Operation *user) { return op->isAncestor(user); });
}

/// Replaces the ops of a module in order. A *native* op, which the lowering
/// takes as it is, stays if it cannot be mapped. Any other op is then an error,
/// unless `keepsUnknown`.
class ModuleImporter {
public:
  ModuleImporter(MLIRContext *context, bool keepsUnknown)
      : importer(context, Importer::Purpose::Run), keepsUnknown(keepsUnknown) {}

  /// Stops at the first op that cannot be imported.
  LogicalResult importModule(ModuleOp module) {
    convertToFuncOps(module);
    GlobalsToKeep keep{.variables = keepsUnknown,
                       .publicOnes = keepsUnknown && !mapsEverywhere};
    if (failed(importGlobals(module, keep)))
      return failure();
    unstripped = stripQuantizedTypes(module);
    if (failed(importRegions(module, /*mapsNative=*/true)))
      return failure();
    for (Operation *function : postponed)
      if (failed(importRegions(function, /*mapsNative=*/true)))
        return failure();
    return success();
  }

  void prepareForAnalysis() {
    mapsEverywhere = true;
    importer.usesLocationsInBodies = true;
    importer.leavesAssertions = true;
  }

  bool sawStableHlo = false;

private:
  LogicalResult importRegions(Operation *parent, bool mapsNative) {
    mapsNative &= mapsEverywhere || carriesFaults(parent);
    for (Region &region : parent->getRegions())
      for (Block &block : region)
        for (Operation *op = block.empty() ? nullptr : &block.front(); op;)
          if (failed(importAndAdvance(op, mapsNative)))
            return failure();
    return success();
  }

  /// Imports the op at `cursor`, and moves that to the next op to be imported.
  /// `mapsNative` is false in a region whose native ops must stay.
  LogicalResult importAndAdvance(Operation *&cursor, bool mapsNative) {
    Operation *op = std::exchange(cursor, cursor->getNextNode());
    if (isBlank(op))
      return success();
    if (mapsNative && isFunctionOnScalars(op)) {
      postponed.push_back(op);
      return success();
    }
    if (isNative(op)) {
      if (!mapsNative || isAccessor(op) ||
          op->hasTrait<OpTrait::ConstantLike>() || !mappingOf(op) ||
          usesOwnResult(op))
        return leaveToLowering(op, mapsNative,
                               "the op around it is not imported");
      if (Operation *firstPart =
              hasOpMapping(op) ? nullptr : splitOffFloatSums(op)) {
        cursor = firstPart;
        return success();
      }
      absl::Status status = replace(op);
      if (status.ok())
        return success();
      return isUnknownOp(status)
                 ? importRegions(op, mapsNative)
                 : leaveToLowering(op, mapsNative, messageOf(status));
    }

    StringRef dialect = op->getName().getDialectNamespace();
    sawStableHlo |=
        mappingFor(op->getContext(), dialect) == &stableHloMapping();
    absl::Status status = importForeign(op, cursor);
    if (status.ok())
      return success();
    if (keepsUnknown && causeOf(status) == Cause::Unsupported)
      return importRegions(op, mapsNative);
    // The op that needs the quantized types is to blame, and not their casts.
    if (unstripped && hasQuantizedValues(op))
      return cannotImport(unstripped->location, unstripped->name,
                          unstripped->reason);
    return cannotImport(op->getLoc(), op->getName(), status);
  }

  /// For an op that the lowering does not take.
  absl::Status importForeign(Operation *op, Operation *&cursor) {
    PLEAT_TRY(checkPlace(op));
    // A user's mapping for a composite comes before its decomposition.
    if (hasOpMapping(op))
      if (absl::Status status = replace(op); !isUnknownOp(status))
        return status;
    Block *block = op->getBlock();
    Operation *previous = op->getPrevNode();
    PLEAT_TRY_ASSIGN(bool isRewritten, rewriteHloStructure(op));
    if (!isRewritten)
      return replace(op);
    // What its regions held is still to be imported.
    if (!block->empty())
      cursor = previous ? previous->getNextNode() : &block->front();
    return absl::OkStatus();
  }

  /// The op then has its own dialect's meaning, which may not be the one that
  /// the user has given it.
  LogicalResult leaveToLowering(Operation *op, bool mapsNative,
                                StringRef reason) {
    if (!mapsEverywhere && hasOpMapping(op))
      emitWarning(op->getLoc())
          << "'" << op->getName()
          << "' is compiled without its added mapping: " << reason;
    return importRegions(op, mapsNative);
  }

  static LogicalResult cannotImport(Location location, OperationName name,
                                    const absl::Status &reason) {
    return emitError(location)
           << "cannot import '" << name << "': " << messageOf(reason);
  }

  /// MLIR lets an unregistered op end a block.
  static absl::Status checkPlace(Operation *op) {
    if (!op->getNextNode() && !isa<ModuleOp>(op->getParentOp()))
      return unsupported("it ends its block");
    if (usesOwnResult(op))
      return invalid("it uses its own result");
    return absl::OkStatus();
  }

  absl::Status replace(Operation *op) {
    importer.setInsertionPoint(op);
    PLEAT_TRY_ASSIGN(ValueList results, importer.import(op));
    op->replaceAllUsesWith(results);
    op->erase();
    return absl::OkStatus();
  }

  Importer importer;
  bool keepsUnknown;
  bool mapsEverywhere = false;
  std::optional<StripObstacle> unstripped;
  /// The functions that a reduction's body may call, which are imported last.
  SmallVector<Operation *> postponed;
};

struct ImportPass : ModulePass<ImportPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ImportPass)
  static constexpr StringLiteral kArgument = "pleat-import";
  static constexpr StringLiteral kDescription =
      "Turn StableHLO, TOSA, arith, math, tensor and linalg ops into pleat ops";

  explicit ImportPass(UnknownOps unknown) {
    keepUnknown = unknown == UnknownOps::Keep;
  }
  ImportPass(const ImportPass &other) : ModulePass(other) {}

  void getDependentDialects(DialectRegistry &registry) const override {
    registry
        .insert<PleatDialect, arith::ArithDialect, cf::ControlFlowDialect,
                func::FuncDialect, scf::SCFDialect, tensor::TensorDialect>();
  }

  void runOnOperation() override {
    warnOfUnknownDeclarations(getOperation());
    expandDeclarations(getOperation());
    ModuleImporter importer(&getContext(), keepUnknown);
    if (failed(importer.importModule(getOperation())))
      return signalPassFailure();
    getOperation().walk([](Operation *op) {
      if (isBlank(op) && op->use_empty())
        op->erase();
    });
    // JAX prints even `where` and `//` as calls, which would hide constants.
    if (importer.sawStableHlo)
      inlinePrivateFunctions(getOperation());
  }

  Option<bool> keepUnknown{
      *this, "keep-unknown",
      llvm::cl::desc("Leave the ops that cannot be imported, and do not fail")};
};

} // namespace

LogicalResult importForAnalysis(ModuleOp module) {
  ModuleImporter importer(module.getContext(), /*keepsUnknown=*/true);
  importer.prepareForAnalysis();
  return importer.importModule(module);
}

std::unique_ptr<Pass> createImportPass(UnknownOps unknown) {
  return std::make_unique<ImportPass>(unknown);
}

} // namespace pleat
