#include "passes/lower/emit/ArithTracer.h"

#include "dialect/Constants.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace pleat {

ArithTracer::ArithTracer(func::FuncOp function, Globals &globals,
                         const LowerOptions &options)
    : ArithTracer(function.front(), function.getLoc(), globals, options) {
  this->function = function;
}

ArithTracer::ArithTracer(Block &entry, Location location, Globals &globals,
                         const LowerOptions &options)
    : ImplicitLocOpBuilder(location, location.getContext()), globals(globals),
      options(options), entry(&entry) {
  setInsertionPointToEnd(&entry);
}

Value ArithTracer::constant(TypedAttr attribute) {
  Value &value = constants[attribute];
  if (!value) {
    auto top = OpBuilder::atBlockBegin(entry);
    value = arith::ConstantOp::create(top, entry->getParentOp()->getLoc(),
                                      attribute);
  }
  return value;
}

Value ArithTracer::valueOf(const Symbol &symbol) {
  if (!symbol.isLiteral())
    return Value::getFromOpaquePointer(symbol.handle);
  return constant(
      makeSplat(registerType(getContext(), symbol.type()), symbol.literal));
}

SmallVector<Value> ArithTracer::valuesOf(const Symbols &symbols) {
  return llvm::map_to_vector(symbols,
                             [&](const Symbol &s) { return valueOf(s); });
}

Symbol ArithTracer::symbolOf(Value value, ElementType type) {
  if (auto known = value.getDefiningOp<arith::ConstantOp>())
    return Symbol::of({type, splatOf(known.getValue())->bits});
  return {this, value.getAsOpaquePointer(), {type, 0}};
}

Symbols ArithTracer::symbolsOf(ValueRange values, const Symbols &like) {
  Symbols symbols;
  for (auto [value, model] : llvm::zip(values, like))
    symbols.push_back(symbolOf(value, model.type()));
  return symbols;
}

Value ArithTracer::indexValue(const Index &index) {
  if (std::optional<int64_t> literal = literalOf(index))
    return constant(getIndexAttr(*literal));
  return createOrFold<arith::IndexCastOp>(getIndexType(), valueOf(index.rep));
}

OpFoldResult ArithTracer::mixedIndex(const Index &index) {
  if (std::optional<int64_t> literal = literalOf(index))
    return getIndexAttr(*literal);
  return indexValue(index);
}

Index ArithTracer::indexOf(OpFoldResult index) {
  if (std::optional<int64_t> literal = getConstantIntValue(index))
    return *literal;
  return Index::from(symbolOf(
      createOrFold<arith::IndexCastOp>(getI64Type(), cast<Value>(index)),
      ElementType::I64));
}

Value ArithTracer::applyToIntegers(Primitive primitive, bool isSigned, Value a,
                                   Value b) {
  using enum arith::CmpIPredicate;
  switch (primitive) {
  case Primitive::Add:
    return createOrFold<arith::AddIOp>(a, b);
  case Primitive::Sub:
    return createOrFold<arith::SubIOp>(a, b);
  case Primitive::Mul:
    return createOrFold<arith::MulIOp>(a, b);
  case Primitive::MulHigh:
    return isSigned ? arith::MulSIExtendedOp::create(*this, a, b).getHigh()
                    : arith::MulUIExtendedOp::create(*this, a, b).getHigh();
  case Primitive::Div:
    return isSigned ? createOrFold<arith::DivSIOp>(a, b)
                    : createOrFold<arith::DivUIOp>(a, b);
  case Primitive::And:
    return createOrFold<arith::AndIOp>(a, b);
  case Primitive::Or:
    return createOrFold<arith::OrIOp>(a, b);
  case Primitive::Xor:
    return createOrFold<arith::XOrIOp>(a, b);
  case Primitive::Shl:
    return createOrFold<arith::ShLIOp>(a, b);
  case Primitive::Shr:
    return isSigned ? createOrFold<arith::ShRSIOp>(a, b)
                    : createOrFold<arith::ShRUIOp>(a, b);
  case Primitive::Eq:
    return createOrFold<arith::CmpIOp>(eq, a, b);
  case Primitive::Ne:
    return createOrFold<arith::CmpIOp>(ne, a, b);
  case Primitive::Lt:
    return createOrFold<arith::CmpIOp>(isSigned ? slt : ult, a, b);
  case Primitive::Le:
    return createOrFold<arith::CmpIOp>(isSigned ? sle : ule, a, b);
  default:
    llvm_unreachable("not an integer primitive");
  }
}

