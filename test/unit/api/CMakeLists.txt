pleat_unit_test(EvalApiTest SOURCES EvalTest.cpp LINK Pleat::Eval)
if(PLEAT_SANITIZE MATCHES address|thread)
  target_compile_definitions(EvalApiTest PRIVATE PLEAT_SANITIZED)
endif()
pleat_unit_test(ApiTest
  SOURCES CallTest.cpp ControlFlowTest.cpp DeviceTest.cpp InterruptTest.cpp
    KernelTest.cpp ParsedProgramTest.cpp ProgramTest.cpp ReductionsTest.cpp
    ScalarsTest.cpp SmallTypesTest.cpp
  LINK Pleat::Api)
pleat_unit_test(CApiTest
  SOURCES CControlFlowTest.cpp CDeviceTest.cpp CReductionsTest.cpp
    CScalarsTest.cpp CSmallTypesTest.cpp CTest.cpp
  LINK Pleat::C)
pleat_unit_test(MlirApiTest MLIR SOURCES MlirTest.cpp LINK Pleat::Mlir)
