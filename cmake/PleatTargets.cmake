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

# Whether the program or the shared library that is being linked uses LLVM's own
# shared libraries.
set(pleat_shares_llvm "$<NOT:$<BOOL:$<TARGET_PROPERTY:PLEAT_EMBEDS_LLVM>>>")

# Pleat and some of MLIR's passes initialize all of LLVM's backends, which would link
# 70 MB of code that no supported target needs. Empty initializers keep that out.
function(pleat_omit_other_backends target)
  set(others ${LLVM_TARGETS_TO_BUILD})
  list(REMOVE_ITEM others AArch64 ARM WebAssembly X86)
  set(initializers "")
  foreach(backend IN LISTS others)
    foreach(part AsmParser AsmPrinter Target TargetInfo TargetMC)
      string(APPEND initializers
        "__attribute__((weak)) void LLVMInitialize${backend}${part}(void) {}\n")
    endforeach()
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}OtherBackends.c)
  file(CONFIGURE OUTPUT ${source} CONTENT "${initializers}")
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Links a private MLIR and LLVM into a library or a program. libMLIR's symbols carry no
# version, so in a program that has another MLIR or LLVM, the shared libraries would
# call into that one.
function(pleat_embed_llvm target)
  file(GLOB archives
    ${LLVM_LIBRARY_DIR}/libMLIR*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
  find_library(PLEAT_ZLIB NAMES z libz.so.1 REQUIRED)
  find_library(PLEAT_ZSTD NAMES zstd libzstd.so.1 REQUIRED)
  set_target_properties(${target} PROPERTIES PLEAT_EMBEDS_LLVM ON)
  list(JOIN archives "," archives)
  target_link_libraries(${target} PRIVATE
    $<BUILD_INTERFACE:$<LINK_GROUP:RESCAN,${archives}>> ${PLEAT_ZLIB} ${PLEAT_ZSTD})
  target_link_options(${target} PRIVATE LINKER:--strip-all)
  pleat_omit_other_backends(${target})
endfunction()

function(pleat_export_only target version_script)
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${version_script} LINKER:-Bsymbolic
    LINKER:--gc-sections LINKER:--as-needed)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${version_script})
endfunction()

function(pleat_use_mlir target)
  foreach(library MLIR LLVM)
    target_link_libraries(${target} PUBLIC
      $<BUILD_INTERFACE:$<${pleat_shares_llvm}:${library}>>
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
