#include "passes/analysis/OpReader.h"

#include "dialect/Custom.h"
#include "dialect/Faulting.h"
#include "passes/analysis/RegionReader.h"
#include "passes/import/quant/Casts.h"
#include "passes/import/quant/Storage.h"
#include "passes/layout/Extents.h"
#include "semantics/structured/Definitions.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace pleat {
namespace {

bool mayWrap(const TypedOp &op) {
  // A constant that is shifted into the sign bit is most often a mask.
  if (op.overflow != Overflow::Wrap || !isSigned(op.result) ||
      op.kind == OpKind::Shl)
    return false;
  return infoOf(op.kind).family == Family::Arithmetic ||
         (op.kind == OpKind::Cast && isInteger(op.operands[0]));
}

/// Whether the op only turns a scalar into a tensor of rank 0, or back. The
/// evaluator knows no difference.
bool onlyWrapsScalar(Operation *op) {
  auto isScalar = [](Type type) { return shapeOf(type) == Shape(); };
  return isa<BroadcastToOp, ReshapeOp, tensor::ExtractOp,
             tensor::FromElementsOp>(op) &&
         op->getNumOperands() == 1 && isScalar(op->getOperand(0).getType()) &&
         isScalar(op->getResult(0).getType());
}

/// The ops of `block` that the conditions are computed from.
DenseSet<Operation *> opsBehind(ArrayRef<Importer::Precondition> preconditions,
                                Block &block) {
  DenseSet<Operation *> needed;
  for (const Importer::Precondition &precondition : preconditions)
    needed.insert(precondition.isBroken.getDefiningOp());
  for (Operation &op : llvm::reverse(block))
    if (needed.contains(&op))
      op.walk([&](Operation *inner) {
        for (Value operand : inner->getOperands())
          needed.insert(operand.getDefiningOp());
      });
  return needed;
}

absl::StatusOr<Slots> slotsOf(ValueRange values, const SlotMap &slots) {
  Slots found;
  for (Value value : values) {
    if (!slots.contains(value))
      return unsupported("its mapping uses a value that it did not build");
    found.push_back(slots.lookup(value));
  }
  return found;
}

/// Makes sure that `value` has the shape that the source's op declares.
absl::StatusOr<Slot> withDeclaredShape(RoutineBuilder &builder, Slot slot,
                                       Value value, Type declared) {
  MaybeShape found = shapeOf(value.getType());
  MaybeShape wanted = shapeOf(declared);
  if (!found || !isStatic(*found))
    return builder.compute(
        {structured::identity(), *elementTypeOf(value.getType()), wanted},
        {slot});
  if (!wanted)
    return slot;
  if (absl::Status status = meetShapes(*found, *wanted).status(); !status.ok())
    return invalid("{}", messageOf(status));
  return slot;
}

} // namespace

SmallVector<Value> inputsOf(Operation *op) {
  const Mapping *mapping = isControlFlow(op) ? nullptr : mappingOf(op);
  SetVector<Value> inputs;
  for (OpOperand &operand : op->getOpOperands())
    if (!mapping || mapping->reads(operand))
      inputs.insert(operand.get());
  visitUsedValuesDefinedAbove(op->getRegions(), [&](OpOperand *use) {
    if (mapping != &structuredMapping() || !givesStaticExtent(*use))
      inputs.insert(use->get());
  });
  return {inputs.begin(), inputs.end()};
}

OpReader::OpReader(ModuleOp module, Source source, bool warnsOfWrap)
    : globals(module), source(source), warnsOfWrap(warnsOfWrap),
      importer(module.getContext(), Importer::Purpose::FoldInPlace) {
  importer.globals = &globals;
}

absl::StatusOr<Constant> OpReader::readGlobal(const Global &global) {
  if (isSupportedConstant(global.value))
    return readConstant(global.value);
  if (source == Source::MappedOps)
    if (std::optional<StandIns::Stored> stored = standIns.read(global.value))
      return stored->constant;
  PLEAT_TRY(checkTypes(global.value.getType()));
  return unsupported("its global cannot be read");
}

