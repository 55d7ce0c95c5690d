pleat_library(PleatToolSupport
  SOURCES support/CommandLine.cpp support/Files.cpp
  LINK PleatSemantics LLVM)
target_compile_definitions(PleatToolSupport PRIVATE
  PLEAT_VERSION="${PROJECT_VERSION}")

pleat_library(PleatArrays
  SOURCES support/Literals.cpp support/Npy.cpp
  LINK PleatEval LLVM)

pleat_library(PleatProgram MLIR
  SOURCES support/Program.cpp
  LINK PleatPasses PleatToolSupport)

pleat_program(pleat-run MLIR
  SOURCES pleat-run.cpp
  LINK PleatArrays PleatCodegen PleatProgram)

pleat_program(pleat-opt MLIR
  SOURCES pleat-opt.cpp
  LINK PleatPasses PleatToolSupport)

pleat_program(pleat-compile MLIR
  SOURCES pleat-compile.cpp
  LINK PleatObject PleatProgram)

if(PLEAT_BUILD_ONNX)
  pleat_program(pleat-onnx
    SOURCES pleat-onnx.cpp
    LINK PleatOnnx PleatToolSupport)
endif()
