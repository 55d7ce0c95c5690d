#include "passes/lower/tensors/emit/Generic.h"

#include "dialect/Types.h"
#include "passes/lower/emit/Accumulator.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace pleat::tensors {

bool takesWholeAxis(const ShapeChecker &checker, const AxisMap &axis,
                    const Index &extent, const Indices &sizes) {
  return !axis.window && literalOf(axis.offset) == 0 &&
         literalOf(axis.step) == 1 &&
         checker.isSame(extent, sizes[axis.resultAxis]);
}

IndexMap sameAxes(int64_t rank) {
  IndexMap map;
  for (int64_t axis = 0; axis < rank; ++axis)
    map.push_back({axis});
  return map;
}

Indices withoutAxes(const Indices &indices, ShapeRef axes) {
  Indices kept;
  for (int64_t axis = 0; axis < std::ssize(indices); ++axis)
    if (!llvm::is_contained(axes, axis))
      kept.push_back(indices[axis]);
  return kept;
}

Indices withAxis(Indices indices, int64_t axis, const Index &entry) {
  indices.insert(indices.begin() + axis, entry);
  return indices;
}

Generic::Generic(Emitter &emit, Indices sizes)
    : emit(emit), sizes(std::move(sizes)), outside(emit.saveInsertionPoint()) {
  emit.setInsertionPointToEnd(body.get());
}

Index Generic::position(int64_t axis) {
  auto [known, isNew] = positions.try_emplace(axis);
  if (isNew)
    known->second =
        emit.indexOf(linalg::IndexOp::create(emit, axis).getResult());
  return known->second;
}

Indices Generic::index() {
  Indices all;
  for (int64_t axis = 0; axis < std::ssize(sizes); ++axis)
    all.push_back(position(axis));
  return all;
}

Index Generic::rowMajorPosition() {
  Index place = 0;
  for (auto [position, size] : llvm::zip_equal(index(), sizes))
    place = place * size + position;
  return place;
}

std::optional<AffineExpr> Generic::affineExprOf(const AxisMap &axis,
                                                const Index &extent) {
  if (takesWholeAxis(emit.asserts, axis, extent, sizes))
    return emit.getAffineDimExpr(axis.resultAxis);
  std::optional<int64_t> offset = literalOf(axis.offset);
  std::optional<int64_t> step = literalOf(axis.step);
  if (!offset || !step)
    return std::nullopt;

  SmallVector<std::pair<int64_t, int64_t>, 2> moves = {
      {axis.resultAxis, *step}};
  if (axis.window)
    moves.emplace_back(axis.window->resultAxis, axis.window->dilation);
  AffineExpr expr = emit.getAffineConstantExpr(*offset);
  for (auto [loop, stride] : moves) {
    if (stride == 0 || literalOf(sizes[loop]) == 1)
      continue;
    // Tiling needs a map that rises. The verifier would refuse one whose loop
    // a canonicalizer found to be empty.
    if (stride < 0 || stride > kMaxStaticStep || !literalOf(sizes[loop]))
      return std::nullopt;
    expr = expr + emit.getAffineDimExpr(loop) * stride;
  }
  // A bare loop would claim that the axis is as long as the loop.
  if (isa<AffineDimExpr>(expr))
    return std::nullopt;
  return expr;
}

Symbol Generic::read(const Lowered &x, const IndexMap &map) {
  if (x.uniform)
    return *x.uniform;
  SmallVector<AffineExpr> exprs;
  for (auto [axis, extent] : llvm::zip_equal(map, x.sizes))
    if (std::optional<AffineExpr> expr = affineExprOf(axis, extent))
      exprs.push_back(*expr);
  if (exprs.size() == map.size()) {
    Value element = body->insertArgument(
        inputs.size(), getElementTypeOrSelf(x.tensor), emit.getLoc());
    inputs.push_back(x.tensor);
    maps.push_back(AffineMap::get(sizes.size(), 0, exprs, emit.getContext()));
    return emit.fromScalar(element, x.type);
  }

  Indices place;
  for (const AxisMap &axis : map) {
    Index along = axis.offset;
    if (literalOf(axis.step) != 0)
      along = along + position(axis.resultAxis) * axis.step;
    if (axis.window)
      along = along + position(axis.window->resultAxis) * axis.window->dilation;
    place.push_back(along);
  }
  return emit.extract(x, place);
}

Symbol Generic::read(const Lowered &x) {
  IndexMap map;
  {
    // The steps of a run-time broadcast are the same for all elements.
    OpBuilder::InsertionGuard guard(emit);
    emit.restoreInsertionPoint(outside);
    map = broadcastMap(emit.asserts, x.sizes, sizes);
  }
  return read(x, map);
}

Symbols Generic::readEach(ArrayRef<Lowered> operands) {
  Symbols elements;
  for (const Lowered &operand : operands)
    elements.push_back(read(operand));
  return elements;
}

