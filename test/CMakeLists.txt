add_subdirectory(unit)
if(PLEAT_SANITIZE MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_subdirectory(fuzz)
endif()

find_program(PLEAT_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
# Debian's NumPy belongs to the system's Python, whatever else is on the PATH.
find_program(PLEAT_PYTHON python3 HINTS /usr/bin REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${PLEAT_PYTHON} ${PLEAT_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})
add_subdirectory(docs)

add_library(PleatTestKernels MODULE kernels/Inputs/Kernels.c)

find_package(OpenCL QUIET)
if(PLEAT_BUILD_OPENCL AND OpenCL_FOUND)
  add_library(PleatTestDeviceKernels MODULE gpu/Inputs/DeviceKernels.c)
  target_link_libraries(PleatTestDeviceKernels PRIVATE OpenCL::OpenCL)
  add_library(PleatTestLesserDevice MODULE gpu/Inputs/Lesser.c)
  target_link_libraries(PleatTestLesserDevice PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
endif()
