pleat_unit_test(MappingTest MLIR SOURCES MappingTest.cpp LINK PleatPasses)
