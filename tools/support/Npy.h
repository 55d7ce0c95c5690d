// NumPy's `.npy` format. `bf16` is the two-byte void type, as ml_dtypes saves
// it.
#ifndef PLEAT_TOOLS_SUPPORT_NPY_H
#define PLEAT_TOOLS_SUPPORT_NPY_H

#include "tools/support/Array.h"

namespace pleat {

/// Reads versions 1 to 3, in either byte order and either axis order.
absl::StatusOr<Array> parseNpy(std::string_view file);

/// What precedes the elements in a file.
std::string npyHeader(ElementType type, ShapeRef shape);

} // namespace pleat

#endif // PLEAT_TOOLS_SUPPORT_NPY_H
