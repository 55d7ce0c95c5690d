// The ONNX frontend. It is built on Pleat's public interface alone.
#ifndef PLEAT_ONNX_ONNX_H
#define PLEAT_ONNX_ONNX_H

#include "pleat/FoldOptions.h"

#include <absl/status/statusor.h>

#include <functional>
#include <map>
#include <vector>

namespace pleat::onnx {

/// The extents to give to the graph's inputs, by name. `kDynamic` leaves one as
/// it is.
using InputShapes = std::map<std::string, std::vector<int64_t>>;

struct ShapeOptions {
  InputShapes inputs;
  /// Believe every declared shape, and take a run-time extent to be neither 0
  /// nor past 32 bits. Otherwise only what is proved is folded.
  bool isTrusting = false;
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
  std::function<void(const std::string &line)> report;
  std::function<void(std::string_view stage, int64_t done, int64_t total)>
      progress;
};

struct Summary {
  /// With those of subgraphs and functions.
  int64_t nodesBefore = 0;
  int64_t nodesAfter = 0;
  /// With the external data.
  int64_t bytesBefore = 0;
  int64_t bytesAfter = 0;
  /// Where the external data went, if there is any.
  std::string dataFile;
};

absl::StatusOr<Summary> foldModel(const std::string &input,
                                  const std::string &output,
                                  const ShapeOptions &shapes,
                                  const FoldOptions &options, const Host &host);

/// The graph as the MLIR function `@main`.
absl::StatusOr<std::string> importModel(const std::string &input,
                                        const ShapeOptions &shapes,
                                        const Host &host);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_ONNX_H
