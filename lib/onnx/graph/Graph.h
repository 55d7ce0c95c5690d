// A model's graphs and functions with every name resolved, and what has been
// learnt of each value.
#ifndef PLEAT_ONNX_GRAPH_GRAPH_H
#define PLEAT_ONNX_GRAPH_GRAPH_H

#include "onnx/Status.h"
#include "onnx/graph/Shapes.h"
#include "pleat/Folder.h"

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <deque>
#include <map>

namespace onnx {
class AttributeProto;
class FunctionProto;
class GraphProto;
class NodeProto;
class TensorProto;
class ValueInfoProto;
} // namespace onnx

namespace pleat::onnx {

namespace proto = ::onnx;

class Emitter;
class Model;
struct Node;
struct Scope;

/// A value of a Pleat graph.
using Term = ::pleat::Value;
/// Builds one output of a node from Pleat's ops.
using Translation = std::function<Term(Emitter &)>;

/// What is known of a tensor apart from its elements.
struct ValueType {
  [[nodiscard]] std::optional<Ints> staticShape() const {
    return shape ? toInts(*shape) : std::nullopt;
  }

  DataType type = 0;
  /// Nothing if even the rank is unknown.
  std::optional<Shape> shape;
  /// What was taken on trust to learn this much, as in "the declared shape of
  /// 'x' is right". Empty if it is all proved.
  std::string assumption;
};

struct Value;

/// One tensor of a sequence. It is all or a part of `source`.
struct Item : ValueType {
  Value *source = nullptr;
  Translation translation;
  bool isWhole = false;
};
using Items = std::vector<std::shared_ptr<const Item>>;

/// Null comes first, and then the nodes in the order in which they were made.
struct NodeOrder {
  bool operator()(const Node *a, const Node *b) const;
};

/// An input, an initializer or the output of a node.
///
/// A constant has one of three forms. The model stores it (`tensor`), or stores
/// it packed (`unpack`), or the folder computes it (`isComputed`).
struct Value : ValueType {
  [[nodiscard]] bool isConstant() const {
    return tensor || unpack || isComputed;
  }
  /// For a constant, or any value whose type Pleat has.
  [[nodiscard]] ElementType element() const { return *heldTypeOf(type); }
  /// For a constant.
  [[nodiscard]] int64_t count() const { return *countOf(*staticShape()); }
  /// What it takes in memory.
  [[nodiscard]] int64_t denseBytes() const {
    return count() * sizeOf(element()) * (isComplex(type) ? 2 : 1);
  }
  /// What it takes in a file, where the smallest types are packed.
  [[nodiscard]] int64_t rawBytes() const { return rawBytesOf(type, count()); }
  /// What a constant takes in the model if nothing more is folded.
  [[nodiscard]] int64_t presentBytes() const {
    return sourceBytes.value_or(rawBytes());
  }
  void setTensor(Tensor value);
  /// Turns `unpack` into `tensor`.
  void ensureUnpacked();
  /// Whether a constant can take its node's place, at its scope's opset.
  [[nodiscard]] bool canBeStored() const;
  /// Whether its readers may be given an equal value in its place.
  [[nodiscard]] bool canBeShared() const { return !isPinned && !isSharded; }
  /// Whether one node reads it once, and nothing else refers to it.
  [[nodiscard]] bool hasOneReader() const {
    return readers.size() == 1 && canBeShared();
  }
  /// That node, if it `hasOneReader`. Null if it has not, or is only returned.
  [[nodiscard]] Node *onlyReader() const {
    return hasOneReader() ? *readers.begin() : nullptr;
  }
  /// Whether a graph or a function returns it.
  [[nodiscard]] bool isReturned() const { return readers.contains(nullptr); }
  /// The value that nodes should read in place of this one.
  Value *resolved();
  /// Has the nodes that read it read `other`.
  void redirectTo(Value &other);

  std::string name;
  Scope *scope = nullptr;
  Node *producer = nullptr;
  const proto::ValueInfoProto *declared = nullptr;
  /// The initializer, or the `Constant` node's attribute, that holds it.
  const proto::TensorProto *source = nullptr;

  /// The elements of a constant that the model stores.
  std::optional<Tensor> tensor;
  /// Stands for the `tensor` of a large packed weight, until that is needed.
  std::function<Tensor()> unpack;
  /// What the folder calls it, once that has heard of it.
  std::optional<Folder::Handle> handle;
  /// A constant that the folder computes, though perhaps not yet.
  bool isComputed = false;
  /// It would be constant, had a node not been left.
  bool isBlocked = false;
  /// The tensors of a sequence, if their number is known.
  std::optional<Items> items;
  /// Set by its node's rule. Empty if Pleat's ops cannot compute it.
  Translation translation;
  /// An equal value that nodes read in its place. See `resolved`.
  Value *alias = nullptr;

