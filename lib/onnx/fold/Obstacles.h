// What keeps a node whose operands are constant from being folded.
#ifndef PLEAT_ONNX_FOLD_OBSTACLES_H
#define PLEAT_ONNX_FOLD_OBSTACLES_H

#include "onnx/fold/Analysis.h"

namespace pleat::onnx {

bool isFoldableShape(const std::optional<Ints> &shape);

/// Whether it dequantizes a weight of 4 or 2 bits that need not be unpacked.
bool keepsWeightPacked(const Node &node, const FoldOptions &options);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FOLD_OBSTACLES_H
