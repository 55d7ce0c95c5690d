#include "api/ContextState.h"
#include "dialect/Custom.h"
#include "eval/Interop.h"
#include "passes/support/Reporter.h"
#include "pleat/InputDialects.h"
#include "pleat/Interrupt.h"
#include "semantics/Errors.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace pleat {
namespace {

Diagnostic fromDiagnostic(mlir::Diagnostic &diagnostic) {
  Diagnostic converted{Severity::Remark, fromLocation(diagnostic.getLocation()),
                       diagnostic.str(), taggedFault(diagnostic)};
  if (diagnostic.getSeverity() == mlir::DiagnosticSeverity::Error)
    converted.severity = Severity::Error;
  if (diagnostic.getSeverity() == mlir::DiagnosticSeverity::Warning)
    converted.severity = Severity::Warning;
  for (const mlir::Diagnostic &note : diagnostic.getNotes())
    converted.notes.push_back(
        {Severity::Note, fromLocation(note.getLocation()), note.str()});
  return converted;
}

std::string prefixOf(const SourceLocation &location) {
  std::string text = location.toString();
  return text.empty() ? text : text + ": ";
}

} // namespace

std::string SourceLocation::toString() const {
  std::string text = file;
  if (line != 0)
    text += fmt::format("{}{}", file.empty() ? "" : ":", line);
  if (line != 0 && column != 0)
    text += fmt::format(":{}", column);
  if (text.empty() || name.empty())
    return text + name;
  return fmt::format("{} ({})", text, name);
}

std::string Diagnostic::toString() const {
  constexpr std::array names = {"remark", "warning", "error", "note"};
  return fmt::format("{}{}: {}", prefixOf(location),
                     names[static_cast<size_t>(severity)], message);
}

absl::Status toStatus(const Diagnostic &diagnostic) {
  std::string text = prefixOf(diagnostic.location) + diagnostic.message;
  return diagnostic.fault ? faultStatus(*diagnostic.fault, text)
                          : absl::InvalidArgumentError(text);
}

SourceLocation fromLocation(mlir::Location location) {
  SourceLocation source;
  if (auto place = location->findInstanceOf<mlir::FileLineColRange>())
    source = {place.getFilename().str(), place.getStartLine(),
              place.getStartColumn()};
  if (auto named = location->findInstanceOf<mlir::NameLoc>())
    source.name = named.getName().str();
  return source;
}

mlir::Location toLocation(mlir::MLIRContext *context,
                          const SourceLocation &location) {
  mlir::Location place = mlir::UnknownLoc::get(context);
  if (!location.file.empty() || location.line != 0)
    place = mlir::FileLineColLoc::get(context, location.file, location.line,
                                      location.column);
  if (location.name.empty())
    return place;
  return mlir::NameLoc::get(mlir::StringAttr::get(context, location.name),
                            place);
}

detail::ContextState::ContextState(ContextOptions given)
    : options(std::move(given)),
      mlirContext(mlir::MLIRContext::Threading::DISABLED) {
  // So that the importer, not the parser, names an op that it does not know.
  mlirContext.allowUnregisteredDialects();
  mlirContext.printOpOnDiagnostic(false);
  mlir::DialectRegistry registry;
  registerInputDialects(registry);
  mlirContext.appendDialectRegistry(registry);
  mlirContext.loadDialect<PleatDialect, mlir::func::FuncDialect,
                          mlir::scf::SCFDialect>();
}

absl::Status detail::ContextState::fail(const Diagnostic &diagnostic) const {
  if (options.onDiagnostic)
    options.onDiagnostic(diagnostic);
  return toStatus(diagnostic);
}

CallScope::CallScope(detail::ContextState &state, Filter filter)
    : context(state.mlirContext),
      handler(&state.mlirContext, [this, &state, filter = std::move(filter)](
                                      mlir::Diagnostic &emitted) {
        Diagnostic diagnostic = fromDiagnostic(emitted);
        if (diagnostic.severity == Severity::Error)
          firstError.Update(toStatus(diagnostic));
        if ((!filter || filter(emitted.getLocation(), diagnostic)) &&
            state.options.onDiagnostic)
          state.options.onDiagnostic(diagnostic);
      }) {
  auto wanted = static_cast<unsigned>(std::max(state.options.threads, 0));
  llvm::ThreadPoolStrategy strategy{.ThreadsRequested = wanted, .Limit = true};
  if (!context.isMultithreadingEnabled() && strategy.compute_thread_count() > 1)
    context.setThreadPool(pool.emplace(strategy));
}

CallScope::~CallScope() {
  if (pool)
    context.disableMultithreading();
}

absl::Status CallScope::statusOf(mlir::LogicalResult result) const {
  PLEAT_TRY(checkInterrupt());
  if (mlir::succeeded(result))
    return absl::OkStatus();
  return firstError.ok() ? invalid("a pass failed") : firstError;
}

Context::Context(ContextOptions options)
    : state(std::make_shared<detail::ContextState>(std::move(options))) {}

KernelRegistry &Context::kernels() const {
  return CustomKernels::of(&state->mlirContext);
}

} // namespace pleat
