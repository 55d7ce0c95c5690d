#include "passes/import/Importer.h"
#include "passes/globals/GlobalAnalysis.h"

#include "dialect/Constants.h"
#include "dialect/Custom.h"
#include "dialect/Declarations.h"
#include "dialect/Inference.h"
#include "passes/import/quant/Storage.h"
#include "passes/support/ExtentChecks.h"
#include "semantics/Faults.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace pleat {
namespace {

/// A body is applied many times, so nested ones multiply.
constexpr int kMaxBodyDepth = 2;
/// So do calls, and a function may call itself.
constexpr int kMaxDepthOfCallsInBody = 16;
constexpr int kMaxCallsInBodies = 4096;

bool isScalar(Type type) { return shapeOf(type) == Shape(); }

/// What the verifier checks, as a status rather than a diagnostic.
absl::Status checkBuilt(Operation *op) {
  // The source's op is not wrong because no kernel suits it.
  if (auto custom = dyn_cast<CustomOp>(op)) {
    absl::Status status = callOf(custom).status();
    return status.ok() ? status : unsupported("{}", messageOf(status));
  }
  if (!isValueOp(op))
    return absl::OkStatus();
  absl::Status status = inferUnshapedType(op).status();
  if (!status.ok()) {
    // A source may allow more of a small type than the dialect does.
    bool hasSmallType = llvm::any_of(op->getOperandTypes(), [](Type type) {
      return isSmall(elementTypeOf(type).value_or(ElementType::Bool));
    });
    return errorStatus(hasSmallType ? Cause::Unsupported : Cause::Malformed,
                       fmt::format("{} {}", op->getName().getStringRef().str(),
                                   messageOf(status)));
  }
  // Shapes that do not fit make the source's op wrong, and are no fault of it.
  status = inferShape(op, op->getOperandTypes()).status();
  return status.ok() ? status : invalid("{}", messageOf(status));
}

/// Spares a user's mapping the values that no pleat op can take or give.
absl::Status checkTypesFor(const Mapping &mapping, Operation *op,
                           bool holdsStorage) {
  auto types = llvm::to_vector(op->getResultTypes());
  for (OpOperand &operand : op->getOpOperands())
    if (mapping.reads(operand))
      types.push_back(operand.get().getType());
  if (holdsStorage)
    types = llvm::map_to_vector(types, withStorageType);
  return checkTypes(types);
}

} // namespace

absl::Status checkTypes(TypeRange types) {
  for (Type type : types)
    if (!checkSupported(type).ok())
      return unsupported("Pleat lacks the type {}", toString(type));
  return absl::OkStatus();
}

const Mapping *mappingFor(MLIRContext *context, StringRef dialect) {
  if (const Mapping *added = addedMappingFor(context, dialect))
    return added;
  return llvm::StringSwitch<const Mapping *>(dialect)
      .Cases({"stablehlo", "chlo"}, &stableHloMapping())
      .Cases({"affine", "arith", "index", "math"}, &arithMapping())
      .Cases({"linalg", "tensor"}, &structuredMapping())
      .Case("quant", &quantMapping())
      .Case("tosa", &tosaMapping())
      .Default(nullptr);
}

const Mapping *mappingOf(Operation *op) {
  SmallVector<const Mapping *, 1> added = opMappingsOf(op);
  if (!added.empty())
    return added.front();
  return mappingFor(op->getContext(), op->getName().getDialectNamespace());
}

bool isBlank(Operation *op) {
  return isa<tensor::EmptyOp>(op) ||
         op->getName().getStringRef() == "tosa.const_shape";
}

Value Mapping::createConstant(OpBuilder &builder, Operation *op,
                              TypedAttr value) const {
  Dialect *dialect = op->getDialect();
  Operation *constant =
      dialect ? dialect->materializeConstant(builder, value, value.getType(),
                                             op->getLoc())
              : nullptr;
  return constant ? constant->getResult(0) : nullptr;
}

ValueList BuiltinMapping::map(ImportBuilder &builder, Operation *op,
                              ValueRange operands) const {
  // Nothing but an importer is ever given a built-in mapping.
  auto &importer = static_cast<Importer &>(builder);
  Mapped mapped = build(importer, op, operands);
  importer.fail(mapped.status());
  return mapped.value_or(ValueList());
}

void Importer::refuse(const Twine &reason) {
  fail(unsupported("{}", reason.str()));
}

void Importer::undefinedWhere(Value condition, const Twine &reason) {
  if (purpose == Purpose::FoldInPlace)
    preconditions.push_back({condition, reason.str()});
}

