// Bytes that lie in a mapped file or in memory.
#ifndef PLEAT_ONNX_FILE_BYTES_H
#define PLEAT_ONNX_FILE_BYTES_H

#include "onnx/Status.h"
#include "pleat/Tensor.h"

#include <memory>
#include <string_view>

namespace pleat::onnx {

struct Bytes {
  /// Maps a file. What cannot be mapped, such as a pipe or "-" for standard
  /// input, is read.
  static absl::StatusOr<Bytes> ofFile(const std::string &path);
  static Bytes of(std::string text);
  /// The stored elements: just one for a splat.
  static Bytes of(const Tensor &tensor);

  [[nodiscard]] Bytes part(size_t offset, size_t size) const {
    return {view.substr(offset, size), owner};
  }

  /// Drops mapped pages from the process's memory. They can still be read.
  void evict() const;

  std::string_view view;
  /// Null if the model's protobuf, or the caller, holds the bytes.
  std::shared_ptr<const void> owner;
};

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FILE_BYTES_H
