#include "passes/import/Expr.h"

#include "dialect/Constants.h"
#include "dialect/Definitions.h"
#include "passes/support/ExtentChecks.h"

using namespace mlir;

namespace pleat {

Expr Expr::index(Importer &importer, int64_t value) {
  return {importer,
          ConstantOp::create(importer, importer.getI64IntegerAttr(value))};
}

Expr Expr::iota(Importer &importer, int64_t count) {
  auto type = RankedTensorType::get({count}, importer.getI64Type());
  return {importer, IotaOp::create(importer, type, 0)};
}

Axes Expr::shape() const {
  Shape extents = shapeOf(value.getType()).value_or(Shape());
  return {extents.begin(), extents.end()};
}

absl::StatusOr<Axes> Expr::staticShape() const {
  if (!staticCountOf(value.getType()))
    return unsupported("it has a dynamic shape");
  return shape();
}

Expr Expr::like(double number) const {
  if (!is(kFloats))
    return fromBits(static_cast<int64_t>(std::clamp(number, -0x1p62, 0x1p62)));
  return with(ConstantOp::create(*importer, FloatAttr::get(element(), number)));
}

Expr Expr::fromBits(uint64_t bits) const {
  bits &= llvm::maskTrailingOnes<uint64_t>(bitWidth());
  return with(
      ConstantOp::create(*importer, makeSplat(element(), {type(), bits})));
}

Expr Expr::build(OpKind kind, ArrayRef<Value> operands, Overflow mode) const {
  // The mode is spelled out only where it matters.
  bool matters =
      is(kIntegers) && mode != defaultOverflow(type()) &&
      !llvm::is_contained(
          {OpKind::Min, OpKind::Max, OpKind::Clamp, OpKind::Sign}, kind);
  return with(createElementwise(*importer, importer->getLoc(), kind, operands,
                                matters ? std::optional(mode) : std::nullopt));
}

Expr Expr::cast(Type to, Overflow mode) const {
  if (to == element())
    return *this;
  bool matters = isInteger(*elementTypeOf(to)) && !is(kBool);
  return with(CastOp::create(*importer, value, to,
                             matters ? std::optional(mode) : std::nullopt));
}

Expr Expr::cast(ElementType to, Overflow mode) const {
  return cast(mlirTypeOf(value.getContext(), to), mode);
}

Expr Expr::bitcast(Type to) const {
  return to == element() ? *this
                         : with(BitcastOp::create(*importer, value, to));
}

Expr Expr::asUnsigned() const {
  return bitcast(importer->getIntegerType(bitWidth(), /*isSigned=*/false));
}

Expr Expr::asSigned() const {
  return is(kSigned) ? *this : bitcast(importer->getIntegerType(bitWidth()));
}

Expr Expr::reshape(ArrayRef<int64_t> to) const {
  return ArrayRef<int64_t>(shape()) == to
             ? *this
             : with(ReshapeOp::create(*importer, value, to));
}

Expr Expr::broadcast(ArrayRef<int64_t> to) const {
  return ArrayRef<int64_t>(shape()) == to
             ? *this
             : with(BroadcastToOp::create(*importer, value, to));
}

Expr Expr::transpose(ArrayRef<int64_t> permutation) const {
  return ArrayRef<int64_t>(firstAxes(shape().size())) == permutation
             ? *this
             : with(TransposeOp::create(*importer, value, permutation));
}

Expr Expr::slice(int64_t axis, int64_t start, int64_t stop,
                 int64_t step) const {
  Axes extents = shape();
  if (start == 0 && step == 1 && axis < std::ssize(extents) &&
      stop == extents[axis])
    return *this;
  return with(SliceOp::create(*importer, value, Axes{start}, Axes{stop},
                              step == 1 ? Axes() : Axes{step}, Axes{axis}));
}

Expr Expr::reverse(int64_t axis) const {
  return with(
      SliceOp::create(*importer, value, Axes(), Axes(), Axes{-1}, Axes{axis}));
}

Expr Expr::gather(int64_t axis, Expr indices) const {
  return with(GatherOp::create(*importer, value, indices.value, axis));
}

Expr Expr::concat(int64_t axis, Expr next) const {
  return with(ConcatOp::create(*importer, ValueList{value, next.value}, axis));
}

Expr Expr::place(ArrayRef<int64_t> axes, int64_t rank) const {
  Axes extents = shape();
  if (extents.empty())
    return *this;
  Axes order = firstAxes(axes.size());
  llvm::sort(order, [&](int64_t a, int64_t b) { return axes[a] < axes[b]; });
  Expr sorted = transpose(order);
  if (axes.empty() || axes[order.front()] == rank - std::ssize(axes))
    return sorted;
  Axes spread(rank, 1);
  for (auto [axis, extent] : llvm::zip(axes, extents))
    spread[axis] = extent;
  if (isStatic(spread))
    return sorted.reshape(spread);
  Expr own = with(ShapeOfOp::create(*importer, value));
  ValueList pieces(rank, own.like(1).reshape({1}));
  for (auto [from, axis] : llvm::enumerate(axes))
    pieces[axis] = own.slice(0, from, from + 1);
  Value shape = ConcatOp::create(*importer, pieces, 0);
  return with(ReshapeOp::create(*importer, sorted.value, shape));
}

std::string SourceOp::text(StringRef name) const {
  std::string printed;
  if (Attribute attribute = op->getAttr(name))
    llvm::raw_string_ostream(printed) << attribute;
  return printed;
}

std::string SourceOp::keyword(StringRef name) const {
  std::string printed = text(name);
  StringRef trimmed = StringRef(printed).rtrim("> \"");
  return trimmed.substr(trimmed.find_last_of("< \"") + 1).str();
}

void SourceOp::requireEqualExtents(OperandAxis one, OperandAxis other) const {
  auto extentOf = [&](OperandAxis place) {
    return (*this)[place.operand].shape()[place.axis];
  };
  bool areStatic = extentOf(one) != kDynamic && extentOf(other) != kDynamic;
  bool areSame = operands[one.operand] == operands[other.operand] &&
                 one.axis == other.axis;
  if (areSame || (areStatic && extentOf(one) == extentOf(other)))
    return;
  std::string mismatch =
      fmt::format("axis {} of operand {} and axis {} of operand {} differ in "
                  "extent",
                  one.axis, one.operand, other.axis, other.operand);
  if (areStatic)
    importer.refuse(mismatch);
  else
    createExtentCheck(importer, operands[one.operand], one.axis,
                      operands[other.operand], other.axis, mismatch);
}

void SourceOp::requireEqualShapes() const {
  std::optional<size_t> first;
  for (auto [operand, type] : llvm::enumerate(op->getOperandTypes())) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    if (!tensor || tensor.getRank() == 0)
      continue;
    first = first.value_or(operand);
    for (int64_t axis : firstAxes(tensor.getRank()))
      requireEqualExtents({*first, axis}, {operand, axis});
  }
}

} // namespace pleat
