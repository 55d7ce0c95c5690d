// Makes tensor types as exact as the operands allow.
//
// A refined value is cast back to its old type for its users. Each user that
// can take the exact type then looks through that cast, so the IR is valid at
// every step, whatever foreign ops it holds.
#include "dialect/Custom.h"
#include "dialect/Declarations.h"
#include "passes/shapes/ShapeArithmetic.h"
#include "passes/support/DeadOps.h"
#include "passes/support/FoldFlags.h"
#include "passes/support/ModulePass.h"
#include "passes/support/Reporter.h"
#include "pleat/Eval.h"
#include "pleat/Passes.h"
#include "semantics/Errors.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace pleat {
namespace {

/// Past these, a call or a loop keeps the types that it was written with.
constexpr size_t kMaxCallDepth = 64;
constexpr size_t kMaxSpecializations = 4096;
constexpr int kMaxNestedTrials = 3;

/// A type that is rebuilt from a shape would lose its encoding.
bool hasEncoding(Type type) {
  auto ranked = dyn_cast<RankedTensorType>(type);
  return ranked && ranked.getEncoding();
}

/// `value` before any casts that only forget what is known of its shape.
Value exact(Value value) {
  // In a graph region, casts may form a cycle.
  SmallPtrSet<Operation *, 4> seen;
  while (auto cast = value.getDefiningOp<tensor::CastOp>()) {
    TensorType from = cast.getSource().getType();
    if (hasEncoding(from) || !seen.insert(cast).second ||
        (cast.getType().hasRank() &&
         !tensor::preservesStaticInformation(cast.getType(), from)))
      break;
    value = cast.getSource();
  }
  return value;
}

/// Makes the operand have this type, with a cast only if it needs one.
void setOperand(OpOperand &use, Type type) {
  Value value = exact(use.get());
  if (value.getType() != type) {
    OpBuilder builder(use.getOwner());
    value = tensor::CastOp::create(builder, value.getLoc(), type, value);
  }
  use.set(value);
}

/// Gives `value` a more exact type, which its users do not see yet.
void refine(Value value, Type type) {
  Type old = value.getType();
  if (old == type)
    return;
  value.setType(type);
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  auto cast = tensor::CastOp::create(builder, value.getLoc(), old, value);
  value.replaceAllUsesExcept(cast, cast);
}

SmallVector<Type> exactTypes(ValueRange values) {
  return llvm::map_to_vector(
      values, [](Value value) { return exact(value).getType(); });
}

/// Gives terminators that feed the same results their most exact common types.
SmallVector<Type> unify(ArrayRef<Operation *> terminators) {
  SmallVector<Type> types = exactTypes(terminators.front()->getOperands());
  for (Operation *terminator : terminators)
    for (auto [type, operand] : llvm::zip(types, terminator->getOperands()))
      type = joinTypes(type, exact(operand).getType());
  for (Operation *terminator : terminators)
    for (auto [type, use] : llvm::zip(types, terminator->getOpOperands()))
      setOperand(use, type);
  return types;
}

/// The symbols that something other than a `func.call` names. Such a function
/// keeps its type, since only a call can be made to fit a new one.
DenseSet<StringAttr> namesOutsideCalls(ModuleOp root) {
  DenseSet<StringAttr> names;
  root.walk([&](Operation *op) {
    if (!isa<func::CallOp>(op))
      forEachSymbolIn(op, [&](SymbolRefAttr name) {
        names.insert(name.getLeafReference());
      });
  });
  return names;
}

/// Infers the shapes of one module, in program order. A call with more exact
/// arguments gets a copy of its callee for those types. A loop is tried out on
/// copies until the types that it carries have settled.
class ShapeInference {
public:
  ShapeInference(ModuleOp module, const FoldOptions &options,
                 const DenseSet<StringAttr> &fixedNames)
      : module(module), symbols(module), reporter(module, options),
        fixedNames(fixedNames),
        followsAllOfScf(options.onFault == OnFault::Ignore ||
                        options.onFault == OnFault::Warn) {}

