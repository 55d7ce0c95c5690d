# The public targets, and how they are installed and packaged.

# For code that uses the dialect and the passes with MLIR's own interfaces.
add_library(PleatMlir INTERFACE)
target_link_libraries(PleatMlir INTERFACE PleatPasses)
target_include_directories(PleatMlir SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include;${MLIR_INCLUDE_DIRS};${LLVM_INCLUDE_DIRS}>")
target_link_libraries(PleatMlir INTERFACE $<INSTALL_INTERFACE:Pleat::MlirIncludes>)

target_compile_features(PleatEval INTERFACE cxx_std_20)
foreach(target PleatEval PleatC)
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()
if(PLEAT_BUILD_ONNX)
  set(onnx_set Onnx)
endif()
foreach(name Eval Api Mlir Opt C Plugin ${onnx_set})
  add_library(Pleat::${name} ALIAS Pleat${name})
  set_target_properties(Pleat${name} PROPERTIES EXPORT_NAME ${name})
endforeach()

set(programs pleat-opt pleat-run pleat-compile)
if(PLEAT_BUILD_ONNX)
  list(APPEND programs pleat-onnx pleat-onnx-import)
endif()
foreach(program IN LISTS programs)
  add_executable(Pleat::${program} ALIAS ${program})
endforeach()

set(_pleat_llvm_tools ${LLVM_TOOLS_BINARY_DIR})
include(PleatLit)

if(NOT PROJECT_IS_TOP_LEVEL)
  # A parent project builds only what it links, and installs none of it.
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
  return()
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Pleat)

# Each set has dependencies of its own, which only its users need.
set(Eval_targets PleatEval PleatSemantics)
set(Mlir_targets PleatApi PleatCodegen PleatDialect PleatMlir PleatObject
  PleatPasses)
set(Opt_targets PleatCKernels PleatDiagnostics PleatKernelLibraries PleatOpt
  PleatToolSupport)
set(Onnx_targets PleatOnnx)
set(C_targets PleatC)
set(Tools_targets ${programs} PleatPlugin)
foreach(set Eval Mlir Opt C Tools ${onnx_set})
  install(TARGETS ${${set}_targets} EXPORT Pleat${set}Targets
    LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT Pleat${set}Targets NAMESPACE Pleat:: DESTINATION ${package_dir})
endforeach()

# LLVM may lie outside the loader's own folders.
set_target_properties(${Tools_targets} PleatC PROPERTIES
  INSTALL_RPATH_USE_LINK_PATH ON)

install(DIRECTORY include/pleat include/pleat-c TYPE INCLUDE
  PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/pleat TYPE INCLUDE
  FILES_MATCHING PATTERN *.h.inc PATTERN CMakeFiles EXCLUDE)
install(DIRECTORY docs/ TYPE DOC)

configure_package_config_file(cmake/PleatConfig.cmake.in PleatConfig.cmake
  INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO)
# A later release keeps all that an earlier one installed.
write_basic_package_version_file(PleatConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES cmake/FindSleef.cmake cmake/PleatLit.cmake
  cmake/PleatLit.cfg.py.in ${PROJECT_BINARY_DIR}/PleatConfig.cmake
  ${PROJECT_BINARY_DIR}/PleatConfigVersion.cmake DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME pleat)
set(CPACK_PACKAGE_CONTACT "The Pleat project")
set(CPACK_PACKAGE_DESCRIPTION
  "Libraries, headers and tools that fold and compile tensor arithmetic.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "libabsl-dev, libfmt-dev, libsleef-dev, libtbb-dev, libmlir-${LLVM_VERSION_MAJOR}-dev, llvm-${LLVM_VERSION_MAJOR}-dev, llvm-${LLVM_VERSION_MAJOR}-tools")
include(CPack)
