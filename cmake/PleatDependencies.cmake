# Finds the libraries. A parent project's own Abseil and fmt are used as they
# are.

# Debian keeps each LLVM release under its own prefix.
find_package(MLIR 22.1 CONFIG HINTS /usr/lib/llvm-22)
if(NOT MLIR_FOUND)
  message(FATAL_ERROR
    "Pleat needs MLIR 22, built with its shared libraries. Install it (on "
    "Debian: libmlir-22-dev mlir-22-tools llvm-22-dev), or set MLIR_DIR to the "
    "folder that holds MLIRConfig.cmake.")
endif()
list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)

if(NOT TARGET absl::statusor)
  find_package(absl CONFIG REQUIRED)
endif()
if(NOT TARGET fmt::fmt)
  find_package(fmt CONFIG REQUIRED)
endif()
find_package(Sleef REQUIRED)
find_package(TBB CONFIG REQUIRED)

# Only the headers: the library is loaded when a program first asks for a device.
find_path(PLEAT_OPENCL_INCLUDE_DIR CL/cl.h)
include(CMakeDependentOption)
cmake_dependent_option(PLEAT_BUILD_OPENCL "Run programs on OpenCL devices" ON
  PLEAT_OPENCL_INCLUDE_DIR OFF)

# ONNX's package needs Protobuf's targets, and does not look for them.
if(PROJECT_IS_TOP_LEVEL OR PLEAT_BUILD_ONNX)
  find_package(Protobuf QUIET)
  if(Protobuf_FOUND)
    find_package(ONNX CONFIG QUIET)
  endif()
endif()
option(PLEAT_BUILD_ONNX "Build pleat-onnx" ${ONNX_FOUND})
if(PLEAT_BUILD_ONNX AND NOT ONNX_FOUND)
  message(FATAL_ERROR
    "pleat-onnx needs ONNX and Protobuf. Install them (on Debian: libonnx-dev "
    "libprotobuf-dev), or set PLEAT_BUILD_ONNX=OFF.")
endif()
