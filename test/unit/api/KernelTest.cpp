#include "pleat/GraphBuilder.h"
#include "test/unit/api/Support.h"

#include <atomic>
#include <numeric>

namespace pleat {
namespace {

using enum ElementType;
using Kind = FoldOutcome::Kind;

struct Kernels : testing::Test {
  std::atomic<int> created = 0;
  std::atomic<int> computed = 0;
  std::atomic<int> destroyed = 0;
  std::vector<Diagnostic> heard;
  Context context{{[this](const Diagnostic &d) { heard.push_back(d); }}};
  GraphBuilder b{context};

  /// Multiplies by the attribute `factor`, and refuses a negative element.
  KernelDef scale() {
    return {"scale",
            {{TypeConstraint::On::Input, 0, {I32}}},
            /*isPure=*/true,
            [this](const Attributes &attributes) -> absl::StatusOr<void *> {
              auto factor = getAttribute<int64_t>(attributes, "factor");
              if (!factor.ok())
                return factor.status();
              ++created;
              return new int64_t(*factor);
            },
            [this](void *state, KernelCall &call) {
              ++computed;
              const Tensor &x = call.inputs()[0];
              auto *out =
                  static_cast<int32_t *>(must(call.allocateOutput(0, x.shape)));
              for (int32_t element : x.values<int32_t>()) {
                if (element < 0)
                  return absl::OutOfRangeError("an element is negative");
                *out++ = element * *static_cast<int64_t *>(state);
              }
              return absl::OkStatus();
            },
            [this](void *state) {
              ++destroyed;
              delete static_cast<int64_t *>(state);
            },
            [](ShapeQuery &query) {
              query.outputs = query.inputs;
              return absl::OkStatus();
            }};
  }

  /// Gives 0 up to its input, in a tensor of a size that no shape function
  /// tells, and then forwards the input.
  KernelDef range() {
    return {.name = "range",
            .isPure = true,
            .compute = [this](void *, KernelCall &call) {
              ++computed;
              int64_t count = call.inputs()[0].at(0).toInt64();
              absl::StatusOr<void *> out = call.allocateOutput(0, {count});
              if (!out.ok())
                return out.status();
              std::iota(static_cast<int32_t *>(*out),
                        static_cast<int32_t *>(*out) + count, 0);
              return call.forwardInput(0, 1);
            }};
  }

  void add(KernelDef kernel) {
    ASSERT_EQ(context.kernels().add(std::move(kernel)), absl::OkStatus());
  }

  Value scaled(const Value &x, int64_t factor = 3) {
    return must(b.custom("scale", {x}, {{"factor", factor}}))[0];
  }

  std::vector<Value> ranged(const Value &count) {
    return must(b.custom(
        "range", {count}, {},
        {TensorSpec::tensor(I32, {kDynamic}), TensorSpec::scalar(I32)}));
  }

  Value number(int32_t value) { return b.constant(Scalar::of(value)); }

