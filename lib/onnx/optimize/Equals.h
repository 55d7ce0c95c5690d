// Finds, for a value, an earlier one that is sure to equal it.
#ifndef PLEAT_ONNX_OPTIMIZE_EQUALS_H
#define PLEAT_ONNX_OPTIMIZE_EQUALS_H

#include "onnx/file/Bytes.h"
#include "onnx/fold/Constants.h"

namespace pleat::onnx {

/// Whether a sharding spec of the node names any tensor.
bool isSharded(const Node &node);

/// Whether a node of `scope` can refer to the value by its name.
bool canRead(const Scope &scope, const Value &value);

/// It is shown the values and nodes of a graph in order. Each `first…` function
/// gives the first one that equals its argument and can be read in its place.
/// If there is none, it remembers the argument, and gives that.
class Equals {
public:
  Equals(const Model &model, Constants &constants)
      : model(model), constants(constants) {}

  /// For the next pass over the graph.
  void forgetOrder();

  /// Constants are equal if they have the same type, shape and bits.
  Value *firstConstantLike(Value &constant);
  /// For a small integer tensor whose symbolic elements are known.
  Value *firstExtentsLike(Value &value);
  /// Nodes are equal if they do the same to the same inputs.
  Node *firstNodeLike(Node &node);

  /// An earlier `int64` list of these elements. Null if there is none.
  [[nodiscard]] Value *findList(const Scope &scope, const Dims &elements) const;
  /// The result of the first `Shape` node that has this extent, or null.
  [[nodiscard]] Value *findShapeWith(const Scope &scope,
                                     const Dim &extent) const;
  /// Nothing unless each element is a number or follows from extents.
  std::optional<Dims> extentsIn(const Value &value);

private:
  /// A constant, with hashes that are computed only once.
  struct Contents {
    const Value *first;
    Bytes bytes;
    std::optional<size_t> hash;
  };
  /// Something that can be looked up in a scope, and in the scopes inside it.
  using Key = std::pair<const Scope *, std::string>;

  std::optional<Bytes> bytesOf(const Value &constant) const;
  /// One value for all constants with the same contents, wherever they are.
  const Value *representativeOf(const Value &value);
  std::string keyOf(const Node &node);
  [[nodiscard]] Value *find(const Scope &scope, const std::string &key) const;
  Value *findOrAdd(Value &value, const std::string &key);

  const Model &model;
  Constants &constants;
  /// By type, shape and a hash of the first bytes.
  absl::flat_hash_map<std::tuple<DataType, Ints, size_t>, std::vector<Contents>>
      contents;
  absl::flat_hash_map<const Value *, const Value *> representatives;
  absl::flat_hash_map<Key, Value *> firsts;
};

} // namespace pleat::onnx

#endif // PLEAT_ONNX_OPTIMIZE_EQUALS_H
