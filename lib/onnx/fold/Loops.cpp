#include "onnx/fold/Loops.h"

#include "onnx/file/Model.h"
#include "onnx/fold/Scans.h"

#include <set>

namespace pleat::onnx {
namespace {

/// Shows a rule the operands that a node has on this trip.
class TripValues final : public KnownValues {
public:
  explicit TripValues(OpDescription &description) : description(description) {}

  std::optional<Tensor> tensorOf(Value &value) override {
    return description.evaluateOperand(positions.at(&value));
  }
  std::optional<MaybeDims> symbolicElementsOf(const Value &) override {
    return std::nullopt;
  }

  absl::flat_hash_map<const Value *, size_t> positions;

private:
  OpDescription &description;
};

/// A runtime gives a body's counter and condition the shape that they declare.
Ints declaredShapeOf(const Value &input) {
  bool hasAxis = input.declared &&
                 input.declared->type().tensor_type().shape().dim_size() != 0;
  return hasAxis ? Ints{1} : Ints();
}

Term plusOne(OpDescription &to, const Term &counter) {
  return to.apply(OpKind::Add, {counter, to.constant(Scalar::of<int64_t>(1))});
}

/// Moves the first axis of a scan's output to `axis`, perhaps reversed.
OpDescription::Describe arrangeScanOutput(int64_t axis, bool isReversed) {
  return [=](OpDescription &to) -> absl::StatusOr<std::vector<Term>> {
    Term stacked = to.operand(0);
    int64_t rank = std::ssize(*to.specOf(stacked)->shape);
    ONNX_LET(place, normalizeAxis(axis, rank));
    if (isReversed)
      stacked =
          to.slice(stacked, to.list({-1}), to.list({INT64_MIN}), to.list({-1}));
    Ints order = firstAxes(rank);
    std::rotate(order.begin(), order.begin() + 1, order.begin() + place + 1);
    return std::vector{to.transpose(stacked, order)};
  };
}

/// Refuses what a checker would: an attribute that the op lacks, a direction
/// that is neither 0 nor 1, and a trip count or a condition of another type.
absl::Status checkForm(const Node &node, OpDescription &to,
                       const Terms &terms) {
  static const std::set<std::pair<std::string_view, std::string_view>> kKnown =
      {{"If", "then_branch"},
       {"If", "else_branch"},
       {"Loop", "body"},
       {"Scan", "body"},
       {"Scan", "directions"},
       {"Scan", "num_scan_inputs"},
       {"Scan", "scan_input_axes"},
       {"Scan", "scan_input_directions"},
       {"Scan", "scan_output_axes"},
       {"Scan", "scan_output_directions"}};
  for (const proto::AttributeProto &attribute : node.message->attribute()) {
    if (!kKnown.contains({node.opType(), attribute.name()}))
      return unsupported(fmt::format("Pleat does not know its attribute '{}'",
                                     attribute.name()));
    auto isDirection = [](int64_t entry) { return entry == 0 || entry == 1; };
    if (attribute.name().ends_with("directions") &&
        !std::ranges::all_of(attribute.ints(), isDirection))
      return unsupported("a direction is neither 0 nor 1");
  }
  auto hasType = [&](size_t i, ElementType type) {
    return i >= node.inputs.size() || !node.inputs[i] ||
           to.specOf(terms.at(node.inputs[i]))->type == type;
  };
  if (node.is("Loop") && !hasType(0, ElementType::I64))
    return unsupported("its trip count is not an int64");
  size_t conditionInput = node.is("Loop") ? 1 : 0;
  if (!node.is("Scan") && !hasType(conditionInput, ElementType::Bool))
    return unsupported("its condition is not a bool");
  return absl::OkStatus();
}

std::vector<Term> withoutOmitted(const Node &node,
                                 const std::vector<Term> &all) {
  std::vector<Term> present;
  for (size_t i = 0; i < node.outputs.size(); ++i)
    if (node.outputs[i])
      present.push_back(i < all.size() ? all[i] : Term());
  return present;
}

} // namespace

std::vector<Value *> valuesReadBy(const Node &node) {
  std::vector<Value *> read;
  for (Value *input : node.inputs)
    if (input)
      read.push_back(input);
  for (const Scope *body : node.bodies)
    for (const auto &[name, value] : body->captured)
      read.push_back(value);
  return read;
}

OpDescription::Describe LoopReader::descriptionOf(const Node &node) {
  return [this, &node](OpDescription &to) { return describe(to, node); };
}

LoopReader::Described LoopReader::describe(OpDescription &to,
                                           const Node &node) {
  if (node.bodies.empty() && !functions.has(node))
    return describeByRule(to, node);
  Terms terms;
  std::vector<Value *> read = valuesReadBy(node);
  for (size_t i = 0; i < read.size(); ++i)
    terms[read[i]] = to.operand(i);
  if (node.is("If") || node.is("Loop") || node.is("Scan"))
    ONNX_CHECK(checkForm(node, to, terms));
  Described results = unsupported(kNoTranslation);
  if (node.readsCallersAttribute())
    results = unsupported(kReadsCallersAttribute);
  else if (functions.has(node))
    results = describeCall(to, node, terms);
  else if (node.is("If"))
    results = describeIf(to, node, terms);
  else if (node.is("Loop"))
    results = describeLoop(to, node, terms);
  else if (node.is("Scan"))
    results = describeScan(to, node, terms);
  ONNX_CHECK(results.status());
  return withoutOmitted(node, *results);
}

LoopReader::Described LoopReader::describeByRule(OpDescription &to,
                                                 const Node &original) {
  auto cannotEvaluate = [&](std::string_view reason) {
    return unsupported(
        fmt::format("its body has {}: {}", original.describe(), reason));
  };
  const Rule *rule = ruleFor(rules, original);
  if (!rule || original.readsCallersAttribute())
    return cannotEvaluate(kNoTranslation);

  // The rule writes to its node, so it gets a copy with the types of this trip.
  Node node{original.message, original.scope};
  std::deque<Value> values;
  TripValues known(to);
  Terms terms;
  for (const Value *given : original.inputs) {
    Value *input = given ? &values.emplace_back() : nullptr;
    node.inputs.push_back(input);
    if (!input)
      continue;
    size_t position = known.positions.size();
    known.positions[input] = position;
    terms[input] = to.operand(position);
    TensorSpec spec = *to.specOf(terms[input]);
    input->name = given->name;
    input->type = toDataType(spec.type);
    input->shape.emplace(spec.shape->begin(), spec.shape->end());
    input->isComputed = true;
    if (sequences.redeem(*input))
      terms.erase(input);
  }
  for (const Value *given : original.outputs) {
    node.outputs.push_back(given ? &values.emplace_back() : nullptr);
    if (given)
      node.outputs.back()->producer = &node;
  }

  Call call(node, model, symbols, known, /*isTrusting=*/false);
  if (absl::Status status = applyRule(call, *rule); !status.ok())
    return cannotEvaluate(textOf(status));
  if (node.outputs[0] && isComplex(node.outputs[0]->type))
    return cannotEvaluate(kNoSuchType);
  if (node.is("Constant") && node.outputs.size() == 1 &&
      node.outputs[0]->tensor)
    return std::vector{to.constant(*node.outputs[0]->tensor)};
  if (node.outputs.size() == 1 && node.outputs[0] && node.outputs[0]->items) {
    ONNX_LET(token,
             keepSequence(*node.outputs[0]->items, std::move(values), known));
    return std::vector{to.constant(token)};
  }
  for (const Value *operand : node.operands()) {
    if (operand && operand->items)
      return cannotEvaluate("it does not take this sequence");
    if (auto source = itemSources.find(operand); source != itemSources.end())
      terms[operand] = to.constant(source->second);
  }
  if (node.whyLeft.empty())
    node.whyLeft = obstacleTo(node, *rule);
  if (!node.whyLeft.empty())
    return cannotEvaluate(node.whyLeft);
  Described results = describeNode(to, node, terms);
  return results.ok() ? results : cannotEvaluate(textOf(results.status()));
}

absl::StatusOr<Tensor> LoopReader::keepSequence(Items items,
                                                std::deque<Value> values,
                                                KnownValues &known) {
  for (Value &value : values) {
    value.items.reset();
    auto isFromValue = [&](const auto &item) { return item->source == &value; };
    if (std::ranges::none_of(items, isFromValue))
      continue;
    std::optional<Tensor> tensor =
        value.isComputed ? known.tensorOf(value) : std::nullopt;
    if (!tensor)
      return unsupported("a tensor of a sequence in it cannot be computed");
    ONNX_CHECK(sequences.keep(value, *tensor));
  }
  sequences.adopt(std::move(values));
  return sequences.tokenFor(std::move(items));
}

std::vector<Term> LoopReader::describeBody(OpDescription &to, const Scope &body,
                                           std::span<const Term> arguments,
                                           Terms terms) {
  // Of a value that is missing, only a node that is reached complains.
  auto termOf = [&](const Value *value) {
    if (auto known = terms.find(value); known != terms.end())
      return known->second;
    auto refuse = [name = value->name](OpDescription &) -> Described {
      return unsupported(fmt::format("Pleat cannot read '{}'", name));
    };
    return to.whenReached(refuse, {}, 1).front();
  };
  for (const Value *weight : body.initializers) {
    if (!weight->source || isComplex(weight->source->data_type()))
      continue;
    if (std::optional<Tensor> tensor = model.load(*weight->source))
      terms[weight] = to.constant(*tensor);
  }
  for (size_t i = 0; i < arguments.size(); ++i)
    terms[body.inputs[i]] = arguments[i];

  for (const Node *node : body.nodes) {
    if (!node->isLive)
      continue;
    std::vector<Term> operands;
    for (const Value *value : valuesReadBy(*node))
      operands.push_back(termOf(value));
    std::vector<Value *> outputs = node->presentOutputs();
    to.setOrigin(node);
    std::vector<Term> results =
        to.whenReached(descriptionOf(*node), operands, outputs.size());
    for (size_t i = 0; i < outputs.size(); ++i)
      terms[outputs[i]] = results[i];
  }
  if (body.owner)
    to.setOrigin(body.owner);
  std::vector<Term> results;
  results.reserve(body.outputs.size());
  for (const Value *output : body.outputs)
    results.push_back(termOf(output));
  return results;
}

LoopReader::Described LoopReader::describeIf(OpDescription &to,
                                             const Node &node,
                                             const Terms &terms) {
  if (node.inputs.size() != 1 || !node.inputs[0] || !node.branch(true) ||
      !node.branch(false))
    return unsupported("an If in its body is malformed");
  return to.ifElse(terms.at(node.inputs[0]), node.outputs.size(),
                   [&](bool isTaken) {
                     return describeBody(to, *node.branch(isTaken), {}, terms);
                   });
}

LoopReader::Described LoopReader::describeCall(OpDescription &to,
                                               const Node &node, Terms &terms) {
  Scope *&callee = callees[&node];
  if (!callee)
    callee = functions.instantiate(node);
  if (!callee)
    return unsupported("its calls are too many to follow");
  if (node.outputs.size() > callee->outputs.size())
    return unsupported("a call has more outputs than its function");
  Terms arguments;
  for (size_t i = 0; i < std::min(node.inputs.size(), callee->inputs.size());
       ++i)
    if (node.inputs[i])
      arguments[callee->inputs[i]] = terms[node.inputs[i]];
  return describeBody(to, *callee, {}, arguments);
}

/// A loop carries its counter, its condition, and then the model's own values.
LoopReader::Described LoopReader::describeLoop(OpDescription &to,
                                               const Node &node, Terms &terms) {
  const Scope &body = *node.bodies.front();
  size_t carried = node.inputs.size();
  if (carried < 2 || body.inputs.size() != carried ||
      body.outputs.size() + 1 < carried ||
      node.outputs.size() >= body.outputs.size())
    return unsupported("its body does not fit its inputs and outputs");
  if (std::ranges::count(std::span(node.inputs).subspan(2), nullptr) != 0)
    return unsupported("a value that it carries is left out");
  auto scalarInput = [&](size_t i, Scalar fallback) {
    return node.inputs[i] ? to.reshape(terms[node.inputs[i]], to.list({}))
                          : to.constant(fallback);
  };
  // Without either limit it would never end, and `max-steps` stops it.
  Term tripCount = scalarInput(0, Scalar::of(INT64_MAX));
  Term no = to.constant(Scalar::of(false));
  auto asDeclared = [&](const Term &scalar, size_t input) {
    Ints shape = declaredShapeOf(*body.inputs[input]);
    return shape.empty() ? scalar : to.reshape(scalar, to.list(shape));
  };
  std::vector<Term> initial = {to.constant(Scalar::of<int64_t>(0)),
                               asDeclared(scalarInput(1, Scalar::of(true)), 1)};
  for (size_t i = 2; i < carried; ++i)
    initial.push_back(terms[node.inputs[i]]);
  std::vector<OpDescription::Stack> stacks(body.outputs.size() + 1 - carried);
  for (OpDescription::Stack &stack : stacks)
    stack = to.newStack();

  auto goesOn = [&](const std::vector<Term> &state) {
    Term hasTrips = to.apply(OpKind::Lt, {state[0], tripCount});
    auto condition = [&](bool isBelowCount) {
      if (isBelowCount && !node.inputs[1])
        to.undefinedWhere(to.apply(OpKind::Not, {state[1]}),
                          disputeOver("whether a loop without a condition "
                                      "heeds that of its body"));
      return std::vector{isBelowCount ? state[1] : no};
    };
    return to.ifElse(hasTrips, 1, condition).front();
  };
  auto trip = [&](const std::vector<Term> &state) {
    std::vector<Term> arguments = state;
    arguments[0] = asDeclared(state[0], 0);
    std::vector<Term> next = describeBody(to, body, arguments, terms);
    next.insert(next.begin(), plusOne(to, state[0]));
    for (size_t i = 0; i < stacks.size(); ++i)
      to.push(stacks[i], next[carried + i]);
    next.resize(carried);
    return next;
  };
  std::vector<Term> results = to.whileLoop(initial, goesOn, trip);
  results.erase(results.begin(), results.begin() + 2);
  for (OpDescription::Stack stack : stacks)
    results.push_back(to.takeAll(stack));
  return results;
}

/// A scan carries its state, and last its counter.
LoopReader::Described LoopReader::describeScan(OpDescription &to,
                                               const Node &node, Terms &terms) {
  const Scope &body = *node.bodies.front();
  std::optional<size_t> states = stateCountOf(node);
  if (!states || body.inputs.size() != node.inputs.size() ||
      body.outputs.size() != node.outputs.size() ||
      body.outputs.size() < *states)
    return unsupported("it is malformed, or has the form of opset 8");
  std::vector<Ints> shapes;
  shapes.reserve(node.inputs.size());
  for (const Value *input : node.inputs)
    shapes.push_back(*to.specOf(terms[input])->shape);
  Ints axes;
  std::optional<int64_t> length;
  for (size_t i = *states; i < node.inputs.size(); ++i) {
    ONNX_LET(axis,
             normalizeAxis(listEntry(node, "scan_input_axes", i - *states),
                           std::ssize(shapes[i])));
    if (length && length != shapes[i][axis])
      return unsupported("its inputs differ in length");
    length = shapes[i][axis];
    axes.push_back(axis);
  }

  std::vector<Term> initial;
  initial.reserve(*states + 1);
  for (size_t i = 0; i < *states; ++i)
    initial.push_back(terms[node.inputs[i]]);
  initial.push_back(to.constant(Scalar::of<int64_t>(0)));
  std::vector<OpDescription::Stack> stacks(body.outputs.size() - *states);
  for (OpDescription::Stack &stack : stacks)
    stack = to.newStack();
  auto goesOn = [&](const std::vector<Term> &state) {
    return to.apply(OpKind::Lt,
                    {state.back(), to.constant(Scalar::of(*length))});
  };
  auto trip = [&](const std::vector<Term> &state) {
    const Term &counter = state.back();
    // Counted from the end, the positions are -1, -2 and so on.
    Term backwards = to.apply(OpKind::BitNot, {counter});
    std::vector<Term> arguments(state.begin(), state.end() - 1);
    for (size_t i = 0; i < axes.size(); ++i) {
      bool isReversed = listEntry(node, "scan_input_directions", i) != 0;
      arguments.push_back(to.gather(terms[node.inputs[*states + i]],
                                    isReversed ? backwards : counter, axes[i]));
    }
    std::vector<Term> next = describeBody(to, body, arguments, terms);
    for (size_t i = 0; i < stacks.size(); ++i)
      to.push(stacks[i], next[*states + i]);
    next.resize(*states);
    for (size_t i = 0; i < *states; ++i)
      next[i] = to.assumeShape(next[i], shapes[i]);
    next.push_back(plusOne(to, counter));
    return next;
  };
  std::vector<Term> results = to.whileLoop(initial, goesOn, trip);
  results.pop_back();
  for (size_t i = 0; i < stacks.size(); ++i) {
    auto arrange =
        arrangeScanOutput(listEntry(node, "scan_output_axes", i),
                          listEntry(node, "scan_output_directions", i) != 0);
    results.push_back(
        to.whenReached(arrange, {to.takeAll(stacks[i])}, 1).front());
  }
  return results;
}

} // namespace pleat::onnx