absl::StatusOr<TypedAttr> OpReader::storedValueOf(Operation *op) {
  if (op->getNumOperands() != 0 || op->getNumRegions() != 0 ||
      op->getNumResults() != 1 || isControlFlow(op))
    return nullptr;
  if (TypedAttr value = constantAttributeOf(op->getResult(0)))
    return value;
  // An op such as `index.sizeof` holds nothing, and folds like any other.
  if (source == Source::PleatOps || !mappingOf(op) ||
      mappingOf(op) == &arithMapping())
    return nullptr;
  Block scratch;
  importer.setInsertionPointToEnd(&scratch);
  PLEAT_TRY_ASSIGN(ValueList results, importer.import(op));
  return constantAttributeOf(results.front());
}

absl::Status OpReader::mapInto(Block &scratch, Operation *op) {
  importer.setInsertionPointToEnd(&scratch);
  importer.values.clear();
  for (Value input : inputsOf(op))
    importer.values.map(input,
                        scratch.addArgument(input.getType(), op->getLoc()));
  return importer.import(op).status();
}

absl::Status OpReader::checkMapping(Operation *op) {
  Block scratch;
  absl::Status status = mapInto(scratch, op);
  return status.ok() ? status : unsupported("{}", messageOf(status));
}

bool OpReader::mayBeUndefined(Operation *op) {
  Block scratch;
  if (!mapInto(scratch, op).ok() || !importer.preconditions.empty())
    return true;
  return llvm::any_of(importer.built, [](Operation *built) {
    return isValueOp(built) && canFaultOnElements(built);
  });
}

/// In place, an accessor means what its own dialect says: an index out of range
/// is undefined, and no fault.
bool OpReader::usesMapping(Operation *op) const {
  if (isAccessor(op) && source == Source::MappedOps)
    return !isa<tensor::DimOp>(op) || !hasDefinition(op);
  bool isConstant =
      op->getNumResults() == 1 && constantAttributeOf(op->getResult(0));
  return !isConstant && !hasDefinition(op) && !isa<CustomOp>(op);
}

/// Reads a constant, a custom op or an op that has a definition. `isMapped`
/// says that a mapping built it.
absl::StatusOr<Slots> OpReader::readDefined(RoutineBuilder &builder,
                                            Operation *op,
                                            const Slots &operands,
                                            bool isMapped) const {
  if (auto custom = dyn_cast<CustomOp>(op)) {
    if (!isMemoryEffectFree(op))
      return unsupported("its kernel is not pure");
    PLEAT_TRY_ASSIGN(CustomCall call, callOf(custom));
    return builder.callKernel(std::move(call), operands);
  }
  if (hasDefinition(op)) {
    if (onlyWrapsScalar(op))
      return operands;
    OpInstance instance = instanceOf(op);
    auto *elementwise = std::get_if<Elementwise>(&instance.definition);
    if (isMapped && warnsOfWrap && elementwise && mayWrap(elementwise->op)) {
      elementwise->op.overflow = Overflow::Check;
      elementwise->wrapsAfterWarning = true;
    }
    return Slots{builder.compute(std::move(instance), operands)};
  }
  TypedAttr value = op->getNumResults() == 1
                        ? constantAttributeOf(op->getResult(0))
                        : nullptr;
  if (!value)
    return unsupported(
        "its mapping builds more than pleat ops on its operands");
  PLEAT_TRY_ASSIGN(Constant constant, readConstant(value));
  return Slots{builder.constant(constant, value.getAsOpaquePointer())};
}

/// Reads an op that a mapping built, which may be an `scf.while` or `scf.if`.
absl::Status OpReader::readBuilt(RoutineBuilder &builder, Operation *op,
                                 SlotMap &slots) const {
  auto bind = [&](ValueRange values, const Slots &given) {
    for (auto [value, slot] : llvm::zip(values, given))
      slots[value] = slot;
  };
  absl::Status status;
  auto readRegion = [&](Region &region, const Slots &arguments) {
    bind(region.getArguments(), arguments);
    for (Operation &inner : region.front().without_terminator())
      status.Update(readBuilt(builder, &inner, slots));
    OperandRange given = region.front().back().getOperands();
    absl::StatusOr<Slots> results = slotsOf(given, slots);
    status.Update(results.status());
    return results.ok() ? *results : builder.giveUp(status, given.size());
  };

  PLEAT_TRY_ASSIGN(Slots operands, slotsOf(op->getOperands(), slots));
  Slots results;
  if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    auto test = [&](const Slots &carried) {
      Slots given = readRegion(loop.getBefore(), carried);
      return RoutineBuilder::LoopTest{given.front(),
                                      Slots(given.begin() + 1, given.end())};
    };
    results = builder.loop(operands, test, [&](const Slots &passed) {
      return readRegion(loop.getAfter(), passed);
    });
  } else if (isa<scf::IfOp>(op)) {
    results = builder.choose(
        operands.front(), {1}, op->getNumResults(),
        [&](size_t way) { return readRegion(op->getRegion(way), {}); });
  } else {
    PLEAT_TRY_ASSIGN(results,
                     readDefined(builder, op, operands, /*isMapped=*/true));
  }
  bind(op->getResults(), results);
  return status;
}

