// Compiles a program's function, and calls it on tensors.
#include "api/ProgramState.h"
#include "codegen/Executable.h"
#include "codegen/device/Device.h"
#include "eval/Interop.h"
#include "pleat/Interrupt.h"
#include "semantics/Errors.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace pleat {

struct CompiledFunction::State {
  std::unique_ptr<Executable> executable;
  const Executable::Function *function;
  std::vector<TensorSpec> arguments;
  std::vector<TensorSpec> results;
};

namespace {

std::vector<TensorSpec> toSpecs(const std::vector<ValueType> &types) {
  std::vector<TensorSpec> specs;
  specs.reserve(types.size());
  for (const ValueType &type : types)
    specs.push_back({type.element, toExtents(type.shape), !type.isTensor});
  return specs;
}

bool overlap(const OutputBuffer &buffer, const void *data, size_t bytes) {
  auto a = reinterpret_cast<uintptr_t>(buffer.data);
  auto b = reinterpret_cast<uintptr_t>(data);
  return data && buffer.bytes != 0 && bytes != 0 &&
         (a < b ? b - a < buffer.bytes : a - b < bytes);
}

absl::Status checkRoom(size_t index, const OutputBuffer &buffer,
                       const TensorSpec &spec) {
  if (!buffer.data || !spec.isStatic())
    return absl::OkStatus();
  size_t needed = *elementCount(*spec.shape) * sizeOf(spec.type);
  if (buffer.bytes < needed)
    return invalid("the buffer for result {} has {} bytes, but a {} needs {}",
                   index, buffer.bytes, spec.toString(), needed);
  return absl::OkStatus();
}

absl::Status checkBuffer(size_t index, const std::vector<OutputBuffer> &buffers,
                         const TensorSpec &spec,
                         const std::vector<Tensor> &arguments) {
  const OutputBuffer &buffer = buffers[index];
  if (reinterpret_cast<uintptr_t>(buffer.data) % sizeOf(spec.type) != 0)
    return invalid("the buffer for result {} is not aligned for {}", index,
                   toString(spec.type));
  for (auto [i, argument] : llvm::enumerate(arguments))
    if (overlap(buffer, argument.data,
                argument.count() * sizeOf(argument.type)))
      return invalid("the buffer for result {} overlaps argument {}", index, i);
  for (size_t i = 0; i < index; ++i)
    if (overlap(buffer, buffers[i].data, buffers[i].bytes))
      return invalid("the buffers for results {} and {} overlap", i, index);
  return checkRoom(index, buffer, spec);
}

} // namespace

absl::StatusOr<CompiledFunction>
Program::compile(std::string_view function,
                 const CompileOptions &options) const {
  llvm::StringRef name = function;
  mlir::OwningOpRef<mlir::ModuleOp> module = state->visibleModule();
  auto entry = module->lookupSymbol<mlir::func::FuncOp>(name);
  if (!entry || entry.isExternal() || !entry.isPublic())
    return invalid("the program has no public function named '{}'", function);
  for (auto other : module->getOps<mlir::func::FuncOp>())
    if (other != entry)
      other.setPrivate();

  PLEAT_TRY_ASSIGN(std::shared_ptr<Device> device, openDevice(options.device));
  CallScope scope(*state->context);
  std::unique_ptr<Executable> executable = Executable::compile(
      *module, {state->context->options.threads, options.isInterruptible,
                std::move(device), options.acceptsInexact});
  PLEAT_TRY(scope.statusOf(mlir::success(executable != nullptr)));
  const Executable::Function *code = executable->find(name);
  return CompiledFunction(std::make_shared<CompiledFunction::State>(
      CompiledFunction::State{std::move(executable), code,
                              toSpecs(code->signature.arguments),
                              toSpecs(code->signature.results)}));
}

CompiledFunction::CompiledFunction(std::shared_ptr<const State> state)
    : state(std::move(state)) {}

const std::vector<TensorSpec> &CompiledFunction::arguments() const {
  return state->arguments;
}

const std::vector<TensorSpec> &CompiledFunction::results() const {
  return state->results;
}

RunReport CompiledFunction::report() const {
  return state->executable->report();
}

absl::StatusOr<std::vector<Tensor>>
CompiledFunction::call(absl::Span<const Tensor> arguments,
                       const CallOptions &options) const {
  if (arguments.size() != state->arguments.size())
    return invalid("the function takes {} arguments, but got {}",
                   state->arguments.size(), arguments.size());
  std::vector<Tensor> dense(arguments.size());
  llvm::SmallVector<Argument> passed;
  for (auto [i, argument] : llvm::enumerate(arguments)) {
    PLEAT_TRY(argument.check());
    PLEAT_TRY(checkArgument(state->function->signature, i, argument.type,
                            argument.shape));
    PLEAT_TRY_ASSIGN(dense[i], argument.dense());
    passed.push_back({dense[i].data, dense[i].shape});
  }

  const std::vector<TensorSpec> &specs = state->results;
  const std::vector<OutputBuffer> &buffers = options.outputs;
  if (!buffers.empty() && buffers.size() != specs.size())
    return invalid("the function gives {} results, but got {} buffers",
                   specs.size(), buffers.size());
  llvm::SmallVector<Result, 2> results(specs.size());
  for (auto [i, buffer] : llvm::enumerate(buffers)) {
    if (!buffer.data)
      continue;
    PLEAT_TRY(checkBuffer(i, buffers, specs[i], dense));
    results[i].data = buffer.data;
    results[i].capacity =
        std::min<size_t>(buffer.bytes, INT64_MAX) / sizeOf(specs[i].type);
  }

  std::optional<FaultSite> site = state->executable->call(
      *state->function, passed, results, options.userData);
  PLEAT_TRY(checkInterrupt());
  if (site) {
    Diagnostic fault{Severity::Error,
                     {site->file, site->line, site->column, site->name},
                     site->message,
                     site->kind};
    if (options.fault)
      *options.fault = fault;
    return toStatus(fault);
  }
  std::vector<Tensor> tensors;
  for (auto [i, result] : llvm::enumerate(results)) {
    tensors.push_back({specs[i].type, toExtents(result.shape), result.data,
                       std::move(result.storage)});
    if (!buffers.empty())
      PLEAT_TRY(checkRoom(i, buffers[i], tensors.back().spec()));
  }
  return tensors;
}

} // namespace pleat
