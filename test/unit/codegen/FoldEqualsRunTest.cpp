// Every op of the table, on every type and in every mode, gives the same bits
// and the same fault when folded as when compiled.
#include "codegen/Executable.h"
#include "dialect/Constants.h"
#include "eval/kernels/Direct.h"
#include "passes/fold/Fold.h"
#include "pleat/Dialect.h"
#include "test/unit/Samples.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <gtest/gtest.h>

#include <cfenv>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

using namespace mlir;

namespace pleat {
namespace {

using samples::Column;
using samples::Columns;

/// Flushes subnormals and rounds upward, as a careless caller might.
struct HostileFloatMode {
  HostileFloatMode() {
    std::fesetround(FE_UPWARD);
#ifdef __x86_64__
    _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
  }
  ~HostileFloatMode() { std::fesetenv(FE_DFL_ENV); }
};

struct Outcome {
  Column values;
  std::string fault;
};

std::string nameOf(const TypedOp &op) {
  std::string name(infoOf(op.kind).mnemonic);
  for (int i = 0; i < op.arity(); ++i)
    name += fmt::format(" {}", nameOf(op.operands[i]));
  return fmt::format("{} -> {} {} {}", name, nameOf(op.result),
                     nameOf(op.overflow), nameOf(op.rounding));
}

Column rowOf(const Columns &columns, size_t row) {
  Column operands;
  for (const Column &column : columns)
    operands.push_back(column[row]);
  return operands;
}

/// Overwrites the rows that fault, so that the values of the rest can be seen.
Columns withoutFaults(const TypedOp &op, Columns columns) {
  std::vector<size_t> good;
  std::vector<size_t> bad;
  for (size_t row = 0; row < columns.front().size(); ++row)
    (evaluateScalar(op, rowOf(columns, row)).fault ? bad : good).push_back(row);
  for (Column &column : columns)
    for (size_t row : bad)
      column[row] = column[good[row % good.size()]];
  return columns;
}

class FoldEqualsRun : public testing::TestWithParam<OpInfo> {
protected:
  FoldEqualsRun()
      : context(MLIRContext::Threading::DISABLED), builder(&context) {
    context.loadDialect<PleatDialect, func::FuncDialect>();
  }

  Type typeOf(ElementType element, const MaybeShape &shape) {
    Type type = mlirTypeOf(&context, element);
    return shape ? tensorOf(shape, type) : type;
  }

  /// Its operands are `constants`, or else arguments; scalars without `shape`.
  func::FuncOp addFunction(ModuleOp module, StringRef name, const TypedOp &op,
                           const MaybeShape &shape,
                           const Columns &constants = {}) {
    Location location = builder.getUnknownLoc();
    builder.setInsertionPointToEnd(module.getBody());
    auto function = func::FuncOp::create(builder, location, name,
                                         builder.getFunctionType({}, {}));
    Block *body = function.addEntryBlock();
    builder.setInsertionPointToEnd(body);
    SmallVector<Value> operands;
    for (int i = 0; i < op.arity(); ++i) {
      Type type = typeOf(op.operands[i], shape);
      if (constants.empty()) {
        operands.push_back(body->addArgument(type, location));
        continue;
      }
      std::vector<std::byte> bytes = samples::pack(constants[i]);
      operands.push_back(ConstantOp::create(
          builder, location,
          makeDense(type, {op.operands[i], *shape, {}, bytes.data()})));
    }
    Value result =
        createElementwise(builder, location, op.kind, operands, op.overflow,
                          mlirTypeOf(&context, op.result));
    if (auto quantize = result.getDefiningOp<QuantizeOp>())
      quantize.setRoundingAttr(builder.getAttr<RoundingAttr>(op.rounding));
    func::ReturnOp::create(builder, location, result);
    function.setType(
        builder.getFunctionType(body->getArgumentTypes(), result.getType()));
    return function;
  }

