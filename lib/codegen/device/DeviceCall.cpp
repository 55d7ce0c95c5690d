#include "codegen/device/DeviceCall.h"

#include "codegen/RunningCall.h"
#include "semantics/Errors.h"

namespace pleat {
namespace {

thread_local DeviceCall *deviceCall = nullptr;

/// Waiting this often keeps a long loop from filling the queue, and from
/// holding the buffers of all its trips.
constexpr int64_t kLaunchesBetweenWaits = 16;

/// One kernel with its arguments.
class Launch {
public:
  Launch(DeviceCall &call, int64_t number)
      : call(call), device(*call.program.device),
        kernel(call.program.kernels[number]),
        handle(call.program.handles[number]) {}

  /// Returns the status, and fills the record if that is not 0.
  absl::StatusOr<int32_t> run(const uint64_t *frame, uint64_t *record) {
    PLEAT_TRY(readFrame(frame));
    call.program.noteLaunch(kernel.step);
    if (kernel.faultSlots == 0) {
      PLEAT_TRY(device.launch(handle, arguments, count));
      return 0;
    }
    PLEAT_TRY_ASSIGN(std::span<const uint64_t> slot, findFirstFault());
    if (slot.empty())
      return 0;
    llvm::copy(slot.subspan(FaultSlot::kValues), record);
    return static_cast<int32_t>(slot[FaultSlot::kStatus]);
  }

private:
  absl::Status readFrame(const uint64_t *frame) {
    count = *frame++;
    for (const DeviceKernel::Buffer &buffer : kernel.buffers) {
      const auto *address = reinterpret_cast<const void *>(*frame++);
      size_t bytes = *frame++ * byteWidth(buffer.type);
      DeviceCall::Use use =
          buffer.isOutput ? DeviceCall::Use::Write : DeviceCall::Use::Read;
      PLEAT_TRY_ASSIGN(Device::Handle twin,
                       buffer.isConstant ? call.program.constant(address, bytes)
                                         : call.toDevice(address, bytes, use));
      arguments.push_back(Device::Argument::of(twin));
      held.push_back(std::move(twin));
    }
    for (const DeviceKernel::Scalar &scalar : kernel.scalars)
      arguments.push_back(
          {*frame++, static_cast<size_t>(byteWidth(scalar.type))});
    arguments.push_back({count, sizeof(count)});
    return absl::OkStatus();
  }

  /// Runs the kernel on `slots`, and reads them back.
  absl::Status runWithSlots() {
    size_t bytes = slots.size() * sizeof(uint64_t);
    PLEAT_TRY(device.upload(faults, slots.data(), bytes));
    PLEAT_TRY(device.launch(handle, arguments, count));
    return device.download(slots.data(), faults, bytes);
  }

  std::span<uint64_t> slotOf(size_t op) {
    return std::span(slots).subspan(op * kernel.wordsPerSlot,
                                    kernel.wordsPerSlot);
  }

  /// Runs the kernel, and gives the slot of the first op that faults, if any.
  absl::StatusOr<std::span<const uint64_t>> findFirstFault() {
    size_t ops = kernel.faultSlots;
    slots.resize(ops * kernel.wordsPerSlot);
    for (size_t op = 0; op < ops; ++op)
      slotOf(op)[FaultSlot::kOffset] = FaultSlot::kNoFault;
    PLEAT_TRY_ASSIGN(faults, device.allocate(slots.size() * sizeof(uint64_t)));
    arguments.push_back(Device::Argument::of(faults));
    PLEAT_TRY(runWithSlots());

    for (size_t op = 0; op < ops; ++op) {
      std::span<uint64_t> slot = slotOf(op);
      if (slot[FaultSlot::kOffset] == FaultSlot::kNoFault)
        continue;
      while (slot[FaultSlot::kOffset] == FaultSlot::kFarAway) {
        slot[FaultSlot::kOrigin] += FaultSlot::kFarAway;
        slot[FaultSlot::kOffset] = FaultSlot::kNoFault;
        PLEAT_TRY(runWithSlots());
      }
      // Threads have raced for the values. Now only the first fault's writes.
      PLEAT_TRY(runWithSlots());
      return slot;
    }
    return std::span<const uint64_t>();
  }

