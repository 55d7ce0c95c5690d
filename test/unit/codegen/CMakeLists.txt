pleat_unit_test(CodegenTests MLIR
  SOURCES FoldEqualsRunTest.cpp SmallFloatsTest.cpp
  LINK PleatCodegen PleatTestDevice)
