#include "eval/graph/Work.h"

#include "eval/CustomKernel.h"
#include "pleat/Limits.h"

namespace pleat {
namespace {

/// Planning a task and setting it up take as long as this.
constexpr int64_t kWorkPerTask = 16384;
/// For an element that is moved on its own, and not in a vector.
constexpr int64_t kWorkPerMove = 8;
/// A custom kernel may well work out an index for each element.
constexpr int64_t kWorkPerCustomElement = 64;
/// A scatter calls the kernel of an op for each update.
constexpr int64_t kWorkPerUpdate = 64;
/// For an element of an exact tally, a scan or a round of sorting, none of
/// which run in vectors.
constexpr double kWorkPerScalarElement = 16;
/// The multiply-adds of a matrix product wait for no memory.
constexpr double kWorkPerProduct = 0.125;

int64_t workPerElement(const Graph &graph, const Node &node, bool isComputed) {
  int64_t ops = isComputed ? graph.factsOf(node.as<Elementwise>()->op).cost : 0;
  return (1 + ops) * (byteWidth(node.type) == 8 ? 2 : 1);
}

/// The work that is no part of a sweep.
int64_t workOutsideSweeps(const Graph &graph, const Node &node, int64_t count) {
  if (node.worksOnRows())
    return std::min(workOnRows(graph, node, node.count), kMaxSweepWork);
  if (node.as<ScatterNode>())
    return kWorkPerUpdate *
           std::min(graph[node.operands[2]].count, kMaxSweepWork);
  // A gather reads each index twice: to check it, and to use it.
  if (node.usesIndices())
    return 3 * kWorkPerMove * count;
  if (const auto *custom = node.as<CustomNode>())
    return kWorkPerCustomElement * custom->call->largest;
  return 0;
}

} // namespace

int64_t workOnRows(const Graph &graph, const Node &node, int64_t elements) {
  // Floats do not overflow, and their products here are the same everywhere.
  auto work = static_cast<double>(elements);
  if (const auto *rows = node.as<RowNode>()) {
    if (rows->op.shrinksRows())
      work *= static_cast<double>(rows->length);
    if (!rows->op.shrinksRows() || rows->op.accumulation.isExact())
      work *= kWorkPerScalarElement;
  } else {
    bool isExact = node.as<MatmulNode>()->sum.isExact();
    work *= static_cast<double>(graph[node.operands[0]].shape.back()) *
            (isExact ? kWorkPerScalarElement : kWorkPerProduct);
  }
  return static_cast<int64_t>(std::min(work, 2.0 * kMaxSweepWork));
}

int64_t workOf(const Graph &graph, const Task &task) {
  const Node &node = graph[task.node];
  int64_t work = kWorkPerTask + workOutsideSweeps(graph, node, node.count);
  for (const Sweep &sweep : task.sweeps) {
    int64_t perElement = 0;
    for (const Stream &stream : sweep.streams) {
      perElement += workPerElement(graph, graph[stream.node],
                                   stream.kind == Stream::Kind::Compute);
      const Shape &strides = stream.access.strides;
      bool isStrided =
          !strides.empty() && strides.back() != 0 && strides.back() != 1;
      if (stream.kind == Stream::Kind::Load && isStrided)
        perElement += kWorkPerMove;
    }
    work += perElement * *elementCount(sweep.shape);
  }
  return work;
}

int64_t workOf(const Graph &graph, const Node &node) {
  // No sweep is larger, and this keeps the products from overflowing.
  int64_t count = std::min(node.count, kMaxSweepWork);
  if (node.as<Elementwise>())
    return count * workPerElement(graph, node, /*isComputed=*/true);
  if (const auto *assembly = node.as<AssemblyNode>()) {
    // An update writes only its window.
    if (assembly->hasBase)
      count = std::min(count, graph[node.operands.back()].count);
    return count * workPerElement(graph, node, /*isComputed=*/false);
  }
  return workOutsideSweeps(graph, node, count);
}

} // namespace pleat
