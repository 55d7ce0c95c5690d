#include "codegen/Executable.h"

#include "codegen/CustomCalls.h"
#include "codegen/MachineCode.h"
#include "codegen/Optimize.h"
#include "codegen/Polls.h"
#include "codegen/RunningCall.h"
#include "codegen/RunsOnce.h"
#include "codegen/SharedKernels.h"
#include "codegen/ThreadPool.h"
#include "codegen/Translate.h"
#include "codegen/device/DeviceCall.h"
#include "dialect/Constants.h"
#include "eval/Memory.h"
#include "eval/kernels/FloatMode.h"
#include "passes/lower/CustomAbi.h"
#include "pleat/Eval.h"
#include "pleat/Interrupt.h"
#include "semantics/Errors.h"
#include "semantics/Faults.h"
#include "semantics/machines/Sleef.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/TargetSelect.h"

#include <dlfcn.h>

namespace orc = llvm::orc;

namespace pleat {
namespace {

constexpr llvm::StringLiteral kRunner = "pleat.run_tasks";
constexpr llvm::StringLiteral kPool = "pleat.pool";
constexpr llvm::StringLiteral kPoll = "pleat.poll";

/// A larger constant is read where it is, instead of going through LLVM.
constexpr int64_t kMaxEmbeddedBytes = 4096;

void storeScalars(llvm::IRBuilder<> &builder, llvm::Value *value,
                  llvm::function_ref<llvm::Value *()> nextSlot) {
  llvm::Type *type = value->getType();
  if (!type->isAggregateType()) {
    builder.CreateStore(type->isIntegerTy()
                            ? builder.CreateZExt(value, builder.getInt64Ty())
                            : value,
                        nextSlot());
    return;
  }
  unsigned count = type->isStructTy() ? type->getStructNumElements()
                                      : type->getArrayNumElements();
  for (unsigned i = 0; i < count; ++i)
    storeScalars(builder, builder.CreateExtractValue(value, i), nextSlot);
}

/// Adds a function that reads the arguments of `callee` from 64-bit slots, and
/// overwrites the first slots with its results.
void addEntry(llvm::Function &callee, llvm::StringRef name) {
  llvm::IRBuilder<> builder(callee.getContext());
  auto *entry = llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(), builder.getPtrTy(), false),
      llvm::Function::ExternalLinkage, name, callee.getParent());
  // It is optimized only if `callee` is.
  entry->addFnAttrs(llvm::AttrBuilder(callee.getContext(),
                                      callee.getAttributes().getFnAttrs()));
  builder.SetInsertPoint(
      llvm::BasicBlock::Create(callee.getContext(), "", entry));
  unsigned slot = 0;
  auto nextSlot = [&] {
    return builder.CreateConstGEP1_32(builder.getInt64Ty(), entry->getArg(0),
                                      slot++);
  };
  llvm::SmallVector<llvm::Value *> arguments;
  for (llvm::Argument &argument : callee.args())
    arguments.push_back(builder.CreateLoad(argument.getType(), nextSlot()));
  slot = 0;
  storeScalars(builder, builder.CreateCall(&callee, arguments), nextSlot);
  builder.CreateRetVoid();
}

using Slots = llvm::SmallVector<uint64_t, 64>;

/// A memref is two pointers, an offset, its sizes and its strides.
constexpr size_t kDescriptorHead = 3;

void pushMemRef(Slots &slots, const void *data, ShapeRef shape) {
  slots.append(2, reinterpret_cast<uintptr_t>(data));
  slots.push_back(0);
  llvm::append_range(slots, shape);
  llvm::append_range(slots, denseStrides(shape));
}

/// Gives a result of static shape its memory, unless the caller has.
bool reserve(Result &result, const ValueType &type) {
  result.shape = type.shape;
  int64_t count = *elementCount(type.shape);
  if (result.data && result.capacity >= count)
    return true;
  result.storage = allocateShared(count * byteWidth(type.element));
  result.data = result.storage.get();
  result.capacity = result.data ? count : 0;
  return result.data != nullptr;
}

