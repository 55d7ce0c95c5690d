#include "codegen/CustomCalls.h"

#include "codegen/RunningCall.h"
#include "dialect/Custom.h"
#include "eval/Interop.h"
#include "eval/Memory.h"
#include "passes/lower/CustomAbi.h"
#include "passes/support/Reporter.h"
#include "semantics/Errors.h"
#include "semantics/Faults.h"

#include "mlir/ExecutionEngine/CRunnerUtils.h"

namespace pleat {
namespace {

/// An output's words in the frame.
struct OutputSlot {
  /// Returns the memory that the compiled code will read, which it owns.
  [[nodiscard]] void *reserve(int64_t bytes) const {
    auto *address = reinterpret_cast<void *>(words[0]);
    if (spec.isStatic())
      return address;
    void *memory = RunningCall::allocate(bytes);
    if (!memory)
      return nullptr;
    auto *memref = static_cast<StridedMemRefType<char, 1> *>(address);
    RunningCall::release(memref->basePtr);
    memref->basePtr = memref->data = static_cast<char *>(memory);
    memref->sizes[0] = bytes / sizeOf(spec.type);
    return memory;
  }

  const TensorSpec &spec;
  uint64_t *words;
  void *memory = nullptr;
};

absl::Status run(const KernelInstance &kernel, uint64_t *frame,
                 void *userData) {
  std::vector<Tensor> inputs;
  for (const TensorSpec &spec : kernel.inputs) {
    size_t rank = spec.shape->size();
    inputs.push_back({spec.type, Extents(frame + 1, frame + 1 + rank),
                      reinterpret_cast<const void *>(*frame)});
    frame += 1 + rank;
  }
  llvm::SmallVector<OutputSlot, 2> slots;
  for (const TensorSpec &spec : kernel.outputs) {
    slots.push_back({spec, frame});
    frame += 1 + spec.shape->size();
  }

  auto allocate = [&](size_t output, int64_t bytes) {
    OutputSlot &slot = slots[output];
    if (bytes == 0)
      return allocateShared(0);
    slot.memory = slot.reserve(bytes);
    return std::shared_ptr<void>(std::shared_ptr<void>(), slot.memory);
  };
  PLEAT_TRY_ASSIGN(std::vector<Tensor> outputs,
                   kernel.run(std::move(inputs), userData, allocate));
  for (auto [slot, output] : llvm::zip_equal(slots, outputs)) {
    int64_t bytes = output.count() * sizeOf(output.type);
    if (bytes != 0 && output.data != slot.memory) {
      if (!slot.memory)
        slot.memory = slot.reserve(bytes);
      if (!slot.memory)
        return faultStatus(
            FaultKind::OutOfMemory,
            wording::outOfMemory(wording::list(output.shape), output.type));
      std::memcpy(slot.memory, output.data, bytes);
    }
    llvm::copy(output.shape, slot.words + 1);
  }
  return absl::OkStatus();
}

} // namespace

mlir::LogicalResult instantiateCalls(mlir::ModuleOp lowered,
                                     KernelInstances &instances) {
  using llvm::cast;
  auto calls = lowered->getAttrOfType<mlir::ArrayAttr>(kCustomCallsAttr);
  if (!calls)
    return mlir::success();
  for (auto call : calls.getAsRange<mlir::ArrayAttr>()) {
    auto instance = instantiate(
        cast<mlir::StringAttr>(call[0]), cast<mlir::DictionaryAttr>(call[1]),
        cast<mlir::FunctionType>(cast<mlir::TypeAttr>(call[2]).getValue()));
    if (!instance.ok()) {
      tagFault(mlir::emitError(cast<mlir::LocationAttr>(call[3]),
                               messageOf(instance.status())),
               faultOf(instance.status()));
      return mlir::failure();
    }
    instances.push_back(*std::move(instance));
  }
  return mlir::success();
}

int32_t callCustom(int64_t call, uint64_t *frame, const uint64_t *record) {
  auto &scope = *reinterpret_cast<CustomCallScope *>(*record);
  scope.failure = run(*scope.instances[call], frame, scope.userData);
  return scope.failure.ok() ? 0 : 1;
}

} // namespace pleat
