#ifndef PLEAT_EVAL_GRAPH_CONSTANT_H
#define PLEAT_EVAL_GRAPH_CONSTANT_H

#include "semantics/shapes/Shapes.h"
#include "semantics/types/Element.h"

#include <memory>

namespace pleat {

/// A tensor whose elements are at hand: one value for all of them, or row-major
/// data with a byte for each bool. A scalar has rank 0.
struct Constant {
  ElementType type = ElementType::Bool;
  Shape shape;
  std::optional<Element> splat;
  const void *data = nullptr;
  /// Keeps `data` alive, unless whoever made the constant does.
  std::shared_ptr<void> storage;

  static Constant of(Element scalar) { return {scalar.type, {}, scalar}; }
  /// Copies one element of `type` for each place in `shape`.
  static Constant of(ElementType type, ShapeRef shape,
                     std::span<const Element> elements) {
    auto bytes = std::make_shared<std::string>();
    for (const Element &element : elements)
      bytes->append(element.bytes());
    return {type, Shape(shape.begin(), shape.end()), {}, bytes->data(), bytes};
  }

  [[nodiscard]] int64_t count() const { return *elementCount(shape); }
  [[nodiscard]] int64_t bytes() const { return count() * byteWidth(type); }
  [[nodiscard]] Element at(int64_t position) const {
    return splat ? *splat : Element::load(type, data, position);
  }
};

} // namespace pleat

#endif // PLEAT_EVAL_GRAPH_CONSTANT_H