  DeviceCall &call;
  Device &device;
  const DeviceKernel &kernel;
  const Device::Handle &handle;
  uint64_t count = 0;
  std::vector<Device::Argument> arguments;
  std::vector<Device::Handle> held;
  std::vector<uint64_t> slots;
  Device::Handle faults;
};

} // namespace

DeviceCall::DeviceCall(DeviceProgram &program)
    : program(program), outer(std::exchange(deviceCall, this)) {}

DeviceCall::~DeviceCall() {
  // After a fault, work may still be queued. The process must not end under it.
  program.device->finish().IgnoreError();
  deviceCall = outer;
}

absl::StatusOr<Device::Handle> DeviceCall::toDevice(const void *address,
                                                    size_t bytes, Use use) {
  // No device has an empty buffer, and empty tensors may share an address.
  if (bytes == 0)
    return program.device->allocate(1);
  auto [entry, isNew] = twins.try_emplace(address);
  // A function that is passed a tensor's first rows knows of only those.
  if (!isNew && entry->second.bytes < bytes)
    PLEAT_TRY(toHost(address, Use::Write));

  Twin &twin = entry->second;
  if (twin.bytes < bytes) {
    PLEAT_TRY_ASSIGN(twin.buffer, program.device->allocate(bytes));
    twin.bytes = bytes;
  }
  // An output that nothing has used yet holds nothing worth copying.
  bool isBlank = isNew && use == Use::Write;
  if (!twin.isCurrentOnDevice && !isBlank)
    PLEAT_TRY(program.upload(twin.buffer, address, twin.bytes));
  twin.isCurrentOnDevice = true;
  twin.isCurrentOnHost &= use == Use::Read;
  return twin.buffer;
}

absl::Status DeviceCall::toHost(const void *address, Use use) {
  Twin &twin = twins[address];
  // Only memory that the code may write is ever out of date.
  if (!twin.isCurrentOnHost)
    PLEAT_TRY(
        program.download(const_cast<void *>(address), twin.buffer, twin.bytes));
  twin.isCurrentOnHost = true;
  twin.isCurrentOnDevice &= use == Use::Read;
  return absl::OkStatus();
}

void DeviceCall::fail(const absl::Status &status, std::optional<size_t> step) {
  SourceLocation place = step ? program.locationOf(*step) : SourceLocation();
  failure = {faultOf(status).value_or(FaultKind::KernelFailed), place.file,
             place.line, place.column, messageOf(status)};
}

std::optional<int32_t>
DeviceCall::tryLaunch(int64_t kernel, const uint64_t *frame, uint64_t *record) {
  absl::StatusOr<int32_t> status = Launch(*this, kernel).run(frame, record);
  absl::Status outcome = status.status();
  if (++launches % kLaunchesBetweenWaits == 0)
    outcome.Update(program.device->finish());
  if (outcome.ok())
    return *status;
  fail(outcome, program.kernels[kernel].step);
  return std::nullopt;
}

bool DeviceCall::tryUseOnHost(int64_t step, const void *address, Use use) {
  std::optional<size_t> known;
  if (step >= 0) {
    known = step;
    program.noteRun(step);
  }
  absl::Status status = toHost(address, use);
  if (!status.ok())
    fail(status, known);
  return status.ok();
}

// No object with a destructor may be alive where these leave the code.

int32_t DeviceCall::launch(int64_t kernel, const uint64_t *frame,
                           uint64_t *record) {
  bool isEmpty = *frame == 0;
  if (isEmpty)
    return 0;
  std::optional<int32_t> status = deviceCall->tryLaunch(kernel, frame, record);
  if (!status)
    RunningCall::abandon();
  return *status;
}

void DeviceCall::useOnHost(int64_t step, const void *address, int64_t writes) {
  if (!deviceCall->tryUseOnHost(step, address,
                                writes != 0 ? Use::Write : Use::Read))
    RunningCall::abandon();
}

void DeviceCall::forget(const void *address) {
  deviceCall->twins.erase(address);
}

} // namespace pleat