  /// A node for each input that reads its elements, and null for each time that
  /// a graph returns it.
  absl::btree_multiset<Node *, NodeOrder> readers;
  /// For a computed constant: the bytes of the stored ones behind it, if those
  /// are fewer than its own.
  std::optional<int64_t> sourceBytes;
  /// For a computed constant: the longest chain of nodes that has to be
  /// evaluated to give it.
  int64_t depth = 0;
  /// Something that is not a node refers to it by name.
  bool isPinned = false;
  /// A subgraph reads it from outside.
  bool isCaptured = false;
  /// A node's sharding spec names it.
  bool isSharded = false;
  /// A checker may be able to tell more of it in the output than in the input.
  bool isRevealed = false;
  /// Set by `markLive`, like `Node::isLive`.
  bool isUsed = false;
  /// A new constant is to replace its node.
  bool willStore = false;
  /// It is what a narrow move or a merge gives or frees. That has been held to
  /// the growth limits as a whole, so the folder does not count these bytes
  /// again.
  bool isPaidFor = false;
  /// No one can miss its name, as when it came out of a branch.
  bool mayLoseName = false;
};

/// A node is disputed if the specification and ONNX Runtime disagree on its
/// result. A doubt is a dispute that holds only for some inputs, such as a NaN,
/// and so is settled when the node is evaluated.
struct Doubt {
  /// What they disagree on.
  std::string_view what;
  /// Builds a bool tensor, which is true at such inputs.
  Translation where;
};

/// Whether it is ONNX's own.
bool isStandardDomain(const std::string &domain);
/// The op of a node, after its domain unless that is ONNX's own.
std::string qualifiedOpOf(const proto::NodeProto &node);

/// Why a node is left, if the two disagree on `what`.
std::string disputeOver(std::string_view what);

/// A node's protobuf, with its inputs and outputs resolved. The names in
/// `message` are brought up to date only when the model is rewritten.
struct Node {
  [[nodiscard]] const std::string &opType() const;
  /// Whether it is this op of ONNX's own domain.
  [[nodiscard]] bool is(std::string_view standardOp) const;
  [[nodiscard]] bool isStandard() const;
  /// Whether it is one of the ops that always draw random numbers.
  [[nodiscard]] bool isRandom() const;
  /// Null if it has none of that name.
  [[nodiscard]] const proto::AttributeProto *
  findAttribute(std::string_view name) const;
  /// As in "Div node 'ratio'".
  [[nodiscard]] std::string describe() const;
  /// Leaves it, because the two disagree on `what`.
  void dispute(std::string_view what);
  /// Has it read what stands in place of each input.
  void resolveInputs();
  /// Makes it the producer of a further value.
  void addOutput(Value &output);
  /// The values whose elements it reads.
  [[nodiscard]] std::span<Value *const> operands() const {
    if (readsInstead)
      return *readsInstead;
    return std::span(inputs).first(std::min(inputs.size(), operandLimit));
  }
  [[nodiscard]] bool hasConstantOperands() const;
  /// Whether its rule has said so, as those of `Shape` and `SequenceLength` do.
  [[nodiscard]] bool readsNoElements() const { return operandLimit == 0; }
  [[nodiscard]] bool readsOnlyShape() const {
    return is("Shape") || is("Size");
  }
  /// Those that are not left out.
  [[nodiscard]] std::vector<Value *> presentOutputs() const;
  /// In a function: whether an attribute of it is one of the call's.
  [[nodiscard]] bool readsCallersAttribute() const;
  /// For an `If`. Null if it is malformed.
  [[nodiscard]] Scope *branch(bool condition) const;

  proto::NodeProto *message = nullptr;
  Scope *scope = nullptr;
  /// Null where an optional one is left out.
  std::vector<Value *> inputs;
  std::vector<Value *> outputs;
  /// The values of its own scope that its subgraphs read.
  std::vector<Value *> captures;
  std::vector<Scope *> bodies;
  std::vector<Doubt> doubts;
  /// Counts from 1, in the order in which the nodes were made.
  size_t number = 0;

