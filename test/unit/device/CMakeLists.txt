pleat_library(PleatTestDevice MLIR
  SOURCES CudaDevice.cpp TestDevice.cpp
  LINK PleatCodegen)
