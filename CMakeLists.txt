cmake_minimum_required(VERSION 3.25)
project(Pleat
  VERSION 0.1.0
  DESCRIPTION "A constant folder for graph compilers"
  LANGUAGES C CXX)

option(PLEAT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PLEAT_BUILD_PYTHON "Build the Python module" OFF)
option(PLEAT_C_EMBEDS_LLVM "Link a private MLIR and LLVM into libPleatC and pleat-onnx" ON)
option(PLEAT_WERROR "Treat compiler warnings as errors" OFF)
set(PLEAT_SANITIZE "" CACHE STRING "The argument of -fsanitize, if any")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(PleatDependencies)
include(PleatTargets)

add_subdirectory(include/pleat)

# Each layer depends only on those above it.
add_subdirectory(lib/semantics)
add_subdirectory(lib/eval)
add_subdirectory(dialect)
add_subdirectory(passes)
add_subdirectory(lib/codegen)
add_subdirectory(lib/api)
if(PLEAT_BUILD_ONNX)
  add_subdirectory(lib/onnx)
endif()
add_subdirectory(tools)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(bench)
endif()

include(PleatPackage)

if(PLEAT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()

if(PLEAT_BUILD_PYTHON)
  add_subdirectory(python)
endif()
