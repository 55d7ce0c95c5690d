#include "api/ProgramState.h"
#include "dialect/Blobs.h"
#include "dialect/Custom.h"
#include "eval/Interop.h"
#include "passes/import/LargeHex.h"
#include "passes/import/SourceText.h"
#include "passes/import/stablehlo/BoolText.h"
#include "passes/import/stablehlo/bytecode/Properties.h"
#include "passes/ranges/CheckOverflow.h"
#include "passes/support/Reporter.h"
#include "pleat/GraphBuilder.h"
#include "pleat/Passes.h"
#include "semantics/Errors.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/raw_os_ostream.h"

#include <sstream>

namespace pleat {
namespace {

struct StepTag {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StepTag)
};

void forEachBlob(
    mlir::ModuleOp module,
    llvm::function_ref<void(mlir::DenseResourceElementsHandle)> visit) {
  mlir::AttrTypeWalker walker;
  walker.addWalk([&](mlir::DenseResourceElementsAttr resource) {
    visit(resource.getRawHandle());
  });
  module.walk([&](mlir::Operation *op) {
    if (op->getNumOperands() == 0)
      walker.walk(op->getAttrDictionary());
  });
}

/// Looks through the casts that are sure to succeed.
mlir::Value behindCasts(mlir::Value value) {
  mlir::Value source = value;
  llvm::SmallVector<Shape> asserted;
  while (auto cast = source.getDefiningOp<mlir::tensor::CastOp>()) {
    if (MaybeShape shape = shapeOf(cast.getType()))
      asserted.push_back(*shape);
    source = cast.getSource();
  }
  MaybeShape found = shapeOf(source.getType());
  bool agrees = found && llvm::all_of(asserted, [&](const Shape &shape) {
                  return meetShapes(*found, shape).ok();
                });
  return agrees ? source : value;
}

absl::StatusOr<mlir::func::FuncOp> functionIn(mlir::ModuleOp module,
                                              std::string_view name) {
  auto function = module.lookupSymbol<mlir::func::FuncOp>(name);
  if (!function || function.isExternal())
    return invalid("the program has no function named '{}'", name);
  return function;
}

absl::Status checkOptions(const FoldOptions &options) {
  if (options.maxGrowth < 0 || options.maxTotalGrowth < 0 ||
      options.resourceThreshold < 0)
    return invalid("a size in the fold options is negative");
  if (options.maxSteps < 0)
    return invalid("the steps in the fold options are negative");
  if (options.onFault > OnFault::Ignore ||
      options.floatFaults > FloatFaults::Error)
    return invalid("a mode in the fold options is unknown");
  return absl::OkStatus();
}

} // namespace

mlir::Location withStep(mlir::Location location, size_t step) {
  return mlir::OpaqueLoc::get(step, mlir::TypeID::get<StepTag>(), location);
}

std::optional<size_t> stepOf(mlir::Location location) {
  auto opaque = llvm::dyn_cast<mlir::OpaqueLoc>(location);
  if (!opaque || opaque.getUnderlyingTypeID() != mlir::TypeID::get<StepTag>())
    return std::nullopt;
  return opaque.getUnderlyingLocation();
}

/// No other module holds the blobs that were parsed or folded into this one.
Program::State::~State() {
  Blobs &blobs = Blobs::of(&context->mlirContext);
  forEachBlob(*module, [&](mlir::DenseResourceElementsHandle handle) {
    if (blobs.storageOf(handle))
      blobs.release(handle);
  });
}

absl::Status Program::State::fold(FoldOptions options, bool isQuiet) {
  PLEAT_TRY(checkOptions(options));
  current.clear();
  reasons.clear();
  bool wantsRemarks = options.explain;
  // `outcomeOf` needs the reasons, even if the caller does not want remarks.
  options.explain |= lineage.builder != nullptr;
  options.releaseInputs = false;
  auto noteReason = [&](mlir::Location location, const Diagnostic &diagnostic) {
    llvm::StringRef reason = diagnostic.message;
    if (diagnostic.severity != Severity::Remark ||
        !reason.consume_front(kLeftUnfolded))
      return !isQuiet;
    if (std::optional<size_t> step = stepOf(location))
      reasons[*step] = reason;
    return wantsRemarks && !isQuiet;
  };
  CallScope scope(*context, noteReason);

  mlir::PassManager manager(&context->mlirContext);
  manager.enableVerifier(false);
  manager.addPass(createInferShapesPass(options));
  manager.addPass(createFoldPass(options));
  manager.addPass(createInferShapesPass({.onFault = OnFault::Ignore}));
  return scope.statusOf(manager.run(*module));
}

