#include "onnx/fold/Reporter.h"

namespace pleat::onnx {

void Reporter::say(std::string_view severity, const Node &node,
                   std::string_view text) {
  auto [line, isNew] =
      said.insert(fmt::format("{}: {}: {}", severity, node.describe(), text));
  if (isNew)
    print(*line);
}

void Reporter::leaveFaulty(Node &node, const std::string &fault) {
  node.whyLeft = fault;
  say("warning", node, fault + "; the node is left as it is");
}

} // namespace pleat::onnx
