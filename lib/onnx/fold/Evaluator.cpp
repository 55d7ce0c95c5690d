#include "onnx/fold/Evaluator.h"

#include "onnx/file/Bytes.h"
#include "onnx/kernels/Kernels.h"

namespace pleat::onnx {
namespace {

/// The pending values that `value` is computed from, with itself, each after
/// its operands.
std::vector<Value *> pendingCone(Value &value) {
  std::vector<Value *> cone;
  absl::flat_hash_set<Value *> seen = {&value};
  // Each with the number of its operands that have been followed.
  std::vector<std::pair<Value *, size_t>> path = {{&value, 0}};
  while (!path.empty()) {
    std::span<Value *const> operands = path.back().first->producer->operands();
    if (size_t next = path.back().second++; next == operands.size()) {
      cone.push_back(path.back().first);
      path.pop_back();
    } else if (Value *operand = operands[next];
               operand && operand->isPending && seen.insert(operand).second) {
      path.emplace_back(operand, 0);
    }
  }
  return cone;
}

} // namespace

void block(Node &node) {
  for (Value *output : node.outputs)
    if (output && std::exchange(output->isPending, false))
      output->isBlocked = true;
}

Evaluator::Evaluator(FloatFaults floatFaults, Reporter &reporter)
    : floatFaults(floatFaults), reporter(reporter) {}

const Context &Evaluator::context() {
  if (!lazyContext) {
    lazyContext.emplace(ContextOptions{[this](const Diagnostic &diagnostic) {
      diagnostics.push_back(diagnostic);
    }});
    // The registry is empty, so no name can clash.
    registerKernels(lazyContext->kernels()).IgnoreError();
  }
  return *lazyContext;
}

absl::StatusOr<Term> Evaluator::emit(GraphBuilder &builder, Terms &terms,
                                     const Value &value) {
  diagnostics.clear();
  Emitter emitter(builder, terms, value,
                  value.producer->wraps ? Overflow::Wrap : Overflow::Check);
  Term term = value.recipe(emitter);
  term = builder.assumeShape(term, *value.staticShape());
  if (!term.ok())
    return diagnostics.empty() ? term.status()
                               : malformed("{}", diagnostics.front().message);
  if (emitter.typeOf(term) != value.element())
    return malformed("it does not take inputs of this type");
  return terms[&value] = term;
}

void Evaluator::giveUp(Node &culprit, const absl::Status &status) {
  if (absl::IsUnimplemented(status))
    culprit.whyLeft = textOf(status);
  else
    reporter.leaveFaulty(culprit, textOf(status));
  block(culprit);
}

/// Leaving only the last node would have the one before it tried next, and in
/// the end as much work done as the limits allow.
void Evaluator::giveUpOnLargest(std::span<Value *const> cone) {
  int64_t largest = 0;
  for (const Value *value : cone)
    largest = std::max(largest, value->count());
  for (Value *value : cone)
    if (value->count() == largest)
      giveUp(*value->producer, unsupported(kPastLimits));
}

void Evaluator::check(Value &value) {
  GraphBuilder builder(context());
  Terms terms;
  for (const Value *operand : value.producer->operands())
    if (operand)
      terms[operand] =
          builder.input({operand->element(), operand->staticShape()});
  if (absl::Status status = emit(builder, terms, value).status(); !status.ok())
    giveUp(*value.producer, status);
}

absl::StatusOr<Tensor> Evaluator::attempt(std::span<Value *const> cone,
                                          Node *&culprit) {
  GraphBuilder builder(context());
  Terms terms;
  // A diagnostic's line is the position of its value in the cone.
  unsigned position = 0;
  for (Value *value : cone) {
    culprit = value->producer;
    builder.at({.line = ++position});
    ONNX_CHECK(emit(builder, terms, *value).status());
  }

  ONNX_LET(program, builder.build({terms[cone.back()]}));
  // What to store has been decided already.
  constexpr int64_t kNoLimit = INT64_MAX / 2;
  absl::Status status = program.fold({.maxGrowth = kNoLimit,
                                      .maxTotalGrowth = kNoLimit,
                                      .onFault = OnFault::Error,
                                      .floatFaults = floatFaults,
                                      .foldDequantize = true});
  for (const Diagnostic &diagnostic : diagnostics) {
    size_t index = std::min<size_t>(diagnostic.location.line - 1, position - 1);
    Node *node = cone[index]->producer;
    if (diagnostic.severity == Severity::Warning)
      reporter.warn(*node, diagnostic.message);
    if (diagnostic.severity == Severity::Error) {
      culprit = node;
      return absl::Status(diagnostic.fault ? codeOf(*diagnostic.fault)
                                           : absl::StatusCode::kInvalidArgument,
                          diagnostic.message);
    }
  }
  ONNX_CHECK(status);
  ONNX_LET(result, program.constantResult(0));
  if (!result)
    return unsupported(kPastLimits);
  return *result;
}

absl::StatusOr<Tensor> Evaluator::compute(Value &value) {
  std::vector<Value *> cone = pendingCone(value);
  std::vector<Bytes> sources;
  for (Value *member : cone)
    for (Value *operand : member->producer->operands()) {
      if (operand && operand->tensor) {
        sources.push_back(Bytes::of(*operand->tensor));
      } else if (operand && !operand->isPending) {
        block(*member->producer);
        block(*value.producer);
        return unsupported("it depends on a node that was left");
      }
    }

  Node *culprit = nullptr;
  absl::StatusOr<Tensor> result = attempt(cone, culprit);
  // A kernel's failure was an overflow if wrapping cures it.
  while ((faultOf(result.status()) == FaultKind::Overflow ||
          faultOf(result.status()) == FaultKind::KernelFailed) &&
         !std::exchange(culprit->wraps, true)) {
    Node *overflowed = culprit;
    std::string message = textOf(result.status());
    result = attempt(cone, culprit);
    if (result.ok() || culprit != overflowed)
      reporter.warn(*overflowed, message + "; the result wraps");
  }
  for (const Bytes &source : sources)
    source.evict();
  if (result.ok())
    return result;
  if (textOf(result.status()) == kPastLimits)
    giveUpOnLargest(cone);
  giveUp(*culprit, result.status());
  block(*value.producer);
  return result;
}

void Evaluator::force(Value &value) {
  if (!value.isPending)
    return;
  if (absl::StatusOr<Tensor> tensor = compute(value); tensor.ok())
    value.setTensor(*std::move(tensor));
}

void Evaluator::settleDoubts(Node &node) {
  // A doubt computes the node's pending operands anew. Storing them now and
  // then keeps a chain of such nodes linear.
  constexpr int64_t kMaxRepeatedOps = 1024;
  for (Value *operand : node.operands())
    if (!node.doubts.empty() && operand &&
        operand->pendingOps > kMaxRepeatedOps)
      force(*operand);

  for (const Doubt &doubt : node.doubts) {
    Value where;
    where.type = toDataType(ElementType::Bool);
    where.shape = doubt.shape;
    where.producer = &node;
    where.recipe = doubt.where;
    where.isPending = true;
    absl::StatusOr<Tensor> holds = compute(where);
    if (!holds.ok())
      return;
    if (Bytes::of(*holds).view.find('\1') != std::string_view::npos) {
      node.dispute(doubt.what);
      return block(node);
    }
  }
}

} // namespace pleat::onnx
