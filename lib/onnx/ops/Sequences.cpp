// Sequences. Pleat has no such type, so the rules keep a list of the tensors in
// each, and a node that takes tensors out reads them where they came from.
#include "onnx/ops/Rules.h"

namespace pleat::onnx {
namespace {

using enum ElementType;

/// A longer sequence is not followed.
constexpr int64_t kMaxItems = 4096;

std::shared_ptr<const Item> wholeItem(Value *source) {
  auto read = [source](Emitter &e) { return e.read(*source); };
  return std::make_shared<Item>(Item{*source, source, read, /*isWhole=*/true});
}

void sequenceResult(Call &call, Items items) {
  if (std::ssize(items) <= kMaxItems)
    call.result(0, std::nullopt).items = std::move(items);
}

absl::Status sequenceEmpty(Call &call) {
  call.ignore({"dtype"});
  sequenceResult(call, {});
  return absl::OkStatus();
}

absl::Status sequenceConstruct(Call &call) {
  Items items;
  for (Value *input : call.node.inputs)
    items.push_back(wholeItem(input));
  sequenceResult(call, items);
  return absl::OkStatus();
}

/// The position that an input gives, from the front. It defaults to the
/// greatest that is allowed. Nothing if the sequence or the position is not
/// known, or if the node fails at run time.
std::optional<int64_t> positionIn(Call &call, size_t input, bool mayBeEnd) {
  if (!call.in(0).items)
    return std::nullopt;
  int64_t length = std::ssize(*call.in(0).items);
  int64_t last = mayBeEnd ? length : length - 1;
  std::optional<int64_t> given = call.has(input) ? call.integer(input) : last;
  if (!given || *given < -length || *given > last)
    return std::nullopt;
  return *given < 0 ? *given + length : *given;
}

absl::Status sequenceInsert(Call &call) {
  if (std::optional<int64_t> position = positionIn(call, 2, true)) {
    Items items = *call.in(0).items;
    items.insert(items.begin() + *position, wholeItem(call.node.inputs[1]));
    sequenceResult(call, items);
  }
  return absl::OkStatus();
}

absl::Status sequenceErase(Call &call) {
  if (std::optional<int64_t> position = positionIn(call, 1, false)) {
    Items items = *call.in(0).items;
    items.erase(items.begin() + *position);
    sequenceResult(call, items);
  }
  return absl::OkStatus();
}

absl::Status sequenceAt(Call &call) {
  if (std::optional<int64_t> position = positionIn(call, 1, false)) {
    const Item &item = *(*call.in(0).items)[*position];
    call.node.readsInstead = {item.source};
    call.result(item.type, item.shape, item.translation);
  }
  return absl::OkStatus();
}

absl::Status sequenceLength(Call &call) {
  Value &result = call.result(toDataType(I64), Shape());
  if (!call.in(0).items)
    return absl::OkStatus();
  call.node.operandLimit = 0;
  result.translation = [length = std::ssize(*call.in(0).items)](Emitter &e) {
    return e.builder.constant(Tensor::splat(Scalar::of<int64_t>(length)));
  };
  return absl::OkStatus();
}

/// The lengths of the parts. Nothing if they are not known.
absl::StatusOr<std::optional<Ints>> partLengths(Call &call, const Dim &extent) {
  std::optional<Ints> lengths = call.has(1) ? call.ints(1) : Ints{1};
  if (!lengths || std::ssize(*lengths) > kMaxItems ||
      std::ranges::any_of(*lengths, [](int64_t length) { return length < 0; }))
    return std::optional<Ints>();
  if (call.has(1) && call.rank(1) != 0) {
    MaybeDim total = 0;
    for (int64_t length : *lengths)
      total = sumOf(total, length);
    if (!total || !mayEqual(*total, extent))
      return malformed("its parts do not add up to {}",
                       describe(call.shape(0)));
    return lengths;
  }
  int64_t each = lengths->front();
  if (!extent.isKnown() || each == 0 || extent.constant / each > kMaxItems)
    return std::optional<Ints>();
  lengths->assign(extent.constant / each, each);
  if (extent.constant % each != 0)
    lengths->push_back(extent.constant % each);
  return lengths;
}

absl::Status splitToSequence(Call &call) {
  bool keepsAxis = call.flagAttribute("keepdims", true);
  ONNX_LET(axis, call.axisAttribute(0));
  // With a split, the specification ignores `keepdims`.
  if (!keepsAxis && call.has(1) && call.in(1).shape && call.rank(1) == 0) {
    call.dispute("whether keepdims counts when it has a split");
    return absl::OkStatus();
  }
  keepsAxis |= call.has(1);
  ONNX_LET(lengths, partLengths(call, call.shape(0)[axis]));
  if (!lengths)
    return absl::OkStatus();

  Value *source = call.node.inputs[0];
  Items items;
  int64_t start = 0;
  for (int64_t length : *lengths) {
    Item item{*source, source, [=](Emitter &e) {
                Expr whole = e.read(*source);
                return keepsAxis ? whole.slice(axis, start, start + length)
                                 : whole.gather(e.list({start}).scalar(), axis);
              }};
    (*item.shape)[axis] = length;
    if (!keepsAxis)
      item.shape->erase(item.shape->begin() + axis);
    items.push_back(std::make_shared<Item>(std::move(item)));
    start += length;
  }
  sequenceResult(call, items);
  return absl::OkStatus();
}

absl::Status concatFromSequence(Call &call) {
  bool addsAxis = call.flagAttribute("new_axis");
  std::optional<int64_t> given = call.intAttribute("axis");
  if (!given)
    return malformed("it has no axis");
  Items items = call.in(0).items.value_or(Items());
  // The type of a sequence hides a mismatch from a checker, and ONNX Runtime
  // passes over an empty tensor. So nothing is claimed of such a node.
  auto isPlain = [&](const std::shared_ptr<const Item> &item) {
    return item->shape && item->type == items.front()->type &&
           item->shape->size() == items.front()->shape->size();
  };
  if (items.empty() || !std::ranges::all_of(items, isPlain))
    return absl::OkStatus();
  int64_t rank = std::ssize(*items.front()->shape);
  ONNX_LET(axis, normalizeAxis(*given, addsAxis ? rank + 1 : rank));

  std::vector<Shape> pieces;
  std::vector<Value *> sources;
  for (const std::shared_ptr<const Item> &item : items) {
    Shape &piece = pieces.emplace_back(*item->shape);
    if (addsAxis)
      piece.insert(piece.begin() + axis, 1);
    if (std::ranges::count(sources, item->source) == 0)
      sources.push_back(item->source);
  }
  auto isStatic = [](const Shape &piece) { return toInts(piece).has_value(); };
  absl::StatusOr<Shape> shape = call.symbols.concat(pieces, axis);
  if (!shape.ok() || (std::ranges::any_of(pieces, hasNoElements) &&
                      !std::ranges::all_of(pieces, isStatic)))
    return absl::OkStatus();
  call.node.readsInstead = sources;
  call.result(items.front()->type, *shape, [=](Emitter &e) {
    std::vector<Term> terms;
    for (const std::shared_ptr<const Item> &item : items) {
      Expr piece(e, item->translation(e));
      if (addsAxis)
        piece = piece.reshape({piece.extents(firstAxes(axis)), e.list({1}),
                               piece.extents(axesBetween(axis, rank))});
      terms.push_back(piece);
    }
    return e.builder.concat(terms, axis);
  });
  return absl::OkStatus();
}

} // namespace

void addSequenceRules(Rules &rules) {
  rules["SequenceEmpty"] = {0, 0, 0, sequenceEmpty};
  rules["SequenceConstruct"] = {1, Rule::kVariadic, 0, sequenceConstruct};
  rules["SequenceInsert"] = {2, 3, 0, sequenceInsert};
  rules["SequenceErase"] = {1, 2, 0, sequenceErase};
  rules["SequenceAt"] = {2, 2, 0, sequenceAt};
  rules["SequenceLength"] = {1, 1, 0, sequenceLength};
  rules["SplitToSequence"] = {1, 2, 1, splitToSequence};
  rules["SplitToSequence"].changesType = true;
  addHeavyRule(rules, {"ConcatFromSequence"}, {1, 1, 0, concatFromSequence});
}

} // namespace pleat::onnx
