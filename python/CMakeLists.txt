if(NOT PLEAT_BUILD_ONNX)
  message(FATAL_ERROR
    "The Python module needs ONNX and Protobuf (on Debian: libonnx-dev libprotobuf-dev).")
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(sources
  src/Builder.cpp
  src/Commands.cpp
  src/Kernels.cpp
  src/Module.cpp
  src/Onnx.cpp
  src/Programs.cpp
  src/Status.cpp
  src/Values.cpp)
nanobind_add_module(PleatPython NB_DOMAIN pleat NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
pleat_group_by_folder(PleatPython ${sources})
set_target_properties(nanobind-static PROPERTIES
  UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(nanobind-static PRIVATE -w)

set(package_dir ${CMAKE_CURRENT_BINARY_DIR}/pleat)
set_target_properties(PleatPython PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package_dir})
target_link_libraries(PleatPython PRIVATE
  PleatApi PleatOnnx PleatCompileMain PleatOnnxMain PleatOpt PleatRunMain)
pleat_embed_llvm(PleatPython)
pleat_export_only(PleatPython ${CMAKE_CURRENT_SOURCE_DIR}/src/Exports.map)
# With a RUNPATH, the loader would skip the interpreter's own folder of libraries. In a
# conda environment it would then load a libstdc++ that is too old for later imports.
target_link_options(PleatPython PRIVATE LINKER:--disable-new-dtags)
install(TARGETS PleatPython LIBRARY DESTINATION pleat
  COMPONENT python EXCLUDE_FROM_ALL)

# With these links, build/python is a folder to import `pleat` from.
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/pleat pleat/*)
file(MAKE_DIRECTORY ${package_dir})
list(REMOVE_ITEM entries __pycache__)
foreach(entry IN LISTS entries)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/pleat/${entry} ${package_dir}/${entry} SYMBOLIC)
endforeach()

if(PLEAT_BUILD_TESTS)
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -B -m unittest discover
    --start-directory ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  set_tests_properties(python PROPERTIES ENVIRONMENT
    "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR};PLEAT_TEST_KERNELS=$<TARGET_FILE:PleatTestKernels>")
endif()