absl::StatusOr<std::optional<Tensor>>
Program::State::read(mlir::Value value) const {
  mlir::TypedAttr attribute = constantAttributeOf(behindCasts(value));
  if (!attribute)
    return std::nullopt;
  absl::StatusOr<Constant> constant = readConstant(attribute);
  if (!constant.ok())
    return absl::InvalidArgumentError(constant.status().message());
  Tensor tensor = toTensor(*constant);
  // One element is no more a splat than it is dense.
  tensor.isSplat &= tensor.count() != 1;
  if (!tensor.owner)
    tensor.owner = llvm::isa<mlir::DenseResourceElementsAttr>(attribute)
                       ? lineage.borrowed
                       : context;
  return tensor;
}

mlir::OwningOpRef<mlir::ModuleOp> Program::State::visibleModule() const {
  mlir::IRMapping mapping;
  auto copy = llvm::cast<mlir::ModuleOp>(module.get()->clone(mapping));
  if (standIn)
    mapping.lookup(standIn)->erase();
  return copy;
}

void Program::State::locateValues() {
  if (!current.empty())
    return;
  current.resize(lineage.valueCount);
  // A result that was stored as a constant may live on beside its op.
  auto note = [&](uint32_t id, mlir::Value value) {
    if (!current[id] || constantAttributeOf(behindCasts(value)))
      current[id] = value;
  };
  auto function = *module->getOps<mlir::func::FuncOp>().begin();
  for (auto [id, argument] :
       llvm::zip(lineage.arguments, function.getArguments()))
    note(id, argument);
  module->walk([&](mlir::Operation *op) {
    std::optional<size_t> index = stepOf(op->getLoc());
    if (!index || lineage.steps[*index].name != op->getName())
      return;
    const BuildStep &step = lineage.steps[*index];
    for (auto [id, operand] : llvm::zip(step.operands, op->getOperands()))
      note(id, operand);
    if (op != standIn)
      for (mlir::OpResult result : op->getResults())
        note(step.firstResult + result.getResultNumber(), result);
  });
}

Program::Program(std::unique_ptr<State> state) : state(std::move(state)) {}
Program::Program(Program &&) noexcept = default;
Program &Program::operator=(Program &&) noexcept = default;
Program::~Program() = default;

absl::StatusOr<Program> Program::parse(const Context &context,
                                       std::string_view source,
                                       std::string_view name) {
  detail::ContextState &owner = *context.state;
  auto buffer = prepareSource(
      llvm::MemoryBuffer::getMemBufferCopy(source, llvm::StringRef(name)));
  if (!buffer.ok())
    return owner.fail({.message = messageOf(buffer.status())});

  bool isBytecode = mlir::isBytecode(**buffer);
  auto sources = std::make_shared<llvm::SourceMgr>();
  sources->AddNewSourceBuffer(*std::move(buffer), {});
  CallScope scope(owner);
  // A blob of bytecode gets its own copy, so that it can be freed on its own.
  auto module =
      isBytecode
          ? mlir::parseSourceFile<mlir::ModuleOp>(*sources, &owner.mlirContext)
          : parseModule(sources, &owner.mlirContext);
  PLEAT_TRY(scope.statusOf(mlir::success(static_cast<bool>(module))));
  Blobs &blobs = Blobs::of(&owner.mlirContext);
  forEachBlob(*module, [&](mlir::DenseResourceElementsHandle handle) {
    blobs.adopt(handle);
  });
  return Program(std::make_unique<State>(context.state, std::move(module)));
}

absl::Status Program::fold(const FoldOptions &options) {
  return state->fold(options, /*isQuiet=*/false);
}

absl::Status Program::State::transform(FoldOptions options,
                                       AddPasses addPasses) {
  PLEAT_TRY(checkOptions(options));
  if (standIn)
    std::exchange(standIn, nullptr)->erase();
  isOptimized = true;
  // A builder's blobs are shared with its other programs.
  options.releaseInputs = false;
  CallScope scope(*context);
  mlir::PassManager manager(&context->mlirContext);
  addPasses(manager, options);
  return scope.statusOf(manager.run(*module));
}

