// Matrix products.
#include "onnx/ops/Rules.h"

namespace pleat::onnx {
namespace {

using enum ElementType;

absl::Status matMulRule(Call &call) {
  ONNX_CHECK(call.expectSameType(0, 1));
  ONNX_LET(shape, productShape(call, call.shape(0), call.shape(1)));
  call.result(call.in(0).type, shape, [](Emitter &e) {
    e.checkTotals();
    return e.narrow(e.in(0).widened().matmul(e.in(1).widened()));
  });
  return absl::OkStatus();
}

absl::Status gemmRule(Call &call) {
  if (call.rank(0) != 2 || call.rank(1) != 2)
    return call.mismatch();
  double alpha = call.floatAttribute("alpha").value_or(1);
  double beta = call.floatAttribute("beta").value_or(1);
  auto orderOf = [&](const char *flag) {
    return call.flagAttribute(flag) ? Ints{1, 0} : Ints{0, 1};
  };
  Ints a = orderOf("transA"), b = orderOf("transB");
  call.leaveUnlessFloat();
  if (call.shape(0)[a[1]] == 0 && beta != 1)
    call.dispute("whether beta counts when the product is empty");
  ONNX_LET(shape, productShape(call, {call.shape(0)[a[0]], call.shape(0)[a[1]]},
                               {call.shape(1)[b[0]], call.shape(1)[b[1]]}));
  call.result(call.in(0).type, shape, [=](Emitter &e) {
    auto scaled = [](const Expr &x, double by) { return by == 1 ? x : x * by; };
    Expr left = e.in(0).transpose(a).widened();
    Expr right = e.in(1).transpose(b).widened();
    Expr sum = scaled(left.matmul(right), alpha);
    if (e.has(2) && beta != 0)
      sum = sum + scaled(e.in(2).widened(), beta);
    return e.narrow(sum);
  });
  return absl::OkStatus();
}

/// Nothing unless both operands have a rank.
absl::StatusOr<std::optional<Shape>>
productShapeIfRanked(Call &call, const Value &left, const Value &right) {
  if (!left.shape || !right.shape)
    return std::optional<Shape>();
  ONNX_LET(shape, productShape(call, *left.shape, *right.shape));
  return std::optional(shape);
}

absl::Status integerProduct(Call &call) {
  ONNX_LET(shape, productShapeIfRanked(call, call.in(0), call.in(1)));
  Value &result = call.result(toDataType(I32), shape);
  if (!shape || (call.has(2) && !call.in(2).shape))
    return absl::OkStatus();
  result.translation = [](Emitter &e) {
    Expr left = e.in(0).cast(I32);
    Expr right = e.in(1).cast(I32);
    // A vector of zero points has one for each row on the left, and for each
    // column on the right.
    if (e.has(2)) {
      bool isByRow = e.rank(2) == 1 && e.rank(0) > 1;
      left = left - (isByRow ? e.in(2).column(1) : e.in(2)).cast(I32);
    }
    if (e.has(3))
      right = right - e.in(3).cast(I32);
    return left.matmul(right);
  };
  return absl::OkStatus();
}

absl::Status quantizedProduct(Call &call) {
  ONNX_LET(shape, productShapeIfRanked(call, call.in(0), call.in(3)));
  call.result(call.in(7).type, shape);
  return absl::OkStatus();
}

} // namespace

absl::StatusOr<Shape> productShape(Call &call, const Shape &left,
                                   const Shape &right) {
  if (left.empty() || right.empty() ||
      !mayEqual(left.back(), right.end()[right.size() == 1 ? -1 : -2]))
    return malformed("cannot multiply {} by {}", describe(left),
                     describe(right));
  auto batchOf = [](const Shape &shape) {
    return Shape(shape.begin(), shape.end() - (shape.size() == 1 ? 1 : 2));
  };
  ONNX_LET(shape, call.symbols.broadcast(batchOf(left), batchOf(right)));
  if (left.size() > 1)
    shape.push_back(left.end()[-2]);
  if (right.size() > 1)
    shape.push_back(right.back());
  call.addWork(shape, left.back());
  return shape;
}

void addProductRules(Rules &rules) {
  addHeavyRule(rules, {"MatMul"}, {2, 2, 2, matMulRule});
  addHeavyRule(rules, {"Gemm"}, {2, 3, 2, gemmRule});
  addHeavyRule(rules, {"MatMulInteger"}, {2, 4, 0, integerProduct});
  addShapeRule(rules, {"QLinearMatMul"}, {8, 8, 0, quantizedProduct});
}

} // namespace pleat::onnx
