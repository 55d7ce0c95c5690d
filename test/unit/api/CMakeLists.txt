pleat_unit_test(EvalApiTest SOURCES EvalTest.cpp LINK PleatEval)
pleat_unit_test(ApiTest SOURCES KernelTest.cpp ProgramTest.cpp LINK PleatApi)
