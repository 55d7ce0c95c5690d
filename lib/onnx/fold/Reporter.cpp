#include "onnx/fold/Reporter.h"

#include "pleat/Limits.h"

namespace pleat::onnx {

Reporter::~Reporter() {
  if (int64_t hidden = std::ssize(warnings) - kMaxMessages; hidden > 0)
    print(fmt::format("{} more warnings are not shown", hidden));
}

void Reporter::warn(const std::string &node, std::string_view text) {
  auto [line, isNew] =
      warnings.insert(fmt::format("warning: {}: {}", node, text));
  if (isNew && std::ssize(warnings) <= kMaxMessages)
    print(*line);
}

void Reporter::remark(const Node &node, std::string_view text) {
  auto [line, isNew] =
      remarks.insert(fmt::format("remark: {}: {}", node.describe(), text));
  if (isNew)
    print(*line);
}

void Reporter::leaveFaulty(Node &node, const std::string &fault) {
  node.isFaulty = true;
  node.whyLeft = fault;
  if (!node.scope->liesInEvaluatedLoop())
    warn(node.describe(), fault + "; the node is left as it is");
}

} // namespace pleat::onnx
