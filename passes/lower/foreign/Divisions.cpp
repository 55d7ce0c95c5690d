#include "passes/lower/foreign/Divisions.h"

#include "dialect/Types.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace pleat {
namespace {

enum class Division : uint8_t { Unsigned, SignedQuotient, SignedRemainder };

std::optional<Division> divisionOf(Operation *op) {
  return llvm::StringSwitch<std::optional<Division>>(
             op->getName().getStringRef())
      .Cases({"arith.divui", "arith.ceildivui", "arith.remui", "index.divu",
              "index.ceildivu", "index.remu", "llvm.udiv", "llvm.urem"},
             Division::Unsigned)
      .Cases({"arith.divsi", "arith.ceildivsi", "arith.floordivsi",
              "index.divs", "index.ceildivs", "index.floordivs", "llvm.sdiv"},
             Division::SignedQuotient)
      .Cases({"arith.remsi", "index.rems", "llvm.srem"},
             Division::SignedRemainder)
      .Default(std::nullopt);
}

unsigned widthOf(Type type) {
  return type.isIndex() ? IndexType::kInternalStorageBitWidth
                        : type.getIntOrFloatBitWidth();
}

} // namespace

bool isRiskyDivision(Operation *op) {
  if (!divisionOf(op) || op->use_empty())
    return false;
  APInt divisor;
  return !matchPattern(op->getOperand(1), m_ConstantInt(&divisor)) ||
         divisor.isZero() || divisor.isAllOnes();
}

DivisionGuard::DivisionGuard(ArithTracer &emit, Status &status, Operation *op)
    : emit(emit), status(status) {
  op->walk([&](Operation *inner) {
    if (isRiskyDivision(inner) &&
        inner->getResult(0).getType().isSignlessIntOrIndex())
      divisions.push_back(inner);
  });
  if (divisions.empty())
    return;
  slot = emit.stackSlot(MemRefType::get({}, emit.getI32Type()));
  memref::StoreOp::create(emit, emit.constant(emit.getI32IntegerAttr(0)), slot);
}

void DivisionGuard::protect(const IRMapping &copies) {
  for (auto [number, division] : llvm::enumerate(divisions))
    protect(copies.lookup(division), number * kFailures);
}

void DivisionGuard::protect(Operation *copy, int32_t firstCode) {
  ImplicitLocOpBuilder builder(copy->getLoc(), copy);
  Value dividend = copy->getOperand(0);
  Value divisor = copy->getOperand(1);
  unsigned width = widthOf(divisor.getType());
  auto number = [&](const APInt &value) -> Value {
    return arith::ConstantOp::create(
        builder, builder.getIntegerAttr(divisor.getType(), value));
  };
  auto code = [&](int32_t value) -> Value {
    return arith::ConstantOp::create(builder, builder.getI32IntegerAttr(value));
  };
  auto equal = [&](Value a, Value b) -> Value {
    return arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, a, b);
  };

  Value wouldTrap = equal(divisor, number(APInt::getZero(width)));
  Value failure = arith::SelectOp::create(
      builder, wouldTrap, code(firstCode + kZeroDivisor), code(0));
  if (divisionOf(copy) != Division::Unsigned) {
    Value isLowest = equal(dividend, number(APInt::getSignedMinValue(width)));
    Value isMinusOne = equal(divisor, number(APInt::getAllOnes(width)));
    Value overflows = arith::AndIOp::create(builder, isLowest, isMinusOne);
    wouldTrap = arith::OrIOp::create(builder, wouldTrap, overflows);
    // The remainder is 0, which dividing by 1 gives too.
    if (divisionOf(copy) == Division::SignedQuotient)
      failure = arith::SelectOp::create(builder, overflows,
                                        code(firstCode + kOverflow), failure);
  }
  copy->setOperand(1,
                   arith::SelectOp::create(builder, wouldTrap,
                                           number(APInt(width, 1)), divisor));

  Value earlier = memref::LoadOp::create(builder, slot, ValueRange());
  Value first = arith::SelectOp::create(builder, equal(earlier, code(0)),
                                        failure, earlier);
  memref::StoreOp::create(builder, first, slot);
}

void DivisionGuard::check() {
  if (divisions.empty())
    return;
  auto code = Num<Traced, int32_t>::from(emit.symbolOf(
      memref::LoadOp::create(emit, slot, ValueRange()), ElementType::I32));
  Location location = emit.getLoc();
  int32_t firstCode = 0;
  for (Operation *division : divisions) {
    emit.setLoc(division->getLoc());
    StringRef name = division->getName().getStringRef();
    status.check(code == firstCode + kZeroDivisor, FaultKind::DivisionByZero,
                 [&](Holes &) { return wording::zeroDivisor(name); });
    std::string type = toString(division->getResult(0).getType());
    if (divisionOf(division) == Division::SignedQuotient)
      status.check(
          code == firstCode + kOverflow, FaultKind::Overflow,
          [&](Holes &) { return wording::quotientOverflows(name, type); });
    firstCode += kFailures;
  }
  emit.setLoc(location);
}

} // namespace pleat
