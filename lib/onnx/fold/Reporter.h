#ifndef PLEAT_ONNX_FOLD_REPORTER_H
#define PLEAT_ONNX_FOLD_REPORTER_H

#include "onnx/graph/Graph.h"

#include <absl/container/flat_hash_set.h>

namespace pleat::onnx {

/// Tells the user of nodes, and never says a thing twice.
class Reporter {
public:
  explicit Reporter(std::function<void(const std::string &)> print)
      : print(std::move(print)) {}
  Reporter(const Reporter &) = delete;
  Reporter &operator=(const Reporter &) = delete;
  /// Says how many warnings were past the limit.
  ~Reporter();

  /// `node` is what `Node::describe` gives.
  void warn(const std::string &node, std::string_view text);
  void remark(const Node &node, std::string_view text);
  /// Warns that the node is wrong, and stays.
  void leaveFaulty(Node &node, const std::string &fault);

private:
  std::function<void(const std::string &)> print;
  absl::flat_hash_set<std::string> warnings, remarks;
};

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FOLD_REPORTER_H
