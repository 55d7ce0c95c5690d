// The types that a model declares, and those that the user gives its inputs.
#ifndef PLEAT_ONNX_FOLD_DECLARED_H
#define PLEAT_ONNX_FOLD_DECLARED_H

#include "onnx/graph/Graph.h"
#include "pleat/Onnx.h"

namespace pleat::onnx {

class Declarations {
public:
  explicit Declarations(SymbolicShapes &symbols) : symbols(symbols) {}

  /// Writes the extents into the graph's declared inputs. Fails on an unknown
  /// input, and on a shape that contradicts the declared one.
  absl::Status giveShapes(proto::GraphProto &graph, const InputShapes &shapes);

  /// Each fills in what inference left unknown. Two extents of one name are not
  /// taken to be equal: runtimes do not check that, and exporters reuse names.
  static void takeType(Value &value);
  void takeShape(Value &value);
  /// For a declaration that nothing checks, and that may be stale.
  void assumeShape(Value &value);

private:
  SymbolicShapes &symbols;
  /// The named extents that the user has fixed. `kDynamic` if in two ways.
  absl::flat_hash_map<std::string, int64_t> given;
};

/// Corrects a declared shape that contradicts what is known of `value`, which a
/// checker might now see too. With `fillsIn`, it also fixes the open extents.
void updateDeclaration(proto::ValueInfoProto &declared, const ValueType &value,
                       bool fillsIn);

/// Opens the fixed extents of a declaration that was made for other inputs.
void openExtents(proto::ValueInfoProto &declared);

/// Drops a declared shape that `value` cannot have.
void dropIfContradicted(proto::ValueInfoProto &declared,
                        const ValueType &value);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FOLD_DECLARED_H
