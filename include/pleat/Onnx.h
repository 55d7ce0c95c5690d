// Folds, optimizes and imports ONNX models, as `pleat-onnx` does. Link
// `Pleat::Onnx`. docs/onnx.md says what the options mean.
#ifndef PLEAT_ONNX_H
#define PLEAT_ONNX_H

#include "pleat/FoldOptions.h"

#include <absl/status/statusor.h>

#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace pleat::onnx {

struct ModelSource {
  /// Its external data is looked for beside it.
  std::string path;
  /// If set, the serialized model, which `path` then only names. It cannot have
  /// external data.
  std::optional<std::string_view> bytes;
};

/// The extents to give to the graph's inputs, by name. `kDynamic` leaves one as
/// it is.
using InputShapes = std::map<std::string, std::vector<int64_t>>;

struct ShapeOptions {
  InputShapes inputs;
  /// Believe every declared shape, and take a run-time extent to be neither 0
  /// nor past 32 bits. Otherwise only what is proved is folded.
  bool isTrusting = false;
};

/// The extents to give to each axis of an input that has one of these names.
using NamedExtents = std::map<std::string, int64_t>;

/// What is to be done to a model.
struct ModelOptions {
  FoldOptions fold;
  ShapeOptions shapes;
  NamedExtents namedExtents;
  /// The values to cut the graph at. Empty to keep its outputs.
  std::vector<std::string> outputs;
  /// Take the initializers that are also inputs for constants.
  bool freezesInitializers = false;
  bool stripsMetadata = false;
  /// Also rewrite the nodes that stay for run time.
  bool optimizes = false;
  /// Leave out the rewrites that may change how a result is rounded.
  bool isExact = false;

  /// Whether the result takes every input that the model does, and has the same
  /// outputs.
  [[nodiscard]] bool keepsInterface() const {
    return outputs.empty() && namedExtents.empty() && shapes.inputs.empty();
  }
};

/// Appends to a file.
using Sink = std::function<absl::Status(std::string_view bytes)>;

/// What the frontend needs of the program that runs it. Calls never overlap,
/// but for `report`, which may be called while a sink is writing.
struct Host {
  /// Starts a file of this size, which must not replace an existing one before
  /// the frontend has returned. A data file is opened before its model.
  std::function<absl::StatusOr<Sink>(const std::string &path, int64_t size)>
      open;
  /// Gets each warning and remark, as a line that names the node.
  std::function<void(const std::string &line)> report = [](const auto &) {};
  std::function<void(std::string_view stage, int64_t done, int64_t total)>
      progress = [](auto...) {};
};

/// The nodes of each op but `Constant`, with those of subgraphs and functions.
using OpCounts = std::map<std::string, int64_t>;

struct Summary {
  OpCounts opsBefore;
  OpCounts opsAfter;
  /// With the external data.
  int64_t bytesBefore = 0;
  int64_t bytesAfter = 0;
  /// Where the external data went, if there is any.
  std::string dataFile;
  /// The initializers that are no constants, since they are inputs too.
  int64_t overridableWeights = 0;
};

/// An `output` of "-" is a stream, beside which no data file can lie.
absl::StatusOr<Summary> foldModel(const ModelSource &input,
                                  const std::string &output,
                                  const ModelOptions &options,
                                  const Host &host);

/// The graph as the MLIR function `@main`. Of the options, only those on its
/// inputs and outputs apply.
absl::StatusOr<std::string> importModel(const ModelSource &input,
                                        const ModelOptions &options,
                                        const Host &host);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_H
