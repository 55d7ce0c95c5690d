#include "codegen/CustomCalls.h"

#include "codegen/RunningCall.h"
#include "codegen/device/DeviceCall.h"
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
  /// What the kernel was given for it: host memory, or a device's buffer.
  std::shared_ptr<void> room;
};

int64_t bytesIn(const Tensor &tensor) {
  return tensor.count() * sizeOf(tensor.type);
}

/// One call of one kernel. It puts each tensor on the side where the kernel
/// wants it.
class FrameCall {
public:
  FrameCall(const KernelInstance &kernel, DeviceCall *onDevice)
      : kernel(kernel), onDevice(onDevice) {}

  absl::Status run(uint64_t *frame, void *userData) {
    std::vector<Tensor> inputs;
    for (const TensorSpec &spec : kernel.inputs) {
      size_t rank = spec.shape->size();
      Tensor input{spec.type, Extents(frame + 1, frame + 1 + rank),
                   reinterpret_cast<const void *>(*frame)};
      PLEAT_TRY(fetchInput(inputs.size(), input));
      inputs.push_back(std::move(input));
      frame += 1 + rank;
    }
    for (const TensorSpec &spec : kernel.outputs) {
      slots.push_back({spec, frame});
      frame += 1 + spec.shape->size();
    }

    bool isForDevice = kernel.definition().device != DeviceKind::Cpu;
    void *queue = isForDevice ? onDevice->program.device->queue() : nullptr;
    auto allocate = [&](size_t output, int64_t bytes) {
      return allocateOutput(output, bytes);
    };
    PLEAT_TRY_ASSIGN(std::vector<Tensor> outputs,
                     kernel.run(std::move(inputs), userData, allocate, queue));
    for (auto [i, output] : llvm::enumerate(outputs))
      PLEAT_TRY(storeOutput(i, output));
    return absl::OkStatus();
  }

private:
  absl::Status fetchInput(size_t index, Tensor &input) {
    if (!onDevice)
      return absl::OkStatus();
    if (!hasInputOnDevice(kernel.definition(), index))
      return onDevice->toHost(input.data, DeviceCall::Use::Read);
    PLEAT_TRY_ASSIGN(
        Device::Handle buffer,
        onDevice->toDevice(input.data, bytesIn(input), DeviceCall::Use::Read));
    input.data = buffer.get();
    input.owner = std::move(buffer);
    return absl::OkStatus();
  }

  /// Null if there is no memory.
  std::shared_ptr<void> allocateOutput(size_t index, int64_t bytes) {
    bool isOnDevice = hasOutputOnDevice(kernel.definition(), index);
    if (bytes == 0 && !isOnDevice)
      return allocateShared(0);
    OutputSlot &slot = slots[index];
    void *memory = bytes == 0 ? nullptr : slot.reserve(bytes);
    if (!memory && bytes != 0)
      return nullptr;
    if (isOnDevice)
      slot.room = onDevice->toDevice(memory, bytes, DeviceCall::Use::Write)
                      .value_or(nullptr);
    else if (!onDevice || onDevice->toHost(memory, DeviceCall::Use::Write).ok())
      slot.room = std::shared_ptr<void>(std::shared_ptr<void>(), memory);
    return slot.room;
  }

  /// Copies an output that is not in its room, such as a forwarded input.
  absl::Status storeOutput(size_t index, const Tensor &output) {
    OutputSlot &slot = slots[index];
    llvm::copy(output.shape, slot.words + 1);
    int64_t bytes = bytesIn(output);
    if (bytes == 0 || output.data == slot.room.get())
      return absl::OkStatus();
    if (!slot.room && !allocateOutput(index, bytes))
      return faultStatus(
          FaultKind::OutOfMemory,
          wording::outOfMemory(wording::list(output.shape), output.type));
    if (hasOutputOnDevice(kernel.definition(), index))
      return onDevice->program.device->copy(
          slot.room, std::const_pointer_cast<void>(output.owner), bytes);
    std::memcpy(slot.room.get(), output.data, bytes);
    return absl::OkStatus();
  }

  const KernelInstance &kernel;
  DeviceCall *onDevice;
  llvm::SmallVector<OutputSlot, 2> slots;
};

void noteStep(DeviceProgram &program, int64_t call, const KernelDef &kernel) {
  size_t step = program.customSteps[call];
  if (kernel.device == DeviceKind::Cpu)
    program.noteRun(step);
  else
    program.noteLaunch(step);
}

} // namespace

mlir::LogicalResult instantiateCalls(mlir::ModuleOp lowered,
                                     const Device *device,
                                     KernelInstances &instances) {
  using llvm::cast;
  auto calls = lowered->getAttrOfType<mlir::ArrayAttr>(kCustomCallsAttr);
  if (!calls)
    return mlir::success();
  bool isOpenCl = device && device->traits.language == Language::OpenCl;
  for (auto call : calls.getAsRange<mlir::ArrayAttr>()) {
    auto instance = instantiate(
        cast<mlir::StringAttr>(call[0]), cast<mlir::DictionaryAttr>(call[1]),
        cast<mlir::FunctionType>(cast<mlir::TypeAttr>(call[2]).getValue()),
        isOpenCl ? DeviceKind::OpenCl : DeviceKind::Cpu);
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
  const KernelInstance &kernel = *scope.instances[call];
  if (scope.onDevice)
    noteStep(scope.onDevice->program, call, kernel.definition());
  scope.failure = FrameCall(kernel, scope.onDevice).run(frame, scope.userData);
  return scope.failure.ok() ? 0 : 1;
}

} // namespace pleat
