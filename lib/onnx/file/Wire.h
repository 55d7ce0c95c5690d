// Swaps the `raw_data` of every tensor in a serialized model, so that protobuf
// never holds or copies a weight.
#ifndef PLEAT_ONNX_FILE_WIRE_H
#define PLEAT_ONNX_FILE_WIRE_H

#include "onnx/Status.h"

#include <absl/functional/function_ref.h>

#include <vector>

namespace pleat::onnx {

/// Fields that are newer than the ONNX library, which keeps them as unknown.
inline constexpr int kNodeOverloadField = 8;
inline constexpr int kNodeMetadataField = 9;
inline constexpr int kFunctionDefaultsField = 11;
inline constexpr int kFunctionValueInfoField = 12;
inline constexpr int kFunctionOverloadField = 13;

/// A stretch of the new model: `header`, and then `text`.
struct Piece {
  std::string header;
  /// Points into the old model.
  std::string_view text;
  /// `text` is an old `raw_data`, and the new one is to take its place.
  bool isRawData = false;
};

/// Cuts a serialized model into pieces that, joined, are the same model with
/// other raw data. `newSize` gives the size of what will replace a `raw_data`.
absl::StatusOr<std::vector<Piece>>
cutAtRawData(std::string_view model,
             absl::FunctionRef<uint64_t(std::string_view)> newSize);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FILE_WIRE_H
