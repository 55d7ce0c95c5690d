#include "codegen/object/GpuSource.h"

#include "codegen/Translate.h"
#include "codegen/object/Interface.h"
#include "codegen/object/LaunchList.h"
#include "passes/support/CText.h"

#include <fmt/format.h>

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/CSE.h"
#include "llvm/Support/FormatVariadic.h"

namespace json = llvm::json;

namespace pleat {
namespace {

constexpr int kDescriptionVersion = 1;

constexpr std::string_view kOpenClAdvice =
    "// Build it with -cl-fp32-correctly-rounded-divide-sqrt and no fast-math "
    "option.\n"
    "// The device must have subnormals and an exact fma.\n";
constexpr std::string_view kCudaAdvice =
    "// Compile it without --use_fast_math and --ftz=true.\n";

constexpr std::string_view kConvention = R"(//
// Launch a kernel on one axis, with any number of threads. Skip a launch whose
// count is 0. Tensors are in row-major order, and `name[n]` below is a buffer
// of n elements. Pleat's manual describes `faults`.
//
)";

std::string openingOf(Language language, const LaunchList &launches) {
  std::string text = "// Written by pleat-compile.\n//\n";
  text += language == Language::OpenCl ? kOpenClAdvice : kCudaAdvice;
  text += kConvention;
  for (const std::string &line : launches.outline)
    text += "// " + escapedForC(line) + "\n";
  return text + "\n";
}

json::Object describeKernel(const DeviceKernel &kernel,
                            const ProgramStep &step) {
  json::Array parameters;
  auto add = [&](std::string_view name, ElementType type, const char *role) {
    parameters.push_back(json::Object{{"name", std::string(name)},
                                      {"type", std::string(nameOf(type))},
                                      {"role", role}});
  };
  for (const DeviceKernel::Buffer &buffer : kernel.buffers)
    add(buffer.name, buffer.type, buffer.isOutput ? "output" : "input");
  for (const DeviceKernel::Scalar &scalar : kernel.scalars)
    add(scalar.name, scalar.type, "scalar");
  add("count", ElementType::U64, "count");
  if (kernel.faultSlots > 0)
    add("faults", ElementType::U64, "faults");
  return json::Object{{"name", kernel.name},
                      {"ops", jsonText(step.ops)},
                      {"at", jsonText(placeOf(step.location))},
                      {"parameters", std::move(parameters)},
                      {"fault_slots", kernel.faultSlots},
                      {"slot_words", kernel.wordsPerSlot},
                      {"needs_f64", kernel.needsF64}};
}

std::string describeAll(mlir::ModuleOp lowered, const DeviceCode &code,
                        LaunchList launches) {
  json::Array kernels;
  for (const DeviceKernel &kernel : code.kernels)
    kernels.push_back(describeKernel(kernel, code.steps[kernel.step]));
  json::Array faults;
  for (const FaultSite &site : faultSitesOf(lowered))
    faults.push_back(json::Object{{"status", faults.size() + 1},
                                  {"kind", std::string(outcomeOf(site).kind)},
                                  {"message", jsonText(site.toString())}});
  json::Value all = json::Object{{"version", kDescriptionVersion},
                                 {"kernels", std::move(kernels)},
                                 {"functions", std::move(launches.functions)},
                                 {"constants", std::move(launches.constants)},
                                 {"faults", std::move(faults)}};
  return llvm::formatv("{0:2}\n", all);
}

} // namespace

std::optional<Object> compileGpuSource(mlir::ModuleOp module,
                                       const ObjectOptions &options) {
  DeviceCode code{.language = options.form == CodeForm::Cuda ? Language::Cuda
                                                             : Language::OpenCl,
                  .prefix = options.prefix};
  mlir::OwningOpRef<mlir::ModuleOp> lowered = copyToLower(module);
  if (!lowered || mlir::failed(lowerForDevice(*lowered, {}, code)))
    return std::nullopt;
  // So that each extent and count is listed once.
  mlir::IRRewriter rewriter(module.getContext());
  mlir::DominanceInfo dominance;
  mlir::eliminateCommonSubExpressions(rewriter, dominance, *lowered);
  LaunchList launches = listLaunches(*lowered, code);
  if (launches.functions.empty()) {
    mlir::emitError(module.getLoc(), "there is no public function to export");
    return std::nullopt;
  }
  for (size_t number : launches.hostSteps) {
    const ProgramStep &step = code.steps[number];
    mlir::emitWarning(step.location)
        << step.ops << " is left to the host"
        << (step.hostReason.empty() ? "" : ": ") << step.hostReason;
  }
  std::string source = openingOf(code.language, launches) + code.source();
  return Object{std::move(source),
                describeAll(*lowered, code, std::move(launches))};
}

} // namespace pleat
