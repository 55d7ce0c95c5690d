pleat_library(PleatOnnx
  SOURCES
    Fold.cpp
    Import.cpp
    file/Bytes.cpp
    file/DataTypes.cpp
    file/Model.cpp
    file/Sharding.cpp
    file/Wire.cpp
    file/Write.cpp
    fold/Analysis.cpp
    fold/Branches.cpp
    fold/Constants.cpp
    fold/Declared.cpp
    fold/FaultyBodies.cpp
    fold/Functions.cpp
    fold/Loops.cpp
    fold/Plan.cpp
    fold/Reporter.cpp
    fold/Rewrite.cpp
    fold/Scans.cpp
    graph/Graph.cpp
    graph/Resolve.cpp
    graph/Shapes.cpp
    kernels/Arithmetic.cpp
    kernels/Kernels.cpp
    kernels/Moves.cpp
    ops/Activations.cpp
    ops/Call.cpp
    ops/Conversions.cpp
    ops/Elementwise.cpp
    ops/Emitter.cpp
    ops/KernelRules.cpp
    ops/LayerShapes.cpp
    ops/Layout.cpp
    ops/Reshapes.cpp
    ops/Rules.cpp
    ops/ShapeRules.cpp
    ops/Sources.cpp
    ops/WindowShapes.cpp
  LINK PleatApi onnx absl::flat_hash_map absl::flat_hash_set absl::strings)
target_precompile_headers(PleatOnnx PRIVATE
  <absl/container/flat_hash_map.h> <absl/status/statusor.h> <fmt/format.h>
  <onnx/onnx_pb.h> <filesystem>)
