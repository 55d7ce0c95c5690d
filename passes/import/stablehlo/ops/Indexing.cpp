#include "passes/import/stablehlo/ops/Indexing.h"

#include "semantics/Faults.h"

using namespace mlir;

namespace pleat::hlo {
namespace {

std::optional<int64_t> positionIn(ArrayRef<int64_t> axes, int64_t axis) {
  const int64_t *found = llvm::find(axes, axis);
  return found == axes.end() ? std::nullopt
                             : std::optional(found - axes.begin());
}

} // namespace

absl::StatusOr<Indexing> Indexing::read(const HloOp &x, StringRef attribute,
                                        StringRef mnemonic,
                                        std::array<StringRef, 5> names) {
  // A scatter into several tensors has its indices after all of them.
  size_t indicesOperand = x.op->getNumResults();
  PLEAT_TRY_ASSIGN(HloAttr numbers, x.record(attribute, mnemonic));
  Indexing indexing;
  for (auto [axes, name] :
       llvm::zip(std::array{&indexing.addressed, &indexing.collapsed,
                            &indexing.operandBatch, &indexing.indexBatch,
                            &indexing.windowAxes},
                 names))
    *axes = Axes(numbers.list(name));
  int64_t vectorAxis = numbers.integer("index_vector_dim");
  if (!x[indicesOperand].is(kIntegers))
    return invalid("its indices must be integers");
  Expr given = x[indicesOperand];
  if (vectorAxis == given.rank())
    given = withLastAxis(given);

  int64_t rank = x[0].rank();
  Axes dropped = join(indexing.collapsed, indexing.operandBatch);
  PLEAT_TRY(checkAxes(dropped, rank, names[1]));
  PLEAT_TRY(checkAxes(join(indexing.addressed, indexing.operandBatch), rank,
                      names[0]));
  PLEAT_TRY(checkAxes(join(vectorAxis, indexing.indexBatch), given.rank(),
                      "index_vector_dim"));
  indexing.kept = otherAxes(rank, dropped);
  int64_t gatheredRank = given.rank() - 1 + std::ssize(indexing.kept);
  PLEAT_TRY(checkAxes(indexing.windowAxes, gatheredRank, names[4]));
  int64_t length = given.shape()[vectorAxis];
  if (indexing.windowAxes.size() != indexing.kept.size() ||
      indexing.indexBatch.size() != indexing.operandBatch.size() ||
      (length != kDynamic && length != std::ssize(indexing.addressed)))
    return invalid("'{}' does not suit its operands' shapes", attribute.str());
  for (auto [own, other] :
       llvm::zip_equal(indexing.operandBatch, indexing.indexBatch))
    PLEAT_TRY(x.expectEqualExtents({0, own}, {indicesOperand, other}));

  indexing.batchAxes = otherAxes(gatheredRank, indexing.windowAxes);
  indexing.givenBatchAxes = otherAxes(given.rank(), vectorAxis);
  for (int64_t &axis : indexing.indexBatch)
    axis -= axis > vectorAxis ? 1 : 0;
  indexing.indices =
      asIndex(given.transpose(join(indexing.givenBatchAxes, vectorAxis)));
  return indexing;
}

Rows::Rows(const Indexing &indexing, Expr operand, ArrayRef<Size> window)
    : window(window), gridAt(indexing.batchAxes) {
  Expr indices = *indexing.indices;
  int64_t batchRank = indices.rank() - 1;
  grid = indices.sizes(firstAxes(batchRank));
  Sizes startShape = grid;
  Axes inGrid;
  for (auto [axis, at] : llvm::zip_equal(indexing.kept, indexing.windowAxes)) {
    bool isWhole = (operand.size(axis) - window[axis]).is(0);
    if (isWhole || !llvm::is_contained(indexing.addressed, axis)) {
      inRow.push_back(axis);
      rowAt.push_back(at);
      continue;
    }
    inGrid.push_back(axis);
    gridAt.push_back(at);
    grid.push_back(window[axis]);
    startShape.push_back(1);
  }
  indexed = otherAxes(operand.rank(), inRow);

  for (auto [i, axis] : llvm::enumerate(indexing.addressed))
    starts.push_back({indices.slice(batchRank, i, i + 1).reshapeTo(startShape),
                      operand.size(axis) - window[axis], axis});
  auto countAlong = [&](int64_t axis) {
    return Expr::iota(*operand.importer, grid[axis])
        .place(axis, std::ssize(grid));
  };
  for (int64_t axis : indexed) {
    Expr coordinate = indices.like(0);
    if (std::optional<int64_t> i = positionIn(indexing.addressed, axis))
      coordinate = starts[*i].given.apply(OpKind::Clamp, 0, starts[*i].last);
    if (std::optional<int64_t> i = positionIn(indexing.operandBatch, axis))
      coordinate = countAlong(indexing.indexBatch[*i]);
    if (std::optional<int64_t> i = positionIn(inGrid, axis))
      coordinate = coordinate + countAlong(batchRank + *i);
    coordinates.push_back(coordinate);
  }
}

Expr Rows::reachedPartOf(Expr operand) const {
  for (int64_t axis : inRow)
    operand = operand.sliceAt(axis, 0, window[axis]);
  return operand;
}

absl::Status checkFits(ArrayRef<Size> window, Expr x) {
  auto mayFit = [](Size size, int64_t extent) {
    return !size.isLiteral() ||
           (size.asExtent() >= 0 &&
            (extent == kDynamic || size.asExtent() <= extent));
  };
  if (!llvm::all_of_zip(window, x.shape(), mayFit))
    return invalid("a window of {} does not fit in {}",
                   wording::list(toExtents(window)), wording::list(x.shape()));
  return absl::OkStatus();
}

} // namespace pleat::hlo
