#include "onnx/optimize/Equals.h"

#include "onnx/file/Model.h"
#include "onnx/file/Sharding.h"
#include "onnx/fold/Analysis.h"

#include <fmt/ranges.h>

namespace pleat::onnx {
namespace {

/// So many bytes tell nearly any two weights apart, and the rest is not read.
constexpr size_t kHeadBytes = 4096;

size_t hashOf(const Bytes &bytes) {
  size_t hash = absl::Hash<std::string_view>()(bytes.view);
  bytes.evict();
  return hash;
}

bool haveSameBytes(const Bytes &a, const Bytes &b) {
  bool areSame = a.view == b.view;
  a.evict();
  b.evict();
  return areSame;
}

/// Whether two such nodes with equal inputs may be taken for one.
bool canBeShared(const Node &node) {
  // Runtimes look for a pair of these around each op that they run quantized.
  if (node.opType() == "QuantizeLinear" || node.opType() == "DequantizeLinear")
    return false;
  bool isKnownOp = node.isUnderstood || node.isStandard() ||
                   node.message->domain() == "ai.onnx.ml";
  bool mayBeRandom = node.isRandom() || node.is("Dropout");
  return isKnownOp && !mayBeRandom && !node.callsFunction &&
         node.bodies.empty() && !node.isFaulty && !node.is("Constant") &&
         !node.outputs.empty() && node.outputs.front() && !isSharded(node);
}

bool hasDied(const Value &value) {
  return !value.isConstant() && value.producer && !value.producer->isLive;
}

std::string extentsKey(DataType type, const Ints &shape, const Dims &elements) {
  std::string key = fmt::format("extents {} {}", type, shape);
  for (const Dim &element : elements)
    key += "," + element.toString();
  return key;
}

std::string shapeKey(const Dim &extent) { return "shape " + extent.toString(); }

} // namespace

bool isSharded(const Node &node) {
  bool namesAny = false;
  forEachShardedName(*node.message, [&](std::string &) { namesAny = true; });
  return namesAny;
}

bool canRead(const Scope &scope, const Value &value) {
  if (value.scope == &scope)
    return true;
  // A scope in between may have a value of the same name.
  if (!scope.names->isUnique(value.name))
    return false;
  return scope.parent() && canRead(*scope.parent(), value);
}

void Equals::forgetOrder() { firsts.clear(); }

Value *Equals::find(const Scope &scope, const std::string &key) const {
  for (const Scope *around = &scope; around; around = around->parent())
    if (auto entry = firsts.find(Key(around, key)); entry != firsts.end())
      return canRead(scope, *entry->second) && !hasDied(*entry->second)
                 ? entry->second
                 : nullptr;
  return nullptr;
}

Value *Equals::findOrAdd(Value &value, const std::string &key) {
  if (Value *earlier = find(*value.scope, key))
    return earlier;
  return firsts[Key(value.scope, key)] = &value;
}

std::optional<Bytes> Equals::bytesOf(const Value &constant) const {
  if (constant.unpack) {
    const Payload *packed = model.findPayload(*constant.source);
    return packed ? std::optional(packed->bytes) : std::nullopt;
  }
  // A large result is not held in memory for this.
  if (constant.isComputed && constant.denseBytes() > kMaxExpandedBytes)
    return std::nullopt;
  std::optional<Tensor> tensor = constants.tensorIfKnown(constant);
  if (tensor && tensor->isSplat)
    tensor = tensor->dense().value_or(*tensor);
  return tensor ? std::optional(Bytes::of(*tensor)) : std::nullopt;
}

const Value *Equals::representativeOf(const Value &value) {
  if (auto known = representatives.find(&value); known != representatives.end())
    return known->second;
  std::optional<Bytes> bytes =
      value.isConstant() ? bytesOf(value) : std::nullopt;
  if (!bytes)
    return &value;

  size_t headHash = hashOf(bytes->part(0, kHeadBytes));
  std::vector<Contents> &alike =
      contents[{value.type, *value.staticShape(), headHash}];
  Contents added{&value, *bytes};
  for (Contents &other : alike) {
    for (Contents *each : {&added, &other})
      if (!each->hash)
        each->hash = hashOf(each->bytes);
    if (added.hash == other.hash && haveSameBytes(added.bytes, other.bytes))
      return representatives[&value] = other.first;
  }
  alike.push_back(added);
  return representatives[&value] = &value;
}

Value *Equals::firstConstantLike(Value &constant) {
  // A checker reads the axes and shapes of a subgraph only from its own
  // constants, so it keeps the small ones.
  const Scope *only =
      constant.rawBytes() < kLeastSharedBytes ? constant.scope : nullptr;
  return findOrAdd(constant, fmt::format("constant {} {}", fmt::ptr(only),
                                         fmt::ptr(representativeOf(constant))));
}

std::optional<Dims> Equals::extentsIn(const Value &value) {
  std::optional<MaybeDims> elements = constants.symbolicElementsOf(value);
  if (!elements || !value.staticShape() || value.isConstant())
    return std::nullopt;
  Dims extents;
  for (const MaybeDim &element : *elements) {
    if (!element)
      return std::nullopt;
    extents.push_back(*element);
  }
  if (std::ssize(extents) != value.count())
    return std::nullopt;
  return extents;
}

Value *Equals::firstExtentsLike(Value &value) {
  std::optional<Dims> extents = extentsIn(value);
  if (!extents)
    return &value;
  Value *first =
      findOrAdd(value, extentsKey(value.type, *value.staticShape(), *extents));
  if (first == &value && value.producer->is("Shape"))
    for (const Dim &extent : *extents)
      findOrAdd(value, shapeKey(extent));
  return first;
}

Value *Equals::findList(const Scope &scope, const Dims &elements) const {
  return find(scope, extentsKey(toDataType(ElementType::I64),
                                {std::ssize(elements)}, elements));
}

Value *Equals::findShapeWith(const Scope &scope, const Dim &extent) const {
  return find(scope, shapeKey(extent));
}

std::string Equals::keyOf(const Node &node) {
  std::vector<const void *> inputs;
  inputs.reserve(node.inputs.size());
  for (const Value *input : node.inputs)
    inputs.push_back(input ? representativeOf(*input) : nullptr);
  std::string outputs;
  for (const Value *output : node.outputs)
    outputs += output ? 'x' : '-';

  std::vector<std::string> attributes;
  for (proto::AttributeProto attribute : node.message->attribute()) {
    // `raw_data` holds only the number of a payload.
    if (const Payload *payload = model.findPayload(attribute.t());
        payload && payload->size <= kMaxExpandedBytes)
      attribute.mutable_t()->set_raw_data(std::string(payload->bytes.view));
    attributes.push_back(attribute.SerializeAsString());
  }
  std::ranges::sort(attributes);

  std::string key = fmt::format("node {} {}", inputs, outputs);
  attributes.push_back(qualifiedOpOf(*node.message));
  for (const std::string &text : attributes)
    key += fmt::format(" {}:{}", text.size(), text);
  return key;
}

Node *Equals::firstNodeLike(Node &node) {
  if (!canBeShared(node))
    return &node;
  return findOrAdd(*node.outputs.front(), keyOf(node))->producer;
}

} // namespace pleat::onnx
