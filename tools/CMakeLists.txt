pleat_library(PleatToolSupport
  SOURCES support/CommandLine.cpp support/Files.cpp
  LINK PleatSemantics LLVM)
target_compile_definitions(PleatToolSupport PRIVATE
  PLEAT_VERSION="${PROJECT_VERSION}")

pleat_program(pleat-opt MLIR
  SOURCES pleat-opt.cpp
  LINK PleatPasses PleatToolSupport)