Symbols Generic::carry(const Symbols &first) {
  initial = first;
  Symbols carried;
  for (const Symbol &number : initial) {
    Value argument =
        body->addArgument(emit.signless(number.type()), emit.getLoc());
    carried.push_back(emit.fromScalar(argument, number.type()));
  }
  return carried;
}

void Generic::leaveBody(ValueRange yielded) {
  linalg::YieldOp::create(emit, yielded);
  emit.restoreInsertionPoint(outside);
}

ValueRange Generic::create(ValueRange outputs, ShapeRef reducedAxes) {
  SmallVector<utils::IteratorType> iterators(sizes.size(),
                                             utils::IteratorType::parallel);
  for (int64_t axis : reducedAxes)
    iterators[axis] = utils::IteratorType::reduction;

  // The op takes the extent of each loop from an operand that runs along it.
  auto hasExtent = [&](int64_t axis) {
    return llvm::any_of(maps, [&](AffineMap map) {
      return llvm::is_contained(map.getResults(), emit.getAffineDimExpr(axis));
    });
  };
  AffineMap identity = emit.getMultiDimIdentityMap(sizes.size());
  SmallVector<int64_t> lacking;
  Indices lackingSizes;
  for (int64_t axis : reducedAxes) {
    if (hasExtent(axis))
      continue;
    lacking.push_back(axis);
    lackingSizes.push_back(sizes[axis]);
  }
  if (!lacking.empty()) {
    body->insertArgument(inputs.size(), emit.getI1Type(), emit.getLoc());
    inputs.push_back(emit.empty(lackingSizes, emit.getI1Type()));
    maps.push_back(identity.getSubMap(llvm::to_vector_of<unsigned>(lacking)));
  }

  maps.append(outputs.size(), identity.dropResults(asArray(reducedAxes)));
  auto generic = linalg::GenericOp::create(emit, outputs.getTypes(), inputs,
                                           outputs, maps, iterators);
  generic.getRegion().push_back(body.release());
  return generic.getResults();
}

Lowered Generic::finishMap(const Symbol &element, Type spelling) {
  if (!spelling)
    spelling = emit.signless(element.type());
  body->addArgument(spelling, emit.getLoc());
  leaveBody(emit.toScalar(element, spelling));
  if (isSurelyEmpty(sizes))
    return Lowered::blank(element.type(), sizes);
  Value output = emit.empty(sizes, spelling);
  return {element.type(), sizes, create(output, {}).front()};
}

SmallVector<Lowered> Generic::finishReduction(const Symbols &next,
                                              ShapeRef reducedAxes) {
  leaveBody(llvm::map_to_vector(next, [&](const Symbol &number) {
    return emit.toScalar(number, emit.signless(number.type()));
  }));
  Indices kept = withoutAxes(sizes, reducedAxes);
  if (isSurelyEmpty(sizes))
    return llvm::map_to_vector(initial, [&](const Symbol &number) {
      return Lowered::of(number, kept);
    });

  auto outputs = llvm::map_to_vector(initial, [&](const Symbol &number) {
    return emit.fill(number, kept, emit.signless(number.type()));
  });
  SmallVector<Lowered> results;
  for (auto [number, tensor] :
       llvm::zip_equal(initial, create(outputs, reducedAxes)))
    results.push_back({number.type(), kept, tensor});
  return results;
}

Symbols Generic::finishOverAllAxes(const Symbols &next) {
  auto allAxes = llvm::to_vector(llvm::seq<int64_t>(std::ssize(sizes)));
  SmallVector<Lowered> reduced = finishReduction(next, allAxes);
  Condition hasNoElements = isEmpty(sizes);
  Symbols totals;
  for (auto [first, total] : llvm::zip_equal(initial, reduced))
    totals.push_back(
        selectSymbol(hasNoElements, first, emit.extract(total, {})));
  return totals;
}

void Generic::finishChecks(ArrayRef<Fault> faults, Condition matters) {
  if (faults.empty())
    return leaveBody({});
  if (faults.size() == 1) {
    Condition before = Condition::from(carry({Condition(false).rep}).front());
    Symbols any = finishOverAllAxes({(before | faults.front().holds).rep});
    return emit.asserts.assertNot(
        {Condition::from(any.front()) & matters, faults.front().message});
  }

  // The fault of the first element is the one to report. So number the faults
  // of all elements in order, and find the least number that occurs.
  constexpr int64_t kNone = INT64_MAX;
  auto stride = static_cast<int64_t>(llvm::bit_ceil(faults.size()));
  Index place = rowMajorPosition();
  Index own = kNone;
  for (int64_t i = std::ssize(faults) - 1; i >= 0; --i)
    own = select(faults[i].holds, place * stride + i, own);
  Index before = Index::from(carry({Index(kNone).rep}).front());
  Index least =
      Index::from(finishOverAllAxes({smaller(own, before).rep}).front());
  Condition isFound = (least != kNone) & matters;
  Index which = least & (stride - 1);
  for (int64_t i = 0; i < std::ssize(faults); ++i)
    emit.asserts.assertNot({isFound & (which == i), faults[i].message});
}

} // namespace pleat::tensors
