// Chooses the constants to store, before any large one is evaluated.
#ifndef PLEAT_ONNX_FOLD_PLAN_H
#define PLEAT_ONNX_FOLD_PLAN_H

#include "onnx/fold/Constants.h"

namespace pleat::onnx {

/// The splat that a constant is written as, in a `ConstantOfShape` node, if it
/// is.
std::optional<Tensor> fillOf(const Value &value, const Folder &folder);

/// Sets `willStore`, and leaves the liveness marks as they will be in the
/// folded model. What has not been evaluated afterwards cannot fault.
void plan(std::span<Scope *const> scopes, Constants &constants,
          Reporter &reporter, const FoldOptions &options);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FOLD_PLAN_H
