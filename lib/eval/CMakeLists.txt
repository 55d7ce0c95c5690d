pleat_library(PleatEval
  SOURCES
    Access.cpp
    BlockProgram.cpp
    Chain.cpp
    CustomKernel.cpp
    Direct.cpp
    Donors.cpp
    Eval.cpp
    Evaluator.cpp
    Graph.cpp
    Inspector.cpp
    KernelSleef.cpp
    Kernels.cpp
    KernelsAvx2.cpp
    KernelsAvx512.cpp
    KernelsBaseline.cpp
    Memory.cpp
    Plan.cpp
    RunCustom.cpp
    RunGather.cpp
    RunSweep.cpp
    Tensor.cpp
    Tiles.cpp
  LINK PleatSemantics)

set_source_files_properties(Eval.cpp PROPERTIES
  COMPILE_DEFINITIONS PLEAT_VERSION="${PROJECT_VERSION}")

# Unrolling a thousand loops that are already vectorized buys little speed and
# doubles their build time.
set_source_files_properties(
  KernelsAvx2.cpp KernelsAvx512.cpp KernelsBaseline.cpp PROPERTIES
  COMPILE_OPTIONS
    "-O3;-fno-unroll-loops;$<$<CXX_COMPILER_ID:GNU>:-fno-trapping-math>")
