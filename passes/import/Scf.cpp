#include "passes/import/Scf.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace pleat {
namespace {

constexpr int64_t kMaxUnrolledTrips = 32;

/// `scf` needs the very type, where pleat ops take a scalar for a tensor.
Value withExactType(Expr x, Type type) {
  Importer &importer = *x.importer;
  Value value = x.cast(getElementTypeOrSelf(type));
  if (value.getType() == type)
    return value;
  if (!isa<TensorType>(type))
    return tensor::ExtractOp::create(importer, value, ValueRange());
  if (!isa<TensorType>(value.getType()))
    return BroadcastToOp::create(importer, value, Axes());
  return tensor::CastOp::create(importer, type, value);
}

Value asCondition(Expr x) { return withExactType(x, x.importer->getI1Type()); }

} // namespace

Mapped repeatWhile(Importer &importer, ValueRange initial,
                   function_ref<Expr(ValueRange)> goesOn,
                   function_ref<Mapped(ValueRange)> step) {
  auto loop = scf::WhileOp::create(importer, initial.getTypes(), initial,
                                   nullptr, nullptr);
  OpBuilder::InsertionGuard guard(importer);
  importer.setInsertionPointToEnd(loop.getBeforeBody());
  Value condition = asCondition(goesOn(loop.getBeforeArguments()));
  scf::ConditionOp::create(importer, condition, loop.getBeforeArguments());

  importer.setInsertionPointToEnd(loop.getAfterBody());
  PLEAT_TRY_ASSIGN(ValueList next, step(loop.getAfterArguments()));
  for (auto [value, first] : llvm::zip_equal(next, initial))
    value = withExactType({importer, value}, first.getType());
  scf::YieldOp::create(importer, next);
  return ValueList(loop.getResults());
}

Mapped repeat(Importer &importer, Size count, ValueRange initial,
              function_ref<Mapped(Size, ValueRange)> step) {
  ValueList carried = initial;
  if (count.isLiteral() && count.asExtent() <= kMaxUnrolledTrips) {
    for (int64_t trip = 0; trip < count.asExtent(); ++trip) {
      PLEAT_TRY_ASSIGN(carried, step(trip, carried));
    }
    return carried;
  }

  // The counter is carried last.
  carried.push_back(Expr::index(importer, 0));
  auto goesOn = [&](ValueRange now) {
    return Expr(importer, now.back()) < count;
  };
  auto countedStep = [&](ValueRange now) -> Mapped {
    Size trip(importer, now.back());
    PLEAT_TRY_ASSIGN(ValueList next, step(trip, now.drop_back()));
    next.push_back((trip + 1).asValue(importer));
    return next;
  };
  PLEAT_TRY_ASSIGN(carried,
                   repeatWhile(importer, carried, goesOn, countedStep));
  carried.pop_back();
  return carried;
}

Mapped choose(Expr condition, TypeRange types, function_ref<Mapped()> ifTrue,
              function_ref<Mapped()> ifFalse) {
  Importer &importer = *condition.importer;
  auto choice = scf::IfOp::create(importer, types, asCondition(condition),
                                  /*addThenBlock=*/true, /*addElseBlock=*/true);
  OpBuilder::InsertionGuard guard(importer);
  for (auto [block, compute] : {std::pair(choice.thenBlock(), ifTrue),
                                std::pair(choice.elseBlock(), ifFalse)}) {
    importer.setInsertionPointToEnd(block);
    PLEAT_TRY_ASSIGN(ValueList results, compute());
    for (auto [value, type] : llvm::zip_equal(results, types))
      value = withExactType({importer, value}, type);
    scf::YieldOp::create(importer, results);
  }
  return ValueList(choice.getResults());
}

Expr withDynamicExtent(Expr x, int64_t axis) {
  Axes shape = x.shape();
  shape[axis] = kDynamic;
  return x.with(withExactType(x, RankedTensorType::get(shape, x.element())));
}

} // namespace pleat