Value ArithTracer::applyToFloats(Primitive primitive, ValueRange x) {
  using enum arith::CmpFPredicate;
  switch (primitive) {
  case Primitive::Add:
    return arith::AddFOp::create(*this, x[0], x[1]);
  case Primitive::Sub:
    return arith::SubFOp::create(*this, x[0], x[1]);
  case Primitive::Mul:
    return arith::MulFOp::create(*this, x[0], x[1]);
  case Primitive::Div:
    return arith::DivFOp::create(*this, x[0], x[1]);
  case Primitive::Eq:
    return arith::CmpFOp::create(*this, OEQ, x[0], x[1]);
  case Primitive::Ne:
    return arith::CmpFOp::create(*this, UNE, x[0], x[1]);
  case Primitive::Lt:
    return arith::CmpFOp::create(*this, OLT, x[0], x[1]);
  case Primitive::Le:
    return arith::CmpFOp::create(*this, OLE, x[0], x[1]);
  case Primitive::Neg:
    return arith::NegFOp::create(*this, x[0]);
  case Primitive::Abs:
    return math::AbsFOp::create(*this, x[0]);
  case Primitive::Sqrt:
    return math::SqrtOp::create(*this, x[0]);
  case Primitive::Fma:
    return math::FmaOp::create(*this, x[0], x[1], x[2]);
  default:
    llvm_unreachable("not a float primitive");
  }
}

Value ArithTracer::convertValue(Value x, ElementType from, ElementType to) {
  Type type = registerType(getContext(), to);
  bool widens =
      type.getIntOrFloatBitWidth() > x.getType().getIntOrFloatBitWidth();
  if (type == x.getType())
    return x;
  if (isFloat(from) && isFloat(to))
    return widens ? arith::ExtFOp::create(*this, type, x).getResult()
                  : arith::TruncFOp::create(*this, type, x).getResult();
  if (isFloat(from))
    return isSigned(to) ? arith::FPToSIOp::create(*this, type, x).getResult()
                        : arith::FPToUIOp::create(*this, type, x).getResult();
  if (isFloat(to))
    return isSigned(from) ? arith::SIToFPOp::create(*this, type, x).getResult()
                          : arith::UIToFPOp::create(*this, type, x).getResult();
  if (!widens)
    return arith::TruncIOp::create(*this, type, x);
  return isSigned(from) ? arith::ExtSIOp::create(*this, type, x).getResult()
                        : arith::ExtUIOp::create(*this, type, x).getResult();
}

std::optional<Symbol> ArithTracer::emulate(Primitive primitive,
                                           std::span<const Symbol> x) {
  auto emulateFma = [&]<class T>(T) {
    using N = Num<Traced, T>;
    return formula::emulatedFma(N::from(x[0]), N::from(x[1]), N::from(x[2]))
        .rep;
  };
  if (primitive == Primitive::Fma) {
    if (x[0].type() == ElementType::F32 && !options.hasFma)
      return emulateFma(float{});
    if (x[0].type() == ElementType::F64 && !options.fusesDoubles())
      return emulateFma(double{});
  }
  // LLVM turns a constant divisor into a multiplication, which is faster still.
  if (primitive != Primitive::Div || !options.hasVectorDivision ||
      x[1].isLiteral())
    return std::nullopt;
  return visitType(x[0].type(), [&]<class T>(T) -> std::optional<Symbol> {
    using N = Num<Traced, T>;
    if constexpr (Integer<N> && sizeof(T) < 8)
      return formula::divideAsFloats(N::from(x[0]), N::from(x[1])).rep;
    return std::nullopt;
  });
}

Symbol ArithTracer::apply(Primitive primitive, ElementType result,
                          std::span<const Symbol> operands) {
  if (std::optional<Symbol> emulated = emulate(primitive, operands))
    return *emulated;
  ElementType type = operands.front().type();
  SmallVector<Value> x = valuesOf({operands.begin(), operands.end()});
  // Upstream's folders look for a constant on the right.
  using enum Primitive;
  if (operands.front().isLiteral() &&
      llvm::is_contained({Add, Mul, And, Or, Xor}, primitive))
    std::swap(x[0], x[1]);
  Value value;
  if (primitive == Primitive::Select)
    value =
        x[1] == x[2] ? x[1] : arith::SelectOp::create(*this, x[0], x[1], x[2]);
  else if (primitive == Primitive::Convert)
    value = convertValue(x[0], type, result);
  else if (primitive == Primitive::Bitcast)
    value = registerType(getContext(), result) == x[0].getType()
                ? x[0]
                : arith::BitcastOp::create(
                      *this, registerType(getContext(), result), x[0]);
  else if (isa<FloatType>(x[0].getType()))
    value = applyToFloats(primitive, x);
  else
    value = applyToIntegers(primitive, isSigned(type), x[0], x[1]);
  return symbolOf(value, result);
}

