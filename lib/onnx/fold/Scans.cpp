#include "onnx/fold/Scans.h"

#include "onnx/file/Model.h"
#include "onnx/ops/Call.h"

namespace pleat::onnx {
namespace {

std::optional<int64_t> scanAxis(const Node &scan, std::string_view name,
                                int index, int64_t rank) {
  absl::StatusOr<int64_t> axis =
      normalizeAxis(listEntry(scan, name, index), rank);
  return axis.ok() ? std::optional(*axis) : std::nullopt;
}

std::optional<int64_t> inputAxis(const Node &scan, size_t states,
                                 size_t input) {
  const std::optional<Shape> &shape = scan.inputs[input]->shape;
  if (!shape)
    return std::nullopt;
  return scanAxis(scan, "scan_input_axes", input - states, std::ssize(*shape));
}

} // namespace

std::optional<size_t> stateCountOf(const Node &scan) {
  const proto::AttributeProto *scanned = scan.findAttribute("num_scan_inputs");
  if (scan.scope->opset < 9 || scan.bodies.size() != 1 || !scanned ||
      scanned->i() < 1 || scanned->i() > std::ssize(scan.inputs) ||
      std::ranges::count(scan.inputs, nullptr) != 0)
    return std::nullopt;
  return scan.inputs.size() - scanned->i();
}

int64_t listEntry(const Node &scan, std::string_view name, int index) {
  const proto::AttributeProto *list = scan.findAttribute(name);
  return list && index < list->ints_size() ? list->ints(index) : 0;
}

void describeScanArguments(Scope &body) {
  const Node &scan = *body.owner;
  std::optional<size_t> states = stateCountOf(scan);
  if (!states || body.inputs.size() != scan.inputs.size())
    return;
  for (size_t i = 0; i < scan.inputs.size(); ++i) {
    ValueType &argument = *body.inputs[i];
    argument = *scan.inputs[i];
    if (i < *states)
      continue;
    if (std::optional<int64_t> axis = inputAxis(scan, *states, i))
      argument.shape->erase(argument.shape->begin() + *axis);
    else
      argument.shape.reset();
  }
}

void describeScanResults(Node &scan) {
  std::optional<size_t> states = stateCountOf(scan);
  if (!states || scan.bodies.front()->outputs.size() != scan.outputs.size())
    return;
  std::optional<int64_t> axis = inputAxis(scan, *states, *states);
  Dim steps = axis ? (*scan.inputs[*states]->shape)[*axis] : 0;
  for (size_t i = 0; i < scan.outputs.size(); ++i) {
    ValueType *result = scan.outputs[i];
    const ValueType &step = *scan.bodies.front()->outputs[i];
    if (result && i < *states)
      *result = *scan.inputs[i];
    // After no step at all, nothing says what the other extents are.
    if (!result || i < *states || !step.shape || !steps.isKnown() || steps == 0)
      continue;
    if (std::optional<int64_t> place =
            scanAxis(scan, "scan_output_axes", i - *states,
                     std::ssize(*step.shape) + 1)) {
      *result = step;
      result->shape->insert(result->shape->begin() + *place, steps);
    }
  }
}

} // namespace pleat::onnx
