// Sequences that are built only to be taken apart again.
#include "onnx/optimize/Rewrites.h"

namespace pleat::onnx {
namespace {

/// The tensor that an item is, unless it is only a part of one.
Value *wholeTensorOf(const Item &item) {
  return item.isWhole ? item.source->resolved() : nullptr;
}

Value *takeFromConstruct(Site &site) {
  std::optional<int64_t> position = site.integer(1);
  const std::optional<Items> &items = site.in(0).items;
  if (!position || !items)
    return nullptr;
  absl::StatusOr<int64_t> index = normalizeAxis(*position, std::ssize(*items));
  return index.ok() ? wholeTensorOf(*(*items)[*index]) : nullptr;
}

/// The rule gives a translation only to a node whose tensors fit together.
Value *concatenateItems(Site &site) {
  if (!site.output().translation || site.flagAttribute("new_axis"))
    return nullptr;
  std::vector<Value *> pieces;
  for (const std::shared_ptr<const Item> &item : *site.in(0).items)
    pieces.push_back(wholeTensorOf(*item));
  if (std::ranges::count(pieces, nullptr) != 0)
    return nullptr;
  return site.add("Concat", pieces, {{"axis", *site.intAttribute("axis")}});
}

/// Whether each reader takes the tensor at a constant position, so that the
/// sequence would die.
bool isOnlyIndexed(const Value &sequence, const Workspace &workspace) {
  auto takesOne = [&](const Node *reader) {
    return reader && reader->is("SequenceAt") && isRewritable(*reader) &&
           reader->inputs[1]->isConstant();
  };
  return workspace.knowsReaders &&
         std::ranges::all_of(sequence.readers, takesOne);
}

/// Whether the parts of a `SplitToSequence` lack the axis that is split.
bool dropsAxis(Match &split) {
  return !split.has(1) && !split.flagAttribute("keepdims", true);
}

/// The sequence then dies, as `takeFromConstruct` rewrites its readers.
Value *splitIntoTensors(Site &site) {
  const std::optional<Items> &items = site.output().items;
  if (!items || items->empty() || dropsAxis(site) ||
      !isOnlyIndexed(site.output(), site.workspace))
    return nullptr;
  int64_t axis = *site.axisAttribute(0);
  Ints lengths;
  for (const std::shared_ptr<const Item> &item : *items)
    lengths.push_back((*item->shape)[axis].constant);
  return site.add("SequenceConstruct",
                  site.addSplit(site.input(0), axis, lengths));
}

Value *gatherFromSplit(Site &site) {
  std::optional<Match> split = site.producer(0, "SplitToSequence");
  std::optional<int64_t> position = site.integer(1);
  if (!split || !position || !dropsAxis(*split))
    return nullptr;
  Value *index = site.addConstant(Tensor::splat(Scalar::of(*position)));
  return site.add("Gather", {split->input(0), index},
                  {{"axis", split->intAttribute("axis").value_or(0)}});
}

/// For parts whose number is known only at run time.
Value *sliceFromSplit(Site &site) {
  std::optional<Match> split = site.producer(0, "SplitToSequence");
  if (!split || dropsAxis(*split) || site.in(0).items)
    return nullptr;
  bool hasOneLength =
      !split->has(1) || (split->in(1).shape && split->rank(1) == 0);
  std::optional<int64_t> length = split->has(1) ? split->integer(1) : 1;
  std::optional<int64_t> position = site.integer(1);
  if (!hasOneLength || length <= 0 || position < 0)
    return nullptr;
  MaybeDim start = productOf(*position, *length);
  MaybeDim stop = sumOf(start, *length);
  if (!stop || stop->constant >= INT32_MAX)
    return nullptr;
  int64_t axis = split->intAttribute("axis").value_or(0);
  return site.add("Slice",
                  {split->input(0), site.addList({start->constant}),
                   site.addList({stop->constant}), site.addList({axis})});
}

} // namespace

void addSequenceRewrites(Rewrites &rewrites) {
  rewrites.insert(
      rewrites.end(),
      {{"SequenceAt(SequenceConstruct(x, y), 1) -> y",
        {"SequenceAt"},
        takeFromConstruct},
       {"ConcatFromSequence(SequenceConstruct(x, y)) -> Concat(x, y)",
        {"ConcatFromSequence"},
        concatenateItems},
       {"SplitToSequence(x) -> SequenceConstruct(Split(x))",
        {"SplitToSequence"},
        splitIntoTensors},
       {"SequenceAt(SplitToSequence(x), i) -> Gather(x, i)",
        {"SequenceAt"},
        gatherFromSplit},
       {"SequenceAt(SplitToSequence(x), i) -> Slice(x)",
        {"SequenceAt"},
        sliceFromSplit}});
}

} // namespace pleat::onnx
