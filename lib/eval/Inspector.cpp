#include "eval/Inspector.h"

#include "eval/Direct.h"
#include "semantics/Native.h"

namespace pleat {

/// Keeps the suspects that are finite in the operands and not in the result.
void Inspector::keepNewlyNonFinite(const Strip &strip) {
  const TypedOp &op = graph[strip.node].op;
  auto keepIf = [&](bool finite, ElementType type, const void *data) {
    visitType(type, [&]<class T>(T) {
      for (size_t i = 0; i < suspects.size(); ++i) {
        T value;
        std::memcpy(&value, static_cast<const char *>(data) + i * sizeof(T),
                    sizeof(T));
        suspects[i] &= (nonFiniteBits(value) == 0) == finite;
      }
    });
  };
  keepIf(false, op.result, strip.result);
  for (int i = 0; i < op.arity(); ++i)
    if (isFloat(op.operands[i]))
      keepIf(true, op.operands[i], strip.operands[i]);
}

void Inspector::inspect(const Strip &strip, bool isFault) {
  const auto &[start, tile] = strip.place;
  auto known = findings.find({strip.node, isFault});
  int64_t best = known == findings.end() ? INT64_MAX : known->second.position;
  if (start + std::min<int64_t>(0, (tile.rows - 1) * tile.rowStride) +
          std::min<int64_t>(0, (tile.columns - 1) * tile.columnStride) >=
      best)
    return;

  suspects.assign(strip.count, 1);
  if (!isFault)
    keepNewlyNonFinite(strip);
  const TypedOp &op = graph[strip.node].op;
  // Backwards if the node is read backwards, to meet the answer early.
  bool reversed = tile.columnStride < 0;
  for (int64_t step = 0; step < strip.count; ++step) {
    int64_t i = reversed ? strip.count - 1 - step : step;
    if (suspects[i] == 0)
      continue;
    int64_t position = start + tile.offsetOf(strip.first + i);
    if (position >= best)
      continue;
    absl::InlinedVector<Element, kMaxArity> operands;
    for (int k = 0; k < op.arity(); ++k)
      operands.push_back(Element::load(op.operands[k], strip.operands[k], i));
    ScalarResult result = evaluateScalar(op, operands);
    if (isFault ? !result.fault : !result.becameNonFinite)
      continue;
    best = position;
    findings[{strip.node, isFault}] = {strip.node, best, result.fault,
                                       describe(result, op, operands)};
  }
}

std::vector<Finding> Inspector::takeFindings() {
  std::vector<Finding> taken;
  taken.reserve(findings.size());
  for (auto &[key, finding] : findings)
    taken.push_back(std::move(finding));
  findings.clear();
  return taken;
}

} // namespace pleat