  Program folded(absl::Span<const Value> results,
                 const FoldOptions &options = {}) {
    Program program = must(b.build(results));
    EXPECT_EQ(program.fold(options), absl::OkStatus());
    return program;
  }
};

TEST_F(Kernels, FoldsAmongOtherOps) {
  add(scale());
  Value ramp = b.iota(I32, b.list({1000}), 0);
  Value result = b.apply(OpKind::Neg, {scaled(scaled(ramp), 2)});
  Program program = folded({result, scaled(number(5))});
  EXPECT_EQ(must(program.constantResult(0))->at(999), Scalar::of(-5994));
  EXPECT_EQ(must(program.constantResult(1))->at(0), Scalar::of(15));
  EXPECT_EQ(computed, 3);
  EXPECT_EQ(created, 3);
  EXPECT_EQ(destroyed, 3);
}

TEST_F(Kernels, IsNotCalledForAResultThatGrowsTooMuch) {
  add(scale());
  Value result = scaled(b.broadcastTo(number(1), b.list({1 << 20})));
  FoldOutcome outcome = must(folded({result}).outcomeOf(result));
  EXPECT_EQ(outcome.reason,
            "its result would add 4194304 bytes, and max-growth is 1048576");
  EXPECT_EQ(computed, 0);
  EXPECT_EQ(
      must(folded({result}, {.maxGrowth = 1 << 22}).constantResult(0))->at(77),
      Scalar::of(3));
}

TEST_F(Kernels, GivesSeveralOutputsOfSizesThatOnlyItKnows) {
  add(range());
  Program program = folded(ranged(number(3)));
  EXPECT_EQ(elementsOf<int32_t>(*must(program.constantResult(0))),
            (Ints{0, 1, 2}));
  EXPECT_EQ(elementsOf<int32_t>(*must(program.constantResult(1))), Ints{3});
  EXPECT_EQ(computed, 1);
  EXPECT_EQ(must(folded(ranged(number(0))).constantResult(0))->shape,
            Extents{0});
  std::vector<Value> huge = ranged(number(1 << 30));
  EXPECT_EQ(must(folded(huge).outcomeOf(huge[0])).kind, Kind::Left);
}

TEST_F(Kernels, AShapeFunctionSeesConstants) {
  KernelDef kernel = range();
  kernel.inferShapes = [](ShapeQuery &query) {
    if (query.constants[0])
      query.outputs[0].shape = {query.constants[0]->at(0).toInt64()};
    return absl::OkStatus();
  };
  add(kernel);
  std::vector<Value> outputs =
      ranged(b.apply(OpKind::Mul, {number(50), number(2)}));
  EXPECT_EQ(must(b.specOf(outputs[0])).toString(), "tensor<100xi32>");
  EXPECT_EQ(must(folded(outputs).constantResult(0))->at(99), Scalar::of(99));
  EXPECT_EQ(computed, 1);
}

TEST_F(Kernels, AFailureIsALocatedFault) {
  add(scale());
  b.at({"m.py", 9, 1});
  Program program = must(b.build({scaled(number(-1))}));
  absl::Status status = program.fold();
  EXPECT_EQ(faultOf(status), FaultKind::KernelFailed);
  EXPECT_EQ(textOf(status), "m.py:9:1: kernel 'scale': an element is negative");
  EXPECT_EQ(heard.size(), 1U);
  EXPECT_EQ(destroyed, 1);

  Value bare = must(b.custom("scale", {number(1)}))[0];
  EXPECT_EQ(textOf(b.evaluate(bare).status()),
            "m.py:9:1: kernel 'scale': the attribute 'factor' is missing");
  EXPECT_EQ(destroyed, 1);
}

TEST_F(Kernels, NeverSeesTheResultOfAFault) {
  add(scale());
  Value ramp = b.iota(I32, b.list({1000}), 0);
  Value quotient = b.apply(OpKind::Div, {ramp, ramp});
  EXPECT_EQ(
      faultOf(b.evaluate(scaled(b.apply(OpKind::Abs, {quotient}))).status()),
      FaultKind::DivisionByZero);
  EXPECT_EQ(computed, 0);
}

TEST_F(Kernels, MisuseIsAnError) {
  using Compute = std::function<absl::Status(KernelCall &)>;
  std::pair<Compute, std::string> cases[] = {
      {[](KernelCall &) { return absl::OkStatus(); }, "output 0 was not set"},
      {[](KernelCall &call) { return call.forwardInput(1, 0); },
       "there is no input 1; the op has 1"},
      {[](KernelCall &call) { return call.allocateOutput(0, {3}).status(); },
       "output 0 must be a i32, but is set to a tensor<3xi32>"},
      {[](KernelCall &) -> absl::Status { throw std::logic_error("no"); },
       "it threw an exception: no"}};
  for (const auto &[compute, message] : cases) {
    add({.name = message,
         .isPure = true,
         .compute = [run = compute](void *, KernelCall &call) {
           return run(call);
         }});
    Value value =
        must(b.custom(message, {number(1)}, {}, {TensorSpec::scalar(I32)}))[0];
    EXPECT_TRUE(textOf(b.evaluate(value).status()).ends_with("': " + message))
        << b.evaluate(value).status();
  }
}

TEST_F(Kernels, AnImpureOneStays) {
  KernelDef kernel = scale();
  kernel.isPure = false;
  add(kernel);
  Value unused = scaled(number(1));
  EXPECT_EQ(must(folded({}).outcomeOf(unused)).kind, Kind::RunTime);
  EXPECT_EQ(created, 0);
}

TEST_F(Kernels, AreChosenByTypeWithinOneContext) {
  add(scale());
  EXPECT_FALSE(context.kernels().add(scale()).ok());
  EXPECT_FALSE(context.kernels().add({.name = "idle"}).ok());
  KernelDef other = scale();
  other.constraints[0].types = {F32, F64};
  other.compute = [](void *, KernelCall &call) {
    return call.forwardInput(0, 0);
  };
  add(other);
  EXPECT_EQ(context.kernels().list().size(), 2U);
  EXPECT_TRUE(Context().kernels().list().empty());

  EXPECT_EQ(must(b.evaluate(scaled(b.constant(Scalar::of(2.0)))))->at(0),
            Scalar::of(2.0));
  b.at({"m.py", 1, 1});
  EXPECT_EQ(textOf(b.custom("scale", {b.list({1})}).status()),
            "m.py:1:1: no kernel named 'scale' takes these types: input 0 is "
            "i64, and must be i32; for another, input 0 is i64, and must be "
            "f32 or f64");
  EXPECT_EQ(textOf(b.custom("none", {}).status()),
            "m.py:1:1: no kernel named 'none' is registered");
}

TEST_F(Kernels, AttributesSurviveText) {
  Attributes seen;
  add({.name = "a \"name\"\n",
       .isPure = true,
       .compute = [&](void *, KernelCall &call) {
         seen = call.attributes();
         return call.forwardInput(0, 0);
       }});
  Attributes given = {{"flag", true},
                      {"kernel", int64_t{-3}},
                      {"real", 0.1},
                      {"a text", std::string("é")},
                      {"type", BF16},
                      {"axes", Longs{1, 2}},
                      {"reals", std::vector{.5}},
                      {"table", Tensor::of(Ints{4, 5})}};
  std::string text =
      must(b.build(must(b.custom("a \"name\"\n", {number(1)}, given,
                                 {TensorSpec::scalar(I32)}))))
          .toString();
  ASSERT_TRUE(must(Program::parse(context, text)).fold().ok());
  EXPECT_TRUE(must(getAttribute<bool>(seen, "flag")));
  EXPECT_EQ(must(getAttribute<int64_t>(seen, "kernel")), -3);
  EXPECT_EQ(must(getAttribute<double>(seen, "real")), 0.1);
  EXPECT_EQ(must(getAttribute<std::string>(seen, "a text")), "é");
  EXPECT_EQ(must(getAttribute<ElementType>(seen, "type")), BF16);
  EXPECT_EQ(must(getAttribute<Longs>(seen, "axes")), (Longs{1, 2}));
  EXPECT_EQ(must(getAttribute<std::vector<double>>(seen, "reals"))[0], .5);
  EXPECT_EQ(elementsOf<int32_t>(must(getAttribute<Tensor>(seen, "table"))),
            (Ints{4, 5}));
  EXPECT_FALSE(getAttribute<double>(seen, "flag", 1.0).ok());
  EXPECT_EQ(must(getAttribute<double>(seen, "absent", 1.0)), 1.0);
}

} // namespace
} // namespace pleat
