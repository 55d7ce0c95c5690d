// A mapping written against the public headers alone, as in docs/importing.md.
#include "pleat/Import.h"
#include "pleat/Passes.h"

#include <gtest/gtest.h>

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace {

struct ToyMapping : pleat::Mapping {
  static constexpr StringLiteral kDialect = "toy";

  SmallVector<Value> map(pleat::ImportBuilder &b, Operation *op,
                         ValueRange operands) const override {
    StringRef name = op->getName().stripDialect();
    if (auto value = op->getAttrOfType<TypedAttr>("value");
        value && name == "constant")
      return {pleat::ConstantOp::create(b, value)};
    if (name != "log" || operands.size() != 1)
      return {};
    Value zero = pleat::ConstantOp::create(b, b.getF32FloatAttr(0));
    b.undefinedWhere(pleat::LeOp::create(b, operands[0], zero),
                     "toy.log needs a positive operand");
    return {pleat::LogOp::create(b, operands[0])};
  }

  Value createConstant(OpBuilder &b, Operation *op,
                       TypedAttr value) const override {
    return b
        .create(op->getLoc(), b.getStringAttr("toy.constant"), {},
                value.getType(), b.getNamedAttr("value", value))
        ->getResult(0);
  }
};

/// The diagnostics, and then the module, after a pass on `toy.log` of
/// `operand`.
std::string afterPass(std::unique_ptr<Pass> pass, const std::string &operand) {
  DialectRegistry registry;
  pleat::registerPleatDialect(registry);
  pleat::registerMapping<ToyMapping>(registry);
  MLIRContext context(registry);
  context.allowUnregisteredDialects();
  std::string text;
  llvm::raw_string_ostream out(text);
  ScopedDiagnosticHandler handler(
      &context, [&](Diagnostic &diagnostic) { out << diagnostic << '\n'; });
  auto module = parseSourceString<ModuleOp>(
      "%0 = \"toy.constant\"() {value = " + operand + R"(} : () -> f32
       %1 = "toy.log"(%0) : (f32) -> f32
       "toy.print"(%1) : (f32) -> ())",
      &context);
  PassManager manager(&context);
  manager.addPass(std::move(pass));
  if (module && succeeded(manager.run(*module)))
    module->print(out);
  return text;
}

TEST(Mapping, FoldsToTheDialectsOwnConstant) {
  EXPECT_EQ(afterPass(pleat::createFoldInPlacePass(), "1.0 : f32"), R"(module {
  %0 = "toy.constant"() {value = 0.000000e+00 : f32} : () -> f32
  "toy.print"(%0) : (f32) -> ()
}
)");
}

TEST(Mapping, LeavesWhatIsUndefined) {
  std::string text = afterPass(pleat::createFoldInPlacePass(), "-1.0 : f32");
  EXPECT_TRUE(text.starts_with("toy.log needs a positive operand")) << text;
  EXPECT_NE(text.find("\"toy.log\"(%0)"), std::string::npos) << text;
}

TEST(Mapping, ServesImportToo) {
  std::string text =
      afterPass(pleat::createImportPass(pleat::UnknownOps::Keep), "1.0 : f32");
  EXPECT_NE(text.find("pleat.log %0"), std::string::npos) << text;
  EXPECT_EQ(afterPass(pleat::createImportPass(), "1.0 : f32"),
            "cannot import 'toy.print': it has no mapping\n");
}

} // namespace
