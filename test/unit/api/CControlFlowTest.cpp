// Branches, loops and calls through the C interface.
#include "pleat-c/Pleat.h"

#include <gtest/gtest.h>

#include <cstddef>

namespace {

class CControlFlow : public testing::Test {
protected:
  CControlFlow() {
    EXPECT_EQ(pleatContextCreate(nullptr, nullptr, 1, &context), nullptr);
    EXPECT_EQ(pleatBuilderCreate(context, &builder), nullptr);
  }
  ~CControlFlow() override {
    pleatBuilderDestroy(builder);
    pleatContextDestroy(context);
  }

  PleatValue number(int64_t value) {
    PleatView view{.type = PLEAT_I64, .data = &value};
    PleatValue tensor;
    PleatValue scalar;
    EXPECT_EQ(pleatBuildConstant(builder, &view, &tensor), nullptr);
    EXPECT_EQ(pleatBuildToScalar(builder, tensor, &scalar), nullptr);
    return scalar;
  }

  /// -1 if it stays unfolded.
  int64_t evaluate(PleatValue value,
                   const PleatFoldOptions *options = nullptr) {
    PleatTensor *tensor = nullptr;
    EXPECT_EQ(pleatBuilderEvaluate(builder, value, options, &tensor), nullptr);
    if (!tensor)
      return -1;
    PleatView view;
    EXPECT_EQ(pleatTensorView(tensor, &view), nullptr);
    int64_t result = *static_cast<const int64_t *>(view.data);
    pleatTensorDestroy(tensor);
    return result;
  }

  /// Applies the op that `userData` names to the arguments.
  static PleatStatus *applyOp(void *userData, PleatBuilder *builder,
                              const PleatValue *arguments, size_t argumentCount,
                              PleatValue *results, size_t) {
    return pleatBuildOp(builder, static_cast<const char *>(userData), arguments,
                        argumentCount, nullptr, results);
  }

  PleatValue factorialOfFive() {
    PleatValue one = number(1);
    PleatValue product;
    EXPECT_EQ(pleatBuildFor(builder, one, number(6), one, &one, nullptr, 1,
                            applyOp, const_cast<char *>("mul"), &product),
              nullptr);
    return product;
  }

  PleatContext *context = nullptr;
  PleatBuilder *builder = nullptr;
};

TEST_F(CControlFlow, FoldsALoop) {
  EXPECT_EQ(evaluate(factorialOfFive()), 120);
}

TEST_F(CControlFlow, FoldsACallAndABranch) {
  PleatSpec spec;
  ASSERT_EQ(pleatBuilderSpecOf(builder, number(0), &spec), nullptr);
  ASSERT_EQ(pleatBuildFunction(builder, "square", &spec, 1, &spec, 1, applyOp,
                               const_cast<char *>("square")),
            nullptr);
  PleatValue nine = number(9);
  PleatValue isZero;
  ASSERT_EQ(pleatBuildOp(builder, "not", &nine, 1, nullptr, &isZero), nullptr);
  PleatBodyFn same = [](void *x, PleatBuilder *, const PleatValue *, size_t,
                        PleatValue *results, size_t) -> PleatStatus * {
    *results = *static_cast<PleatValue *>(x);
    return nullptr;
  };
  PleatBodyFn squared = [](void *x, PleatBuilder *inner, const PleatValue *,
                           size_t, PleatValue *results, size_t) {
    return pleatBuildCall(inner, "square", static_cast<PleatValue *>(x), 1,
                          results, 1);
  };
  PleatValue chosen;
  ASSERT_EQ(pleatBuildIf(builder, isZero, same, squared, &nine, &chosen, 1),
            nullptr);
  EXPECT_EQ(evaluate(chosen), 81);
}

TEST_F(CControlFlow, ReturnsTheErrorOfABody) {
  PleatValue one = number(1);
  PleatValue result;
  PleatStatus *status =
      pleatBuildWhile(builder, &one, nullptr, 1, applyOp, applyOp,
                      const_cast<char *>("nonsense"), &result);
  ASSERT_NE(status, nullptr);
  EXPECT_NE(std::string(pleatStatusMessage(status)).find("nonsense"),
            std::string::npos);
  pleatStatusDestroy(status);
}

TEST_F(CControlFlow, OptionsOfTheFirstReleaseGetTheDefaultSteps) {
  PleatValue product = factorialOfFive();
  PleatFoldOptions options{};
  ASSERT_EQ(
      pleatFoldOptionsInit(&options, offsetof(PleatFoldOptions, maxSteps)),
      nullptr);
  EXPECT_EQ(options.maxSteps, 0);
  EXPECT_EQ(evaluate(product, &options), 120);
  options.structSize = sizeof(options);
  EXPECT_EQ(evaluate(product, &options), -1);
}

} // namespace
