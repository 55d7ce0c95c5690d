#include "eval/Plan.h"

#include "eval/CustomKernel.h"
#include "pleat/Limits.h"
#include "semantics/Trace.h"

#include <algorithm>
#include <map>

namespace pleat {
namespace {

/// Past this many different readings, an op is computed once and stored. That
/// bounds the repeated work in a graph with exponentially many paths.
constexpr size_t kMaxRecomputations = 4;
constexpr size_t kMaxViewReadings = 64;

/// An intermediate this small is stored rather than computed twice.
constexpr int64_t kCheapBytes = int64_t{4} << 20;
/// A larger one is stored if a broadcast would compute it this many times.
constexpr int64_t kManyRepeats = 16;

/// Walks from the targets down to the constants. When it reaches a node, it
/// knows every way in which the node is read, and can fuse it or store it.
class Planner {
public:
  Planner(const Graph &graph, std::span<const NodeId> targets) : graph(graph) {
    int64_t largest = graph.largestConstant();
    for (NodeId target : targets) {
      agenda[target] = {{}, true, true};
      largest = std::max(largest, graph[target].count);
    }
    elementLimit = std::max(kMaxIntermediateElements, 4 * largest);
  }

  Plan run() && {
    while (!agenda.empty()) {
      auto entry = agenda.extract(agenda.begin());
      if (graph[entry.key()].state == NodeState::Pending)
        visit(entry.key(), entry.mapped());
    }
    for (const Task &task : plan.tasks)
      for (const Sweep &sweep : task.sweeps)
        limitWork(sweep);
    std::reverse(plan.tasks.begin(), plan.tasks.end());
    std::reverse(plan.visited.begin(), plan.visited.end());
    return std::move(plan);
  }

private:
  struct Reading {
    uint32_t task;
    uint32_t sweep;
    uint32_t stream;
  };

  struct Demand {
    absl::InlinedVector<Reading, 2> readings;
    bool mustStore = false;
    bool isTarget = false;
  };

  Sweep &sweepOf(Reading reading) {
    return plan.tasks[reading.task].sweeps[reading.sweep];
  }
  Stream &streamOf(Reading reading) {
    return sweepOf(reading).streams[reading.stream];
  }

  /// The stream of `node` in the sweep of `user`. It loads until `visit` has
  /// it do otherwise.
  uint32_t read(Reading user, NodeId node, Access access) {
    constexpr ptrdiff_t kLookBack = 8;
    if (graph[node].splat)
      access = {0, Shape(access.strides.size(), 0)};
    auto &readings = agenda[node].readings;
    for (Reading other : std::span<const Reading>(readings).last(
             std::min(kLookBack, std::ssize(readings))))
      if (other.task == user.task && other.sweep == user.sweep &&
          streamOf(other).access == access)
        return other.stream;
    std::vector<Stream> &streams = sweepOf(user).streams;
    user.stream = streams.size();
    streams.push_back({node, std::move(access)});
    readings.push_back(user);
    return user.stream;
  }

  Reading addSweep(ShapeRef shape, std::optional<Access> destination) {
    std::vector<Sweep> &sweeps = plan.tasks.back().sweeps;
    sweeps.push_back(
        {Shape(shape.begin(), shape.end()), {}, std::move(destination)});
    return {static_cast<uint32_t>(plan.tasks.size() - 1),
            static_cast<uint32_t>(sweeps.size() - 1), 0};
  }

  /// A sweep over all of a node. Under a reshape it takes the operand's shape,
  /// in which a transpose or a slice below still has plain strides.
  Reading sweepWhole(NodeId id, bool stores) {
    const Node *shaper = &graph[id];
    while (shaper->kind == NodeKind::View && !shaper->isKnown() &&
           shaper->view == Access::dense(shaper->shape) &&
           shaper->count == graph[shaper->operands[0]].count)
      shaper = &graph[shaper->operands[0]];
    Access dense = Access::dense(shaper->shape);
    Reading reading =
        addSweep(shaper->shape, stores ? std::optional(dense) : std::nullopt);
    sweepOf(reading).streams.push_back({id, dense});
    return reading;
  }

  std::optional<Access> seeThrough(const Node &view, Reading reading) {
    return compose(sweepOf(reading).shape, streamOf(reading).access, view.shape,
                   view.view);
  }

