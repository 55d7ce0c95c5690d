// Finds what is constant in a module, for both passes that fold. It changes no
// IR.
#ifndef PLEAT_PASSES_ANALYSIS_CONSTANTANALYSIS_H
#define PLEAT_PASSES_ANALYSIS_CONSTANTANALYSIS_H

#include "passes/analysis/CallOrder.h"
#include "passes/analysis/OpReader.h"
#include "passes/analysis/ValueFacts.h"
#include "passes/fused/ConstantParts.h"
#include "passes/globals/RepeatedOps.h"

namespace pleat {

/// Walks the module once, and shows `folding` each op whose inputs are
/// constant.
///
/// A loop or a call on constants is one such op, and is not walked into unless
/// it is left. A branch on a constant is decided, and the ops that it takes are
/// walked as if they stood in its place.
class ConstantAnalysis {
public:
  /// A branch whose condition is constant.
  struct DecidedBranch {
    mlir::Operation *op;
    /// The region or the successor that it takes.
    unsigned target;
    /// Whether a fault in that region counts as found only by evaluating
    /// control flow, which makes it a warning by default.
    bool needsControlFlow;
  };

  /// A loop of blocks that has been run to its end.
  struct FinishedLoop {
    mlir::Block *header;
    Edge exit;
    std::vector<std::pair<mlir::Value, Constant>> escaping;
  };

  /// An op that is wrong, though MLIR has let it pass.
  struct MalformedOp {
    mlir::Operation *op;
    std::string message;
  };

  ConstantAnalysis(mlir::ModuleOp module, Source source,
                   const FoldOptions &options, bool warnsOfWrap);

  /// After `Folding::decide`: walks into the loops and the callees that turn
  /// out to be left. Returns whether there were any, and so more to decide.
  bool enterLeftOps();

  /// Whether the op is to be folded, unless the policy leaves it.
  [[nodiscard]] bool isCandidate(mlir::Operation *op) const {
    return candidates.contains(op);
  }

  /// What is known of a value, or of its table if it is a part of a body.
  std::optional<KnownValue> knownOf(mlir::Value value);

  const Source source;
  OpReader reader;
  Folding folding;
  ValueFacts facts{folding};
  ConstantParts parts{reader, folding, facts};
  std::vector<DecidedBranch> decidedBranches;
  std::vector<FinishedLoop> finishedLoops;
  /// The regions in which some edge between blocks has become known.
  llvm::DenseSet<mlir::Region *> simplerRegions;
  std::vector<MalformedOp> malformedOps;
  /// The ops that only hold a tensor or load a global, or in place hold a
  /// scalar.
  llvm::MapVector<mlir::Operation *, mlir::TypedAttr> storedConstants;
  /// The attributes that an evaluated loop or callee holds.
  llvm::DenseSet<mlir::Attribute> innerConstants;

private:
  friend class BlockGraphAnalysis;

  /// What the calls of one function that have been met have in common.
  struct Calls {
    size_t count = 0;
    bool anyStays = false;
    llvm::SmallVector<std::optional<KnownValue>> arguments;
  };

  /// The facts of an op's inputs, all of which are constant.
  struct Inputs {
    llvm::SmallVector<mlir::Value> values;
    std::vector<Fact> facts;
    KnownValue origin;
    /// Set if one of them cannot be read.
    absl::Status obstacle;
    /// One is a blank that has no fact. A loop may start from one.
    bool hasBlank = false;
  };

  void visitModule(mlir::ModuleOp module);
  void visitFunction(mlir::FunctionOpInterface function,
                     std::optional<size_t> callCount);
  void visitRegions(mlir::Operation *op);
  void visitBlock(mlir::Block &block);
  void visitDeadBlock(mlir::Block &block);
  void visitOp(mlir::Operation *op);

  bool tryLoad(mlir::Operation *op);
  bool tryConstant(mlir::Operation *op);
  Fact addStored(mlir::Attribute attribute, const Constant &constant);
  void refuseConstant(mlir::Operation *op, const absl::Status &reason);
  std::optional<unsigned> decideBranch(mlir::Operation *op,
                                       bool &needsControlFlow);
  bool tryBranch(mlir::Operation *op);
  bool tryRepeat(mlir::Operation *op, const Inputs &inputs);
  bool tryFold(mlir::Operation *op);
  bool tryPart(mlir::Operation *op);
  std::optional<Inputs> constantInputs(llvm::ArrayRef<mlir::Value> values);
  [[nodiscard]] absl::Status checkSource(mlir::Operation *op) const;
  void refuse(mlir::Operation *op, const absl::Status &reason, bool hasInputs);

  void noteCall(mlir::Operation *call);
  void noteCallStays(mlir::Operation *call);
  void noteUse(mlir::Value value, Folding::Use use = Folding::Use::RunTimeOp);
  void noteOperandsOf(mlir::Operation *op);
  void finishWalk();

  const FoldOptions &options;
  llvm::DenseSet<mlir::Operation *> candidates;
  /// The candidates that follow from a global.
  RepeatedOps repeats;
  /// Constants that have no data, or a type that Pleat lacks.
  llvm::DenseMap<mlir::Value, absl::Status> unreadable;
  llvm::DenseMap<mlir::Operation *, Calls> calls;
  /// The private functions whose results go on to their callers' ops.
  llvm::DenseSet<mlir::Operation *> calledFunctions;
  /// The functions that are not walked, since only folded calls need them.
  llvm::DenseSet<mlir::Operation *> skippedFunctions;
  /// Those that were skipped, until a call of theirs turned out to stay.
  std::vector<mlir::Operation *> functionsToEnter;
  /// The records of the loops and calls that have not been walked into.
  std::vector<size_t> unentered;
  /// The operands whose op may come later, as it can in a graph region.
  std::vector<mlir::Value> earlyUses;
  /// The bytes that the finished loops of blocks add.
  int64_t growthOfLoops = 0;
  bool isInDeadCode = false;
};

/// The context's thread pool.
Workers workersOf(mlir::MLIRContext *context);

} // namespace pleat

#endif // PLEAT_PASSES_ANALYSIS_CONSTANTANALYSIS_H
