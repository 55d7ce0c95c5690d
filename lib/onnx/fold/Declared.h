// The types that a model declares, and those that the user gives its inputs.
#ifndef PLEAT_ONNX_FOLD_DECLARED_H
#define PLEAT_ONNX_FOLD_DECLARED_H

#include "onnx/Onnx.h"
#include "onnx/graph/Graph.h"

namespace pleat::onnx {

class Declarations {
public:
  explicit Declarations(Symbols &symbols) : symbols(symbols) {}

  /// Writes the extents into the graph's declared inputs. Fails on an unknown
  /// input, and on a shape that contradicts the declared one.
  absl::Status giveShapes(proto::GraphProto &graph, const InputShapes &shapes);

  /// Fills in what inference left unknown. Two extents of one name are not
  /// taken to be equal: runtimes do not check that, and exporters reuse names.
  void complete(Value &value);

private:
  Symbols &symbols;
  /// The named extents that the user has fixed. `kDynamic` if in two ways.
  absl::flat_hash_map<std::string, int64_t> given;
};

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FOLD_DECLARED_H
