// `--pleat-fold-in-place`: replaces the constant subgraphs of other dialects by
// those dialects' own constants.
#include "passes/fold/ModuleFolder.h"
#include "passes/import/quant/Casts.h"
#include "passes/layout/Buffers.h"
#include "passes/layout/TileSizes.h"
#include "passes/support/FoldFlags.h"
#include "passes/support/ModulePass.h"
#include "pleat/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace pleat {
namespace {

/// Null unless `op` is a constant or a global.
Attribute valueHeldBy(Operation *op) {
  if (const GlobalSpelling *spelling = spellingOfGlobal(op))
    return op->getAttr(spelling->value);
  if (op->getNumOperands() != 0 || op->getNumResults() != 1)
    return nullptr;
  Attribute value = op->getAttr("value");
  (void)matchPattern(op, m_Constant(&value));
  return value;
}

/// Counts each distinct value once, and a splat as one element.
int64_t constantBytesOf(ModuleOp module) {
  DenseSet<Attribute> seen;
  int64_t bytes = 0;
  module.walk([&](Operation *op) {
    Attribute value = valueHeldBy(op);
    if (!value || !seen.insert(value).second)
      return;
    if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
      bytes += resource.getData().size();
    else if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value))
      bytes += dense.getElementType().isInteger(1) && !dense.isSplat()
                   ? dense.size()
                   : std::ssize(dense.getRawData());
    else if (std::optional<Element> scalar = splatOf(value))
      bytes += byteWidth(scalar->type);
  });
  return bytes;
}

/// Whether a `tensor.cast` is at home beside `op`. It then lets a constant
/// stand for a result whose type is not static.
bool goesWithCasts(Operation *op) {
  return op && llvm::is_contained({"arith", "linalg", "math", "tensor"},
                                  op->getName().getDialectNamespace());
}

class InPlaceFolder final : public ModuleFolder {
public:
  InPlaceFolder(ModuleOp module, const FoldOptions &options,
                ConstantStore &store, bool warnsOfWrap)
      : ModuleFolder(module, options, store, Source::MappedOps, warnsOfWrap) {}

  void printSummary(int64_t bytesBefore) {
    InFlightDiagnostic summary = emitRemark(module.getLoc());
    summary << "ops folded: " << foldedCount << ", ops left: " << left.size()
            << ", constant bytes: " << bytesBefore << " before, "
            << constantBytesOf(module) << " after";
    for (const auto &[reason, count] : leftCounts)
      summary << "\n  " << count << " x " << reason;
  }

private:
  std::optional<StringRef> whyNotWritten(OpResult result) override {
    if (std::optional<StringRef> reason = buffers.whyNotWritten(result))
      return reason;
    if (isInvalidTileSize(result, analysis.facts))
      return "it is a tile size that MLIR would refuse as a constant";
    bool isStatic = staticCountOf(result.getType()).has_value();
    // A constant of a dynamic type is itself written as such a cast.
    if (auto cast = result.getDefiningOp<tensor::CastOp>();
        cast && !isStatic && staticCountOf(cast.getSource().getType()))
      return "";
    if (!isStatic && !goesWithCasts(result.getOwner()))
      return "its result type is not static";
    if (const ConstantPart *part = analysis.parts.lookup(result))
      return part->isCounter ? std::optional<StringRef>("") : std::nullopt;
    // A quantized constant is itself written as such a cast.
    if (isCastFromStorage(result.getOwner()))
      return "";
    return std::nullopt;
  }

  /// The op that computes `value`, which for a call is one in the callee.
  Operation *writerOf(Value value) {
    SmallPtrSet<Operation *, 4> entered;
    while (auto result = dyn_cast<OpResult>(value)) {
      FunctionOpInterface callee =
          calleeOf(result.getOwner(), analysis.reader.symbols);
      if (!callee || !isFunctionReturn(&callee.front().back()) ||
          !entered.insert(callee).second)
        break;
      value = callee.front().back().getOperand(result.getResultNumber());
    }
    return value.getDefiningOp();
  }

  std::optional<BroadcastDialect>
  broadcastDialectFor(OpResult result) override {
    Operation *writer = writerOf(result);
    return writer && mappingOf(writer) ? broadcastDialectOf(writer)
                                       : std::nullopt;
  }

  Value createFromStandIn(OpBuilder &builder, Value replaced, Type type,
                          const KnownValue &known, const Constant &constant) {
    bool wantsResource = known.hasResource && !constant.splat &&
                         constant.bytes() >= options.resourceThreshold;
    SmallVector<Operation *> made = analysis.reader.standIns.write(
        builder, replaced.getLoc(), type, writerOf(replaced), constant,
        wantsResource,
        [&](TypedAttr value) { return createLoad(builder, replaced, value); });
    written.insert_range(made);
    return made.empty() ? nullptr : made.back()->getResult(0);
  }

  Value createWithCast(OpBuilder &builder, Value replaced, Type type,
                       const Constant &constant) {
    if (!goesWithCasts(replaced.getDefiningOp()))
      return nullptr;
    Type exact = cast<TensorType>(type).clone(asArray(constant.shape));
    Value source = createConstant(builder, replaced, exact, constant);
    if (!source)
      return nullptr;
    auto made =
        tensor::CastOp::create(builder, replaced.getLoc(), type, source);
    written.insert(made);
    return made;
  }

