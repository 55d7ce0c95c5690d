// The kernels that only move elements.
#include "onnx/kernels/Kernels.h"

#include <algorithm>

namespace pleat::onnx {
namespace {

/// Fills the output from its start.
class Mover {
public:
  explicit Mover(const KernelArguments &call)
      : from(static_cast<const char *>(call.inputs[0].data)),
        to(static_cast<char *>(call.output)),
        width(sizeOf(call.inputs[0].type)) {}

  void copy(int64_t offset, int64_t count) {
    to = std::copy_n(from + offset * width, count * width, to);
  }
  void put(const void *element) {
    to = std::copy_n(static_cast<const char *>(element), width, to);
  }
  void zero(int64_t count) { to = std::fill_n(to, count * width, 0); }

private:
  const char *from;
  char *to;
  int64_t width;
};

/// The position in the input that a padded position shows, or -1.
int64_t unpad(int64_t position, int64_t before, int64_t after, int64_t extent,
              PadMode mode) {
  // Negative pads crop first.
  int64_t first = std::max<int64_t>(-before, 0);
  int64_t kept = extent - first + std::min<int64_t>(after, 0);
  int64_t index = position - before - first;
  if (index >= 0 && index < kept)
    return first + index;
  if (mode == PadMode::Constant)
    return -1;
  if (mode == PadMode::Edge || kept == 1)
    return first + std::clamp<int64_t>(index, 0, kept - 1);
  int64_t period = mode == PadMode::Wrap ? kept : 2 * (kept - 1);
  index = (index % period + period) % period;
  return first + (index < kept ? index : period - index);
}

} // namespace

absl::Status gatherND(const KernelArguments &call) {
  const Ints &shape = call.inputs[0].shape;
  const Tensor &indices = call.inputs[1];
  Ints strides = stridesOf(shape);
  int64_t batchAxes = call.attribute("batch_dims");
  int64_t length = indices.shape.back();
  int64_t tuples =
      *countOf(std::span(indices.shape).first(indices.shape.size() - 1));
  int64_t perBatch = tuples / *countOf(std::span(shape).first(batchAxes));
  int64_t batchSize = *countOf(std::span(shape).subspan(batchAxes));
  Mover mover(call);
  for (int64_t i = 0; i < tuples; ++i) {
    ONNX_LET(offset,
             offsetOf(shape, strides, batchAxes,
                      indices.values<int64_t>().data() + i * length, length));
    mover.copy(i / perBatch * batchSize + offset, call.count / tuples);
  }
  return absl::OkStatus();
}

absl::Status gatherElements(const KernelArguments &call) {
  const Ints &shape = call.inputs[0].shape;
  int64_t axis = call.attribute("axis");
  Ints strides = stridesOf(shape);
  Ints otherStrides = strides;
  otherStrides[axis] = 0;
  Odometer others(call.shape, otherStrides);
  Mover mover(call);
  for (const int64_t &index : call.inputs[1].values<int64_t>()) {
    ONNX_LET(offset, offsetOf(shape, strides, axis, &index, 1));
    mover.copy(others.offset + offset, 1);
    others.advance();
  }
  return absl::OkStatus();
}

absl::Status trilu(const KernelArguments &call) {
  int64_t columns = call.shape.back();
  int64_t rows = call.shape.end()[-2];
  bool isUpper = call.attribute<bool>("upper");
  int64_t diagonal = std::clamp(call.attribute("k"), -rows, columns);
  Mover mover(call);
  for (int64_t line = 0; line < call.count / columns; ++line) {
    int64_t edge = std::clamp<int64_t>(
        line % rows + diagonal + (isUpper ? 0 : 1), 0, columns);
    int64_t first = isUpper ? edge : 0;
    int64_t end = isUpper ? columns : edge;
    mover.zero(first);
    mover.copy(line * columns + first, end - first);
    mover.zero(columns - end);
  }
  return absl::OkStatus();
}

absl::Status pad(const KernelArguments &call) {
  const Ints &shape = call.inputs[0].shape;
  size_t rank = shape.size();
  Ints strides = stridesOf(shape);
  auto pads = call.attribute<Ints>("pads");
  auto mode = static_cast<PadMode>(call.attribute("mode"));
  Odometer padded(call.shape, Ints(rank));
  Mover mover(call);
  for (int64_t i = 0; i < call.count; ++i, padded.advance()) {
    int64_t offset = 0;
    for (size_t axis = 0; axis < rank && offset >= 0; ++axis) {
      int64_t index = unpad(padded.position[axis], pads[axis],
                            pads[rank + axis], shape[axis], mode);
      offset = index < 0 ? -1 : offset + index * strides[axis];
    }
    if (offset < 0)
      mover.put(call.inputs[1].data);
    else
      mover.copy(offset, 1);
  }
  return absl::OkStatus();
}

} // namespace pleat::onnx
