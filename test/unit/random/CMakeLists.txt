pleat_unit_test(RandomTests MLIR
  SOURCES Allocations.cpp Generator.cpp Interpreter.cpp RandomProgramsTest.cpp
  LINK PleatCodegen)
target_link_options(RandomTests PRIVATE LINKER:--wrap=posix_memalign,--wrap=free)
