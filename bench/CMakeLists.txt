pleat_program(pleat-time-fold MLIR
  SOURCES TimeFold.cpp
  LINK PleatArrays PleatInputModule)
# It is built with the tests, so that no change can break it unseen.
set_target_properties(pleat-time-fold PROPERTIES
  EXCLUDE_FROM_ALL $<NOT:$<BOOL:${PLEAT_BUILD_TESTS}>>)
