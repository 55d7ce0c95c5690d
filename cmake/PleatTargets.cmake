# How every library and program of the project is compiled.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_program(PLEAT_CCACHE ccache)
if(PLEAT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
    CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    ${PLEAT_CCACHE})
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=lld PLEAT_HAS_LLD)
if(PLEAT_HAS_LLD)
  add_link_options(-fuse-ld=lld)
endif()

add_compile_options(
  # A contracted multiply-add would give other bits than the compiled code.
  -ffp-contract=off
  -fno-math-errno
  -Wall -Wextra -Wno-missing-field-initializers
  # g++ takes the unused room of an absl::InlinedVector for a value that is read.
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-uninitialized>"
  $<$<BOOL:${PLEAT_WERROR}>:-Werror>
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

if(PLEAT_SANITIZE)
  add_compile_options(-fsanitize=${PLEAT_SANITIZE} -fno-sanitize-recover=all
    -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PLEAT_SANITIZE})
endif()

include_directories(
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR})
include_directories(SYSTEM
  ${PROJECT_BINARY_DIR}/include ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})

# MLIR's headers take longer to parse than most files take to compile, so all
# targets that use them share one precompiled header.
add_library(PleatMlirHeaders OBJECT ${PROJECT_SOURCE_DIR}/cmake/MlirHeaders.cpp)
add_dependencies(PleatMlirHeaders PleatGeneratedHeaders)
target_precompile_headers(PleatMlirHeaders PRIVATE
  ${PROJECT_SOURCE_DIR}/cmake/MlirHeaders.h)
target_link_libraries(PleatMlirHeaders PRIVATE absl::statusor fmt::fmt)

function(pleat_use_mlir target)
  # A target with the property PLEAT_EMBEDS_LLVM links the archives instead.
  set(is_shared "$<NOT:$<BOOL:$<TARGET_PROPERTY:PLEAT_EMBEDS_LLVM>>>")
  foreach(library MLIR LLVM)
    target_link_libraries(${target} PUBLIC
      $<BUILD_INTERFACE:$<${is_shared}:${library}>>
      $<INSTALL_INTERFACE:Pleat::lib${library}>)
  endforeach()
  add_dependencies(${target} PleatGeneratedHeaders)
  target_precompile_headers(${target} REUSE_FROM PleatMlirHeaders)
  # The header is compiled as position-independent library code.
  target_compile_options(${target} PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
endfunction()

# With CMAKE_UNITY_BUILD, the sources of one target in one folder are compiled as
# one file. So the headers are parsed once, by the compiler and by clang-tidy.
function(pleat_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "in_${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# pleat_library(name [MLIR] SOURCES file... LINK library...)
function(pleat_library name)
  cmake_parse_arguments(arg "MLIR" "" "SOURCES;LINK" ${ARGN})
  add_library(${name} STATIC ${arg_SOURCES})
  pleat_group_by_folder(${name} ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_LINK})
  if(arg_MLIR)
    pleat_use_mlir(${name})
  endif()
endfunction()

# pleat_program(name [MLIR] SOURCES file... LINK library...)
function(pleat_program name)
  cmake_parse_arguments(arg "MLIR" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  pleat_group_by_folder(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  if(arg_MLIR)
    pleat_use_mlir(${name})
  endif()
endfunction()