/// Also waits for the work that no result depends on, which may yet fail.
std::optional<FaultSite> fetchResults(DeviceCall &call,
                                      std::span<const Result> results) {
  absl::Status status = call.program.device->finish();
  for (const Result &result : results)
    status.Update(call.toHost(result.data, DeviceCall::Use::Read));
  if (!status.ok())
    call.fail(status, std::nullopt);
  return call.failure;
}

} // namespace

struct Executable::State {
  explicit State(const JitOptions &options)
      : options(options), pool(options.threads) {}

  llvm::Error load(mlir::ModuleOp module);
  void takeLargeConstants(mlir::ModuleOp lowered);
  void bind(llvm::StringRef name, const void *address) {
    symbols[jit->mangleAndIntern(name)] = {orc::ExecutorAddr::fromPtr(address),
                                           llvm::JITSymbolFlags::Exported};
  }

  /// Whether the code runs in a `RunningCall`.
  [[nodiscard]] bool mayBeCutShort() const {
    return options.isInterruptible || options.device;
  }
  void bindRunTime();

  JitOptions options;
  ThreadPool pool;
  /// Null on the CPU.
  std::unique_ptr<DeviceProgram> deviceProgram;
  std::vector<std::shared_ptr<void>> constants;
  std::vector<FaultSite> faultSites;
  KernelInstances kernels;
  llvm::StringMap<Function> functions;
  std::unique_ptr<orc::LLJIT> jit;
  orc::SymbolMap symbols;
  std::string linkErrors;
};

void Executable::State::takeLargeConstants(mlir::ModuleOp lowered) {
  for (auto global : lowered.getOps<mlir::memref::GlobalOp>()) {
    auto value = llvm::dyn_cast_if_present<mlir::TypedAttr>(
        global.getConstantInitValue());
    if (!isSupportedConstant(value))
      continue;
    absl::StatusOr<Constant> constant = readConstant(value);
    if (!constant.ok() || constant->splat ||
        constant->bytes() <= kMaxEmbeddedBytes)
      continue;
    // The context's own bytes may not outlive it.
    if (!constant->storage) {
      constant->storage = allocateShared(constant->bytes());
      if (!constant->storage)
        continue;
      constant->data = std::memcpy(constant->storage.get(), constant->data,
                                   constant->bytes());
    }
    constants.push_back(constant->storage);
    bind(global.getName(), constant->data);
    global.removeInitialValueAttr();
    global.setPublic();
  }
}

void Executable::State::bindRunTime() {
  auto bindFunction = [&](llvm::StringRef name, auto *function) {
    bind(name, reinterpret_cast<void *>(function));
  };
  bindFunction(kRunner, options.isInterruptible ? RunningCall::runTasks
                                                : ThreadPool::run);
  bindFunction(kPoll, RunningCall::poll);
  bind(kPool, &pool);
  bindFunction(kCallCustom, callCustom);
  bindFunction(kLaunch, DeviceCall::launch);
  bindFunction(kUseOnHost, DeviceCall::useOnHost);
  bindFunction(kForget, DeviceCall::forget);
  bindFunction("malloc",
               mayBeCutShort() ? RunningCall::allocate : allocateTensor);
  bindFunction("free", mayBeCutShort() ? RunningCall::release : std::free);
}

