pleat_unit_test(EvalTests
  SOURCES FolderTest.cpp PlanTest.cpp PolicyTest.cpp ShapeRulesTest.cpp
  LINK PleatEval)
