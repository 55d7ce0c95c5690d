pleat_unit_test(RandomTests MLIR
  SOURCES
    Allocations.cpp
    Differences.cpp
    Generator.cpp
    InterpretControl.cpp
    InterpretIndexing.cpp
    InterpretRows.cpp
    Interpreter.cpp
    LargeGenerator.cpp
    ProofJudge.cpp
    RandomProgramsTest.cpp
    RowKernelsTest.cpp
    Rows.cpp
    StockCompiler.cpp
  LINK PleatCodegen PleatTestDevice)
target_link_options(RandomTests PRIVATE LINKER:--wrap=posix_memalign,--wrap=free)
target_compile_definitions(RandomTests PRIVATE
  PLEAT_STOCK_PIPELINE="${PROJECT_SOURCE_DIR}/examples/tensors/to-llvm.pipeline"
  PLEAT_STOCK_RUNTIME="${LLVM_LIBRARY_DIR}/libmlir_c_runner_utils${CMAKE_SHARED_LIBRARY_SUFFIX}")