llvm::Error Executable::State::load(mlir::ModuleOp module) {
  static const bool hasNoTarget = llvm::InitializeNativeTarget() ||
                                  llvm::InitializeNativeTargetAsmPrinter();
  if (hasNoTarget)
    return llvm::createStringError("LLVM has no target for this machine");
  auto host = orc::JITTargetMachineBuilder::detectHost();
  if (!host)
    return host.takeError();
  host->getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  host->setRelocationModel(llvm::Reloc::PIC_)
      .setCodeModel(llvm::CodeModel::Small);
  auto target = host->createTargetMachine();
  if (!target)
    return target.takeError();
  if (llvm::Error error = orc::LLJITBuilder()
                              .setJITTargetMachineBuilder(*host)
                              .setPlatformSetUp(orc::setUpInactivePlatform)
                              .create()
                              .moveInto(jit))
    return error;
  jit->getExecutionSession().setErrorReporter([this](llvm::Error error) {
    linkErrors += llvm::toString(std::move(error));
  });

  llvm::LLVMContext context;
  bool hasKernels = false;
  std::optional<DeviceCode> deviceCode;
  if (options.device)
    deviceCode = DeviceProgram::optionsFor(*options.device);
  std::optional<Translation> translation = translate(
      module, lowerOptionsFor(**target), **target, context,
      [&](mlir::ModuleOp lowered) {
        shareKernels(lowered);
        markCodeThatRunsOnce(lowered, options.maxOptimizedOps);
        takeLargeConstants(lowered);
        hasKernels = mlir::succeeded(
            instantiateCalls(lowered, options.device.get(), kernels));
      },
      deviceCode ? &*deviceCode : nullptr);
  if (!translation || !hasKernels)
    return llvm::createStringError("");
  if (deviceCode) {
    deviceProgram =
        DeviceProgram::build(options.device, *std::move(deviceCode),
                             options.acceptsInexact, module.getLoc());
    if (!deviceProgram)
      return llvm::createStringError("");
  }
  faultSites = std::move(translation->faultSites);
  llvm::Module &ir = *translation->module;
  auto symbolOf = [](size_t entry) {
    return fmt::format("pleat.entry.{}", entry);
  };
  for (auto [i, entry] : llvm::enumerate(translation->entries))
    addEntry(*entry.function, symbolOf(i));
  std::vector<std::string> kernelNames;
  for (auto [kernel, work] : translation->kernels) {
    kernelNames.push_back(kernel->getName().str());
    if (pool.size() > 1 || options.isInterruptible)
      distribute(*kernel, work, kRunner,
                 ir.getOrInsertGlobal(kPool, llvm::Type::getInt8Ty(context)));
  }
  optimize(ir, **target, Avx512::Allow);
  if (options.isInterruptible)
    insertPolls(ir, kernelNames, kPoll);
  auto objects = generateMachineCode(ir, **target, *host);
  if (!objects)
    return objects.takeError();
  if (isInterrupted())
    return llvm::createStringError("");

  bindRunTime();
  orc::JITDylib &library = jit->getMainJITDylib();
  // A host that loaded Pleat privately has not made SLEEF's symbols global.
  if (Dl_info sleefFile;
      dladdr(reinterpret_cast<void *>(sleef::exp.scalar), &sleefFile))
    if (auto generator =
            llvm::expectedToOptional(orc::DynamicLibrarySearchGenerator::Load(
                sleefFile.dli_fname, jit->getDataLayout().getGlobalPrefix())))
      library.addGenerator(std::move(*generator));
  if (llvm::Error error = library.define(
          orc::absoluteSymbols(std::exchange(symbols, orc::SymbolMap()))))
    return error;
  for (std::unique_ptr<llvm::MemoryBuffer> &object : *objects)
    if (llvm::Error error = jit->addObjectFile(std::move(object)))
      return error;

  for (auto [i, entry] : llvm::enumerate(translation->entries)) {
    auto address = jit->lookup(symbolOf(i));
    if (!address)
      return address.takeError();
    functions[entry.name] = {std::move(entry.signature),
                             address->toPtr<void (*)(uint64_t *)>()};
  }
  return llvm::Error::success();
}

Executable::Executable() = default;
Executable::~Executable() = default;

std::unique_ptr<Executable> Executable::compile(mlir::ModuleOp module,
                                                const JitOptions &options) {
  std::unique_ptr<Executable> executable(new Executable);
  State &state = *(executable->state = std::make_unique<State>(options));
  llvm::Error error = state.load(module);
  if (!error)
    return executable;
  // An empty message stands for a diagnostic that has been emitted, or for an
  // interrupt.
  if (std::string message = llvm::toString(std::move(error)); !message.empty())
    mlir::emitError(module.getLoc(), "cannot load the compiled code: ")
        << (state.linkErrors.empty() ? message : state.linkErrors);
  return nullptr;
}

