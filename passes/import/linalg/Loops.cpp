#include "passes/import/linalg/Loops.h"

#include "dialect/Constants.h"
#include "dialect/Faulting.h"
#include "passes/import/Scf.h"
#include "passes/import/linalg/Indexing.h"
#include "passes/import/linalg/Products.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace pleat {
namespace {

/// Whether `op` has an element for each trip of every loop that may have none.
bool spansEmptyLoops(Operation *op, ArrayRef<int64_t> trips) {
  Shape shape = shapeOf(op->getResult(0).getType()).value_or(Shape());
  for (int64_t count : llvm::reverse(trips)) {
    int64_t extent = 1;
    if (!shape.empty()) {
      extent = shape.back();
      shape.pop_back();
    }
    if ((count == 0 || count == kDynamic) && extent == 1)
      return false;
  }
  return true;
}

/// Whether no loop is empty.
Expr runsAtAll(Importer &importer, ArrayRef<Size> trips) {
  Size fewestTrips = 1;
  for (Size count : trips)
    fewestTrips = fewestTrips.apply(OpKind::Min, count);
  return Expr::index(importer, 0) < fewestTrips;
}

/// An `i1`. The condition may have elements though a loop is empty.
Value holdsOnEachTrip(Expr condition, ArrayRef<Size> trips) {
  Importer &importer = *condition.importer;
  Expr holds = condition.reduce(Combiner::And, firstAxes(condition.rank()));
  if (!isStatic(toExtents(trips)))
    holds = holds | ~runsAtAll(importer, trips);
  if (!isa<TensorType>(holds.value.getType()))
    return holds;
  return tensor::ExtractOp::create(importer, holds.value, ValueRange());
}

/// Left to the lowering, a `math` op would not get Pleat's formula.
bool hasMathOp(linalg::LinalgOp op) {
  return llvm::any_of(*op.getBlock(), [](Operation &inner) {
    return inner.getName().getDialectNamespace() == "math";
  });
}

/// All the axes that one loop runs along must have one extent, which is its
/// number of trips.
absl::StatusOr<Sizes> countTrips(const SourceOp &x, linalg::LinalgOp op) {
  SmallVector<std::optional<SourceOp::OperandAxis>> firsts(op.getNumLoops());
  Sizes trips(op.getNumLoops());
  for (OpOperand &operand : op->getOpOperands()) {
    AffineMap map = op.getMatchingIndexingMap(&operand);
    for (int64_t axis : firstAxes(map.getNumResults())) {
      auto loop = dyn_cast<AffineDimExpr>(map.getResult(axis));
      if (!loop)
        continue;
      SourceOp::OperandAxis own{operand.getOperandNumber(), axis};
      std::optional<SourceOp::OperandAxis> &first = firsts[loop.getPosition()];
      if (!first || x[own.operand].shape()[axis] != kDynamic)
        trips[loop.getPosition()] = x[own.operand].size(axis);
      first = first.value_or(own);
      x.requireEqualExtents(*first, own);
    }
  }
  if (!llvm::all_of(firsts, [](auto first) { return first.has_value(); }))
    return unsupported("a loop runs along no whole axis");
  return trips;
}

/// The loops that the outputs' maps use. What `iterator_types` says of them
/// changes no result.
absl::StatusOr<Axes> keptLoopsOf(linalg::LinalgOp op) {
  std::optional<Axes> kept;
  for (OpOperand &output : op.getDpsInitsMutable()) {
    AffineMap map = op.getMatchingIndexingMap(&output);
    Axes own =
        llvm::filter_to_vector(firstAxes(op.getNumLoops()), [&](int64_t loop) {
          return map.isFunctionOfDim(loop);
        });
    if (own != kept.value_or(own))
      return unsupported("its results run along different loops");
    kept = own;
  }
  return kept.value_or(Axes());
}

/// The one value of an output that is a splat, or has just been filled.
TypedAttr uniformValueOf(Value output) {
  if (auto fill = output.getDefiningOp<linalg::FillOp>();
      fill && fill.value().getType() == getElementTypeOrSelf(output))
    output = fill.value();
  else if (auto repeated = output.getDefiningOp<BroadcastToOp>())
    output = repeated.getX();
  std::optional<Element> value = splatOf(output);
  return value ? makeSplat(getElementTypeOrSelf(output), *value) : nullptr;
}

/// An output's map, from the kept loops alone.
AffineMap mapOfOutput(linalg::LinalgOp op, OpOperand &output) {
  return compressUnusedDims(op.getMatchingIndexingMap(&output));
}

absl::Status readOperands(IterationSpace &space, linalg::LinalgOp op) {
  const SourceOp &x = space.x;
  for (OpOperand *input : op.getDpsInputOperands()) {
    Value &elements = space.inputs.emplace_back();
    if (readsElementsOf(*input)) {
      PLEAT_TRY_ASSIGN(elements, readThrough(x[input->getOperandNumber()],
                                             op.getMatchingIndexingMap(input),
                                             space.trips));
    }
  }
  for (OpOperand &output : op.getDpsInitsMutable()) {
    Value &elements = space.initials.emplace_back();
    if (!readsElementsOf(output))
      continue;
    TypedAttr uniform = uniformValueOf(output.get());
    if (uniform && !space.reduced.empty()) {
      elements = ConstantOp::create(x.importer, uniform);
      continue;
    }
    PLEAT_TRY_ASSIGN(elements, readThrough(x[output.getOperandNumber()],
                                           mapOfOutput(op, output),
                                           space.tripsOf(space.kept)));
  }
  return absl::OkStatus();
}

/// With no trips, each output stays as it is. One that is not read is empty.
ValueList untouchedOutputs(const SourceOp &x, linalg::LinalgOp op) {
  ValueList results;
  for (OpOperand &output : op.getDpsInitsMutable()) {
    Expr given = x[output.getOperandNumber()];
    bool isBlank = !readsElementsOf(output) && isStatic(given.shape());
    results.push_back(isBlank ? given.like(0).broadcast(given.shape()) : given);
  }
  return results;
}

Mapped mapLoops(const SourceOp &x, linalg::LinalgOp op, const Sizes &trips,
                const Axes &kept, bool isGuarded) {
  IterationSpace space{.x = x,
                       .body = *op.getBlock(),
                       .trips = trips,
                       .kept = kept,
                       .reduced = otherAxes(trips.size(), kept),
                       .isGuarded = isGuarded};
  PLEAT_TRY(readOperands(space, op));

  ValueList arguments = space.inputs;
  arguments.append(space.initials);
  PLEAT_TRY_ASSIGN(ValueList results,
                   space.reduced.empty()
                       ? space.apply(arguments, space.wholeBody())
                       : reduceLoops(space));
  for (auto [result, output] : llvm::zip(results, op.getDpsInitsMutable())) {
    Expr given = x[output.getOperandNumber()];
    PLEAT_TRY_ASSIGN(Expr written,
                     writeThrough(given, mapOfOutput(op, output),
                                  space.tripsOf(kept), given.with(result)));
    result =
        isStatic(given.shape())
            ? written.broadcast(given.shape()).value
            : BroadcastToOp::create(x.importer, written.value,
                                    ShapeOfOp::create(x.importer, given.value));
  }
  return results;
}

} // namespace

