find_library(PLEAT_GMP gmp REQUIRED)

pleat_unit_test(FormulaTests
  SOURCES
    Check.cpp
    ConversionsTest.cpp
    FloatsTest.cpp
    IntegersTest.cpp
    KernelsTest.cpp
  LINK PleatEval ${PLEAT_GMP})