absl::Status Program::foldInPlace(const FoldOptions &options,
                                  const InPlaceOptions &extras) {
  bool hasOwnOps = false;
  bool hasForeignOps = false;
  state->module->walk([&](mlir::Operation *op) {
    llvm::StringRef dialect = op->getName().getDialectNamespace();
    hasOwnOps |= dialect == "pleat";
    hasForeignOps |=
        !llvm::is_contained({"builtin", "func", "pleat", "scf"}, dialect);
  });
  return state->transform(
      options, [&](mlir::OpPassManager &manager, const FoldOptions &checked) {
        manager.addPass(createPlacePropertiesPass(OutputForm::Text));
        if (hasForeignOps)
          manager.addPass(createFoldInPlacePass(checked, extras));
        if (hasOwnOps)
          manager.addPass(createFoldPass(checked));
      });
}

absl::Status Program::optimize(const FoldOptions &options) {
  return state->transform(options, buildOptimizePipeline);
}

absl::StatusOr<OverflowReport>
Program::overflowReport(const OverflowCheckOptions &options) const {
  CallScope scope(*state->context);
  OverflowList list;
  mlir::PassManager manager(&state->context->mlirContext);
  manager.addPass(createListOverflowsPass(options, list));
  PLEAT_TRY(scope.statusOf(manager.run(*state->module)));
  OverflowReport report{.counts = list.counts};
  for (const ListedOverflow &op : list.ops) {
    Diagnostic diagnostic{Severity::Warning, fromLocation(op.location),
                          op.message, FaultKind::Overflow};
    for (const Note &note : op.notes)
      diagnostic.notes.push_back(
          {Severity::Note, fromLocation(note.location), note.message});
    report.findings.push_back({diagnostic, op.isUnbounded});
  }
  return report;
}

absl::Status Program::checkOverflow(const OverflowCheckOptions &options) const {
  CallScope scope(*state->context);
  mlir::PassManager manager(&state->context->mlirContext);
  manager.addPass(createCheckOverflowPass(options));
  return scope.statusOf(manager.run(*state->module));
}

absl::StatusOr<FoldOutcome> Program::outcomeOf(const Value &value) const {
  PLEAT_TRY(value.status());
  if (value.builder != state->lineage.builder ||
      value.index >= state->lineage.valueCount)
    return invalid("the program was not built from this value");
  if (state->isOptimized)
    return invalid("an optimized program no longer has the values that it was "
                   "built from");
  if (llvm::binary_search(state->lineage.parameters, value.index))
    return FoldOutcome{FoldOutcome::Kind::RunTime};
  state->locateValues();
  mlir::Value now = state->current[value.index];
  if (!now)
    return FoldOutcome{FoldOutcome::Kind::Removed};
  PLEAT_TRY_ASSIGN(std::optional<Tensor> constant, state->read(now));
  if (constant)
    return FoldOutcome{FoldOutcome::Kind::Constant, std::move(*constant)};
  std::optional<size_t> step = stepOf(now.getLoc());
  auto custom = now.getDefiningOp<CustomOp>();
  bool isImpure = custom && !mlir::isMemoryEffectFree(custom);
  if (!step || !state->reasons.contains(*step) || isImpure)
    return FoldOutcome{FoldOutcome::Kind::RunTime};
  return FoldOutcome{FoldOutcome::Kind::Left, {}, state->reasons.at(*step)};
}

absl::StatusOr<std::vector<TensorSpec>>
Program::resultSpecs(std::string_view function) const {
  PLEAT_TRY_ASSIGN(auto found, functionIn(*state->module, function));
  for (mlir::Type type : found.getResultTypes())
    if (absl::Status status = checkSupported(type); !status.ok())
      return invalid("Pleat {}", messageOf(status));
  return specsOf(found.getResultTypes());
}

absl::StatusOr<std::optional<Tensor>>
Program::constantResult(size_t index, std::string_view function) const {
  PLEAT_TRY_ASSIGN(auto found, functionIn(*state->module, function));
  if (index >= found.getNumResults())
    return invalid("'{}' has no result {}; it has {}", function, index,
                   found.getNumResults());
  auto exit = llvm::dyn_cast<mlir::func::ReturnOp>(found.front().back());
  if (!exit)
    return std::nullopt;
  return state->read(exit.getOperand(index));
}

void Program::print(std::ostream &stream, bool withLocations) const {
  llvm::raw_os_ostream bytes(stream);
  BoolListStream out(bytes);
  state->visibleModule()->print(
      out, mlir::OpPrintingFlags().enableDebugInfo(withLocations));
}

std::string Program::toString(bool withLocations) const {
  std::ostringstream stream;
  print(stream, withLocations);
  return std::move(stream).str();
}

} // namespace pleat
