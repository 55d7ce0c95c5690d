// The ops of `index`. Most are those of `arith` under other names.
#include "passes/import/arith/Arith.h"

#include "dialect/Constants.h"

#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace pleat {
namespace {

/// Unlike those of `arith`, these casts also take a type that has a sign, which
/// they ignore.
template <Reading reading>
Mapped castIndex(const ArithOp &x) {
  Expr given = readAs(x[0].is(kBool) ? x[0] : x[0].asSigned(), reading);
  return ValueList{x.givesBool() ? x.write(given)
                                 : given.cast(x.resultElement())};
}

Mapped compareIndices(const ArithOp &x) {
  StringRef predicate = stringifyEnum(cast<index::CmpOp>(x.op).getPred());
  return compareIntegers(x, *arith::symbolizeCmpIPredicate(predicate));
}

Mapped widthOfIndex(const ArithOp &x) {
  return ValueList{x.number(IndexType::kInternalStorageBitWidth)};
}

StringRef arithNameOf(StringRef name) {
  static const llvm::StringMap<StringRef> names = {
      {"index.add", "arith.addi"},
      {"index.and", "arith.andi"},
      {"index.ceildivs", "arith.ceildivsi"},
      {"index.ceildivu", "arith.ceildivui"},
      {"index.divs", "arith.divsi"},
      {"index.divu", "arith.divui"},
      {"index.floordivs", "arith.floordivsi"},
      {"index.maxs", "arith.maxsi"},
      {"index.maxu", "arith.maxui"},
      {"index.mins", "arith.minsi"},
      {"index.minu", "arith.minui"},
      {"index.mul", "arith.muli"},
      {"index.or", "arith.ori"},
      {"index.rems", "arith.remsi"},
      {"index.remu", "arith.remui"},
      {"index.shl", "arith.shli"},
      {"index.shrs", "arith.shrsi"},
      {"index.shru", "arith.shrui"},
      {"index.sub", "arith.subi"},
      {"index.xor", "arith.xori"},
  };
  return names.lookup(name);
}

Mapped mapAsArith(const ArithOp &x) {
  using namespace index;
  if (isa<CeilDivSOp, CeilDivUOp, DivSOp, DivUOp, FloorDivSOp, RemSOp, RemUOp>(
          x.op))
    PLEAT_TRY(checkDivisor(x, x[1]));
  return arithRule(arithNameOf(x.op->getName().getStringRef()))(x);
}

} // namespace

ArithRule indexRule(StringRef name) {
  return llvm::StringSwitch<ArithRule>(name)
      .Case("index.casts", castIndex<kAsSigned>)
      .Case("index.castu", castIndex<kAsUnsigned>)
      .Case("index.cmp", compareIndices)
      .Case("index.sizeof", widthOfIndex)
      .Default(arithNameOf(name).empty() ? nullptr : mapAsArith);
}

bool isPositiveConstant(Value value) {
  std::optional<Element> known = splatOf(value);
  return known && known->toIndex() > 0;
}

absl::Status checkDivisor(const ArithOp &x, Expr divisor) {
  // In the lowering, a float sum would go in another order than it folds in.
  auto nest = dyn_cast_if_present<linalg::LinalgOp>(x.op->getParentOp());
  bool mayBeInSum = nest && nest.getNumReductionLoops() != 0;
  if (x.importer.purpose == Importer::Purpose::FoldInPlace || mayBeInSum ||
      isPositiveConstant(divisor))
    return absl::OkStatus();
  return unsupported("the lowering guards its divisor");
}

absl::Status checkPlaceOfIndexOp(const ArithOp &x) {
  Operation *parent = x.op->getParentOp();
  if (x.importer.purpose == Importer::Purpose::Run && parent &&
      isa_and_present<scf::SCFDialect>(parent->getDialect()))
    return unsupported("its result may be an operand of an affine op");
  return absl::OkStatus();
}

} // namespace pleat
