pleat_library(PleatEval
  SOURCES
    CustomKernel.cpp
    Eval.cpp
    Identities.cpp
    Interrupt.cpp
    Literals.cpp
    Memory.cpp
    Tensor.cpp
    frontend/Description.cpp
    frontend/Folder.cpp
    frontend/TensorBuilder.cpp
    graph/Access.cpp
    graph/Evaluator.cpp
    graph/Finding.cpp
    graph/Graph.cpp
    graph/GraphCores.cpp
    graph/GraphRows.cpp
    graph/Work.cpp
    kernels/Chain.cpp
    kernels/Direct.cpp
    kernels/KernelSleef.cpp
    kernels/Kernels.cpp
    kernels/KernelsAvx2.cpp
    kernels/KernelsAvx512.cpp
    kernels/KernelsBaseline.cpp
    kernels/Tiles.cpp
    partial/Candidates.cpp
    partial/CustomCall.cpp
    partial/Decide.cpp
    partial/ElementMachine.cpp
    partial/Folding.cpp
    partial/Growth.cpp
    partial/Interpreter.cpp
    partial/Outcome.cpp
    partial/PartialEvaluator.cpp
    partial/Routine.cpp
    partial/RoutineBuilder.cpp
    partial/SymbolicElements.cpp
    partial/Weights.cpp
    plan/BlockProgram.cpp
    plan/InPlace.cpp
    plan/Inspector.cpp
    plan/Plan.cpp
    plan/RunCustom.cpp
    plan/RunGather.cpp
    plan/RunRows.cpp
    plan/RunSlices.cpp
    plan/RunStage.cpp
    plan/RunSweep.cpp
    plan/Stages.cpp
    ranges/OpRanges.cpp
    ranges/RangeChecker.cpp
    ranges/RangeMachine.cpp
    ranges/ValueRanges.cpp
    rows/Extremes.cpp
    rows/Matmul.cpp
    rows/Reduce.cpp
    rows/RowKernels.cpp
    rows/Scan.cpp
    rows/Sort.cpp
  LINK PleatSemantics)

set_source_files_properties(Eval.cpp PROPERTIES
  COMPILE_DEFINITIONS PLEAT_VERSION="${PROJECT_VERSION}")

# Unrolling a thousand loops that are already vectorized buys little speed and
# doubles their build time.
set_source_files_properties(
  kernels/KernelsAvx2.cpp kernels/KernelsAvx512.cpp kernels/KernelsBaseline.cpp
  PROPERTIES
  COMPILE_OPTIONS
    "-O3;-fno-unroll-loops;$<$<CXX_COMPILER_ID:GNU>:-fno-trapping-math>")

set_source_files_properties(
  rows/Extremes.cpp rows/Matmul.cpp rows/Reduce.cpp rows/Scan.cpp rows/Sort.cpp
  PROPERTIES
  COMPILE_OPTIONS "-O3;$<$<CXX_COMPILER_ID:GNU>:-fno-trapping-math>")
