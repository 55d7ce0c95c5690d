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