/// Lets the op's mapping build pleat ops in a scratch block, and reads those.
absl::StatusOr<Slots> OpReader::readMapped(RoutineBuilder &builder,
                                           Operation *op,
                                           ArrayRef<Input> inputs) {
  Block scratch;
  SlotMap slots;
  importer.setInsertionPointToEnd(&scratch);
  importer.values.clear();
  for (const auto &[value, slot, shape, integer] : inputs) {
    Type type = withStorageType(tensorOf(shape, getElementTypeOrSelf(value)));
    Value operand;
    if (integer) {
      operand = ConstantOp::create(importer, makeSplat(type, *integer));
    } else {
      operand = scratch.addArgument(type, op->getLoc());
      slots[operand] = slot;
    }
    importer.values.map(value, operand);
  }
  PLEAT_TRY_ASSIGN(ValueList results, importer.import(op));

  // A broken precondition says more than the fault that would follow from it.
  DenseSet<Operation *> early = opsBehind(importer.preconditions, scratch);
  auto readOps = [&](bool isEarly) -> absl::Status {
    for (Operation &built : scratch)
      if (early.contains(&built) == isEarly)
        PLEAT_TRY(readBuilt(builder, &built, slots));
    return absl::OkStatus();
  };
  PLEAT_TRY(readOps(/*isEarly=*/true));
  for (const auto &[isBroken, reason] : importer.preconditions) {
    PLEAT_TRY_ASSIGN(Slots condition, slotsOf(isBroken, slots));
    builder.require(condition.front(), reason);
  }
  PLEAT_TRY(readOps(/*isEarly=*/false));

  PLEAT_TRY_ASSIGN(Slots returned, slotsOf(results, slots));
  for (auto [slot, value, declared] :
       llvm::zip(returned, results, op->getResultTypes())) {
    PLEAT_TRY_ASSIGN(slot, withDeclaredShape(builder, slot, value, declared));
  }
  return returned;
}

/// Reads a copy of the op that has stand-ins for the types that Pleat lacks.
absl::StatusOr<Slots> OpReader::readMove(RoutineBuilder &builder, Operation *op,
                                         ArrayRef<Input> inputs) {
  MoveOfStandIns move(op);
  SmallVector<Input> renamed(inputs);
  for (Input &input : renamed)
    input.value = move.valueFor(input.value);
  absl::StatusOr<Slots> results = readMapped(builder, move.get(), renamed);
  importer.values.clear();
  return results.ok() ? results
                      : unsupported("{}", messageOf(results.status()));
}

/// A value of a type that Pleat lacks has a stand-in, which few ops may see.
absl::Status OpReader::checkInputs(Operation *op, ValueRange inputs) const {
  bool takesStandIns = source == Source::MappedOps &&
                       (isQuantizationCast(op) || MoveOfStandIns::suits(op));
  return takesStandIns ? absl::OkStatus() : checkTypes(inputs.getTypes());
}

absl::StatusOr<Slots> OpReader::readAnyMapped(RoutineBuilder &builder,
                                              Operation *op,
                                              ArrayRef<Input> inputs) {
  if (source == Source::MappedOps && MoveOfStandIns::suits(op))
    return readMove(builder, op, inputs);
  return readMapped(builder, op, inputs);
}

