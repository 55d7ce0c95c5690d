if(PLEAT_BUILD_OPENCL)
  set(opencl_sources device/OpenClDevice.cpp device/OpenClLibrary.cpp)
else()
  set(opencl_sources device/NoOpenCl.cpp)
endif()

pleat_library(PleatCodegen MLIR
  SOURCES
    Avx512.cpp
    CustomCalls.cpp
    Executable.cpp
    MachineCode.cpp
    Optimize.cpp
    Polls.cpp
    RunningCall.cpp
    RunsOnce.cpp
    SharedKernels.cpp
    Streaming.cpp
    ThreadPool.cpp
    Translate.cpp
    Unpack.cpp
    device/Device.cpp
    device/DeviceCall.cpp
    device/DeviceProgram.cpp
    device/RunReport.cpp
    ${opencl_sources}
  LINK PleatPasses absl::flat_hash_map absl::flat_hash_set TBB::tbb ${CMAKE_DL_LIBS})
if(PLEAT_BUILD_OPENCL)
  target_include_directories(PleatCodegen SYSTEM PRIVATE ${PLEAT_OPENCL_INCLUDE_DIR})
endif()

# These use LLVM's namespace, and the others MLIR's.
set_source_files_properties(
  Avx512.cpp MachineCode.cpp Optimize.cpp Polls.cpp Streaming.cpp Unpack.cpp
  PROPERTIES UNITY_GROUP llvm)

add_subdirectory(object)

# ThreadSanitizer can see neither how oneTBB orders its tasks nor the generated
# code that they run, so it would report only the hand-over itself.
if(PLEAT_SANITIZE MATCHES thread)
  set_source_files_properties(ThreadPool.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread SKIP_PRECOMPILE_HEADERS ON)
endif()
