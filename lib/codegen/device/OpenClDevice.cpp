// A `Device` of OpenCL's, with one context and one queue for the process.
#include "codegen/device/OpenClLibrary.h"
#include "semantics/Errors.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace pleat {
namespace {

/// The threads of one work-group, if the kernel allows as many.
constexpr size_t kGroupSize = 256;
/// A kernel's own loop takes the elements past this many groups.
constexpr size_t kMaxGroups = size_t{1} << 14;

class OpenClDevice final : public Device {
public:
  OpenClDevice(const OpenClLibrary &cl, cl_device_id id)
      : Device(cl.traitsOf(id)), cl(cl), id(id) {}

  absl::Status connect() {
    cl_int error = CL_SUCCESS;
    context = cl.clCreateContext(nullptr, 1, &id, nullptr, nullptr, &error);
    PLEAT_TRY(check(error, "make a context"));
    commands = cl.clCreateCommandQueue(context, id, 0, &error);
    return check(error, "make a queue");
  }

  absl::StatusOr<std::vector<Handle>>
  build(const std::string &source,
        std::span<const std::string> names) override {
    cl_int error = CL_SUCCESS;
    const char *text = source.c_str();
    std::unique_ptr<_cl_program, decltype(cl.clReleaseProgram)> program(
        cl.clCreateProgramWithSource(context, 1, &text, nullptr, &error),
        cl.clReleaseProgram);
    PLEAT_TRY(check(error, "take the kernels' source"));
    error = cl.clBuildProgram(program.get(), 1, &id, buildOptions(), nullptr,
                              nullptr);
    if (absl::Status built = check(error, "compile the kernels"); !built.ok())
      return reworded(built, messageOf(built) + "\n" + logOf(program.get()));

    std::vector<Handle> kernels;
    for (const std::string &name : names) {
      cl_kernel kernel = cl.clCreateKernel(program.get(), name.c_str(), &error);
      PLEAT_TRY(check(error, "make a kernel"));
      kernels.emplace_back(kernel, cl.clReleaseKernel);
    }
    return kernels;
  }

  absl::Status launch(const Handle &handle, std::span<const Argument> arguments,
                      uint64_t count) override {
    auto *kernel = static_cast<cl_kernel>(handle.get());
    size_t groupSize = 1;
    cl.clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_WORK_GROUP_SIZE,
                                sizeof(groupSize), &groupSize, nullptr);
    groupSize = std::min(groupSize, kGroupSize);
    size_t groups = std::min<size_t>((count - 1) / groupSize + 1, kMaxGroups);
    size_t threads = groups * groupSize;

    // A kernel holds its arguments until it is in the queue.
    std::lock_guard lock(launching);
    for (cl_uint i = 0; i < arguments.size(); ++i)
      PLEAT_TRY(check(
          cl.clSetKernelArg(kernel, i, arguments[i].size, &arguments[i].bits),
          "take a kernel's argument"));
    return check(cl.clEnqueueNDRangeKernel(commands, kernel, 1, nullptr,
                                           &threads, &groupSize, 0, nullptr,
                                           nullptr),
                 "start a kernel");
  }

  absl::StatusOr<Handle> allocate(size_t bytes) override {
    cl_int error = CL_SUCCESS;
    cl_mem buffer =
        cl.clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &error);
    PLEAT_TRY(check(error, fmt::format("allocate {} bytes", bytes)));
    return Handle(buffer, cl.clReleaseMemObject);
  }

  absl::Status upload(const Handle &to, const void *from,
                      size_t bytes) override {
    return check(cl.clEnqueueWriteBuffer(commands, bufferOf(to), CL_TRUE, 0,
                                         bytes, from, 0, nullptr, nullptr),
                 "take a tensor");
  }

  absl::Status download(void *to, const Handle &from, size_t bytes) override {
    return check(cl.clEnqueueReadBuffer(commands, bufferOf(from), CL_TRUE, 0,
                                        bytes, to, 0, nullptr, nullptr),
                 "give a tensor back");
  }

  absl::Status copy(const Handle &to, const Handle &from,
                    size_t bytes) override {
    return check(cl.clEnqueueCopyBuffer(commands, bufferOf(from), bufferOf(to),
                                        0, 0, bytes, 0, nullptr, nullptr),
                 "copy a tensor");
  }

  absl::Status finish() override {
    return check(cl.clFinish(commands), "finish its work");
  }

  [[nodiscard]] void *queue() const override { return commands; }