  LogicalResult run() {
    // Callers come first, so that a function is cloned as it was written.
    auto functions = llvm::to_vector(module.getOps<func::FuncOp>());
    for (bool isPublic : {true, false})
      for (func::FuncOp function : functions)
        if (function.isPublic() == isPublic &&
            (isPublic || !replaced.contains(function)))
          inferFunction(function);
    ShapeArithmetic arithmetic;
    for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
      if (!isa<func::FuncOp, ModuleOp>(op))
        inferOp(&op, arithmetic);

    // A recursive call was seen before its callee's results were known.
    module.walk([&](func::CallOp call) {
      if (func::FuncOp callee = calleeOf(call))
        refineAll(call.getResults(), callee.getResultTypes());
    });
    for (auto &[op, status] : faults)
      if (!op->use_empty() || !isMemoryEffectFree(op))
        report(op, status);
    eraseDeadOps(module);
    dropReplacedFunctions();
    return reporter.finish();
  }

private:
  void report(Operation *op, const absl::Status &status) {
    FaultKind kind = faultOf(status).value_or(FaultKind::ShapeMismatch);
    if (faultsOfSymbols.contains(op))
      reporter.lesserFault(op->getLoc(), kind, messageOf(status));
    else
      reporter.fault(op, kind, messageOf(status));
  }

  static void refineAll(ValueRange values, TypeRange types) {
    for (auto [value, type] : llvm::zip(values, types))
      refine(value, type);
  }

  /// A nested symbol table has names of its own.
  bool seesModule(func::CallOp call) {
    return call->getParentWithTrait<OpTrait::SymbolTable>() == module;
  }

  func::FuncOp calleeOf(func::CallOp call) {
    if (!seesModule(call))
      return nullptr;
    return symbols.lookup<func::FuncOp>(call.getCallee());
  }

  void inferFunction(func::FuncOp function) {
    if (function.isExternal() || !inferred.insert(function).second)
      return;
    llvm::SaveAndRestore outsideTrials(trials, 0);
    ShapeArithmetic arithmetic;
    active.push_back(origins.lookup_or(function, function));
    inferRegions(function, arithmetic);
    active.pop_back();

    SmallVector<Operation *> returns;
    for (Block &block : function.getBody())
      if (isa<func::ReturnOp>(block.back()))
        returns.push_back(&block.back());
    if (!returns.empty() && !fixedNames.contains(function.getNameAttr()))
      function.setType(function.getFunctionType().clone(
          function.getArgumentTypes(), unify(returns)));
  }

  void inferRegion(Region &region, ShapeArithmetic &arithmetic) {
    for (Block &block : region)
      for (Operation &op : llvm::make_early_inc_range(block))
        inferOp(&op, arithmetic);
  }

  void inferRegions(Operation *parent, ShapeArithmetic &arithmetic) {
    for (Region &region : parent->getRegions())
      inferRegion(region, arithmetic);
  }

  void inferOp(Operation *op, ShapeArithmetic &arithmetic) {
    if (isValueOp(op)) {
      inferValueOp(op, arithmetic.values);
    } else if (auto custom = dyn_cast<CustomOp>(op)) {
      inferCustomOp(custom, arithmetic.values);
    } else if (isa<KeepOp, tensor::DimOp>(op)) {
      op->setOperand(0, exact(op->getOperand(0)));
    } else if (auto conversion = dyn_cast<tensor::CastOp>(op)) {
      inferCast(conversion);
    } else if (auto call = dyn_cast<func::CallOp>(op)) {
      inferCall(call);
    } else if (isa<scf::ForOp>(op) ||
               (followsAllOfScf && isa<scf::WhileOp>(op))) {
      inferLoop(cast<LoopLikeOpInterface>(op), arithmetic);
    } else {
      inferRegions(op, arithmetic);
      bool isBranch = isa<scf::IfOp>(op) ||
                      (followsAllOfScf && isa<scf::IndexSwitchOp>(op));
      if (isBranch && op->getNumResults() != 0)
        inferBranchResults(op);
    }
    arithmetic.tryFold(op);
  }

  static void inferBranchResults(Operation *branch) {
    SmallVector<Operation *> yields;
    for (Region &way : branch->getRegions())
      yields.push_back(way.front().getTerminator());
    refineAll(branch->getResults(), unify(yields));
  }

  /// A cast that asserts some extents also keeps those that were known.
  static void inferCast(tensor::CastOp cast) {
    Value source = exact(cast.getSource());
    MaybeShape from = shapeOf(source.getType());
    MaybeShape to = shapeOf(cast.getType());
    if (!from || !to || hasEncoding(cast.getType()) || exact(cast) != cast)
      return;
    if (absl::StatusOr<Shape> both = meetShapes(*from, *to); both.ok()) {
      cast->setOperand(0, source);
      refine(cast, tensorOf(*both, cast.getType().getElementType()));
    }
  }

