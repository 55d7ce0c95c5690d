find_package(GTest CONFIG REQUIRED)

# pleat_unit_test(name [MLIR] SOURCES file... LINK library...)
function(pleat_unit_test name)
  pleat_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE GTest::gtest_main)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

add_subdirectory(device)
add_subdirectory(formulas)
add_subdirectory(eval)
add_subdirectory(api)
add_subdirectory(codegen)
add_subdirectory(import)
add_subdirectory(random)