Symbols ArithTracer::when(Condition condition, const Symbols &otherwise,
                          function_ref<Symbols()> taken) {
  if (condition.rep.isLiteral())
    return condition.rep.literal.as<bool>() ? taken() : otherwise;

  // Only what the branch changes becomes a result of it.
  auto body = std::make_unique<Block>();
  Symbols results;
  {
    InsertionGuard guard(*this);
    setInsertionPointToEnd(body.get());
    results = taken();
  }
  Symbols changed;
  Symbols unchanged;
  for (auto [result, fallback] : llvm::zip_equal(results, otherwise)) {
    if (result != fallback) {
      changed.push_back(result);
      unchanged.push_back(fallback);
    }
  }
  SmallVector<Value> values = valuesOf(changed);
  auto branch =
      scf::IfOp::create(*this, ValueRange(values).getTypes(),
                        valueOf(condition.rep), /*addThenBlock=*/false,
                        /*addElseBlock=*/!values.empty());
  branch.getThenRegion().push_back(body.release());
  InsertionGuard guard(*this);
  setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(*this, values);
  if (!values.empty()) {
    setInsertionPointToEnd(branch.elseBlock());
    scf::YieldOp::create(*this, valuesOf(unchanged));
  }
  unsigned next = 0;
  for (auto [result, fallback] : llvm::zip_equal(results, otherwise))
    if (result != fallback)
      result = symbolOf(branch.getResult(next++), result.type());
  return results;
}

Symbol ArithTracer::branch(Symbol condition, absl::FunctionRef<Symbol()> taken,
                           Symbol otherwise) {
  return when(Condition::from(condition), {otherwise},
              [&] { return Symbols{taken()}; })
      .front();
}

Symbols
ArithTracer::repeat(Index begin, Index end, const Symbols &initial,
                    function_ref<Symbols(Index, const Symbols &)> body) {
  if (literalOf(begin) == 0 && literalOf(end) == 1)
    return body(0, initial);
  auto loop = scf::ForOp::create(
      *this, indexValue(begin), indexValue(end), indexValue(1),
      valuesOf(initial), [](OpBuilder &, Location, Value, ValueRange) {});
  InsertionGuard guard(*this);
  setInsertionPointToEnd(loop.getBody());
  Symbols next = body(indexOf(loop.getInductionVar()),
                      symbolsOf(loop.getRegionIterArgs(), initial));
  scf::YieldOp::create(*this, valuesOf(next));
  return symbolsOf(loop.getResults(), initial);
}

Symbols ArithTracer::loop(const Symbols &initial,
                          absl::FunctionRef<Symbol(const Symbols &)> goOn,
                          absl::FunctionRef<Symbols(const Symbols &)> advance) {
  SmallVector<Value> first = valuesOf(initial);
  auto loop = scf::WhileOp::create(*this, ValueRange(first).getTypes(), first,
                                   nullptr, nullptr);
  InsertionGuard guard(*this);
  setInsertionPointToEnd(loop.getBeforeBody());
  Symbol condition = goOn(symbolsOf(loop.getBeforeArguments(), initial));
  scf::ConditionOp::create(*this, valueOf(condition),
                           loop.getBeforeArguments());
  setInsertionPointToEnd(loop.getAfterBody());
  scf::YieldOp::create(
      *this, valuesOf(advance(symbolsOf(loop.getAfterArguments(), initial))));
  return symbolsOf(loop.getResults(), initial);
}

Symbol ArithTracer::read(ElementType type, const void *table, int64_t size,
                         Symbol index) {
  memref::GlobalOp global = globals.constant(table, type, table, size);
  Value memory =
      memref::GetGlobalOp::create(*this, global.getType(), global.getName());
  return symbolOf(
      memref::LoadOp::create(*this, memory, indexValue(Index::from(index))),
      type);
}

Symbol ArithTracer::call(std::string_view function,
                         std::span<const Symbol> operands) {
  SmallVector<Value> values = valuesOf({operands.begin(), operands.end()});
  func::FuncOp callee = globals.declare(
      function, getFunctionType(ValueRange(values).getTypes(), getF64Type()));
  return symbolOf(func::CallOp::create(*this, callee, values).getResult(0),
                  ElementType::F64);
}

Value ArithTracer::stackSlot(MemRefType type) {
  auto top = OpBuilder::atBlockBegin(entry);
  return memref::AllocaOp::create(top, getLoc(), type);
}

} // namespace pleat