  /// Gives an op that is sure to fault the ranks that it needs to be compiled.
  static void takeRanks(Operation *op) {
    SmallVector<Value> written = op->getOperands();
    for (OpOperand &use : op->getOpOperands())
      if (auto known = dyn_cast<RankedTensorType>(exact(use.get()).getType());
          known && isa<UnrankedTensorType>(use.get().getType()))
        setOperand(use, known.clone(asArray(Shape(known.getRank(), kDynamic))));
    absl::StatusOr<MaybeShape> shape = inferShape(op, op->getOperandTypes());
    if (!shape.ok())
      op->setOperands(written);
    else if (auto type = dyn_cast<TensorType>(op->getResult(0).getType()))
      refine(op->getResult(0), tensorOf(*shape, type.getElementType()));
  }

  void inferValueOp(Operation *op, SmallValues &known) {
    SmallVector<Value> written = op->getOperands();
    op->setOperands(llvm::map_to_vector(written, exact));
    absl::Status status = inferUnshapedType(op).status();
    absl::StatusOr<MaybeShape> shape =
        status.ok() ? known.resultShapeOf(op) : status;
    if (!shape.ok()) {
      if (trials == 0 && status.ok() && SmallValues().resultShapeOf(op).ok())
        faultsOfSymbols.insert(op);
      // With the types that it was written with, it faults at run time.
      op->setOperands(written);
      takeRanks(op);
      if (trials == 0)
        faults.emplace_back(op, shape.status());
    } else if (auto type = dyn_cast<TensorType>(op->getResult(0).getType())) {
      refine(op->getResult(0), tensorOf(*shape, type.getElementType()));
    }
  }

  void inferCustomOp(CustomOp op, SmallValues &known) {
    op->setOperands(llvm::map_to_vector(op.getInputs(), exact));
    absl::StatusOr<Specs> specs = inferOutputs(op, known);
    if (!specs.ok()) {
      if (trials == 0)
        faults.emplace_back(op, specs.status());
      return;
    }
    for (auto [output, spec] : llvm::zip(op.getOutputs(), *specs))
      if (auto type = dyn_cast<TensorType>(output.getType());
          type && spec.shape)
        refine(output, type.clone(*spec.shape));
  }

  /// A copy of `callee` for arguments of these types, if one can be had.
  func::FuncOp specialize(func::FuncOp callee, TypeRange arguments) {
    auto type = callee.getFunctionType().clone(arguments, {});
    if (func::FuncOp known = clones.lookup({callee, type}))
      return known;
    if (llvm::is_contained(active, origins.lookup_or(callee, callee)) ||
        clones.size() == kMaxSpecializations)
      return callee;

    func::FuncOp clone = callee.clone();
    clone.setPrivate();
    symbols.insert(clone, std::next(callee->getIterator()));
    clone.setType(type.clone(arguments, callee.getResultTypes()));
    refineAll(clone.getArguments(), arguments);
    origins[clone] = origins.lookup_or(callee, callee);
    firstClones.insert({callee, clone});
    replaced.insert(callee);
    return clones[{callee, type}] = clone;
  }

  void inferCall(func::CallOp call) {
    func::FuncOp callee = calleeOf(call);
    if (!callee || callee.isExternal() || active.size() == kMaxCallDepth)
      return;
    SmallVector<Type> arguments = exactTypes(call.getOperands());
    if (!llvm::equal(arguments, callee.getArgumentTypes())) {
      callee = specialize(callee, arguments);
      call.setCallee(callee.getName());
      for (auto [use, type] :
           llvm::zip(call->getOpOperands(), callee.getArgumentTypes()))
        setOperand(use, type);
    }
    inferFunction(callee);
    refineAll(call.getResults(), callee.getResultTypes());
  }

  /// Infers one trip of a loop that carries values of these types.
  void inferTrip(LoopLikeOpInterface loop, TypeRange types,
                 ShapeArithmetic &arithmetic) {
    refineAll(loop.getRegionIterArgs(), types);
    auto open = dyn_cast<scf::WhileOp>(*loop);
    if (!open) {
      refineAll(loop->getResults(), types);
      return inferRegions(loop, arithmetic);
    }
    inferRegion(open.getBefore(), arithmetic);
    for (OpOperand &passed : open.getConditionOp().getArgsMutable())
      passed.set(exact(passed.get()));
    TypeRange passed = open.getConditionOp().getArgs().getTypes();
    refineAll(open.getAfterArguments(), passed);
    refineAll(open.getResults(), passed);
    inferRegion(open.getAfter(), arithmetic);
  }

