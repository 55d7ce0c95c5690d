// The system's OpenCL, and the devices that it has. It is loaded at its first
// use, so that Pleat runs where there is none.
#ifndef PLEAT_CODEGEN_DEVICE_OPENCLLIBRARY_H
#define PLEAT_CODEGEN_DEVICE_OPENCLLIBRARY_H

#include "codegen/device/Device.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

namespace pleat {

#define PLEAT_OPENCL_FUNCTIONS(X)                                              \
  X(clBuildProgram)                                                            \
  X(clCreateBuffer)                                                            \
  X(clCreateCommandQueue)                                                      \
  X(clCreateContext)                                                           \
  X(clCreateKernel)                                                            \
  X(clCreateProgramWithSource)                                                 \
  X(clEnqueueCopyBuffer)                                                       \
  X(clEnqueueNDRangeKernel)                                                    \
  X(clEnqueueReadBuffer)                                                       \
  X(clEnqueueWriteBuffer)                                                      \
  X(clFinish)                                                                  \
  X(clGetDeviceIDs)                                                            \
  X(clGetDeviceInfo)                                                           \
  X(clGetKernelWorkGroupInfo)                                                  \
  X(clGetPlatformIDs)                                                          \
  X(clGetProgramBuildInfo)                                                     \
  X(clReleaseKernel)                                                           \
  X(clReleaseMemObject)                                                        \
  X(clReleaseProgram)                                                          \
  X(clSetKernelArg)

struct OpenClLibrary {
  static absl::StatusOr<OpenClLibrary> load();

  /// Those of all platforms, in the order that gives them their numbers.
  [[nodiscard]] std::vector<cl_device_id> devices() const;
  [[nodiscard]] Device::Traits traitsOf(cl_device_id device) const;

  /// 0 if the device does not tell.
  template <class T>
  [[nodiscard]] T propertyOf(cl_device_id device, cl_device_info name) const {
    T value = 0;
    clGetDeviceInfo(device, name, sizeof(value), &value, nullptr);
    return value;
  }

  // NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define PLEAT_ENTRY(name) decltype(&::name) name = nullptr;
  // NOLINTEND(bugprone-macro-parentheses)
  PLEAT_OPENCL_FUNCTIONS(PLEAT_ENTRY)
#undef PLEAT_ENTRY
};

/// Reads a string through a function that takes the last three arguments of a
/// `clGet...Info`.
template <class Query>
std::string queryText(Query query) {
  size_t size = 0;
  query(0, nullptr, &size);
  std::string text(size, '\0');
  query(size, text.data(), nullptr);
  text.resize(std::min(size, text.find('\0')));
  return text;
}

} // namespace pleat

#endif // PLEAT_CODEGEN_DEVICE_OPENCLLIBRARY_H
