set(llvm $<BUILD_INTERFACE:$<${pleat_shares_llvm}:LLVM>> $<INSTALL_INTERFACE:Pleat::libLLVM>)

pleat_library(PleatToolSupport
  SOURCES
    support/CommandLine.cpp
    support/Fatal.cpp
    support/Files.cpp
    support/Messages.cpp
  LINK PleatSemantics ${llvm})
target_compile_definitions(PleatToolSupport PRIVATE
  PLEAT_VERSION="${PROJECT_VERSION}")

pleat_library(PleatArrays
  SOURCES support/Literals.cpp support/Npy.cpp
  LINK PleatEval ${llvm})

pleat_library(PleatDiagnostics MLIR
  SOURCES support/Diagnostics.cpp
  LINK PleatToolSupport)

pleat_library(PleatInputModule MLIR
  SOURCES support/InputModule.cpp
  LINK PleatDiagnostics PleatPasses)

# A library of kernels calls the C interface of the tool that loads it.
pleat_library(PleatKernelLibraries
  SOURCES support/KernelLibraries.cpp
  LINK $<LINK_LIBRARY:WHOLE_ARCHIVE,$<TARGET_NAME:PleatCKernels>> ${llvm}
    ${CMAKE_DL_LIBS})
target_link_options(PleatKernelLibraries INTERFACE
  "LINKER:--export-dynamic-symbol=pleat*")

pleat_library(PleatRunMain MLIR
  SOURCES programs/Run.cpp
  LINK PleatArrays PleatCodegen PleatKernelLibraries PleatInputModule)
pleat_program(pleat-run SOURCES pleat-run.cpp LINK PleatRunMain)

# All of pleat-opt but its `main`, so that a frontend can build its own.
pleat_library(PleatOpt MLIR
  SOURCES
    support/HiddenSymbols.cpp
    support/LargeHexStream.cpp
    support/OptDiagnostics.cpp
    support/OptMain.cpp
    support/PlainRun.cpp
  LINK PleatDiagnostics PleatKernelLibraries PleatMlir)

pleat_program(pleat-opt MLIR
  SOURCES pleat-opt.cpp
  LINK PleatOpt)

pleat_library(PleatCompileMain MLIR
  SOURCES programs/Compile.cpp
  LINK PleatObject PleatInputModule)
pleat_program(pleat-compile SOURCES pleat-compile.cpp LINK PleatCompileMain)

if(PLEAT_BUILD_ONNX)
  pleat_library(PleatOnnxMain
    SOURCES programs/Onnx.cpp
    LINK PleatOnnx PleatToolSupport)
  pleat_program(pleat-onnx-import SOURCES pleat-onnx-import.cpp LINK PleatOnnxMain)
  pleat_program(pleat-onnx SOURCES pleat-onnx.cpp LINK PleatOnnxMain)
  add_dependencies(pleat-onnx pleat-onnx-import)
  # From LLVM's archives it takes only the support code.
  if(PLEAT_C_EMBEDS_LLVM)
    pleat_embed_llvm(pleat-onnx)
  endif()
  target_link_options(pleat-onnx PRIVATE LINKER:--as-needed LINKER:--gc-sections)
endif()

add_library(PleatPlugin MODULE Plugin.cpp)
target_link_libraries(PleatPlugin PRIVATE PleatPasses)
pleat_use_mlir(PleatPlugin)
