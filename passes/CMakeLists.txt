pleat_library(PleatPasses MLIR
  SOURCES
    Pipelines.cpp
    fold/CustomCalls.cpp
    fold/Decide.cpp
    fold/Find.cpp
    fold/Fold.cpp
    fold/Scalars.cpp
    fold/Store.cpp
    import/BoolText.cpp
    import/Expansions.cpp
    import/Expr.cpp
    import/Import.cpp
    import/Importer.cpp
    import/SourceText.cpp
    import/StableHlo.cpp
    import/StableHloLayout.cpp
    import/StableHloStructure.cpp
    shapes/InferShapes.cpp
    shapes/ShapeArithmetic.cpp
    simplify/Inline.cpp
    simplify/Simplify.cpp
    simplify/Tabulate.cpp
    support/DeadOps.cpp
    support/FoldFlags.cpp
    support/Reporter.cpp
  LINK PleatDialect)
