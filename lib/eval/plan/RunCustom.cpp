#include "eval/plan/RunCustom.h"

#include "eval/CustomKernel.h"
#include "eval/Interop.h"
#include "semantics/Errors.h"

namespace pleat {

std::optional<Finding> runCustom(Graph &graph, NodeId id) {
  Node &node = graph[id];
  const auto &[pending, index] = *node.as<CustomNode>();
  PendingCall &call = *pending;
  if (call.hasFailed) {
    node.state = NodeState::Faulted;
    return std::nullopt;
  }
  if (call.spare.empty() || !call.spare[index]) {
    std::vector<Tensor> inputs;
    for (NodeId operand : node.operands)
      inputs.push_back(toTensor(graph[operand].value()));
    absl::StatusOr<std::vector<Tensor>> outputs = call.run(std::move(inputs));
    if (faultOf(outputs.status()) == FaultKind::OutOfMemory) {
      node.state = NodeState::Refused;
      return std::nullopt;
    }
    if (!outputs.ok()) {
      call.hasFailed = true;
      return Finding{
          Finding::Kind::Fault,
          faultOf(outputs.status()).value_or(FaultKind::KernelFailed),
          messageOf(outputs.status()), id, kNoPosition};
    }
    call.spare.assign(outputs->begin(), outputs->end());
  }
  Tensor output = *std::exchange(call.spare[index], std::nullopt);
  node.data = output.data;
  node.storage = std::const_pointer_cast<void>(output.owner);
  return std::nullopt;
}

} // namespace pleat
