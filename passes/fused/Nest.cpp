#include "passes/fused/Nest.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace pleat {
namespace {

/// The loops that `tables` run along. If one table runs along all of those,
/// they come in the order of its axes, so that a weight keeps its layout.
SmallVector<unsigned> loopsOf(ArrayRef<Table> tables) {
  SmallVector<unsigned> loops;
  for (unsigned loop : llvm::seq(tables.front().map.getNumDims())) {
    auto usesLoop = [&](const Table &table) {
      return table.map.isFunctionOfDim(loop);
    };
    if (llvm::any_of(tables, usesLoop))
      loops.push_back(loop);
  }
  const Table *model = llvm::find_if(tables, [&](const Table &table) {
    return table.map.isProjectedPermutation() &&
           table.shape.size() == loops.size();
  });
  if (model != tables.end())
    for (auto [axis, loop] : llvm::enumerate(loops))
      loop = model->map.getDimPosition(axis);
  return loops;
}

/// Computes on the elements as they lie, if all operands are read alike.
std::optional<TableOp> combineAsStored(ArrayRef<Table> operands) {
  const Table &widest =
      *llvm::max_element(operands, [](const Table &a, const Table &b) {
        return a.shape.size() < b.shape.size();
      });
  TableOp op{widest, {}};
  for (const Table &operand : operands) {
    bool isAlike = operand.map == widest.map && operand.shape == widest.shape;
    if (!isAlike && !operand.shape.empty())
      return std::nullopt;
    op.reads.push_back(AffineMap::getMinorIdentityMap(
        widest.shape.size(), operand.shape.size(), widest.map.getContext()));
  }
  return op;
}

} // namespace

std::optional<Nest> Nest::of(Operation *generic, ArrayRef<Shape> shapes) {
  auto op = cast<linalg::LinalgOp>(generic);
  Nest nest;
  nest.generic = generic;
  nest.trips.assign(op.getNumLoops(), kDynamic);
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  for (auto [map, shape] : llvm::zip_equal(maps, shapes))
    if (!nest.learnTrips(map, shape))
      return std::nullopt;
  nest.sums = orderOfSums(op);
  return nest;
}

bool Nest::learnTrips(AffineMap map, ShapeRef shape) {
  if (shape.size() != map.getNumResults())
    return false;
  for (auto [index, extent] : llvm::zip_equal(map.getResults(), shape)) {
    auto loop = dyn_cast<AffineDimExpr>(index);
    if (!loop || extent == kDynamic)
      continue;
    int64_t &count = trips[loop.getPosition()];
    if (extent == 0 || (count != kDynamic && count != extent))
      return false;
    count = extent;
  }
  return true;
}

std::optional<TableOp> Nest::countAlong(unsigned loop) const {
  if (trips[loop] == kDynamic)
    return std::nullopt;
  AffineExpr counter = getAffineDimExpr(loop, generic->getContext());
  return TableOp{{{trips[loop]}, AffineMap::get(trips.size(), 0, counter)}, {}};
}

/// Whether `index` is sure to reach each position of an axis. It knows the
/// forms `i`, `0`, `i + k`, `i floordiv 32` and `i mod 32`.
bool Nest::fillsAxis(AffineExpr index, int64_t extent) const {
  auto binary = dyn_cast<AffineBinaryOpExpr>(index);
  if (!binary)
    return isa<AffineDimExpr>(index) || extent == 1;
  auto tripsOf = [&](AffineExpr operand) {
    auto loop = dyn_cast<AffineDimExpr>(operand);
    return loop ? trips[loop.getPosition()] : kDynamic;
  };
  int64_t count = tripsOf(binary.getLHS());
  if (count == kDynamic)
    return false;
  if (index.getKind() == AffineExprKind::Add) {
    int64_t otherCount = tripsOf(binary.getRHS());
    return otherCount != kDynamic && otherCount - 1 == extent - count;
  }
  auto divisor = dyn_cast<AffineConstantExpr>(binary.getRHS());
  if (!divisor || divisor.getValue() <= 0)
    return false;
  if (index.getKind() == AffineExprKind::FloorDiv)
    return (count - 1) / divisor.getValue() == extent - 1;
  return index.getKind() == AffineExprKind::Mod &&
         std::min(count, divisor.getValue()) == extent;
}

bool Nest::readsAllOf(const Table &table) const {
  ArrayRef<AffineExpr> indices = table.map.getResults();
  // A loop that runs along two axes may read only a diagonal.
  for (unsigned loop : llvm::seq(table.map.getNumDims())) {
    auto usesLoop = [&](AffineExpr index) {
      return index.isFunctionOfDim(loop);
    };
    if (llvm::count_if(indices, usesLoop) > 1)
      return false;
  }
  return llvm::all_of_zip(indices, table.shape,
                          std::bind_front(&Nest::fillsAxis, this));
}

std::optional<TableOp> Nest::combineAlongLoops(ArrayRef<Table> operands) const {
  MLIRContext *context = generic->getContext();
  SmallVector<unsigned> loops = loopsOf(operands);
  TableOp op;
  op.result.map =
      AffineMap::getMultiDimMapWithTargets(trips.size(), loops, context);
  SmallVector<AffineExpr> axisOfLoop(trips.size(),
                                     getAffineConstantExpr(0, context));
  for (auto [axis, loop] : llvm::enumerate(loops)) {
    axisOfLoop[loop] = getAffineDimExpr(axis, context);
    op.result.shape.push_back(trips[loop]);
  }
  if (!isStatic(op.result.shape) || !elementCount(op.result.shape))
    return std::nullopt;
  for (const Table &operand : operands)
    op.reads.push_back(
        operand.map.replaceDimsAndSymbols(axisOfLoop, {}, loops.size(), 0));
  return op;
}

/// A tensor that is read through `i + k` or `i floordiv 32` has fewer elements
/// than the loops have trips. One that is read through `2 * i` has more.
std::optional<TableOp> Nest::combine(ArrayRef<Table> operands) const {
  std::optional<TableOp> asStored = combineAsStored(operands);
  std::optional<TableOp> alongLoops = combineAlongLoops(operands);
  if (!asStored || !alongLoops)
    return asStored ? asStored : alongLoops;
  bool isSmaller = elementCount(alongLoops->result.shape) <
                   elementCount(asStored->result.shape);
  return isSmaller ? alongLoops : asStored;
}

} // namespace pleat
