#include "tools/support/OptDiagnostics.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinDialect.h"

using namespace mlir;

namespace pleat {
namespace {

/// An extension that names no dialect is applied to each one that is loaded.
class AttachOnFirstDialect final : public DialectExtensionBase {
public:
  explicit AttachOnFirstDialect(BoundedDiagnostics &diagnostics)
      : DialectExtensionBase({}), diagnostics(diagnostics) {}

  void apply(MLIRContext *context,
             MutableArrayRef<Dialect *> dialects) const override {
    // A context loads the builtin dialect as it is made, which is too early.
    if (!llvm::all_of(dialects, llvm::IsaPred<BuiltinDialect>) &&
        !std::exchange(isAttached, true))
      diagnostics.attachTo(context);
  }

  /// Each context gets a copy.
  [[nodiscard]] std::unique_ptr<DialectExtensionBase> clone() const override {
    return std::make_unique<AttachOnFirstDialect>(diagnostics);
  }

private:
  BoundedDiagnostics &diagnostics;
  mutable bool isAttached = false;
};

/// Parses with dialects that refuse to load, so that it stops at the first.
LogicalResult checkUpToFirstDialect(BoundedDiagnostics &diagnostics,
                                    llvm::MemoryBufferRef source,
                                    const MlirOptMainConfig &config,
                                    const DialectRegistry &real) {
  bool hasMetDialect = false;
  DialectRegistry refusing;
  for (StringRef name : real.getDialectNames())
    if (name != BuiltinDialect::getDialectNamespace())
      refusing.insert(TypeID::get<void>(), name, [&](MLIRContext *context) {
        hasMetDialect = true;
        context->allowUnregisteredDialects(false);
        return nullptr;
      });
  MLIRContext context(refusing, MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects(config.shouldAllowUnregisteredDialects());

  bool hasError = false;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (hasMetDialect || diagnostic.getSeverity() != DiagnosticSeverity::Error)
      return;
    hasError = true;
    diagnostics.report(diagnostic);
  });
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(source),
                             llvm::SMLoc());
  Block parsed;
  std::ignore = parseAsmSourceFile(sources, &parsed, ParserConfig(&context));
  return failure(hasError);
}

} // namespace

LogicalResult boundOptDiagnostics(BoundedDiagnostics &diagnostics,
                                  llvm::MemoryBufferRef source,
                                  const MlirOptMainConfig &config,
                                  DialectRegistry &registry) {
  // Such a run compares each diagnostic with those that the file expects.
  if (config.shouldVerifyDiagnostics())
    return success();
  registry.addExtension(TypeID::get<BoundedDiagnostics>(),
                        std::make_unique<AttachOnFirstDialect>(diagnostics));
  // Only then does the file parse here as it will in `MlirOptMain`.
  bool isPlainText = !isBytecode(source) && config.inputSplitMarker().empty() &&
                     config.getIrdlFile().empty();
  return isPlainText
             ? checkUpToFirstDialect(diagnostics, source, config, registry)
             : success();
}

} // namespace pleat
