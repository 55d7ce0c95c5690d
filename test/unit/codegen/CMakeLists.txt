pleat_unit_test(CodegenTests MLIR
  SOURCES FoldEqualsRunTest.cpp
  LINK PleatCodegen)