Mapped Importer::applyMapping(Operation *op) {
  if (op->getNumResults() == 1)
    if (TypedAttr value = constantAttributeOf(op->getResult(0)))
      return ValueList{ConstantOp::create(*this, value)};
  const Global *global = globals ? globals->constantLoadedBy(op) : nullptr;
  if (global && op->getNumResults() == 1 && isSupportedConstant(global->value))
    return ValueList{ConstantOp::create(*this, global->value)};
  for (const Mapping *mapping : opMappingsOf(op)) {
    PLEAT_TRY(checkTypesFor(*mapping, op, holdsStorage));
    size_t preconditionCount = preconditions.size();
    Mapped results = ask(*mapping, op);
    if (!results.ok() || !results->empty())
      return results;
    preconditions.truncate(preconditionCount);
  }
  const Mapping *mapping =
      mappingFor(getContext(), op->getName().getDialectNamespace());
  if (!mapping)
    return unknownOp();
  Mapped results = ask(*mapping, op);
  return results.ok() && results->empty() ? unknownOp() : results;
}

Mapped Importer::ask(const Mapping &mapping, Operation *op) {
  ValueList results = mapping.map(
      *this, op, llvm::map_to_vector(op->getOperands(), [&](Value operand) {
        return values.lookupOrDefault(operand);
      }));
  PLEAT_TRY(std::exchange(failure, absl::OkStatus()));
  if (results.empty() || llvm::is_contained(results, nullptr))
    return ValueList();
  if (results.size() != op->getNumResults())
    return invalid("it gives {} results, but declares {}", results.size(),
                   op->getNumResults());
  return results;
}

bool Importer::capturesTensorForScalar(Region &body) const {
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(body, captured);
  return llvm::any_of(captured, [&](Value value) {
    return isScalar(value.getType()) &&
           !isScalar(values.lookupOrDefault(value).getType());
  });
}

Region *Importer::bodyOfFunction(Operation *user, Attribute name) {
  // MLIR's own search stops at an unregistered op with a region.
  auto module = user->getParentOfType<ModuleOp>();
  auto symbol = dyn_cast<FlatSymbolRefAttr>(name);
  auto function = module && symbol
                      ? symbols.lookupSymbolIn<func::FuncOp>(module, symbol)
                      : nullptr;
  return function && !function.isExternal() ? &function.getBody() : nullptr;
}

Mapped Importer::applyCall(Operation *call) {
  llvm::SaveAndRestore nested(callDepth, callDepth + 1);
  if (callDepth > kMaxDepthOfCallsInBody || ++callCount > kMaxCallsInBodies)
    return unsupported("it makes too many calls");
  Region *body = bodyOfFunction(call, cast<func::CallOp>(call).getCalleeAttr());
  if (!body || cast<func::FuncOp>(body->getParentOp()).getFunctionType() !=
                   cast<func::CallOp>(call).getCalleeType())
    return unsupported("the module has no body for its callee");
  if (hasDeclarations(body->getParentOp()))
    return unsupported("its callee declares ranges");
  calledFunctions.insert(body->getParentOp());
  ValueList arguments;
  for (Value operand : call->getOperands())
    arguments.push_back(values.lookupOrDefault(operand));
  return applyBlock(*body, arguments, nullptr);
}

/// torch-mlir asserts that a divisor is not zero, or an index in range.
bool Importer::applyAssertion(Operation *op, const BodyPart *part) {
  auto assertion = dyn_cast<cf::AssertOp>(op);
  if (!assertion)
    return false;
  Value condition = values.lookupOrDefault(assertion.getArg());
  if (purpose == Purpose::FoldInPlace) {
    undefinedWhere(NotOp::create(*this, condition),
                   wording::assertionFails(assertion.getMsg()));
    return true;
  }
  if (leavesAssertions || !part || !part->holdsOnEachTrip)
    return false;
  Value holds = part->holdsOnEachTrip(condition);
  assertions.insert(
      cf::AssertOp::create(*this, op->getLoc(), holds, assertion.getMsg()));
  return true;
}

Mapped Importer::applyBody(Region &body, ValueRange arguments,
                           const BodyPart *part) {
  // Otherwise the first op of the body would get the blame.
  PLEAT_TRY(failure);
  llvm::SaveAndRestore nested(depth, depth + 1);
  if (depth > kMaxBodyDepth)
    return unsupported("its regions are nested too deeply");
  return applyBlock(body, arguments, part);
}