Mapped applyInLoops(const SourceOp &x, ValueRange arguments,
                    ArrayRef<int64_t> trips, const Importer::BodyPart *part) {
  size_t before = x.importer.built.size();
  PLEAT_TRY_ASSIGN(ValueList results,
                   x.importer.applyBody(x.op->getRegion(0), arguments, part));
  if (x.importer.purpose == Importer::Purpose::FoldInPlace)
    return results;
  for (Operation *op : ArrayRef(x.importer.built).drop_front(before))
    if (isValueOp(op) && !spansEmptyLoops(op, trips) && canFaultOnElements(op))
      return unsupported("its body may fault, and its loops may be empty");
  return results;
}

Mapped IterationSpace::apply(ValueRange bodyArguments, Importer::BodyPart part,
                             ArrayRef<Expr> counters) const {
  for (linalg::IndexOp index : body.getOps<linalg::IndexOp>()) {
    Expr counter = counters.empty()
                       ? positionsAlong(x.importer, trips, index.getDim())
                       : counters[index.getDim()];
    x.importer.values.map(index.getResult(),
                          counter.cast(index.getType()).value);
    part.skipped.insert(index);
  }
  part.holdsOnEachTrip = [&](Value condition) {
    return holdsOnEachTrip({x.importer, condition}, trips);
  };
  Axes mayBeEmpty = isGuarded ? Axes() : toExtents(trips);
  // The body of a `linalg.map` may lack the argument for its output.
  return applyInLoops(x, bodyArguments.take_front(body.getNumArguments()),
                      mayBeEmpty, &part);
}

