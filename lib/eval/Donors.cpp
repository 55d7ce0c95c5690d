#include "eval/Donors.h"

#include "semantics/Trace.h"

#include <algorithm>

namespace pleat {
namespace {

/// A task that waits keeps the intermediates that it reads, so they must take
/// less memory than it saves.
bool canRunLast(const Graph &graph, const Task &task) {
  int64_t spareBytes = graph[task.node].denseBytes();
  for (const Stream &stream : task.sweeps.front().streams) {
    const Node &node = graph[stream.node];
    if (stream.kind == Stream::Kind::Compute && factsOf(node.op).canFault)
      return false;
    if (stream.kind == Stream::Kind::Load && !node.isKnown() &&
        node.kind != NodeKind::Iota)
      spareBytes -= std::min(node.denseBytes(), spareBytes);
  }
  return spareBytes > 0;
}

/// Whether each element of `input` is read only for the result in its place.
bool linesUp(const Graph &graph, const Task &task, NodeId input) {
  const Node &result = graph[task.node];
  const Sweep &sweep = task.sweeps.front();
  return graph[input].count == result.count &&
         byteWidth(graph[input].type) == byteWidth(result.type) &&
         std::ranges::all_of(sweep.streams, [&](const Stream &stream) {
           return stream.node != input || stream.access == sweep.destination;
         });
}

} // namespace

void assignDonors(const Graph &graph, Plan &plan, const Donors &donors) {
  if (donors.empty())
    return;
  std::vector<uint32_t> readers(graph.size());
  for (const Task &task : plan.tasks)
    for (NodeId input : inputsOf(graph, task))
      ++readers[input];

  std::vector<Task> first;
  std::vector<Task> last;
  for (Task &task : plan.tasks) {
    if (task.isTarget && task.sweeps.size() == 1 && readers[task.node] == 0)
      for (NodeId input : inputsOf(graph, task))
        if (!task.donor && donors.contains(input) && readers[input] == 1 &&
            linesUp(graph, task, input))
          task.donor = input;
    if (task.donor && !canRunLast(graph, task))
      task.donor.reset();
    (task.donor ? last : first).push_back(std::move(task));
  }
  std::ranges::move(last, std::back_inserter(first));
  plan.tasks = std::move(first);
}

} // namespace pleat
