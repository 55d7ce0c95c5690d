// Every op of the table, on its types and in every mode, gives the same bits
// and the same fault when folded as when compiled, for the CPU and for a GPU.
#include "passes/lower/gpu/DeviceCode.h"
#include "test/unit/codegen/Backends.h"
#include "test/unit/device/TestDevice.h"

#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Program.h"

using namespace mlir;

namespace pleat {
namespace {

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

void expectSame(const Outcome &folded, const Outcome &ran,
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

/// There are too many variants with small types to compile. This keeps all the
/// arithmetic of small integers, whose samples are every pair of values, and a
/// part of the rest. SmallFloatsTest.cpp has more.
std::vector<TypedOp> variantsToCompile(OpKind kind) {
  std::vector<TypedOp> variants;
  auto turn = static_cast<size_t>(kind);
  for (const TypedOp &op : samples::variantsOf(kind)) {
    bool hasSmallType =
        isSmall(op.result) || llvm::any_of(op.operands, isSmall);
    bool isIntegerArithmetic =
        infoOf(kind).family == Family::Arithmetic && isInteger(op.result);
    if (!hasSmallType || isIntegerArithmetic || ++turn % 7 == 0)
      variants.push_back(op);
  }
  return variants;
}

class FoldEqualsRun : public Backends, public testing::TestWithParam<OpInfo> {
protected:
  /// Compares the function "loop ..." of an op with the folder. It then takes
  /// the faults out of `columns`, and gives the values that are left.
  Outcome checkLoop(const Executable &executable, const TypedOp &op,
                    Columns &columns) {
    auto compare = [&] {
      Shape shape{std::ssize(columns.front())};
      Outcome folded = fold(op, columns);
      expectSame(folded, run(executable, "loop " + titleOf(op), columns, shape),
                 columns);
      return folded;
    };
    Outcome folded = compare();
    if (!folded.fault.empty()) {
      columns = withoutFaults(op, columns);
      folded = compare();
      EXPECT_EQ(folded.fault, "");
    }
    return folded;
  }

  /// Adds the function "loop ..." for each op, and gives their inputs.
  std::vector<Columns> addLoops(ModuleOp module, ArrayRef<TypedOp> ops) {
    std::vector<Columns> inputs;
    for (const TypedOp &op : ops) {
      inputs.push_back(samples::operandsFor(op, 2000));
      addFunction(module, "loop " + titleOf(op), op,
                  Shape{std::ssize(inputs.back().front())});
    }
    return inputs;
  }
};

TEST_P(FoldEqualsRun, InBitsAndFaults) {
  std::vector<TypedOp> variants = variantsToCompile(GetParam().kind);
  ASSERT_FALSE(variants.empty());
  OwningOpRef<ModuleOp> module = ModuleOp::create(builder.getUnknownLoc());
  std::vector<Columns> inputs = addLoops(*module, variants);
  OwningOpRef<ModuleOp> scalars = ModuleOp::create(builder.getUnknownLoc());
  for (const TypedOp &op : variants) {
    addFunction(*module, "scalar " + titleOf(op), op, std::nullopt);
    addFunction(*scalars, "scalar " + titleOf(op), op, std::nullopt);
  }
  std::unique_ptr<Executable> executable =
      Executable::compile(*module, {.maxOptimizedOps = INT64_MAX});
  // A long program's scalar code goes through another code generator.
  std::unique_ptr<Executable> unoptimized =
      Executable::compile(*scalars, {.maxOptimizedOps = 0});
  ASSERT_TRUE(unoptimized);
  ASSERT_TRUE(executable);

  for (auto [op, columns] : llvm::zip_equal(variants, inputs)) {
    std::string name = titleOf(op);
    SCOPED_TRACE(name);
    Outcome folded = checkLoop(*executable, op, columns);

    constexpr size_t kScalarStride = 7;
    for (size_t row = 0; row < folded.values.size(); row += kScalarStride) {
      Columns one;
      for (Element operand : rowOf(columns, row))
        one.push_back({operand});
      for (const Executable *code : {executable.get(), unoptimized.get()})
        ASSERT_NO_FATAL_FAILURE(
            expectSame({{folded.values[row]}},
                       run(*code, "scalar " + name, one, {}), one));
    }
  }
}

TEST_P(FoldEqualsRun, OnADevice) {
  auto device = testDevice();
  PLEAT_NEED_DEVICE(device);
  std::vector<TypedOp> variants = variantsToCompile(GetParam().kind);
  OwningOpRef<ModuleOp> module = ModuleOp::create(builder.getUnknownLoc());
  std::vector<Columns> inputs = addLoops(*module, variants);
  std::unique_ptr<Executable> executable =
      Executable::compile(*module, {.device = *device});
  ASSERT_TRUE(executable);
  for (auto [op, columns] : llvm::zip_equal(variants, inputs)) {
    SCOPED_TRACE(titleOf(op));
    checkLoop(*executable, op, columns);
  }

  // Only SLEEF's functions, which are all on `f64`, may be left to the host.
  std::vector<RunStep> steps = executable->report().steps;
  auto ranOnDevice = [](const RunStep &step) { return step.launches > 0; };
  auto avoidsF64 = [](const TypedOp &op) {
    return op.result != ElementType::F64;
  };
  EXPECT_GE(llvm::count_if(steps, ranOnDevice),
            llvm::count_if(variants, avoidsF64));
}

class OnADevice : public Backends, public testing::Test {};

/// One op at a time does not show whether a result has wrapped in its register.
TEST_F(OnADevice, TheLeastIntegerWrapsBeforeItWidens) {
  auto device = testDevice();
  PLEAT_NEED_DEVICE(device);
  constexpr std::array kNegations = {
      "%y = pleat.neg %x overflow<wrap> : {0}",
      "%y = pleat.abs %x overflow<wrap> : {0}",
      "%k = pleat.constant dense<-1> : {0}\n"
      "%y = pleat.mul %x, %k overflow<wrap> : {0}",
      "%k = pleat.constant dense<-1> : {0}\n"
      "%y = pleat.div %x, %k overflow<wrap> : {0}",
      "%w = pleat.cast %x : ({0}) -> tensor<2xi64>\n"
      "%n = pleat.neg %w : tensor<2xi64>\n"
      "%y = pleat.cast %n overflow<wrap> : (tensor<2xi64>) -> {0}"};
  using enum ElementType;
  for (ElementType type : {I8, I16, I32}) {
    uint64_t least = uint64_t{1} << (bitWidth(type) - 1);
    std::string tensor = fmt::format("tensor<2x{}>", nameOf(type));
    for (const char *negation : kNegations) {
      std::string text =
          fmt::format("func.func @f(%x: {0}) -> tensor<2xi64> {{\n{1}\n"
                      "%r = pleat.cast %y : ({0}) -> tensor<2xi64>\n"
                      "return %r : tensor<2xi64> }}",
                      tensor, fmt::format(fmt::runtime(negation), tensor));
      auto module = parseSourceString<ModuleOp>(text, &context);
      auto executable = Executable::compile(*module, {.device = *device});
      ASSERT_TRUE(executable) << text;
      Outcome ran = run(*executable, "f", {Column(2, {type, least})}, Shape{2});
      EXPECT_EQ(ran.values, Column(2, {I64, -least})) << text;
    }
  }
}

class CudaSource : public Backends, public testing::Test {};

TEST_F(CudaSource, OfEveryOpCompiles) {
  if (!llvm::sys::findProgramByName("nvcc"))
    GTEST_SKIP() << "nvcc is not installed";
  OwningOpRef<ModuleOp> module = ModuleOp::create(builder.getUnknownLoc());
  for (const OpInfo &info : kOpTable)
    for (const TypedOp &op : variantsToCompile(info.kind))
      addFunction(*module, titleOf(op), op, Shape{kDynamic});
  DeviceCode code{.language = Language::Cuda};
  ASSERT_TRUE(succeeded(lowerForDevice(*module, {}, code)));

  llvm::StringSet<> ops;
  for (const DeviceKernel &kernel : code.kernels)
    ops.insert(code.steps[kernel.step].ops);
  for (const OpInfo &info : kOpTable)
    EXPECT_TRUE(ops.contains(info.mnemonic)) << info.mnemonic;
  EXPECT_EQ(compileWithNvcc(code.source(), "sm_80").status(), absl::OkStatus());
}

INSTANTIATE_TEST_SUITE_P(Ops, FoldEqualsRun, testing::ValuesIn(kOpTable),
                         [](const testing::TestParamInfo<OpInfo> &info) {
                           return std::string(info.param.mnemonic);
                         });

} // namespace
} // namespace pleat
