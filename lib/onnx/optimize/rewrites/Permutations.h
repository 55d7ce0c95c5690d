#ifndef PLEAT_ONNX_OPTIMIZE_REWRITES_PERMUTATIONS_H
#define PLEAT_ONNX_OPTIMIZE_REWRITES_PERMUTATIONS_H

#include "onnx/optimize/Site.h"

namespace pleat::onnx {

/// That of a `Transpose`. Nothing if it is not known, or is no permutation.
std::optional<Ints> permutationOf(Match &transpose);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_OPTIMIZE_REWRITES_PERMUTATIONS_H