  /// It reads the elements of only so many inputs: one for a `CastLike`.
  size_t operandLimit = SIZE_MAX;
  /// What it reads in place of its inputs, such as the tensors of a sequence.
  std::optional<std::vector<Value *>> readsInstead;
  bool isLive = false;
  /// The analysis has been here.
  bool isVisited = false;
  /// See `Rule::isHeavy`.
  bool isHeavy = false;
  /// The number of terms in all its sums, if that can be far above its sizes.
  int64_t work = 0;
  /// The extents of its results are known only once it has been evaluated.
  bool sizeDependsOnElements = false;
  /// It came out of a branch, or replaces a node, so another may have its name.
  bool isInlined = false;
  /// An `Identity` that is there only to give a value another name, such as the
  /// result of an inlined branch.
  bool onlyRenames = false;
  bool callsFunction = false;
  /// Its op has a rule, which has accepted its inputs and attributes.
  bool isUnderstood = false;
  /// A `Loop` or a `Scan` that has been run to its end, though it may stay.
  bool isEvaluatedLoop = false;
  /// It is sure to fail, if it runs.
  bool isFaulty = false;
  /// The specification and ONNX Runtime disagree on its result.
  bool isDisputed = false;
  /// Why it is not to be evaluated, as `--explain` prints it. Empty if it may
  /// be.
  std::string whyLeft;
};

/// The names of the main graph or of a function, with those of its subgraphs.
class Names {
public:
  void note(const std::string &name) { ++definitions[name]; }
  /// Whether the name means the same wherever it can be seen.
  [[nodiscard]] bool isUnique(const std::string &name) const;
  std::string fresh(const std::string &stem);

private:
  absl::flat_hash_map<std::string, int> definitions;
};

using ValuesByName = absl::flat_hash_map<std::string, Value *>;

/// A graph or a function.
struct Scope {
  [[nodiscard]] bool isMain() const { return graph && !owner; }
  /// The main graph or the function that it is, or that it lies in.
  [[nodiscard]] const Scope &outermost() const;
  /// The scope that a subgraph lies in, or else null.
  [[nodiscard]] Scope *parent() const { return owner ? owner->scope : nullptr; }
  /// The values that it defines itself.
  [[nodiscard]] ValuesByName valuesByName() const;
  /// If so, evaluating that loop has reported all that is wrong with its nodes.
  [[nodiscard]] bool liesInEvaluatedLoop() const;

  proto::GraphProto *graph = nullptr;
  proto::FunctionProto *function = nullptr;
  /// For a subgraph: the node and the attribute that hold it.
  Node *owner = nullptr;
  std::string attribute;
  /// The subgraphs of one outermost scope are numbered from 1.
  int64_t position = 0;
  /// For a subgraph: the values from outside that it reads, by their first
  /// names.
  std::map<std::string, Value *> captured;
  /// See FaultyBodies.h.
  bool isFrozen = false;
  Names *names = nullptr;
  /// The version of ONNX's own domain, or 0 if that is not imported.
  int64_t opset = 0;

  std::vector<Value *> inputs;
  /// With the sparse ones. Some may be inputs too.
  std::vector<Value *> initializers;
  std::vector<Value *> outputs;
  /// Each follows the nodes that it reads from.
  std::vector<Node *> nodes;
};

/// Owns every scope, node and value.
class Graph {
public:
  explicit Graph(Model &model) : model(model) {}

  /// Both fail on a cycle, or on a name that is undefined or defined twice.
  absl::StatusOr<Scope *> addMain();
  absl::StatusOr<Scope *> addFunction(proto::FunctionProto &function);

  /// A node of ONNX's own domain, which is not yet in `scope.nodes`.
  Node &addNode(Scope &scope, const std::string &opType,
                std::vector<Value *> inputs,
                const std::vector<Value *> &outputs);
  Value &addValue(Scope &scope, const std::string &name);

  Model &model;

private:
  friend class Resolver;

  Node &addNode(Scope &scope, proto::NodeProto &message);

  std::deque<Scope> scopes;
  std::deque<Node> nodes;
  std::deque<Value> values;
  std::deque<Names> names;
};

/// Lists a live node, and those of its subgraphs, among the `readers` of what
/// they read.
void addReads(Node &node);
void addReads(Scope &scope);
/// Takes that back.
void removeReads(Node &node);
/// Leaves the values of a scope and of its subgraphs without readers.
void clearReads(Scope &scope);

/// Visits the nodes of a scope, each after those of its subgraphs.
void forEachNode(Scope &scope, absl::FunctionRef<void(Node &)> visit);

/// Whether the node is gone, if each constant is stored.
bool givesOnlyConstants(const Node &node);

/// Sets `isUsed` and `isLive` from the outputs back, through every node but
/// those that `isGone`.
void markLive(Scope &scope, bool (*isGone)(const Node &));
/// The same, where no node is gone.
void markLive(Scope &scope);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_GRAPH_GRAPH_H
