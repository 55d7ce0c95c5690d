#include "passes/layout/Buffers.h"

#include "passes/import/Moves.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace pleat {
namespace {

/// Such an op writes its first operand into its second.
bool isInsertion(Operation *op) {
  return isa<tensor::InsertOp, tensor::InsertSliceOp>(op);
}

/// Whether it is a `linalg.fill`, or a cast of one.
bool isFill(Operation *op) {
  if (auto conversion = dyn_cast<tensor::CastOp>(op))
    op = conversion.getSource().getDefiningOp();
  return isa_and_present<linalg::FillOp>(op);
}

} // namespace

bool Buffers::isUndefined(Value value) const {
  return value.getDefiningOp<tensor::EmptyOp>() || undefined.contains(value);
}

bool Buffers::onlyMovesUndefined(Operation *op) const {
  auto bringsElements = [&](OpOperand &use) {
    return isMoved(use) && !isUndefined(use.get());
  };
  // A body may yield an element from outside.
  return op->getNumRegions() == 0 && op->getNumOperands() != 0 &&
         isUndefined(op->getOperand(0)) && onlyMovesElements(op) &&
         llvm::none_of(op->getOpOperands(), bringsElements);
}

/// Directly, or after a cast.
bool Buffers::isWrittenAtRunTime(Value value) const {
  auto writes = [&](OpOperand &use) {
    auto user = dyn_cast<DestinationStyleOpInterface>(use.getOwner());
    return user && user.isDpsInit(&use) && !analysis.isCandidate(user);
  };
  return llvm::any_of(value.getUses(), [&](OpOperand &use) {
    auto conversion = dyn_cast<tensor::CastOp>(use.getOwner());
    return conversion ? llvm::any_of(conversion->getUses(), writes)
                      : writes(use);
  });
}

int64_t Buffers::countOf(Value value) {
  if (std::optional<int64_t> count = staticCountOf(value.getType()))
    return *count;
  std::optional<KnownValue> known = analysis.facts.lookup(value);
  if (!known || !known->fact.value.isNode())
    return 0;
  return analysis.folding.values.graph[known->fact.value.index].count;
}

int64_t Buffers::unwrittenIn(Value value) {
  return isUndefined(value) ? countOf(value) : partlyWritten.lookup(value);
}

/// It assumes that no two insertions overlap, and so may count too few.
int64_t Buffers::countUnwritten(OpResult result) {
  Operation *op = result.getOwner();
  if (op->getNumOperands() == 0 || !onlyMovesElements(op))
    return 0;
  Value source = op->getOperand(0);
  if (isInsertion(op))
    return unwrittenIn(op->getOperand(1)) - countOf(source);
  bool isRearranged =
      partlyWritten.contains(source) && countOf(result) == countOf(source);
  return isRearranged ? unwrittenIn(source) : 0;
}

std::optional<StringRef> Buffers::whyNotWritten(OpResult result) {
  Operation *op = result.getOwner();
  if (isa<tensor::EmptyOp>(op) || onlyMovesUndefined(op)) {
    undefined.insert(result);
    return "";
  }
  if (isFill(op) && isWrittenAtRunTime(result))
    return "it fills the buffer that a run-time op writes to";

  int64_t unwritten = countUnwritten(result);
  if (unwritten <= 0)
    return std::nullopt;
  ElementType type = elementTypeOf(result.getType()).value_or(ElementType::I64);
  if (unwritten <= kSmallConstantBytes / byteWidth(type))
    return std::nullopt;
  partlyWritten[result] = unwritten;
  return "over 4 KiB of its result are undefined";
}

} // namespace pleat
