// New nodes that the graph does not refer to until they are committed.
#ifndef PLEAT_ONNX_GRAPH_DRAFT_H
#define PLEAT_ONNX_GRAPH_DRAFT_H

#include "onnx/graph/Graph.h"

#include <variant>

namespace pleat::onnx {

using AttributeValue = std::variant<int64_t, Ints>;

/// Replaces the node's attribute of that name, if it has one.
void setAttribute(Node &node, std::string_view name,
                  const AttributeValue &value);
void removeAttribute(Node &node, std::string_view name);
void setOpType(Node &node, const std::string &opType);
/// Gives the node the name, the documentation and the metadata of `original`.
void inheritDescription(Node &node, const Node &original);

class Draft {
public:
  struct Step {
    Node *node;
    std::vector<Value *> outputs;
  };

  Draft(Graph &graph, Scope &scope) : graph(graph), scope(scope) {}

  /// Its name starts with `stem`.
  Value &addValue(const std::string &stem);
  Node &addNode(const std::string &opType, std::vector<Value *> inputs,
                std::vector<Value *> outputs);
  /// For a tensor that is not a splat, or has one element.
  Value *addConstant(const Tensor &tensor, const std::string &stem);
  /// A 1-D tensor of `int64`.
  Value *addList(const Ints &numbers);

  /// Makes the nodes the producers of their outputs, and returns them in order.
  std::vector<Node *> commit();

  std::vector<Step> steps;

private:
  Graph &graph;
  Scope &scope;
};

} // namespace pleat::onnx

#endif // PLEAT_ONNX_GRAPH_DRAFT_H
