// A model's local functions.
#ifndef PLEAT_ONNX_FOLD_FUNCTIONS_H
#define PLEAT_ONNX_FOLD_FUNCTIONS_H

#include "onnx/graph/Graph.h"

namespace pleat::onnx {

class Functions {
public:
  explicit Functions(Graph &graph);

  /// A private copy of the function that a node calls, with the node's
  /// attributes in place. Null if it calls none, or if the calls so far have
  /// copied too much.
  Scope *instantiate(const Node &call);

  /// Whether `node` calls one of them.
  [[nodiscard]] bool has(const Node &node) const { return find(node); }

private:
  [[nodiscard]] const proto::FunctionProto *find(const Node &call) const;

  /// The domain, the name and the overload.
  using Key = std::tuple<std::string, std::string, std::string>;

  Graph &graph;
  absl::flat_hash_map<Key, const proto::FunctionProto *> functions;
  /// Nested calls can multiply without bound.
  int64_t bytesLeft = int64_t{16} << 20;
};

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FOLD_FUNCTIONS_H