/// Reads a mapped op for the arguments that `builder` has been given, whose
/// shapes may be better known than the types of `values` say.
absl::StatusOr<Slots> OpReader::readForArguments(RoutineBuilder &builder,
                                                 Operation *op,
                                                 ArrayRef<Value> values,
                                                 Shown shown) {
  SmallVector<Input> inputs;
  for (auto [i, value] : llvm::enumerate(values)) {
    OperandType type = builder.typeOfArgument(i);
    Input &input =
        inputs.emplace_back(Input{value, static_cast<Slot>(i), type.shape});
    if (shown == Shown::ShapesAndIntegers && isInteger(type.element) &&
        elementCount(*type.shape) == 1 && builder.isArgumentKnown(i))
      input.integer = builder.valueOfArgument(i)->at(0);
  }
  return readAnyMapped(builder, op, inputs);
}

absl::StatusOr<Slots> OpReader::read(RoutineBuilder &builder, Operation *op,
                                     ArrayRef<Value> inputs) {
  if (isControlFlow(op))
    return RegionReader(*this, builder, inputs).readControlFlow(op);
  PLEAT_TRY(checkInputs(op, inputs));
  if (usesMapping(op))
    return mappingOf(op)
               ? readForArguments(builder, op, inputs, Shown::ShapesAndIntegers)
               : unknownOp();
  Slots operands;
  llvm::SmallDenseMap<Value, Slot> positions;
  for (auto [i, input] : llvm::enumerate(inputs))
    positions[input] = i;
  for (Value operand : op->getOperands())
    operands.push_back(positions.lookup(operand));
  return readDefined(builder, op, operands, /*isMapped=*/false);
}

absl::StatusOr<Slots> OpReader::readStep(RoutineBuilder &builder, Operation *op,
                                         ArrayRef<Value> values,
                                         const Slots &slots) {
  if (const Global *global = globals.constantLoadedBy(op);
      global && op->getNumResults() == 1) {
    PLEAT_TRY_ASSIGN(Constant value, readGlobal(*global));
    return Slots{builder.constant(value, global->value.getAsOpaquePointer())};
  }
  if (!usesMapping(op)) {
    SlotMap map;
    for (auto [value, slot] : llvm::zip_equal(values, slots))
      map[value] = slot;
    return readDefined(builder, op, *slotsOf(op->getOperands(), map),
                       /*isMapped=*/false);
  }
  if (source == Source::MappedOps)
    if (std::optional<StandIns::Stored> stored = standIns.read(op))
      return Slots{builder.constant(stored->constant,
                                    stored->attribute.getAsOpaquePointer())};
  if (!mappingOf(op))
    return unknownOp();
  PLEAT_TRY(checkInputs(op, values));

  // What the types say serves for every trip, and is usually enough.
  SmallVector<Input> inputs;
  for (auto [value, slot] : llvm::zip_equal(values, slots))
    if (staticCountOf(value.getType()))
      inputs.push_back({value, slot, shapeOf(value.getType())});
  if (inputs.size() == values.size())
    if (absl::StatusOr<Slots> results = readAnyMapped(builder, op, inputs);
        results.ok())
      return results;

  auto readWhenReached = [this, op, values = SmallVector<Value>(values)](
                             RoutineBuilder &own) -> absl::StatusOr<Slots> {
    absl::StatusOr<Slots> results =
        readForArguments(own, op, values, Shown::Shapes);
    if (!results.ok())
      results = readForArguments(own, op, values, Shown::ShapesAndIntegers);
    return results.ok() ? results : cannotEvaluate(op, results.status());
  };
  return builder.defer(readWhenReached, slots, op->getNumResults());
}

Callee &OpReader::routineOf(FunctionOpInterface function) {
  std::unique_ptr<Callee> &callee = functions[function];
  if (!callee)
    callee =
        std::make_unique<Callee>([this, function](RoutineBuilder &builder) {
          return RegionReader(*this, builder, {}).readFunction(function);
        });
  return *callee;
}

bool OpReader::hasCalled(Operation *function) const {
  auto entry = functions.find(function);
  return entry != functions.end() && entry->second->routine;
}

DenseSet<Operation *> OpReader::calledFunctions() const {
  DenseSet<Operation *> called = importer.calledFunctions;
  for (Operation *function : functions.keys())
    if (hasCalled(function))
      called.insert(function);
  return called;
}

} // namespace pleat
