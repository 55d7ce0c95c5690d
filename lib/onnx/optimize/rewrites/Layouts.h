// What several rewrites need to know of transposes and reshapes.
#ifndef PLEAT_ONNX_OPTIMIZE_REWRITES_LAYOUTS_H
#define PLEAT_ONNX_OPTIMIZE_REWRITES_LAYOUTS_H

#include "onnx/optimize/Site.h"

namespace pleat::onnx {

inline constexpr std::string_view kReshapingOps[] = {"Flatten", "Reshape",
                                                     "Squeeze", "Unsqueeze"};

/// That of a `Transpose`. Nothing if it is not known, or is no permutation.
std::optional<Ints> permutationOf(Match &transpose);

/// The permutation that does what these two do, one after the other.
Ints inSequence(const Ints &first, const Ints &second);

/// Whether the node keeps the elements of its first input, in their order.
bool onlyReshapes(Match &match);

/// A constant target that reshapes a tensor of the shape `from` to the result
/// of the site's node. Nothing if there is none that suits every input.
std::optional<Ints> constantTarget(Site &site,
                                   const std::optional<Shape> &from);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_OPTIMIZE_REWRITES_LAYOUTS_H
