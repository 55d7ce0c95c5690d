#include "eval/graph/Finding.h"

#include "eval/kernels/Direct.h"

namespace pleat {

std::string Finding::describe(ShapeRef shape) const {
  if (position == kNoPosition)
    return message;
  return message + wording::atIndex(indexAt(position, shape));
}

ElementOutcome evaluateElement(const Elementwise &op,
                               std::span<const Element> operands) {
  ScalarResult result = evaluateScalar(op.op, operands);
  if (!result.fault && !result.becameNonFinite)
    return {result.value};

  Finding finding{.message = describe(result, op.op, operands)};
  if (!result.fault) {
    finding.kind = Finding::Kind::NonFinite;
    return {result.value, finding};
  }
  finding.fault = *result.fault;
  if (op.wrapsAfterWarning) {
    result = evaluateScalar(op.wrapping(), operands);
    if (!result.fault)
      finding.kind = Finding::Kind::Wrapped;
  }
  return {result.value, finding};
}

} // namespace pleat
