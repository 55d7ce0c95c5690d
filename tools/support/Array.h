#ifndef PLEAT_TOOLS_SUPPORT_ARRAY_H
#define PLEAT_TOOLS_SUPPORT_ARRAY_H

#include "semantics/shapes/Shapes.h"
#include "semantics/types/ElementTypes.h"

#include <memory>

namespace pleat {

/// Row-major elements, as a tool reads and writes them.
struct Array {
  ElementType type = ElementType::Bool;
  Shape shape;
  const void *data = nullptr;
  std::shared_ptr<void> storage;
};

} // namespace pleat

#endif // PLEAT_TOOLS_SUPPORT_ARRAY_H
