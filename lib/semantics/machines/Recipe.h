// Breaks an op into formulas: the casts to its compute type, the op itself,
// and the rounding to its result. The folder and the lowering run the same
// recipe, so formulas exist per compute type and not per mix of types.
#ifndef PLEAT_SEMANTICS_MACHINES_RECIPE_H
#define PLEAT_SEMANTICS_MACHINES_RECIPE_H

#include "semantics/types/OpTable.h"

namespace pleat {

/// One formula. Its inputs are slots: first the op's `kMaxArity` operands,
/// then the result of each earlier step.
struct Step {
  TypedOp op;
  std::array<uint8_t, kMaxArity> inputs = {};
};

/// The last step gives the result. A recipe allocates nothing.
class Recipe {
public:
  static constexpr int kMaxSteps = 16;
  static constexpr int kMaxSlots = kMaxArity + kMaxSteps;

  explicit Recipe(const TypedOp &op);

  [[nodiscard]] std::span<const Step> steps() const {
    return {storage.data(), size};
  }

private:
  friend class RecipeWriter;

  std::array<Step, kMaxSteps> storage;
  size_t size = 0;
};

} // namespace pleat

#endif // PLEAT_SEMANTICS_MACHINES_RECIPE_H