const Executable::Function *Executable::find(llvm::StringRef name) const {
  auto found = state->functions.find(name);
  return found == state->functions.end() ? nullptr : &found->second;
}

std::optional<FaultSite> Executable::call(const Function &function,
                                          std::span<const Argument> arguments,
                                          std::span<Result> results,
                                          void *userData) const {
  const Signature &signature = function.signature;
  Slots slots;
  for (auto [type, argument] :
       llvm::zip_equal(signature.arguments, arguments)) {
    if (type.isTensor)
      pushMemRef(slots, argument.data, argument.shape);
    else if (Element value = Element::load(type.element, argument.data);
             type.element == ElementType::Bool)
      slots.push_back(value.as<bool>());
    else
      slots.push_back(value.bits);
  }
  size_t resultSlots = 1;
  for (auto [type, result] : llvm::zip_equal(signature.results, results)) {
    resultSlots += kDescriptorHead + 2 * type.shape.size();
    if (!isStatic(type.shape))
      pushMemRef(slots, result.data, Shape{result.data ? result.capacity : 0});
    else if (!reserve(result, type))
      return FaultSite{.kind = FaultKind::OutOfMemory,
                       .message = wording::outOfMemory(
                           wording::list(type.shape), type.element)};
    else if (type.isTensor)
      pushMemRef(slots, result.data, type.shape);
  }
  std::array<uint64_t, kRecordWords> record;
  std::optional<DeviceCall> onDevice;
  if (state->deviceProgram)
    onDevice.emplace(*state->deviceProgram);
  CustomCallScope scope{state->kernels, userData,
                        onDevice ? &*onDevice : nullptr};
  record[0] = reinterpret_cast<uintptr_t>(&scope);
  pushMemRef(slots, record.data(), Shape{kRecordWords});
  slots.resize(std::max(slots.size(), resultSlots));
  {
    DefaultFloatMode mode;
    if (!state->mayBeCutShort())
      function.entry(slots.data());
    else if (!RunningCall::run(function.entry, slots.data()))
      return onDevice ? onDevice->failure : std::nullopt;
  }

  const uint64_t *slot = slots.data();
  for (auto [type, result] : llvm::zip_equal(signature.results, results)) {
    if (!type.isTensor)
      std::memcpy(result.data, slot++, byteWidth(type.element));
    if (isStatic(type.shape))
      continue;
    result.shape.assign(slot + kDescriptorHead,
                        slot + kDescriptorHead + type.shape.size());
    if (auto *data = reinterpret_cast<void *>(slot[0]); data != result.data) {
      result.storage = {data, std::free};
      result.data = data;
      result.capacity = 0;
    }
    slot += kDescriptorHead + 2 * type.shape.size();
  }
  if (*slot != 0) {
    FaultSite site = state->faultSites[*slot - 1];
    site.message = wording::fillHoles(site.message, record);
    if (!scope.failure.ok()) {
      site.kind = faultOf(scope.failure).value_or(site.kind);
      site.message = messageOf(scope.failure);
    }
    return site;
  }
  // After a fault, new memory need not be as large as its shape says.
  for (Result &result : results)
    result.capacity = std::max(result.capacity, *elementCount(result.shape));
  return onDevice ? fetchResults(*onDevice, results) : std::nullopt;
}

RunReport Executable::report() const {
  return state->deviceProgram ? state->deviceProgram->report() : RunReport();
}

absl::Status checkArgument(const Signature &signature, size_t index,
                           ElementType type, ShapeRef shape) {
  const ValueType &wanted = signature.arguments[index];
  if (type == wanted.element && elementCount(shape) &&
      checkNotNegative(shape).ok() && meetShapes(shape, wanted.shape).ok())
    return absl::OkStatus();
  ValueType found{type, wanted.isTensor || !shape.empty(),
                  Shape(shape.begin(), shape.end())};
  return invalid("argument {} is {}, but the function takes {}", index,
                 found.toString(), wanted.toString());
}

} // namespace pleat
