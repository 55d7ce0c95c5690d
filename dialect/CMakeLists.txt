pleat_library(PleatDialect MLIR
  SOURCES
    Blobs.cpp
    Builders.cpp
    Constants.cpp
    Custom.cpp
    Dialect.cpp
    Evaluation.cpp
    Faulting.cpp
    Identities.cpp
    InferElements.cpp
    InferShapes.cpp
    SmallValues.cpp
    Syntax.cpp
    Types.cpp
    Verify.cpp
  LINK PleatEval)

# The generated op classes are large, and only pass calls on.
set_source_files_properties(Dialect.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS -O1)