  /// A tensor that comes from a global goes back as one. Otherwise it tries the
  /// op's own dialect, then the one that its constants were written in.
  Value createConstant(OpBuilder &builder, Value replaced, Type type,
                       const Constant &constant) override {
    if (!staticCountOf(type))
      return createWithCast(builder, replaced, type, constant);
    KnownValue known = *analysis.knownOf(replaced);
    if (!elementTypeOf(type))
      return createFromStandIn(builder, replaced, type, known, constant);
    if (known.global && isa<TensorType>(type))
      return createLoad(builder, replaced,
                        known.hasResource ? store.attributeFor(type, constant)
                                          : makeDense(type, constant));
    for (Operation *model : {writerOf(replaced), known.constant}) {
      const Mapping *mapping = model ? mappingOf(model) : nullptr;
      if (!mapping)
        continue;
      TypedAttr value = known.hasResource && mapping->takesResources()
                            ? store.attributeFor(type, constant)
                            : makeDense(type, constant);
      // A small constant is repeated, so that each keeps its own location.
      Value unshared;
      bool isLarge = !constant.splat && constant.bytes() > kSmallConstantBytes;
      Value &made = isLarge ? placed[{builder.getBlock(), value}] : unshared;
      if (!made)
        made = mapping->createConstant(builder, model, value);
      if (!made)
        continue;
      if (made.use_empty())
        made.getDefiningOp()->setLoc(replaced.getLoc());
      written.insert(made.getDefiningOp());
      return made;
    }
    // `scf`, `cf` and `func` have no constants of their own.
    Operation *op = replaced.getDefiningOp();
    if (op && !isControlFlow(op))
      return nullptr;
    return arith::ConstantOp::materialize(builder, makeDense(type, constant),
                                          type, replaced.getLoc());
  }

  bool isLeftover(Operation *op) override {
    if (isa<tensor::EmptyOp>(op))
      return true;
    if (auto assertion = dyn_cast<cf::AssertOp>(op))
      return matchPattern(assertion.getArg(), m_One());
    // The set may hold an erased op, whose address a jump has taken since.
    return op->getNumResults() != 0 && inputs.erase(op);
  }

  void noteFolded(Operation *) override { ++foldedCount; }

  void noteDroppedUse(Value value) override {
    Operation *op = value.getDefiningOp();
    bool isConstant =
        op && (analysis.storedConstants.contains(op) ||
               op->hasTrait<OpTrait::ConstantLike>() || written.contains(op));
    if (isConstant || (op && isBlank(op)))
      inputs.insert(op);
  }

  void reportMalformed(Operation *op, StringRef message) override {
    reporter.error(op->getLoc(), fmt::format("cannot fold '{}': {}",
                                             op->getName().getStringRef().str(),
                                             message.str()));
  }

  void reportFailure(Operation *place, const OpNotice &notice,
                     const OpRecord &record) override {
    std::optional<FaultKind> fault;
    if (notice.kind == Finding::Kind::Fault)
      fault = notice.fault;
    // The op is well formed, and may never run with these shapes.
    if (fault == FaultKind::ShapeMismatch)
      reportLeft(opOf(record.op), notice.message);
    else
      reporter.undefined(place->getLoc(), notice.message, fault);
  }

  void reportLeft(Operation *op, const std::string &given) override {
    if (!left.insert(op).second)
      return;
    std::string reason = given == kFaults ? "its result is undefined" : given;
    ++leftCounts[fmt::format("{}: {}", op->getName().getStringRef().str(),
                             reason)];
    ModuleFolder::reportLeft(op, reason);
  }

  Buffers buffers{analysis};
  DenseMap<std::pair<Block *, Attribute>, Value> placed;
  /// The constant ops that it has made.
  DenseSet<Operation *> written;
  /// The constants that have lost a use to folding.
  DenseSet<Operation *> inputs;
  DenseSet<Operation *> left;
  std::map<std::string, int64_t> leftCounts;
  int64_t foldedCount = 0;
};

struct FoldInPlacePass : ModulePass<FoldInPlacePass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FoldInPlacePass)
  static constexpr StringLiteral kArgument = "pleat-fold-in-place";
  static constexpr StringLiteral kDescription =
      "Fold other dialects' ops to their own constants";

  FoldInPlacePass(const FoldOptions &options, const InPlaceOptions &extras)
      : flags(*this, options) {
    warnOnWrap = extras.warnOnWrap;
    summary = extras.summary;
  }
  FoldInPlacePass(const FoldInPlacePass &other)
      : ModulePass(other), flags(*this, other.flags.get()) {}

  void getDependentDialects(DialectRegistry &registry) const override {
    // The mappings build `scf` and `tensor` ops too.
    registry.insert<PleatDialect, arith::ArithDialect, complex::ComplexDialect,
                    scf::SCFDialect, tensor::TensorDialect>();
  }

  void runOnOperation() override {
    FoldOptions options = flags.get();
    ModuleOp module = getOperation();
    int64_t bytesBefore = summary ? constantBytesOf(module) : 0;
    ConstantStore store(options);
    bool warnsOfWrap = warnOnWrap;
    if (dump) {
      llvm::errs() << InPlaceFolder(module, options, store, warnsOfWrap).dump();
      return;
    }
    auto folder =
        prepareFolder<InPlaceFolder>(module, options, store, warnsOfWrap);
    if (failed(folder->run()))
      signalPassFailure();
    if (summary)
      folder->printSummary(bytesBefore);
  }

  FoldFlags flags;
  Option<bool> dump{*this, "dump", llvm::cl::desc(kDumpDescription)};
  Option<bool> warnOnWrap{
      *this, "warn-on-wrap",
      llvm::cl::desc("Warn of signed wrap-around that the source allows")};
  Option<bool> summary{
      *this, "summary",
      llvm::cl::desc("Count the ops folded and left, and the constant bytes")};
};

} // namespace

std::unique_ptr<Pass> createFoldInPlacePass(const FoldOptions &options,
                                            const InPlaceOptions &extras) {
  return std::make_unique<FoldInPlacePass>(options, extras);
}

} // namespace pleat