  bool shouldStore(const Node &node, std::span<const Reading> readings) {
    auto any = [&](auto predicate) {
      return std::any_of(readings.begin(), readings.end(), predicate);
    };
    switch (node.kind) {
    case NodeKind::View:
      return readings.size() > kMaxViewReadings ||
             any([&](Reading reading) { return !seeThrough(node, reading); });
    case NodeKind::Elementwise: {
      bool isCheap = node.denseBytes() <= kCheapBytes;
      return readings.size() > (isCheap ? 1 : kMaxRecomputations) ||
             any([&](Reading reading) {
               return *elementCount(sweepOf(reading).shape) / node.count >=
                      (isCheap ? 2 : kManyRepeats);
             });
    }
    case NodeKind::Concat:
      return !readings.empty();
    default:
      // A gather's indices are checked even if nothing reads it.
      return node.kind == NodeKind::Gather || node.kind == NodeKind::Custom;
    }
  }

  bool needsOwnCheck(const Node &node, std::span<const Reading> readings) {
    return node.kind == NodeKind::Elementwise && node.count > 0 &&
           std::none_of(readings.begin(), readings.end(),
                        [&](Reading reading) {
                          return streamOf(reading).access.reach(
                                     sweepOf(reading).shape) == node.count;
                        }) &&
           factsOf(node.op).canFault;
  }

  void planConcat(const Node &node) {
    Access destination = Access::dense(node.shape);
    for (NodeId piece : node.operands) {
      const Shape &shape = graph[piece].shape;
      if (graph[piece].count > 0)
        read(addSweep(shape, destination), piece, Access::dense(shape));
      destination.offset += shape[node.axis] * destination.strides[node.axis];
    }
  }

  void fuse(const Node &node, Reading reading) {
    if (node.kind == NodeKind::View) {
      uint32_t input =
          read(reading, node.operands[0], *seeThrough(node, reading));
      streamOf(reading).kind = Stream::Kind::Forward;
      streamOf(reading).inputs[0] = input;
    } else if (node.kind == NodeKind::Elementwise) {
      streamOf(reading).kind = Stream::Kind::Compute;
      for (size_t i = 0; i < node.operands.size(); ++i) {
        uint32_t input =
            read(reading, node.operands[i], streamOf(reading).access);
        streamOf(reading).inputs[i] = input;
      }
    }
  }

  void visit(NodeId id, Demand &demand) {
    const Node &node = graph[id];
    plan.visited.push_back(id);
    for (NodeId operand : node.operands)
      agenda[operand].mustStore |=
          node.call || (node.kind == NodeKind::Gather && node.count > 0);

    auto &readings = demand.readings;
    bool stores = demand.mustStore || shouldStore(node, readings);
    if (stores || needsOwnCheck(node, readings)) {
      if ((node.call ? node.call->largest : node.count) > elementLimit) {
        plan.refused.push_back(id);
        return;
      }
      plan.tasks.push_back({id, stores, demand.isTarget});
      if (stores)
        readings.clear();
      if (node.count == 0 || node.kind == NodeKind::Gather || node.call)
        return;
      if (node.kind == NodeKind::Concat)
        planConcat(node);
      else
        readings.push_back(sweepWhole(id, stores));
    }
    for (Reading reading : readings)
      fuse(node, reading);
  }

  void limitWork(const Sweep &sweep) {
    if (*elementCount(sweep.shape) <= kMaxSweepWork / std::ssize(sweep.streams))
      return;
    for (const Stream &stream : sweep.streams)
      if (stream.kind != Stream::Kind::Load)
        plan.refused.push_back(stream.node);
  }

  const Graph &graph;
  std::map<NodeId, Demand, std::greater<>> agenda;
  int64_t elementLimit;
  Plan plan;
};

} // namespace

std::vector<NodeId> inputsOf(const Graph &graph, const Task &task) {
  const Node &node = graph[task.node];
  std::vector<NodeId> inputs;
  if (node.kind == NodeKind::Gather || node.call)
    inputs.assign(node.operands.begin(), node.operands.end());
  for (const Sweep &sweep : task.sweeps)
    for (const Stream &stream : sweep.streams)
      if (stream.kind == Stream::Kind::Load)
        inputs.push_back(stream.node);
  std::ranges::sort(inputs);
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  return inputs;
}

Plan makePlan(const Graph &graph, std::span<const NodeId> targets) {
  return Planner(graph, targets).run();
}

} // namespace pleat
