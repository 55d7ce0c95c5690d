// Runs the CUDA source through NVIDIA's driver, so that the tests of the OpenCL
// kernels serve for it too. `nvcc` gets no flag on floats, as from a user.
#include "semantics/Errors.h"
#include "test/unit/device/TestDevice.h"

#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

#include <dlfcn.h>

namespace pleat {
namespace {

class CudaDevice final : public Device {
public:
  explicit CudaDevice(void *driver)
      : Device({.name = "CUDA", .language = Language::Cuda, .hasF64 = true}),
        driver(driver) {}

  /// Calls a function of the driver. Each argument must have its exact type.
  template <class... Arguments>
  absl::Status call(const char *name, Arguments... arguments) const {
    auto *function =
        reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
    if (int error = function(arguments...); error != 0)
      return faultStatus(FaultKind::KernelFailed,
                         fmt::format("{} gives the error {}", name, error));
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<Handle>>
  build(const std::string &source,
        std::span<const std::string> names) override {
    PLEAT_TRY_ASSIGN(std::string binary, compileWithNvcc(source, "native"));
    void *loaded = nullptr;
    PLEAT_TRY(call("cuModuleLoadData", &loaded, binary.data()));
    Handle module(loaded, [this](void *done) {
      call("cuModuleUnload", done).IgnoreError();
    });
    std::vector<Handle> kernels;
    for (const std::string &name : names) {
      void *kernel = nullptr;
      PLEAT_TRY(call("cuModuleGetFunction", &kernel, loaded, name.c_str()));
      kernels.emplace_back(module, kernel);
    }
    return kernels;
  }

  absl::Status launch(const Handle &kernel, std::span<const Argument> arguments,
                      uint64_t count) override {
    // Few enough that a thread often takes several elements.
    constexpr unsigned kThreads = 128;
    auto blocks =
        static_cast<unsigned>(std::min<uint64_t>(count / 500 + 1, 4096));
    std::vector<const void *> places;
    for (const Argument &argument : arguments)
      places.push_back(&argument.bits);
    return call("cuLaunchKernel", kernel.get(), blocks, 1U, 1U, kThreads, 1U,
                1U, 0U, queue(), places.data(), static_cast<void **>(nullptr));
  }

  absl::StatusOr<Handle> allocate(size_t bytes) override {
    void *memory = nullptr;
    PLEAT_TRY(call("cuMemAlloc_v2", &memory, bytes));
    return Handle(memory, [this](void *done) {
      call("cuMemFree_v2", done).IgnoreError();
    });
  }

  absl::Status upload(const Handle &to, const void *from,
                      size_t bytes) override {
    return call("cuMemcpyHtoD_v2", to.get(), from, bytes);
  }
  absl::Status download(void *to, const Handle &from, size_t bytes) override {
    return call("cuMemcpyDtoH_v2", to, from.get(), bytes);
  }
  absl::Status copy(const Handle &to, const Handle &from,
                    size_t bytes) override {
    return call("cuMemcpyDtoD_v2", to.get(), from.get(), bytes);
  }
  absl::Status finish() override { return call("cuCtxSynchronize"); }
  [[nodiscard]] void *queue() const override { return nullptr; }

private:
  void *driver;
};

} // namespace

absl::StatusOr<std::string> compileWithNvcc(const std::string &source,
                                            const std::string &architecture) {
  llvm::SmallString<128> input;
  int descriptor = 0;
  llvm::ErrorOr<std::string> nvcc = llvm::sys::findProgramByName("nvcc");
  if (!nvcc ||
      llvm::sys::fs::createTemporaryFile("pleat", "cu", descriptor, input))
    return invalid("cannot run nvcc");
  std::string output = (input + "bin").str();
  llvm::FileRemover removesInput(input);
  llvm::FileRemover removesOutput(output);
  llvm::raw_fd_ostream(descriptor, /*shouldClose=*/true) << source;
  if (llvm::sys::ExecuteAndWait(*nvcc, {*nvcc, "-arch", architecture, "-Werror",
                                        "all-warnings", "-cubin", input, "-o",
                                        output}) != 0)
    return invalid("nvcc refuses the source");
  return (*llvm::MemoryBuffer::getFile(output))->getBuffer().str();
}

absl::StatusOr<std::shared_ptr<Device>> openCudaDevice() {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (!driver)
    return invalid("there is no CUDA device: {}", dlerror());
  auto device = std::make_shared<CudaDevice>(driver);
  void *context = nullptr;
  PLEAT_TRY(device->call("cuInit", 0U));
  PLEAT_TRY(device->call("cuDevicePrimaryCtxRetain", &context, 0));
  PLEAT_TRY(device->call("cuCtxSetCurrent", context));
  return device;
}

} // namespace pleat