Importer::BodyPart IterationSpace::wholeBody() const {
  return {{}, ValueList(body.back().getOperands())};
}

Sizes IterationSpace::tripsOf(ArrayRef<int64_t> loops) const {
  Sizes found;
  for (int64_t loop : loops)
    found.push_back(trips[loop]);
  return found;
}

bool hasOperandAlongAllLoops(linalg::LinalgOp op) {
  return llvm::any_of(op.getIndexingMapsArray(),
                      [](AffineMap map) { return map.isPermutation(); });
}

bool readsElementsOf(OpOperand &operand) {
  auto op = cast<linalg::LinalgOp>(operand.getOwner());
  if (op.payloadUsesValueFromOperand(&operand))
    return true;
  if (!op.isDpsInit(&operand))
    return false;
  // An output shows through where no trip writes to it.
  AffineMap map = op.getMatchingIndexingMap(&operand);
  return getUnusedDimsBitVector(map).any() ||
         !coversTensor(map, op.getShape(&operand));
}

Mapped mapLoopNest(const SourceOp &x) {
  auto op = cast<linalg::LinalgOp>(x.op);
  if (!op.hasPureTensorSemantics() || op->getNumResults() == 0)
    return unsupported("it works on buffers, or has no result");
  PLEAT_TRY_ASSIGN(Sizes trips, countTrips(x, op));
  if (llvm::is_contained(toExtents(trips), 0))
    return untouchedOutputs(x, op);
  PLEAT_TRY_ASSIGN(Axes kept, keptLoopsOf(op));
  auto needsCheck = [&](OpOperand &operand) {
    return needsRunTimeCheck(op.getMatchingIndexingMap(&operand),
                             x[operand.getOperandNumber()].shape(), trips);
  };
  if (llvm::none_of(op->getOpOperands(), needsCheck)) {
    Mapped results = mapLoops(x, op, trips, kept, /*isGuarded=*/false);
    if (results.ok() || isStatic(toExtents(trips)))
      return results;
    if (!orderOfSums(op).matters && !hasMathOp(op))
      return results;
    x.importer.assertions.clear();
  }

  // An index or an op of the body may fault, unless a loop is empty. The
  // lowering could run the loops themselves. That needs no memory, but would
  // round sums and functions of floats otherwise than folding does.
  auto isOfFloats = [](Type type) {
    return isa<FloatType>(getElementTypeOrSelf(type));
  };
  bool reducesFloats = kept.size() != trips.size() &&
                       llvm::any_of(op->getResultTypes(), isOfFloats);
  if (!reducesFloats && !hasMathOp(op))
    return unsupported("its indices need a check at run time");
  auto runLoops = [&] {
    return mapLoops(x, op, trips, kept, /*isGuarded=*/true);
  };
  return choose(runsAtAll(x.importer, trips), op->getResultTypes(), runLoops,
                [&]() -> Mapped { return untouchedOutputs(x, op); });
}

} // namespace pleat
