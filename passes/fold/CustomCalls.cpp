#include "passes/fold/CustomCalls.h"

#include "dialect/Custom.h"
#include "eval/Interop.h"
#include "eval/Memory.h"
#include "passes/fold/Decide.h"
#include "pleat/Limits.h"
#include "semantics/Errors.h"

namespace pleat {
namespace {

absl::Status leftFor(Reason reason, const FoldOptions &options) {
  return faultStatus(FaultKind::OutOfMemory,
                     explain({}, {false, reason}, options));
}

/// A forwarded input is copied if it is a blob that may soon be released.
absl::StatusOr<std::vector<Tensor>>
callKernel(CustomOp op, std::vector<Tensor> inputs, int64_t byteLimit) {
  PLEAT_TRY_ASSIGN(auto instance,
                   instantiate(op.getKernel(), op.getConfigAttr(), typeOf(op)));
  auto allocate = [&](size_t, int64_t bytes) -> std::shared_ptr<void> {
    if (bytes > byteLimit)
      return nullptr;
    byteLimit -= bytes;
    return allocateShared(bytes);
  };
  PLEAT_TRY_ASSIGN(std::vector<Tensor> outputs,
                   instance->run(std::move(inputs), nullptr, allocate));
  for (Tensor &output : outputs) {
    PLEAT_TRY_ASSIGN(output, owned(output));
  }
  return outputs;
}

absl::StatusOr<NodeId> callNow(CustomOp op, llvm::ArrayRef<NodeId> operands,
                               Graph &graph, Evaluator &evaluator,
                               const FoldOptions &options) {
  int64_t limit = std::max(kMaxIntermediateElements, graph.largestConstant());
  int64_t room = std::min(options.maxGrowth, INT64_MAX / 2);
  std::vector<Tensor> inputs;
  for (NodeId operand : operands) {
    const Node &node = graph[operand];
    if (node.count > limit)
      return leftFor(Reason::PastLimits, options);
    if (node.state == NodeState::Pending)
      evaluator.evaluate({&operand, 1});
    if (!node.isKnown())
      return leftFor(Reason::DependsOnLeft, options);
    room += node.storedBytes();
    inputs.push_back(toTensor(node));
  }

  auto outputs = callKernel(op, std::move(inputs), room);
  if (faultOf(outputs.status()) == FaultKind::OutOfMemory)
    return faultStatus(
        FaultKind::OutOfMemory,
        fmt::format("its results would add more than max-growth, which is {}",
                    options.maxGrowth));
  PLEAT_TRY(outputs.status());
  NodeId first = graph.size();
  for (const Tensor &output : *outputs)
    graph.constant(output.type, output.shape, output.data,
                   std::const_pointer_cast<void>(output.owner));
  return first;
}

} // namespace

absl::StatusOr<NodeId> addCustomCall(CustomOp op,
                                     llvm::ArrayRef<NodeId> operands,
                                     Knowledge &knowledge, Graph &graph,
                                     Evaluator &evaluator,
                                     const FoldOptions &options) {
  PLEAT_TRY_ASSIGN(Specs outputs, inferOutputs(op, knowledge));
  if (!llvm::all_of(outputs, std::mem_fn(&TensorSpec::isStatic)))
    return callNow(op, operands, graph, evaluator, options);

  auto call = std::make_shared<PendingCall>();
  call->run = [op](std::vector<Tensor> inputs) {
    return callKernel(op, std::move(inputs), INT64_MAX);
  };
  for (NodeId operand : operands)
    call->largest = std::max(call->largest, graph[operand].count);
  NodeId first = graph.size();
  for (auto [index, spec] : llvm::enumerate(outputs)) {
    NodeId node = graph.custom(call, index, spec.type, *spec.shape, operands);
    call->largest = std::max(call->largest, graph[node].count);
  }
  return first;
}

} // namespace pleat
