#include "pleat/GraphBuilder.h"
#include "test/unit/api/Support.h"

#include <atomic>
#include <thread>

namespace pleat {
namespace {

using enum ElementType;

/// `x + offset`, from a context that is gone by the time it is called.
CompiledFunction adder(int32_t offset) {
  GraphBuilder b{Context()};
  Value x = b.input(TensorSpec::tensor(I32, {kDynamic}));
  Value sum = b.at({"m.py", 4, 2})
                  .apply(OpKind::Add, {x, b.constant(Scalar::of(offset))});
  return must(must(b.build({sum})).compile());
}

TEST(Calling, UsesTheCallersBuffers) {
  CompiledFunction function = adder(1);
  EXPECT_EQ(function.results()[0].toString(), "tensor<?xi32>");
  Ints in = {1, 2, 3};
  Ints out(4, -1);
  Tensor x{I32, {3}, in.data()};
  auto callInto = [&](void *data, size_t bytes) {
    return function.call({x}, {{{data, bytes}}});
  };
  EXPECT_EQ(must(callInto(out.data(), 16))[0].data, out.data());
  EXPECT_EQ(out, (Ints{2, 3, 4, -1}));
  EXPECT_EQ(
      textOf(callInto(out.data(), 8).status()),
      "the buffer for result 0 has 8 bytes, but a tensor<3xi32> needs 12");
  EXPECT_EQ(textOf(callInto(in.data(), 12).status()),
            "the buffer for result 0 overlaps argument 0");
  EXPECT_FALSE(callInto(reinterpret_cast<char *>(out.data()) + 1, 12).ok());

  EXPECT_EQ(elementsOf<int32_t>(
                must(function.call({Tensor::splat(Scalar::of(5), {2})}))[0]),
            (Ints{6, 6}));
  EXPECT_EQ(must(function.call({Tensor::of(Ints{})}))[0].count(), 0);
  EXPECT_FALSE(function.call({}).ok());
  EXPECT_FALSE(function.call({Tensor::of(Floats{1})}).ok());

  Diagnostic fault;
  EXPECT_EQ(
      faultOf(function.call({Tensor::of(Ints{0, INT32_MAX})}, {.fault = &fault})
                  .status()),
      FaultKind::Overflow);
  EXPECT_EQ(fault.toString(),
            "m.py:4:2: error: signed overflow: 2147483647 + 1 "
            "does not fit in i32 (at index [1])");
}

TEST(Calling, ContextsAndCallsRunOnManyThreads) {
  CompiledFunction shared = adder(100);
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int32_t id = 0; id < 4; ++id)
    threads.emplace_back([&shared, id] {
      CompiledFunction own = adder(id);
      for (int32_t i = 0; i < 200; ++i) {
        Tensor sum =
            must(shared.call(must(own.call({Tensor::of(Ints(1000, i))}))))[0];
        EXPECT_EQ(elementsOf<int32_t>(sum), Ints(1000, i + id + 100));
        EXPECT_FALSE(shared.call({Tensor::of(Ints{INT32_MAX - id})}).ok());
      }
    });
}

TEST(Calling, AKernelHasOneStateAndEachCallsPointer) {
  std::atomic<int> created = 0;
  std::atomic<int> destroyed = 0;
  KernelDef read{.name = "read",
                 .create = [&](const Attributes &) -> void * {
                   ++created;
                   return nullptr;
                 },
                 .compute =
                     [](void *, KernelCall &call) {
                       std::memcpy(must(call.allocateOutput(0, {})),
                                   call.userData(), 4);
                       return absl::OkStatus();
                     },
                 .destroy = [&](void *) { ++destroyed; }};
  std::optional<CompiledFunction> function;
  {
    Context context;
    ASSERT_TRUE(context.kernels().add(read).ok());
    GraphBuilder b(context);
    function = must(
        must(b.build(must(b.custom("read", {}, {}, {TensorSpec::scalar(I32)}))))
            .compile());
  }
  {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int32_t id = 0; id < 4; ++id)
      threads.emplace_back([&function, id] {
        for (int32_t mine = id; mine < 2000; mine += 4)
          EXPECT_EQ(must(function->call({}, {.userData = &mine}))[0].at(0),
                    Scalar::of(mine));
      });
  }
  EXPECT_EQ(created, 1);
  EXPECT_EQ(destroyed, 0);
  function.reset();
  EXPECT_EQ(destroyed, 1);
}

// LLVM ends this loop with a masked store of one lane; see Avx512.h.
TEST(Calling, WritesNothingPastAShortResult) {
  Program program = must(Program::parse(Context(), R"(
    func.func @main(%x: tensor<3x3xf16>, %y: tensor<3x1xi64>) -> tensor<3x3xf16> {
      %sum = pleat.add %x, %y : (tensor<3x3xf16>, tensor<3x1xi64>) -> tensor<3x3xf16>
      return %sum : tensor<3x3xf16>
    })"));
  constexpr uint16_t kOne = 0x3c00;
  constexpr uint16_t kUntouched = 0x5a5a;
  std::vector<uint16_t> zeros(9);
  std::vector<uint16_t> out(16, kUntouched);
  must(must(program.compile())
           .call({{F16, {3, 3}, zeros.data()}, Tensor::of(Longs(3, 1), {3, 1})},
                 {{{out.data(), 9 * sizeof(uint16_t)}}}));
  std::vector<uint16_t> wanted(9, kOne);
  wanted.resize(out.size(), kUntouched);
  EXPECT_EQ(out, wanted);
}

TEST(Calling, CompilesOneFunctionOfSeveral) {
  Program program = must(Program::parse(Context(), R"(
    func.func @any(%x: tensor<*xf32>) -> tensor<*xf32> { return %x : tensor<*xf32> }
    func.func @half(%x: f64) -> f64 {
      %two = pleat.constant 2.0 : f64
      %y = pleat.div %x, %two : f64
      return %y : f64
    })"));
  CompiledFunction half = must(program.compile("half"));
  EXPECT_EQ(must(half.call({Tensor::splat(Scalar::of(3.0))}))[0].at(0),
            Scalar::of(1.5));
  EXPECT_FALSE(program.compile("any").ok());
  EXPECT_FALSE(program.compile().ok());
}

} // namespace
} // namespace pleat
