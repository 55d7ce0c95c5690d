# The presets use clang 22 where it is installed, unless CXX names a compiler.
if(NOT DEFINED ENV{CXX} AND NOT DEFINED CMAKE_CXX_COMPILER)
  find_program(PLEAT_CLANGXX clang++-22)
  find_program(PLEAT_CLANG clang-22)
  if(PLEAT_CLANGXX AND PLEAT_CLANG)
    set(CMAKE_CXX_COMPILER ${PLEAT_CLANGXX})
    set(CMAKE_C_COMPILER ${PLEAT_CLANG})
  endif()
endif()
