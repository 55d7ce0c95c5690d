pleat_program(pleat-time-fold MLIR
  SOURCES TimeFold.cpp
  LINK PleatArrays PleatInputModule)
