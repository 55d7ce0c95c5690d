# The generated pages. `update-docs` copies them into docs/, and a test checks
# that it has been run.
pleat_program(pleat-op-types SOURCES OpTypes.cpp LINK PleatSemantics)
set_target_properties(pleat-op-types PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(ops ${PROJECT_SOURCE_DIR}/include/pleat/PleatOps.td)
set(script ${PROJECT_SOURCE_DIR}/scripts/op_reference.py)
list(GET MLIR_INCLUDE_DIRS 0 mlir_includes)
add_custom_command(OUTPUT ops.md op-types.md
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen --dump-json ${ops}
    -I ${PROJECT_SOURCE_DIR}/include -I ${mlir_includes}
    | ${PLEAT_PYTHON} ${script} > ops.md
  COMMAND pleat-op-types > op-types.md
  DEPENDS ${ops} ${script} pleat-op-types PleatGeneratedHeaders)
add_custom_target(PleatGeneratedDocs ALL DEPENDS ops.md op-types.md)

add_custom_target(update-docs
  COMMAND ${CMAKE_COMMAND} -E copy ops.md op-types.md ${PROJECT_SOURCE_DIR}/docs)
add_dependencies(update-docs PleatGeneratedDocs)