private:
  static cl_mem bufferOf(const Handle &handle) {
    return static_cast<cl_mem>(handle.get());
  }

  /// Exact division must be asked for, and only of a device that has it. `-w`
  /// keeps a compiler's warnings off the user's standard error.
  [[nodiscard]] const char *buildOptions() const {
    auto kept =
        cl.propertyOf<cl_device_fp_config>(id, CL_DEVICE_SINGLE_FP_CONFIG);
    return (kept & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0
               ? "-w -cl-fp32-correctly-rounded-divide-sqrt"
               : "-w";
  }

  std::string logOf(cl_program program) const {
    return queryText([&](size_t size, void *text, size_t *needed) {
      cl.clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, size, text,
                               needed);
    });
  }

  absl::Status check(cl_int error, std::string_view task) const {
    if (error == CL_SUCCESS)
      return absl::OkStatus();
    bool lacksMemory = error == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                       error == CL_OUT_OF_HOST_MEMORY ||
                       error == CL_INVALID_BUFFER_SIZE;
    std::string message =
        fmt::format("the device '{}' cannot {} (OpenCL error {})", traits.name,
                    task, error);
    return lacksMemory ? faultStatus(FaultKind::OutOfMemory,
                                     "out of memory: " + message)
                       : faultStatus(FaultKind::KernelFailed, message);
  }

  OpenClLibrary cl;
  cl_device_id id;
  cl_context context = nullptr;
  cl_command_queue commands = nullptr;
  std::mutex launching;
};

absl::StatusOr<cl_device_id> chooseDevice(const OpenClLibrary &cl,
                                          std::optional<size_t> number) {
  std::vector<cl_device_id> devices = cl.devices();
  if (devices.empty())
    return invalid("there is no OpenCL device: no driver offers one");
  if (!number) {
    auto gpu = std::ranges::find_if(devices, [&](cl_device_id device) {
      auto type = cl.propertyOf<cl_device_type>(device, CL_DEVICE_TYPE);
      return (type & CL_DEVICE_TYPE_GPU) != 0;
    });
    return gpu == devices.end() ? devices.front() : *gpu;
  }
  if (*number < devices.size())
    return devices[*number];
  std::vector<std::string> choices;
  choices.reserve(devices.size());
  for (cl_device_id device : devices)
    choices.push_back(fmt::format("opencl:{} is '{}'", choices.size(),
                                  cl.traitsOf(device).name));
  return invalid("there is no OpenCL device {}; {}", *number,
                 fmt::join(choices, ", "));
}

} // namespace

absl::StatusOr<std::shared_ptr<Device>>
openOpenClDevice(std::optional<size_t> number) {
  // A context is slow to make, and a custom kernel may keep a program that
  // belongs to it. It is never destroyed, as the driver may be gone by then.
  static auto *opened = new std::map<cl_device_id, std::shared_ptr<Device>>;
  static std::mutex opening;
  std::lock_guard lock(opening);

  PLEAT_TRY_ASSIGN(OpenClLibrary cl, OpenClLibrary::load());
  PLEAT_TRY_ASSIGN(cl_device_id id, chooseDevice(cl, number));
  if (!opened->contains(id)) {
    auto device = std::make_shared<OpenClDevice>(cl, id);
    PLEAT_TRY(device->connect());
    opened->emplace(id, std::move(device));
  }
  return opened->at(id);
}

} // namespace pleat