  Outcome fold(const TypedOp &op, const Columns &columns) {
    OwningOpRef<ModuleOp> module = ModuleOp::create(builder.getUnknownLoc());
    func::FuncOp function = addFunction(
        *module, "f", op, Shape{std::ssize(columns.front())}, columns);
    Outcome outcome;
    ScopedDiagnosticHandler handler(
        &context, [&](Diagnostic &d) { outcome.fault = d.str(); });
    HostileFloatMode mode;
    if (failed(foldModule(*module, {.floatFaults = FloatFaults::Ignore,
                                    .foldDequantize = true})))
      return outcome;
    TypedAttr folded =
        constantAttributeOf(function.front().back().getOperand(0));
    if (!folded)
      return {{}, "not folded"};
    Constant constant = *readConstant(folded);
    for (int64_t i = 0; i < constant.count(); ++i)
      outcome.values.push_back(constant.at(i));
    return outcome;
  }

  static Outcome run(const Executable &executable, StringRef name,
                     const Columns &columns, ShapeRef shape) {
    std::vector<std::vector<std::byte>> bytes;
    std::vector<Argument> arguments;
    for (const Column &column : columns)
      arguments.push_back(
          {bytes.emplace_back(samples::pack(column)).data(), shape});
    const Executable::Function &function = *executable.find(name);
    Result result;
    HostileFloatMode mode;
    if (auto fault = executable.call(function, arguments, {&result, 1}))
      return {{}, fault->message};
    return {samples::unpack(function.signature.results[0].element, result.data,
                            columns.front().size())};
  }

  static void expectSame(const Outcome &folded, const Outcome &ran,
                         const Columns &columns) {
    ASSERT_EQ(folded.fault, ran.fault);
    ASSERT_EQ(folded.values.size(), ran.values.size());
    for (size_t row = 0; row < folded.values.size(); ++row)
      ASSERT_TRUE(samples::isSame(folded.values[row], ran.values[row]))
          << "on " << columns.front()[row].toString() << " .. "
          << columns.back()[row].toString() << " it folds to "
          << folded.values[row].toString() << " and runs to "
          << ran.values[row].toString();
  }

  MLIRContext context;
  OpBuilder builder;
};

TEST_P(FoldEqualsRun, InBitsAndFaults) {
  std::vector<TypedOp> variants = samples::variantsOf(GetParam().kind);
  ASSERT_FALSE(variants.empty());
  std::vector<Columns> inputs;
  OwningOpRef<ModuleOp> module = ModuleOp::create(builder.getUnknownLoc());
  for (const TypedOp &op : variants) {
    inputs.push_back(samples::operandsFor(op, 2000));
    addFunction(*module, "loop " + nameOf(op), op,
                Shape{std::ssize(inputs.back().front())});
    addFunction(*module, "scalar " + nameOf(op), op, std::nullopt);
  }
  std::unique_ptr<Executable> executable = Executable::compile(*module);
  ASSERT_TRUE(executable);

  for (auto [op, columns] : llvm::zip_equal(variants, inputs)) {
    std::string name = nameOf(op);
    SCOPED_TRACE(name);
    Shape shape{std::ssize(columns.front())};
    Outcome folded = fold(op, columns);
    expectSame(folded, run(*executable, "loop " + name, columns, shape),
               columns);
    if (!folded.fault.empty()) {
      columns = withoutFaults(op, columns);
      folded = fold(op, columns);
      ASSERT_EQ(folded.fault, "");
      expectSame(folded, run(*executable, "loop " + name, columns, shape),
                 columns);
    }

    constexpr size_t kScalarStride = 7;
    for (size_t row = 0; row < folded.values.size(); row += kScalarStride) {
      Columns one;
      for (Element operand : rowOf(columns, row))
        one.push_back({operand});
      ASSERT_NO_FATAL_FAILURE(
          expectSame({{folded.values[row]}},
                     run(*executable, "scalar " + name, one, {}), one));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Ops, FoldEqualsRun, testing::ValuesIn(kOpTable),
                         [](const testing::TestParamInfo<OpInfo> &info) {
                           return std::string(info.param.mnemonic);
                         });

} // namespace
} // namespace pleat
