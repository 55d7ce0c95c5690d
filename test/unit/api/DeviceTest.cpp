// The choice of a device, and the listing of custom kernels for one.
#include "pleat/Program.h"
#include "test/unit/api/Support.h"

#include <thread>

namespace pleat {
namespace {

constexpr std::string_view kQuotients = R"(
func.func @main(%x: tensor<?xi32>) -> tensor<?xi32> {
  %k = pleat.constant 60 : i32
  %y = pleat.div %k, %x : (i32, tensor<?xi32>) -> tensor<?xi32>
  return %y : tensor<?xi32>
})";

Tensor viewOf(const Ints &values) {
  return {ElementType::I32, {std::ssize(values)}, values.data()};
}

TEST(Device, ManyThreadsCallOneFunction) {
  Program program = must(Program::parse(Context(), kQuotients));
  auto compiled = program.compile("main", {.device = "opencl"});
  if (!compiled.ok() && !std::getenv("CI"))
    GTEST_SKIP() << compiled.status();
  CompiledFunction function = must(compiled);

  constexpr int kCalls = 50;
  auto callOften = [&](int32_t divisor) {
    for (int call = 0; call < kCalls; ++call) {
      Ints x(100 + divisor, divisor);
      EXPECT_EQ(elementsOf<int32_t>(must(function.call({viewOf(x)}))[0]),
                Ints(x.size(), 60 / divisor));
      x[divisor] = 0;
      EXPECT_EQ(textOf(function.call({viewOf(x)}).status()),
                "<source>:4:8: division by zero: div 60, 0 (at index [" +
                    std::to_string(divisor) + "])");
    }
  };
  {
    std::jthread one(callOften, 2);
    std::jthread another(callOften, 3);
  }
  RunReport report = function.report();
  ASSERT_EQ(report.steps.size(), 1U);
  EXPECT_EQ(report.steps[0].ops, "div");
  EXPECT_EQ(report.steps[0].location.line, 4U);
  EXPECT_EQ(report.steps[0].launches, 4 * kCalls);
  EXPECT_EQ(report.bytesToHost, kCalls * (102 + 103) * 4);
}

TEST(Device, AnUnknownOneIsAnError) {
  Program program = must(Program::parse(Context(), kQuotients));
  EXPECT_EQ(program.compile("main", {.device = "tpu"}).status().code(),
            absl::StatusCode::kInvalidArgument);
}

TEST(Device, KernelsAreListedByName) {
  KernelDef onCpu{.name = "k"};
  onCpu.compute = [](void *, KernelCall &) { return absl::OkStatus(); };
  KernelDef onDevice = onCpu;
  onDevice.hostInputs = {1};
  KernelRegistry registry;
  EXPECT_EQ(textOf(registry.add(onDevice)),
            "kernel 'k' asks for host memory, but is not for a device");

  onDevice.device = DeviceKind::OpenCl;
  EXPECT_TRUE(registry.add(onCpu).ok());
  EXPECT_TRUE(registry.add(onDevice).ok());
  EXPECT_FALSE(registry.add(onDevice).ok());
  onCpu.name = "other";
  EXPECT_TRUE(registry.add(onCpu).ok());

  auto found = registry.list("k");
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0]->device, DeviceKind::Cpu);
  EXPECT_EQ(found[1]->device, DeviceKind::OpenCl);
  EXPECT_EQ(found[1]->hostInputs, std::vector<size_t>{1});
}

} // namespace
} // namespace pleat
