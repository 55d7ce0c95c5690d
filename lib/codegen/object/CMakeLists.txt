pleat_library(PleatObject MLIR
  SOURCES
    CpuDispatch.cpp
    Emit.cpp
    GpuSource.cpp
    Header.cpp
    Helpers.cpp
    Interface.cpp
    LaunchList.cpp
    Object.cpp
    Runtime.cpp
    Target.cpp
    Wrappers.cpp
  LINK PleatCodegen absl::strings)

# These use LLVM's namespace, and the others MLIR's.
set_source_files_properties(
  CpuDispatch.cpp Emit.cpp Helpers.cpp Runtime.cpp Target.cpp Wrappers.cpp
  PROPERTIES UNITY_GROUP llvm)
