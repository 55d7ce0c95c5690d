pleat_library(PleatObject MLIR
  SOURCES
    CpuDispatch.cpp
    Emit.cpp
    Header.cpp
    Interface.cpp
    Object.cpp
    Runtime.cpp
    Target.cpp
    Wrappers.cpp
  LINK PleatCodegen absl::strings)
