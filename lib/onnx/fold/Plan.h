// Chooses the constants to store, before any large one is evaluated.
#ifndef PLEAT_ONNX_FOLD_PLAN_H
#define PLEAT_ONNX_FOLD_PLAN_H

#include "onnx/fold/Evaluator.h"

namespace pleat::onnx {

/// Whether a constant is written as a `ConstantOfShape` node.
bool isFill(const Value &value);

/// Sets `willStore`, and leaves the liveness marks as they will be in the
/// folded model. What is still pending afterwards cannot fault.
absl::Status plan(std::span<Scope *const> scopes, Evaluator &evaluator,
                  Reporter &reporter, const FoldOptions &options);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FOLD_PLAN_H