  /// Assumes that the carried values keep their first types, and widens the
  /// assumption until a copy of the body confirms it.
  SmallVector<Type> carriedTypes(LoopLikeOpInterface loop) {
    SmallVector<Type> written(loop.getInits().getTypes());
    if (trials == kMaxNestedTrials)
      return written;
    llvm::SaveAndRestore trying(trials, trials + 1);
    SmallVector<Type> types = exactTypes(loop.getInits());
    while (types != written) {
      auto copy = cast<LoopLikeOpInterface>(OpBuilder(loop).clone(*loop));
      ShapeArithmetic arithmetic;
      inferTrip(copy, types, arithmetic);
      SmallVector<Type> next = exactTypes(copy.getYieldedValues());
      for (Operation *cast : llvm::to_vector(copy->getUsers()))
        cast->erase();
      copy->erase();
      for (auto [wider, assumed] : llvm::zip(next, types))
        wider = joinTypes(wider, assumed);
      if (next == types)
        break;
      types = next;
    }
    return types;
  }

  void inferLoop(LoopLikeOpInterface loop, ShapeArithmetic &arithmetic) {
    SmallVector<Type> types = carriedTypes(loop);
    inferTrip(loop, types, arithmetic);
    for (auto [type, first, next] : llvm::zip(
             types, loop.getInitsMutable(), *loop.getYieldedValuesMutable())) {
      setOperand(first, type);
      setOperand(next, type);
    }
  }

  /// Erases the originals that only their copies are called for, and hands each
  /// name to the first copy.
  void dropReplacedFunctions() {
    SmallVector<std::pair<StringAttr, StringAttr>> names;
    for (auto [original, clone] : firstClones)
      names.emplace_back(clone.getNameAttr(), original.getNameAttr());
    for (auto [key, clone] : clones)
      replaced.insert(clone);
    eraseDeadFunctions(module, replaced);
    if (names.empty())
      return;

    SymbolTable left(module);
    DenseMap<StringAttr, StringAttr> renamed;
    for (auto [from, to] : names)
      if (auto clone = left.lookup<func::FuncOp>(from);
          clone && !left.lookup(to)) {
        clone.setName(to);
        renamed[from] = to;
      }
    module.walk([&](func::CallOp call) {
      if (StringAttr name = renamed.lookup(call.getCalleeAttr().getAttr());
          name && seesModule(call))
        call.setCallee(name);
    });
  }

  ModuleOp module;
  SymbolTable symbols;
  Reporter reporter;
  const DenseSet<StringAttr> &fixedNames;
  /// Whether shapes flow through `scf.while` and `scf.index_switch` too. They
  /// do not where a fault is an error: for compatibility, a mismatch that shows
  /// only through those must not reject a program.
  bool followsAllOfScf;
  SmallVector<std::pair<Operation *, absl::Status>> faults;
  /// Those among them that only symbols show, which reject no program either.
  DenseSet<Operation *> faultsOfSymbols;
  /// How many copies of loops are being tried out. Faults in them do not count.
  int trials = 0;

  /// The functions that are being inferred, outermost first, as their
  /// originals.
  SmallVector<Operation *> active;
  DenseSet<Operation *> inferred;
  /// The functions that have been cloned, and so may end up without a caller.
  DenseSet<Operation *> replaced;
  /// The original of each clone.
  DenseMap<Operation *, Operation *> origins;
  /// By the function that was cloned and the types of the arguments.
  DenseMap<std::pair<Operation *, Type>, func::FuncOp> clones;
  llvm::MapVector<func::FuncOp, func::FuncOp> firstClones;
};

struct InferShapesPass : ModulePass<InferShapesPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(InferShapesPass)
  static constexpr StringLiteral kArgument = "pleat-infer-shapes";
  static constexpr StringLiteral kDescription =
      "Refine tensor types, and fold shape arithmetic";

  explicit InferShapesPass(const FoldOptions &options)
      : flags(*this, options) {}
  InferShapesPass(const InferShapesPass &other)
      : ModulePass(other), flags(*this, other.flags.get()) {}

  void runOnOperation() override {
    FoldOptions options = flags.get();
    expandDeclarations(getOperation());
    DenseSet<StringAttr> fixedNames = namesOutsideCalls(getOperation());
    getOperation().walk([&](ModuleOp module) {
      if (failed(ShapeInference(module, options, fixedNames).run()))
        signalPassFailure();
    });
  }

  FaultFlags flags;
};

} // namespace

std::unique_ptr<Pass> createInferShapesPass(const FoldOptions &options) {
  return std::make_unique<InferShapesPass>(options);
}

} // namespace pleat