Mapped Importer::applyBlock(Region &body, ValueRange arguments,
                            const BodyPart *part) {
  if (!body.hasOneBlock() || body.front().empty() ||
      body.getNumArguments() != arguments.size())
    return invalid("its body must be one block with {} arguments",
                   arguments.size());
  if (depth > 1 && capturesTensorForScalar(body))
    return unsupported("its body reads an element of the body around it");
  for (auto [parameter, argument] : llvm::zip(body.getArguments(), arguments))
    if (argument)
      values.map(parameter, argument);
  // A body that fails stays in the IR, and what stood for its values is erased.
  llvm::scope_exit forgetBody([&] {
    for (Operation &op : body.front())
      for (Value result : op.getResults())
        values.erase(result);
    for (Value parameter : body.getArguments())
      values.erase(parameter);
  });

  // An unregistered op's region need not define a value before its use.
  DenseSet<Operation *> applied;
  for (Operation &op : body.front()) {
    for (Value operand : op.getOperands())
      if (Operation *source = operand.getDefiningOp();
          source && source->getParentRegion() == &body &&
          !applied.contains(source))
        return invalid("its body uses a value before defining it");
    if (!op.getNextNode())
      break;
    applied.insert(&op);
    if (part && part->skipped.contains(&op))
      continue;
    if (applyAssertion(&op, part))
      continue;
    Location outer = getLoc();
    if (usesLocationsInBodies)
      setLoc(op.getLoc());
    Mapped results = unsupported("it is not on scalars");
    if (llvm::all_of(op.getResultTypes(), isScalar))
      results = isa<func::CallOp>(op) ? applyCall(&op) : applyMapping(&op);
    setLoc(outer);
    if (!results.ok())
      return reworded(results.status(),
                      fmt::format("its body has '{}': {}",
                                  op.getName().getStringRef().str(),
                                  messageOf(results.status())));
    values.map(op.getResults(), *results);
  }
  ValueList yielded;
  for (Value value :
       part ? ValueRange(part->wanted) : body.front().back().getOperands())
    yielded.push_back(values.lookupOrDefault(value));
  return yielded;
}

/// Gives what a mapping has built the type that the source's op declares.
absl::StatusOr<Value> Importer::conform(Value value, Type declared) {
  if (holdsStorage)
    declared = withStorageType(declared);
  PLEAT_TRY(checkTypes({value.getType(), declared}));
  Type element = getElementTypeOrSelf(declared);
  if (elementTypeOf(value.getType()) != elementTypeOf(element))
    return invalid("it gives {}, but is declared as {}",
                   toString(value.getType()), toString(declared));
  if (getElementTypeOrSelf(value) != element)
    value = CastOp::create(*this, value, element);

  // A fold in place sees every scalar as a tensor of rank 0.
  bool wantsTensor = purpose != Purpose::Run || isa<TensorType>(declared);
  MaybeShape shape = shapeOf(declared);
  MaybeShape found = shapeOf(value.getType());
  bool lacksDynamicExtent = !found || isStatic(*found);
  if (shape && isStatic(*shape) && lacksDynamicExtent &&
      (found != shape || (wantsTensor && !isa<TensorType>(value.getType()))))
    value = BroadcastToOp::create(*this, value, asArray(*shape));

  if (purpose != Purpose::Run || value.getType() == declared)
    return value;
  if (!wantsTensor && shapeOf(value.getType()) == Shape())
    return tensor::ExtractOp::create(*this, value, ValueRange()).getResult();
  if (!tensor::CastOp::areCastCompatible(value.getType(), declared))
    return invalid("it gives {}, but is declared as {}",
                   toString(value.getType()), toString(declared));
  return tensor::CastOp::create(*this, declared, value).getResult();
}

Mapped Importer::importChecked(Operation *op) {
  PLEAT_TRY_ASSIGN(ValueList results, applyMapping(op));
  for (Operation *added : built)
    PLEAT_TRY(checkBuilt(added));
  size_t checked = built.size();
  for (auto [result, type] : llvm::zip(results, op->getResultTypes())) {
    PLEAT_TRY_ASSIGN(result, conform(result, type));
  }
  for (Operation *added : ArrayRef(built).drop_front(checked))
    PLEAT_TRY(checkBuilt(added));
  return results;
}

/// An op is listed before the ops in its regions, so they are judged first.
void Importer::eraseUnwanted(const Mapped &results) {
  auto isWanted = [&](Value value) {
    return !value.use_empty() ||
           (results.ok() && llvm::is_contained(*results, value)) ||
           llvm::any_of(preconditions, [&](const Precondition &precondition) {
             return precondition.isBroken == value;
           });
  };
  DenseSet<Operation *> erased;
  for (Operation *added : llvm::reverse(built)) {
    bool isCheck = isExtentCheck(added) || assertions.contains(added);
    bool isNeeded =
        added->hasTrait<OpTrait::IsTerminator>() || (results.ok() && isCheck);
    if (isNeeded || llvm::any_of(added->getResults(), isWanted))
      continue;
    added->walk([&](Operation *inner) { erased.insert(inner); });
    added->erase();
  }
  llvm::erase_if(built, [&](Operation *op) { return erased.contains(op); });
}

Mapped Importer::import(Operation *op) {
  built.clear();
  assertions.clear();
  preconditions.clear();
  callCount = 0;
  setLoc(op->getLoc());
  Mapped results = importChecked(op);
  if (!results.ok())
    preconditions.clear();
  eraseUnwanted(results);
  return results;
}

} // namespace pleat
