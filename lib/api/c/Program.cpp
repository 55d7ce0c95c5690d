#include "api/c/Handles.h"

using namespace pleat;
using namespace pleat::c;
using absl::OkStatus;

struct PleatFunction {
  CompiledFunction compiled;
  /// The last text that was handed out.
  std::string report;
};

namespace {

static_assert(PLEAT_NOTE == static_cast<int>(Severity::Note));
static_assert(PLEAT_REPORT_IGNORE == static_cast<int>(OnFault::Ignore));
static_assert(PLEAT_REMOVED == static_cast<int>(FoldOutcome::Kind::Removed));

/// Points into `diagnostic`, and lacks its notes.
PleatDiagnostic viewOf(const Diagnostic &diagnostic) {
  const SourceLocation &place = diagnostic.location;
  return {static_cast<PleatSeverity>(diagnostic.severity),
          diagnostic.fault ? toCode(*diagnostic.fault) : PLEAT_OK,
          {place.file.c_str(), place.line, place.column, place.name.c_str()},
          diagnostic.message.c_str()};
}

void tell(PleatDiagnosticFn callback, void *userData,
          const Diagnostic &diagnostic) {
  std::vector<PleatDiagnostic> notes;
  notes.reserve(diagnostic.notes.size());
  for (const Diagnostic &note : diagnostic.notes)
    notes.push_back(viewOf(note));
  PleatDiagnostic converted = viewOf(diagnostic);
  converted.notes = notes.data();
  converted.noteCount = notes.size();
  callback(userData, &converted);
}

/// What a program that was built before `maxSteps` was added passes.
constexpr size_t kSizeWithoutMaxSteps = offsetof(PleatFoldOptions, maxSteps);

absl::Status checkOptionsSize(size_t size) {
  if (size != sizeof(PleatFoldOptions) && size != kSizeWithoutMaxSteps)
    return invalid("the fold options were not initialized, or are those of a "
                   "later release");
  return OkStatus();
}

std::string_view functionName(const char *name) { return name ? name : "main"; }

PleatStatus *transform(PleatProgram *program, const PleatFoldOptions *options,
                       absl::Status (Program::*step)(const FoldOptions &)) {
  return guard([&] {
    PLEAT_NEED(program);
    PLEAT_TRY_ASSIGN(FoldOptions chosen, fromOptions(options));
    return (program->program.*step)(chosen);
  });
}

} // namespace

absl::StatusOr<FoldOptions> c::fromOptions(const PleatFoldOptions *options) {
  if (!options)
    return FoldOptions();
  PLEAT_TRY(checkOptionsSize(options->structSize));
  for (PleatReport report : {options->onFault, options->floatFaults})
    if (report < PLEAT_REPORT_DEFAULT || report > PLEAT_REPORT_IGNORE)
      return invalid("{} is not a way to report", report);
  std::array floatFaults = {FoldOptions().floatFaults, FloatFaults::Error,
                            FloatFaults::Warn, FloatFaults::Ignore};
  return FoldOptions{.maxGrowth = options->maxGrowth,
                     .maxTotalGrowth = options->maxTotalGrowth,
                     .resourceThreshold = options->resourceThreshold,
                     .onFault = static_cast<OnFault>(options->onFault),
                     .floatFaults = floatFaults[options->floatFaults],
                     .explain = options->explain,
                     .foldDequantize = options->foldDequantize,
                     .entry = options->entry ? options->entry : "",
                     .maxSteps = options->structSize > kSizeWithoutMaxSteps
                                     ? options->maxSteps
                                     : FoldOptions().maxSteps};
}

PleatStatus *pleatFoldOptionsInit(PleatFoldOptions *options,
                                  size_t structSize) {
  return guard([&] {
    PLEAT_NEED(options);
    PLEAT_TRY(checkOptionsSize(structSize));
    FoldOptions defaults;
    PleatFoldOptions all = {.structSize = structSize,
                            .maxGrowth = defaults.maxGrowth,
                            .maxTotalGrowth = defaults.maxTotalGrowth,
                            .resourceThreshold = defaults.resourceThreshold,
                            .explain = defaults.explain,
                            .foldDequantize = defaults.foldDequantize,
                            .maxSteps = defaults.maxSteps};
    std::memcpy(options, &all, structSize);
    return OkStatus();
  });
}

PleatStatus *pleatContextCreate(PleatDiagnosticFn onDiagnostic, void *userData,
                                int32_t threads, PleatContext **context) {
  return guard([&] {
    PLEAT_NEED(context);
    ContextOptions options{.threads = threads};
    if (onDiagnostic)
      options.onDiagnostic = std::bind_front(tell, onDiagnostic, userData);
    *context = new PleatContext{Context(std::move(options))};
    return OkStatus();
  });
}

void pleatContextDestroy(PleatContext *context) { delete context; }

PleatStatus *pleatContextRegistry(PleatContext *context,
                                  PleatRegistry **registry) {
  return guard([&] {
    PLEAT_NEED(context, registry);
    *registry = wrap(&context->context.kernels());
    return OkStatus();
  });
}

PleatStatus *pleatProgramParse(PleatContext *context, const char *source,
                               size_t size, const char *name,
                               PleatProgram **program) {
  return guard([&] {
    PLEAT_NEED(context, source, program);
    PLEAT_TRY_ASSIGN(
        Program parsed,
        name ? Program::parse(context->context, {source, size}, name)
             : Program::parse(context->context, {source, size}));
    *program =
        new PleatProgram{std::move(parsed), std::make_shared<ValueTable>()};
    return OkStatus();
  });
}

