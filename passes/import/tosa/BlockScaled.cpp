// TOSA's ops on the MX formats, in which each block along the last axis shares
// one scale. They follow the draft of TOSA 1.1.
#include "passes/import/Expansions.h"
#include "passes/import/tosa/Tosa.h"
#include "semantics/types/Element.h"

#include <cmath>

using namespace mlir;

namespace pleat {
namespace {

/// The only `block_size` that the dialect has.
constexpr int64_t kScaledBlockSize = 32;

absl::Status checkRanked(const SourceOp &x) {
  if (llvm::any_of(x.operands.getTypes(), llvm::IsaPred<UnrankedTensorType>))
    return unsupported("it has an unranked operand");
  return absl::OkStatus();
}

/// One scale for each element of `data`.
Expr scalesOfElements(Expr scales, Expr data) {
  Axes blocks(data.rank(), 1);
  blocks.back() = kScaledBlockSize;
  return data.with(
      ExpandBlocksOp::create(*data.importer, scales.value, data.value, blocks));
}

Expr applyScales(Expr data, Expr scales) {
  return data.widen() * scalesOfElements(scales, data).widen();
}

Mapped castFromBlocks(const SourceOp &x) {
  PLEAT_TRY(checkRanked(x));
  if (!isFloat(*elementTypeOf(x.resultElement())))
    return unsupported("TOSA does not define it on this type");
  return ValueList{applyScales(x[0], x[1]).cast(x.resultElement())};
}

/// The least power of two that brings `largest` below the top of the range of
/// `type`. For `f8E4M3FN` it may also reach that top.
Expr scaleOfBlock(Expr largest, ElementType type) {
  double top = Element{type, formatOf(type).largestCode()}.toDouble();
  Expr ratio = largest.cast(ElementType::F64) / top;
  Expr exponentMask = ratio.like(HUGE_VAL).asUnsigned();
  Expr below = (ratio.asUnsigned() & exponentMask).bitcast(ratio.element());
  Expr scale = below * 2;
  if (type == ElementType::F8E4M3FN)
    scale = eq(below, ratio).select(below, scale);
  scale = scale.apply(OpKind::Clamp, 0x1p-127, 0x1p127);
  return expand::isFinite(ratio)
      .select(scale, static_cast<double>(NAN))
      .cast(ElementType::F8E8M0FNU);
}

Mapped castToBlocks(const SourceOp &x) {
  PLEAT_TRY(checkRanked(x));
  if (!x[0].is(kFloats))
    return unsupported("TOSA does not define it on this type");
  Expr numbers = x[0].widen();
  Sizes split = numbers.sizes();
  split.back() = split.back() / kScaledBlockSize;
  split.push_back(kScaledBlockSize);
  Expr largest = numbers.reshapeTo(split)
                     .apply(OpKind::Abs)
                     .reduce(Combiner::Max, numbers.rank());
  Expr scales = scaleOfBlock(largest, *elementTypeOf(x.resultElement()));
  Expr scaled = numbers / scalesOfElements(scales, numbers).widen();
  return ValueList{scaled.cast(x.resultElement()), scales};
}

/// The second factor is transposed, and may have a batch of 1.
Mapped multiplyBlocks(const SourceOp &x) {
  PLEAT_TRY(checkRanked(x));
  if (!isFloat(*elementTypeOf(x.resultElement())))
    return unsupported("TOSA does not define it on this type");
  Expr a = applyScales(x[0], x[1]);
  Expr b = applyScales(x[2], x[3]);
  return ValueList{a.matmul(b.transpose({0, 2, 1})).cast(x.resultElement())};
}

} // namespace

BlockScaledRule tosaBlockScaledRule(StringRef name) {
  return llvm::StringSwitch<BlockScaledRule>(name)
      .Case("cast_from_block_scaled", castFromBlocks)
      .Case("cast_to_block_scaled", castToBlocks)
      .Case("matmul_t_block_scaled", multiplyBlocks)
      .Default(nullptr);
}

} // namespace pleat
