// Preloaded, it makes each OpenCL device a lesser one, as LACKS says.
// For RTLD_NEXT.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static int lacks(const char *what) {
  const char *list = getenv("LACKS");
  return list && strstr(list, what);
}

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size,
                       void *value, size_t *needed) {
  cl_int error = REAL(clGetDeviceInfo)(device, name, size, value, needed);
  cl_device_fp_config *config = value;
  if (name == CL_DEVICE_DOUBLE_FP_CONFIG && lacks("f64"))
    *config = 0;
  if (name == CL_DEVICE_SINGLE_FP_CONFIG && lacks("division"))
    *config &= ~(cl_device_fp_config)CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  if (name == CL_DEVICE_SINGLE_FP_CONFIG && lacks("fma"))
    *config &= ~(cl_device_fp_config)CL_FP_FMA;
  if (name == CL_DEVICE_SINGLE_FP_CONFIG && lacks("subnormals"))
    *config &= ~(cl_device_fp_config)CL_FP_DENORM;
  return error;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size,
                      void *memory, cl_int *error) {
  if (!lacks("memory"))
    return REAL(clCreateBuffer)(context, flags, size, memory, error);
  *error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return NULL;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer,
                           cl_bool blocks, size_t offset, size_t size, void *to,
                           cl_uint waits, const cl_event *events,
                           cl_event *done) {
  if (lacks("reading"))
    return CL_OUT_OF_RESOURCES;
  return REAL(clEnqueueReadBuffer)(queue, buffer, blocks, offset, size, to,
                                   waits, events, done);
}