void pleatProgramDestroy(PleatProgram *program) { delete program; }

PleatStatus *pleatProgramFold(PleatProgram *program,
                              const PleatFoldOptions *options) {
  return transform(program, options, &Program::fold);
}

PleatStatus *pleatProgramOptimize(PleatProgram *program,
                                  const PleatFoldOptions *options) {
  return transform(program, options, &Program::optimize);
}

PleatStatus *pleatProgramCheckOverflow(const PleatProgram *program,
                                       bool listUnbounded, bool asErrors) {
  return guard([&] {
    PLEAT_NEED(program);
    return program->program.checkOverflow({listUnbounded, asErrors});
  });
}

PleatStatus *pleatProgramOutcome(PleatProgram *program, PleatValue value,
                                 PleatOutcome *outcome, PleatTensor **constant,
                                 const char **reason) {
  return guard([&] {
    PLEAT_NEED(program, outcome);
    PLEAT_TRY_ASSIGN(FoldOutcome found,
                     program->program.outcomeOf((*program->table)(value)));
    *outcome = static_cast<PleatOutcome>(found.kind);
    if (constant)
      *constant =
          *outcome == PLEAT_CONSTANT ? handleOf(found.constant) : nullptr;
    if (reason)
      *reason = (program->text = found.reason).c_str();
    return OkStatus();
  });
}

PleatStatus *pleatProgramResultCount(const PleatProgram *program,
                                     const char *function, size_t *count) {
  return guard([&] {
    PLEAT_NEED(program, count);
    PLEAT_TRY_ASSIGN(auto specs,
                     program->program.resultSpecs(functionName(function)));
    *count = specs.size();
    return OkStatus();
  });
}

PleatStatus *pleatProgramConstantResult(const PleatProgram *program,
                                        const char *function, size_t index,
                                        PleatTensor **constant) {
  return guard([&] {
    PLEAT_NEED(program, constant);
    PLEAT_TRY_ASSIGN(auto tensor, program->program.constantResult(
                                      index, functionName(function)));
    *constant = handleOf(std::move(tensor));
    return OkStatus();
  });
}

PleatStatus *pleatProgramPrint(PleatProgram *program, bool withLocations,
                               const char **text) {
  return guard([&] {
    PLEAT_NEED(program, text);
    *text = (program->text = program->program.toString(withLocations)).c_str();
    return OkStatus();
  });
}

PleatStatus *pleatProgramCompile(const PleatProgram *program,
                                 const char *function,
                                 PleatFunction **compiled) {
  return pleatProgramCompileFor(program, function,
                                CompileOptions().device.c_str(),
                                /*acceptInexact=*/false, compiled);
}

PleatStatus *pleatProgramCompileFor(const PleatProgram *program,
                                    const char *function, const char *device,
                                    bool acceptInexact,
                                    PleatFunction **compiled) {
  return guard([&] {
    PLEAT_NEED(program, device, compiled);
    CompileOptions options{.device = device, .acceptsInexact = acceptInexact};
    PLEAT_TRY_ASSIGN(CompiledFunction code,
                     program->program.compile(functionName(function), options));
    *compiled = new PleatFunction{std::move(code)};
    return OkStatus();
  });
}

void pleatFunctionDestroy(PleatFunction *function) { delete function; }

PleatStatus *pleatFunctionReport(PleatFunction *function, const char **text) {
  return guard([&] {
    PLEAT_NEED(function, text);
    function->report = function->compiled.report().toString();
    *text = function->report.c_str();
    return OkStatus();
  });
}

PleatStatus *pleatFunctionCounts(const PleatFunction *function,
                                 size_t *arguments, size_t *results) {
  return guard([&] {
    PLEAT_NEED(function, arguments, results);
    *arguments = function->compiled.arguments().size();
    *results = function->compiled.results().size();
    return OkStatus();
  });
}

PleatStatus *pleatFunctionArgument(const PleatFunction *function, size_t index,
                                   PleatSpec *spec) {
  return guard([&] {
    PLEAT_NEED(function);
    return getSpec(function->compiled.arguments(), "argument", index, spec);
  });
}

PleatStatus *pleatFunctionResult(const PleatFunction *function, size_t index,
                                 PleatSpec *spec) {
  return guard([&] {
    PLEAT_NEED(function);
    return getSpec(function->compiled.results(), "result", index, spec);
  });
}

PleatStatus *pleatFunctionCall(const PleatFunction *function,
                               const PleatView *arguments, size_t argumentCount,
                               const PleatBuffer *buffers,
                               PleatTensor **results, size_t resultCount,
                               PleatDiagnosticFn onFault, void *userData) {
  return guard([&] {
    PLEAT_NEED(function);
    if (resultCount != function->compiled.results().size())
      return invalid("the function gives {} results, but {} were asked for",
                     function->compiled.results().size(), resultCount);
    Diagnostic fault;
    CallOptions options{.userData = userData, .fault = &fault};
    for (size_t i = 0; i < resultCount; ++i) {
      PleatBuffer buffer = buffers ? buffers[i] : PleatBuffer{};
      if (!buffer.data)
        PLEAT_NEED(results);
      options.outputs.push_back({buffer.data, buffer.bytes});
    }
    PLEAT_TRY_ASSIGN(auto inputs,
                     convertAll<Tensor>(arguments, argumentCount, fromView));
    auto outputs = function->compiled.call(inputs, options);
    if (fault.fault && onFault)
      tell(onFault, userData, fault);
    for (size_t i = 0; outputs.ok() && results && i < resultCount; ++i)
      results[i] = handleOf(std::move((*outputs)[i]));
    return outputs.status();
  });
}
