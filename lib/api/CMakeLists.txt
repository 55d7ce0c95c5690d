pleat_library(PleatApi MLIR
  SOURCES
    BuilderState.cpp
    Context.cpp
    GraphBuilder.cpp
    Growth.cpp
    Program.cpp
  LINK PleatPasses)
