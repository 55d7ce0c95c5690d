#include "onnx/fold/Constants.h"

#include "onnx/file/Bytes.h"

namespace pleat::onnx {
namespace {

constexpr std::string_view kWraps = "; the result wraps";

Node &nodeOf(const void *op) {
  return *static_cast<Node *>(const_cast<void *>(op));
}

FolderOptions optionsFor(const FoldOptions &options, bool isTrusting) {
  FolderOptions chosen{.fold = options,
                       .assumesExtentsFitInt32 = isTrusting,
                       .storesCores = true};
  chosen.afterReading = [](const Tensor &read) { Bytes::of(read).evict(); };
  return chosen;
}

/// Moves the real parts and the imaginary parts alike, and pairs them again.
Term movedByParts(TensorBuilder &builder, const Terms &terms,
                  const Value &output) {
  std::vector<Term> parts;
  for (int64_t part : {0, 1}) {
    Term position = builder.constant(Tensor::splat(Scalar::of(part)));
    Terms partTerms = terms;
    for (const Value *operand : output.producer->operands())
      if (operand && isComplex(operand->type))
        partTerms[operand] = builder.gather(terms.at(operand), position,
                                            std::ssize(*operand->shape));
    SharedTerms shared;
    Emitter e(builder, partTerms, shared, output, Overflow::Check);
    Expr moved(e, output.translation(e));
    parts.push_back(moved.reshape({moved.shape(), e.list({1})}));
  }
  return builder.concat(parts, std::ssize(*output.shape));
}

} // namespace

absl::StatusOr<std::vector<Term>> describeNode(OpDescription &description,
                                               const Node &node, Terms &terms) {
  description.wrapsAfterWarning = true;
  SharedTerms shared;
  std::vector<Term> results;
  for (const Value *output : node.outputs) {
    if (!output)
      continue;
    Emitter emitter(description, terms, shared, *output, Overflow::Check);
    if (results.empty())
      for (const Doubt &doubt : node.doubts)
        description.undefinedWhere(doubt.where(emitter),
                                   disputeOver(doubt.what));
    results.push_back(isComplex(output->type)
                          ? movedByParts(description, terms, *output)
                          : output->translation(emitter));
    ONNX_CHECK(results.back().status());
    if (emitter.typeOf(results.back()) != output->element())
      return malformed("it does not take inputs of this type");
    // The rules do not check each operand that might broadcast too far.
    if (node.isHeavy && output->shape && !isComplex(output->type))
      results.back() = description.assumeShape(results.back(),
                                               toDynamicInts(*output->shape));
  }
  return results;
}

Constants::Constants(const FoldOptions &options, bool isTrusting,
                     Reporter &reporter)
    : folder(optionsFor(options, isTrusting)), floatFaults(options.floatFaults),
      reporter(reporter) {}

std::optional<Folder::Handle> Constants::handleOf(Value &value) {
  if (value.handle)
    return value.handle;
  value.ensureUnpacked();
  if (value.tensor) {
    if (absl::StatusOr<Folder::Handle> added =
            folder.addConstant(*value.tensor);
        added.ok())
      value.handle = *added;
    return value.handle;
  }
  if (!value.shape || !toElementType(value.type))
    return std::nullopt;
  return folder.addRunTimeValue(value.element(), *value.shape);
}

std::optional<Tensor> Constants::tensorOf(Value &value) {
  value.ensureUnpacked();
  if (value.tensor || !value.isComputed)
    return value.tensor;
  std::optional<Tensor> tensor = folder.compute(*value.handle);
  reportNotices();
  refresh(value);
  return tensor;
}

std::optional<Tensor> Constants::tensorIfKnown(const Value &value) const {
  if (value.tensor || !value.isComputed)
    return value.tensor;
  return folder.tensorIfKnown(*value.handle);
}

std::optional<Tensor> Constants::summarize(
    Value &value, Node &reader,
    absl::FunctionRef<Term(TensorBuilder &, const Term &)> summary) {
  // To evaluate each value of a long chain from its start would be quadratic.
  constexpr int64_t kMaxDepth = 32;
  if (!value.isConstant() || !isOrdinaryType(value.type) ||
      value.count() == 0 || (value.depth > kMaxDepth && !tensorIfKnown(value)))
    return std::nullopt;
  std::optional<Folder::Handle> handle = handleOf(value);
  if (!handle)
    return std::nullopt;
  auto describe = [&](OpDescription &to) {
    return std::vector{summary(to, to.operand(0))};
  };
  auto results = folder.addOp(&reader, {*handle}, 1, describe);
  std::optional<Tensor> result =
      results.ok() ? folder.compute(results->front()) : std::nullopt;
  reportNotices();
  refresh(value);
  return result;
}

std::optional<std::array<Scalar, 2>> Constants::extremesOf(Value &value,
                                                           Node &reader) {
  if (auto known = extremes.find(&value); known != extremes.end())
    return known->second;
  auto findBoth = [&](TensorBuilder &builder, const Term &x) {
    bool isBool = value.element() == ElementType::Bool;
    Ints axes = firstAxes(std::ssize(*value.shape));
    auto reduced = [&](Combiner combiner) {
      return builder.reshape(builder.reduce(x, combiner, axes),
                             builder.list({1}));
    };
    Term least = reduced(isBool ? Combiner::And : Combiner::Min);
    Term greatest = reduced(isBool ? Combiner::Or : Combiner::Max);
    return builder.concat({least, greatest}, 0);
  };
  std::optional<Tensor> both = summarize(value, reader, findBoth);
  if (!both)
    return std::nullopt;
  return extremes[&value] = {both->at(0), both->at(1)};
}

std::optional<Tensor> Constants::coreOf(const Value &value) {
  std::optional<Tensor> core = folder.computeCore(*value.handle);
  reportNotices();
  return core;
}

std::optional<MaybeDims> Constants::symbolicElementsOf(const Value &value) {
  return value.handle ? folder.symbolicElements(*value.handle) : std::nullopt;
}

void Constants::refresh(Value &value) {
  if (value.isComputed && !folder.isConstant(*value.handle)) {
    value.isComputed = false;
    value.isBlocked = true;
  }
}

absl::Status Constants::add(Node &node,
                            std::span<const Folder::Handle> operands,
                            const OpDescription::Describe &describe) {
  std::vector<Value *> outputs = node.presentOutputs();
  ONNX_LET(handles, folder.addOp(&node, {operands.data(), operands.size()},
                                 outputs.size(), describe));
  for (size_t i = 0; i < outputs.size(); ++i) {
    outputs[i]->handle = handles[i];
    outputs[i]->isComputed = folder.isConstant(handles[i]);
  }
  reportNotices();
  return absl::OkStatus();
}

void Constants::addNode(Node &node) {
  std::vector<Value *> inputs;
  std::vector<Folder::Handle> handles;
  for (Value *input :
       node.readsNoElements() ? std::span(node.inputs) : node.operands()) {
    std::optional<Folder::Handle> handle;
    if (input && !node.readsNoElements())
      handle = handleOf(*input);
    // Only its shape can be read, so its type makes no difference.
    else if (input && input->shape)
      handle = folder.addRunTimeValue(ElementType::Bool, *input->shape);
    if (handle) {
      inputs.push_back(input);
      handles.push_back(*handle);
    }
  }
  absl::Status status = add(node, handles, [&](OpDescription &description) {
    Terms terms;
    for (size_t i = 0; i < inputs.size(); ++i)
      terms[inputs[i]] = description.operand(i);
    return describeNode(description, node, terms);
  });
  if (node.readsNoElements() || !node.hasConstantOperands())
    return;
  if (isUnsupported(status))
    node.whyLeft = textOf(status);
  else if (!status.ok())
    reporter.leaveFaulty(node, textOf(status));
  settleOutputs(node);
}

void Constants::settleOutputs(Node &node) {
  int64_t depth = 1;
  for (const Value *operand : node.operands())
    if (operand && operand->isComputed && !tensorIfKnown(*operand))
      depth = std::max(depth, operand->depth + 1);
  for (Value *output : node.presentOutputs()) {
    output->depth = depth;
    output->isBlocked = !output->isComputed;
    if (!output->isComputed)
      continue;
    TensorSpec spec = folder.specOf(*output->handle);
    if (isComplex(output->type))
      spec.shape->pop_back();
    else
      output->type = toDataType(spec.type);
    output->shape.emplace(spec.shape->begin(), spec.shape->end());
  }
}

void Constants::addDescribed(Node &node, std::span<Value *const> operands,
                             const OpDescription::Describe &describe) {
  std::vector<Folder::Handle> handles;
  for (Value *operand : operands)
    handles.push_back(*handleOf(*operand));
  if (absl::Status status = add(node, handles, describe); !status.ok())
    node.whyLeft = textOf(status);
  settleOutputs(node);
}

void Constants::addLeftDequantization(Node &node) {
  std::vector<Folder::Handle> handles = {folder.addDequantized()};
  for (const Value *operand : node.operands())
    if (operand && operand->isComputed)
      handles.push_back(*operand->handle);
  auto neverCalled = [](OpDescription &) { return std::vector<Term>(); };
  add(node, handles, neverCalled).IgnoreError();
}

void Constants::forward(Node &node, Value &value, Value &output) {
  auto passOn = [](OpDescription &to) { return std::vector{to.operand(0)}; };
  output.handle = folder.addOp(&node, {*handleOf(value)}, 1, passOn)->front();
  output.isComputed = true;
  refresh(output);
}

void Constants::reportNotices() {
  for (const auto &[kind, op, origin, text] : folder.takeNotices()) {
    Node &node = nodeOf(op);
    if (kind >= FoldNotice::Kind::Wrapped && node.scope->liesInEvaluatedLoop())
      continue;
    std::string place =
        origin == op ? "" : fmt::format("in {}: ", nodeOf(origin).describe());
    switch (kind) {
    case FoldNotice::Kind::Undefined:
      node.isDisputed = true;
      // Which element it is makes no difference.
      node.whyLeft = place + text.substr(0, text.find(" (at index"));
      break;
    case FoldNotice::Kind::Fault:
      reporter.leaveFaulty(node, place + text);
      break;
    case FoldNotice::Kind::Wrapped:
      reporter.warn(node.describe(), (place + text).append(kWraps));
      break;
    case FoldNotice::Kind::NonFinite:
      if (floatFaults != FloatFaults::Ignore)
        reporter.warn(node.describe(), place + text);
      break;
    }
  }
}

} // namespace pleat::onnx
