#include "onnx/ops/Call.h"

#include "onnx/file/Model.h"

#include <numeric>

namespace pleat::onnx {

using proto::AttributeProto;

bool Call::is(size_t input, bool (*test)(ElementType)) const {
  std::optional<ElementType> type = toElementType(in(input).type);
  return type && test(*type);
}

absl::Status Call::expectRank(size_t input, int64_t wanted) const {
  if (has(input) && in(input).shape && rank(input) != wanted)
    return malformed("its input '{}' has rank {}, not {}", in(input).name,
                     rank(input), wanted);
  return absl::OkStatus();
}

absl::Status Call::expectSameType(size_t first, size_t second) const {
  auto hasType = [&](size_t input) {
    return has(input) && in(input).type != 0;
  };
  if (hasType(first) && hasType(second) && in(first).type != in(second).type)
    return malformed("its inputs '{}' and '{}' differ in type", in(first).name,
                     in(second).name);
  return absl::OkStatus();
}

absl::Status Call::mismatch() const {
  return malformed("its inputs' shapes {} and {} do not go together",
                   describe(shape(0)), describe(shape(1)));
}

std::optional<Tensor> Call::tensor(size_t input) {
  // No list of axes, bounds or sizes is longer.
  constexpr int64_t kMaxBytes = 1 << 20;
  if (!has(input) || !in(input).isConstant() || isComplex(in(input).type) ||
      in(input).denseBytes() > kMaxBytes)
    return std::nullopt;
  return known.tensorOf(*node.inputs[input]);
}

std::optional<Ints> Call::ints(size_t input) {
  std::optional<Tensor> values = tensor(input);
  if (!values || isFloat(values->type))
    return std::nullopt;
  Ints result(values->count());
  for (int64_t i = 0; i < std::ssize(result); ++i)
    result[i] = values->at(i).toInt64();
  return result;
}

std::optional<int64_t> Call::integer(size_t input) {
  std::optional<Ints> values = ints(input);
  if (!values || values->size() != 1)
    return std::nullopt;
  return values->front();
}

std::optional<MaybeDims> Call::elements(size_t input) {
  if (!has(input) || !is(input, [](ElementType type) {
        return !isFloat(type) && type != ElementType::U64;
      }))
    return std::nullopt;
  if (std::optional<MaybeDims> symbolic = known.symbolicElementsOf(in(input)))
    return symbolic;
  std::optional<Ints> extents = in(input).staticShape();
  int64_t count = extents ? countOf(*extents).value_or(INT64_MAX) : INT64_MAX;
  if (count > kMaxSymbolicElements)
    return std::nullopt;
  std::optional<Ints> values = ints(input);
  return values ? MaybeDims(values->begin(), values->end()) : MaybeDims(count);
}

const AttributeProto *Call::attribute(std::string_view name, int kind) {
  for (const AttributeProto &attribute : node.message->attribute()) {
    if (attribute.name() != name)
      continue;
    readAttributes.push_back(attribute.name());
    if (attribute.type() == kind)
      return &attribute;
    badAttribute =
        malformed("its attribute '{}' should be of type {}", name,
                  AttributeProto::AttributeType_Name(
                      static_cast<AttributeProto::AttributeType>(kind)));
  }
  return nullptr;
}

std::optional<int64_t> Call::intAttribute(std::string_view name) {
  const AttributeProto *found = attribute(name, AttributeProto::INT);
  return found ? std::optional(found->i()) : std::nullopt;
}

std::optional<float> Call::floatAttribute(std::string_view name) {
  const AttributeProto *found = attribute(name, AttributeProto::FLOAT);
  return found ? std::optional(found->f()) : std::nullopt;
}

std::optional<std::string> Call::stringAttribute(std::string_view name) {
  const AttributeProto *found = attribute(name, AttributeProto::STRING);
  return found ? std::optional(found->s()) : std::nullopt;
}

std::optional<Ints> Call::intsAttribute(std::string_view name) {
  if (const AttributeProto *found = attribute(name, AttributeProto::INTS))
    return Ints(found->ints().begin(), found->ints().end());
  return std::nullopt;
}

std::optional<std::vector<float>> Call::floatsAttribute(std::string_view name) {
  if (const AttributeProto *found = attribute(name, AttributeProto::FLOATS))
    return std::vector<float>(found->floats().begin(), found->floats().end());
  return std::nullopt;
}

bool Call::flagAttribute(std::string_view name, bool fallback) {
  return intAttribute(name).value_or(fallback) != 0;
}

absl::StatusOr<size_t>
Call::choiceAttribute(std::string_view name,
                      std::initializer_list<std::string_view> choices) {
  std::optional<std::string> given = stringAttribute(name);
  const auto *found =
      given ? std::ranges::find(choices, *given) : choices.begin();
  if (found == choices.end())
    return unsupported(fmt::format("its {} is not known", name));
  return found - choices.begin();
}

absl::StatusOr<int64_t> Call::axisAttribute(int64_t fallback) {
  return normalizeAxis(intAttribute("axis").value_or(fallback), rank(0));
}

absl::StatusOr<DataType> Call::typeAttribute(std::string_view name,
                                             DataType fallback) {
  int64_t type = intAttribute(name).value_or(0);
  if (type < 0 || type > INT32_MAX)
    return malformed("its attribute '{}' is not a type", name);
  return type == 0 ? fallback : type;
}

const proto::TensorProto *Call::tensorAttribute(std::string_view name) {
  const AttributeProto *found = attribute(name, AttributeProto::TENSOR);
  return found && found->has_t() ? &found->t() : nullptr;
}

std::optional<Tensor> Call::load(const proto::TensorProto &source) const {
  return model.load(source);
}

void Call::ignore(std::initializer_list<std::string_view> names) {
  readAttributes.insert(readAttributes.end(), names);
}

void Call::ignoreAll() {
  for (const AttributeProto &attribute : node.message->attribute())
    readAttributes.push_back(attribute.name());
}

void Call::disputeNanIn(size_t input) {
  if (has(input) && is(input, isFloat))
    disputeWhere("a NaN here", [input](Emitter &e) {
      return e.apply(OpKind::IsNan, {e.in(input)});
    });
}

void Call::disputeNonFiniteIn(size_t input) {
  if (has(input) && is(input, isFloat))
    disputeWhere("a NaN or an infinity here",
                 [input](Emitter &e) { return e.in(input).isNotFinite(); });
}

void Call::leaveUnlessFloat() {
  if (!is(0, isFloat))
    leave("it is folded only on floats");
}

void Call::addWork(const Shape &shape, const MaybeDim &terms) {
  MaybeDim total = sumOf(productOf(productOf(shape), terms), node.work);
  node.work = total ? total->constant : INT64_MAX;
}

bool Call::assume(std::string_view claim) {
  if (!isTrusting)
    return false;
  for (Value *output : node.outputs)
    if (output)
      output->assumption = fmt::format("{} in {}", claim, node.describe());
  return true;
}

std::optional<Ints> Call::listArgument(std::string_view name, size_t input) {
  return has(input) ? ints(input) : intsAttribute(name).value_or(Ints());
}

Value &Call::result(DataType type, std::optional<Shape> shape,
                    Translation translation) {
  size_t index = results++;
  Value &value = hasOutput(index) ? *node.outputs[index] : omitted;
  value.type = type;
  value.shape = std::move(shape);
  value.translation = std::move(translation);
  return value;
}

absl::Status Call::finish() const {
  ONNX_CHECK(badAttribute);
  for (const AttributeProto &attribute : node.message->attribute())
    if (std::ranges::count(readAttributes, attribute.name()) == 0)
      return unsupported(
          fmt::format("its attribute '{}' is not known", attribute.name()));
  return absl::OkStatus();
}

absl::StatusOr<std::optional<Shape>> Call::shapeOperand(size_t input) {
  ONNX_CHECK(expectRank(input, 1));
  std::optional<MaybeDims> extents = elements(input);
  if (!extents)
    return std::optional<Shape>();
  Shape result;
  for (const MaybeDim &element : *extents) {
    if (isKnown(element) && element->constant < 0)
      return malformed("its shape has the extent {}", element->constant);
    result.push_back(symbols.orFresh(element));
  }
  return std::optional(result);
}

Shape Call::freshShape(int64_t rank) {
  Shape shape(rank);
  for (Dim &extent : shape)
    extent = symbols.fresh();
  return shape;
}

absl::StatusOr<int64_t> normalizeAxis(int64_t axis, int64_t rank) {
  if (axis < -rank || axis >= rank)
    return malformed("axis {} is out of range for rank {}", axis, rank);
  return axis < 0 ? axis + rank : axis;
}

absl::StatusOr<Ints> normalizeAxes(const Ints &axes, int64_t rank) {
  Ints result;
  std::vector<bool> seen(rank);
  for (int64_t given : axes) {
    ONNX_LET(axis, normalizeAxis(given, rank));
    if (seen[axis])
      return malformed("axis {} is repeated", axis);
    seen[axis] = true;
    result.push_back(axis);
  }
  return result;
}

Ints firstAxes(int64_t count) { return axesBetween(0, count); }

Ints axesBetween(int64_t first, int64_t end) {
  Ints axes(std::max<int64_t>(end - first, 0));
  std::iota(axes.begin(), axes.end(), first);
  return axes;
}

} // namespace pleat::onnx
