#include "passes/lower/emit/Context.h"

#include "passes/lower/emit/Elements.h"
#include "passes/lower/kernels/KernelTarget.h"

#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;

namespace pleat {

Type loweredTypeOf(Type type) {
  if (isa<TensorType>(type))
    return memRefTypeOf(type);
  std::optional<ElementType> element = elementTypeOf(type);
  return element ? registerType(type.getContext(), *element) : type;
}

void LoweringContext::refuse(Operation *op, const Twine &reason) {
  if (!std::exchange(hasFailed, true))
    emitError(op->getLoc())
        << "cannot lower '" << op->getName() << "': " << reason;
}

void LoweringContext::bind(Value original, Value lowered, Buffer::Owner owner) {
  std::optional<ElementType> type = elementTypeOf(original.getType());
  if (!type)
    foreign[original] = lowered;
  else if (isa<TensorType>(original.getType()))
    values.define(original, memory.adopt(*type, lowered, owner));
  else
    values.define(original, View::of(emit.symbolOf(lowered, *type)));
}

bool LoweringContext::copyOnTarget(const View &from, const View &to) {
  return target.emitCopy(*this, from, to);
}

Value LoweringContext::scalarOf(Value original) {
  if (!elementTypeOf(original.getType()))
    return foreign.lookup(original);
  return emit.valueOf(*values[original].uniform);
}

Value LoweringContext::placeholder(Type type) {
  if (type.isSignlessIntOrIndexOrFloat())
    return emit.constant(emit.getZeroAttr(type));
  return ub::PoisonOp::create(emit, type);
}

} // namespace pleat
