pleat_library(PleatCodegen MLIR
  SOURCES
    Executable.cpp
    Optimize.cpp
    ThreadPool.cpp
    Translate.cpp
  LINK PleatPasses TBB::tbb ${CMAKE_DL_LIBS})

add_subdirectory(object)
