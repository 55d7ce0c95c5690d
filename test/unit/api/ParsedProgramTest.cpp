// What a frontend does with a program that it has as text.
#include "pleat/Program.h"
#include "test/unit/api/Support.h"

#include <gmock/gmock.h>

namespace pleat {
namespace {

using testing::HasSubstr;

struct ParsedProgram : testing::Test {
  std::vector<Diagnostic> heard;
  Context context{{[this](const Diagnostic &d) { heard.push_back(d); }}};

  /// It multiplies an argument of at most 1000 by `6000000 / divisor`.
  Program scaling(int divisor) {
    std::string text =
        R"(func.func @main(%x: i32 {pleat.range = [0, 1000]}) -> i32 {
      %a = arith.constant 6000000 : i32
      %b = arith.constant )" +
        std::to_string(divisor) + R"( : i32
      %c = arith.divsi %a, %b : i32
      %y = arith.muli %x, %c : i32
      return %y : i32
    })";
    return must(Program::parse(context, text, "m.mlir"));
  }
};

TEST_F(ParsedProgram, FoldsInPlace) {
  Program program = scaling(2);
  EXPECT_EQ(program.foldInPlace(), absl::OkStatus());
  EXPECT_THAT(program.toString(), HasSubstr("arith.constant 3000000 : i32"));
  EXPECT_THAT(program.toString(), HasSubstr("arith.muli"));
}

TEST_F(ParsedProgram, NamesTheFaultOfAnUndefinedResult) {
  absl::Status status = scaling(0).foldInPlace({.onFault = OnFault::Error});
  EXPECT_EQ(faultOf(status), FaultKind::DivisionByZero);
}

TEST_F(ParsedProgram, GivesTheOverflowReportAsData) {
  EXPECT_TRUE(must(scaling(3).overflowReport()).findings.empty());
  OverflowReport report = must(scaling(2).overflowReport());
  EXPECT_EQ(report.counts.mayOverflow, 1);
  ASSERT_EQ(report.findings.size(), 1U);
  const Diagnostic &finding = report.findings[0].diagnostic;
  EXPECT_EQ(finding.location.line, 5U);
  EXPECT_THAT(finding.notes.at(0).message, HasSubstr("at most 715"));
  EXPECT_TRUE(heard.empty());
}

TEST_F(ParsedProgram, CompilesToAnObject) {
  Program program = scaling(2);
  ASSERT_EQ(program.optimize(), absl::OkStatus());
  Object object = must(program.compileObject(
      {.target = {"aarch64-linux-gnu"}, .prefix = "my_"}));
  constexpr size_t kElfMachineOffset = 18;
  constexpr uint8_t kElfAArch64 = 183;
  EXPECT_TRUE(object.code.starts_with("\177ELF"));
  EXPECT_EQ(static_cast<uint8_t>(object.code.at(kElfMachineOffset)),
            kElfAArch64);
  EXPECT_THAT(object.header, HasSubstr("my_main("));
  EXPECT_FALSE(program.compileObject({.target = {"riscv64-linux-gnu"}}).ok());
}

} // namespace
} // namespace pleat
