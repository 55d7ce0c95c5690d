// Elementwise nodes that stand between a change of layout and its inverse work
// as well without the two:
//
//   Transpose(Relu(Add(Transpose(x), Transpose(y))))  ->  Relu(Add(x, y))
#include "onnx/optimize/Rewrites.h"
#include "onnx/optimize/rewrites/Layouts.h"

namespace pleat::onnx {
namespace {

/// No more nodes are followed between the two.
constexpr size_t kMaxDetourNodes = 16;

/// A runtime gives the same bits for these wherever an element stands. It may
/// not for the others, such as `Sin`, whose last elements take a scalar path.
constexpr std::string_view kPlaceBlindOps[] = {
    "Abs",       "Add",       "And",  "Cast",  "Ceil",    "Clip",
    "Div",       "Equal",     "Erf",  "Floor", "Greater", "HardSigmoid",
    "HardSwish", "LeakyRelu", "Less", "Max",   "Min",     "Mul",
    "Neg",       "Not",       "Or",   "PRelu", "Relu",    "Round",
    "Sigmoid",   "Sub",       "Tanh"};

/// The elementwise nodes before a `Transpose` or a reshape.
class Detour {
public:
  explicit Detour(Site &site) : site(site) {
    if (site.node.is("Transpose"))
      order = permutationOf(site);
  }

  /// Null if the site does not end a detour.
  Value *rewrite() {
    if (!site.ownsInput(0) || !site.in(0).shape || !site.output().shape ||
        !site.producer(0, kPlaceBlindOps))
      return nullptr;
    Value *result = straighten(site, 0);
    return result && isReadOnlyInside() ? result : nullptr;
  }

private:
  /// What the site's node would give for an input of `reader`. Null if that
  /// would take a further run-time node.
  Value *straighten(const Match &reader, size_t index) {
    Value *value = reader.input(index);
    if (auto known = straightened.find(value); known != straightened.end())
      return known->second;
    if (value->isConstant())
      return straightenConstant(*value);
    std::optional<Match> producer = reader.producer(index);
    if (!producer || producer->readsDequantized())
      return nullptr;
    if (isUndone(*producer))
      return producer->input(0);
    if (inside.size() == kMaxDetourNodes || value->shape != site.in(0).shape ||
        value->scope != site.node.scope ||
        !reader.producer(index, kPlaceBlindOps))
      return nullptr;

    inside.push_back(&producer->node);
    std::vector<Value *> inputs = producer->node.inputs;
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!producer->has(i))
        continue;
      inputs[i] = straighten(*producer, i);
      if (!inputs[i])
        return nullptr;
    }
    return straightened[value] = site.addLike(producer->node, inputs);
  }

  /// Whether the site's node takes back what this one does.
  bool isUndone(Match &layout) const {
    if (!order)
      return onlyReshapes(layout) && site.hasShapeOf(layout.in(0)) &&
             layout.output().shape == site.in(0).shape;
    std::optional<Ints> first =
        layout.node.is("Transpose") ? permutationOf(layout) : std::nullopt;
    return first && first->size() == order->size() &&
           std::ranges::is_sorted(inSequence(*first, *order));
  }

  Value *straightenConstant(Value &constant) {
    const Shape &from = site.shape(0);
    const Shape &to = *site.output().shape;
    size_t rank = constant.shape->size();
    if (rank > from.size())
      return nullptr;
    if (constant.count() == 1 && rank <= to.size())
      return &constant;
    if (!order) {
      bool keepsLastAxis = rank == 1 && !to.empty() && from.back() == to.back();
      return keepsLastAxis ? &constant : nullptr;
    }
    // A small one is sure to fold.
    if (constant.rawBytes() >
        std::min(kMaxExpandedBytes, site.workspace.options.maxGrowth))
      return nullptr;
    Value *ranked = rank == from.size()
                        ? &constant
                        : site.addWithAxes("Unsqueeze", &constant,
                                           firstAxes(std::ssize(from) - rank));
    return site.add("Transpose", {ranked}, {{"perm", *order}});
  }

  /// Otherwise the old nodes would stay beside the new ones.
  [[nodiscard]] bool isReadOnlyInside() const {
    auto isInside = [&](const Node *reader) {
      return reader == &site.node || std::ranges::count(inside, reader) != 0;
    };
    return std::ranges::all_of(inside, [&](const Node *node) {
      const Value &result = *node->outputs.front();
      return result.canBeShared() &&
             std::ranges::all_of(result.readers, isInside);
    });
  }

  Site &site;
  /// Set if the site's node is a `Transpose`.
  std::optional<Ints> order;
  std::vector<const Node *> inside;
  absl::flat_hash_map<const Value *, Value *> straightened;
};

Value *dropDetour(Site &site) { return Detour(site).rewrite(); }

} // namespace

void addDetourRewrites(Rewrites &rewrites) {
  std::vector<std::string_view> reshapes(std::begin(kReshapingOps),
                                         std::end(kReshapingOps));
  rewrites.insert(
      rewrites.end(),
      {{"Transpose(Relu(Transpose(x))) -> Relu(x)", {"Transpose"}, dropDetour},
       {"Reshape(Relu(Reshape(x))) -> Relu(x)", reshapes, dropDetour}});
}

} // namespace pleat::onnx
