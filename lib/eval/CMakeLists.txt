pleat_library(PleatEval
  SOURCES
    Access.cpp
    BlockProgram.cpp
    Direct.cpp
    Evaluator.cpp
    Graph.cpp
    KernelSleef.cpp
    Kernels.cpp
    KernelsAvx2.cpp
    KernelsBaseline.cpp
    Memory.cpp
    Plan.cpp
    RunGather.cpp
    RunSweep.cpp
    Tiles.cpp
  LINK PleatSemantics)

# Unrolling a thousand loops that are already vectorized buys little speed and
# doubles their build time.
set_source_files_properties(KernelsAvx2.cpp KernelsBaseline.cpp PROPERTIES
  COMPILE_OPTIONS
    "-O3;-fno-unroll-loops;$<$<CXX_COMPILER_ID:GNU>:-fno-trapping-math>")
