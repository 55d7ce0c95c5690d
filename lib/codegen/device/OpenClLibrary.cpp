#include "codegen/device/OpenClLibrary.h"

#include "semantics/Errors.h"

#include <dlfcn.h>

namespace pleat {
namespace {

constexpr const char *kLoader = "libOpenCL.so.1";

struct Promise {
  cl_device_fp_config flag;
  std::string_view name;
};

/// What the formulas rely on.
constexpr auto kPromises = std::to_array<Promise>({
    {CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, "exact division and square roots"},
    {CL_FP_FMA, "an exact fma"},
    {CL_FP_DENORM, "subnormals"},
    {CL_FP_INF_NAN, "infinities and NaNs"},
    {CL_FP_ROUND_TO_NEAREST, "rounding to nearest"},
});

} // namespace

absl::StatusOr<OpenClLibrary> OpenClLibrary::load() {
  // Global, so that Pleat calls the same OpenCL as the custom kernels do.
  if (!dlopen(kLoader, RTLD_NOW | RTLD_GLOBAL))
    return invalid("there is no OpenCL device: {}", dlerror());
  OpenClLibrary library;
#define PLEAT_ENTRY(name)                                                      \
  library.name =                                                               \
      reinterpret_cast<decltype(library.name)>(dlsym(RTLD_DEFAULT, #name));    \
  if (!library.name)                                                           \
    return invalid("there is no OpenCL device: {} lacks {}", kLoader, #name);
  PLEAT_OPENCL_FUNCTIONS(PLEAT_ENTRY)
#undef PLEAT_ENTRY
  return library;
}

std::vector<cl_device_id> OpenClLibrary::devices() const {
  // Each of these calls fails, and leaves the count at 0, if there is none.
  cl_uint platformCount = 0;
  clGetPlatformIDs(0, nullptr, &platformCount);
  std::vector<cl_platform_id> platforms(platformCount);
  clGetPlatformIDs(platformCount, platforms.data(), nullptr);

  std::vector<cl_device_id> all;
  for (cl_platform_id platform : platforms) {
    cl_uint count = 0;
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
    std::vector<cl_device_id> own(count);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, own.data(), nullptr);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

Device::Traits OpenClLibrary::traitsOf(cl_device_id device) const {
  Device::Traits traits;
  traits.name = queryText([&](size_t size, void *text, size_t *needed) {
    clGetDeviceInfo(device, CL_DEVICE_NAME, size, text, needed);
  });
  // OpenCL requires all the promises of a device that has `f64` at all.
  traits.hasF64 =
      propertyOf<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
  auto kept =
      propertyOf<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG);
  for (const Promise &promise : kPromises)
    if ((kept & promise.flag) == 0)
      traits.brokenPromises.push_back(promise.name);
  return traits;
}

} // namespace pleat
