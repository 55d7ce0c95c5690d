// Devices in the C interface.
#include "test/unit/api/CSupport.h"

namespace pleat::c_test {
namespace {

using CDevice = C;

TEST_F(CDevice, RunsAndReports) {
  PleatSpec spec = {PLEAT_I64, 1, {PLEAT_DYNAMIC}};
  PleatValue x;
  ok(pleatBuildInput(builder, &spec, &x));
  PleatValue y = op("square", {x});
  ok(pleatBuilderFinish(builder, &y, 1, nullptr, 0, &program));
  EXPECT_EQ(
      Outcome(pleatProgramCompileFor(program, nullptr, "tpu", false, &function))
          .code,
      PLEAT_INVALID_ARGUMENT);
  Outcome compiled =
      pleatProgramCompileFor(program, nullptr, "opencl", false, &function);
  if (compiled.code != PLEAT_OK && !std::getenv("CI"))
    GTEST_SKIP() << compiled.message;
  ok(compiled);

  Longs input = {3, -4};
  int64_t count = 2;
  PleatView view = {PLEAT_I64, 1, &count, input.data()};
  PleatTensor *result = nullptr;
  ok(pleatFunctionCall(function, &view, 1, nullptr, &result, 1, nullptr,
                       nullptr));
  EXPECT_EQ(take<int64_t>(result), (Longs{9, 16}));
  const char *report = nullptr;
  ok(pleatFunctionReport(function, &report));
  EXPECT_TRUE(std::string(report).ends_with(
      "device: square\ncopied 16 bytes to the device, and 16 back\n"))
      << report;
}

TEST_F(CDevice, KernelsAreListedByName) {
  PleatRegistry *registry = nullptr;
  ok(pleatContextRegistry(context, &registry));
  auto compute = [](void *, PleatCall *) -> PleatStatus * { return nullptr; };
  PleatKernel *kernel = nullptr;
  ok(pleatKernelCreate("k", nullptr, compute, nullptr, nullptr, &kernel));
  ok(pleatRegistryAdd(registry, kernel));
  EXPECT_EQ(Outcome(pleatKernelSetDevice(kernel, 7)).message,
            "the device 7 is unknown");
  std::vector<PleatType> types = {PLEAT_I8, PLEAT_F32};
  ok(pleatKernelSetDevice(kernel, PLEAT_OPENCL));
  ok(pleatKernelConstrainOutput(kernel, 2, types.data(), types.size()));
  ok(pleatKernelKeepInputOnHost(kernel, 3));
  ok(pleatRegistryAdd(registry, kernel));
  pleatKernelDestroy(kernel);

  size_t count = 0;
  ok(pleatRegistryFind(registry, "other", nullptr, 0, &count));
  EXPECT_EQ(count, 0U);
  ok(pleatRegistryFind(registry, "k", nullptr, 0, &count));
  ASSERT_EQ(count, 2U);
  std::vector<PleatKernelInfo> found(count);
  ok(pleatRegistryFind(registry, "k", found.data(), count, &count));
  EXPECT_EQ(found[0].device, PLEAT_CPU);
  EXPECT_EQ(found[0].constraintCount, 0U);
  EXPECT_EQ(found[1].device, PLEAT_OPENCL);
  ASSERT_EQ(found[1].hostInputCount, 1U);
  EXPECT_EQ(found[1].hostInputs[0], 3U);
  EXPECT_EQ(found[1].hostOutputCount, 0U);

  PleatConstraint constraint;
  ok(pleatRegistryConstraint(registry, found[1].index, 0, &constraint));
  EXPECT_TRUE(constraint.isOnOutput);
  EXPECT_EQ(constraint.position, 2U);
  EXPECT_EQ(constraint.types, 1U << PLEAT_I8 | 1U << PLEAT_F32);
}

} // namespace
} // namespace pleat::c_test
