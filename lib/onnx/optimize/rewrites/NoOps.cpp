// Nodes that give their first input as it is.
#include "onnx/optimize/Rewrites.h"

namespace pleat::onnx {
namespace {

Value *inputIf(Site &site, bool doesNothing) {
  return doesNothing ? site.input(0) : nullptr;
}

bool areAll(const std::optional<Ints> &numbers, int64_t wanted) {
  return numbers &&
         std::ranges::count(*numbers, wanted) == std::ssize(*numbers);
}

Value *dropIdentity(Site &site) { return site.input(0); }

/// The rule gives a translation only to a node that drops nothing.
Value *dropIdleDropout(Site &site) {
  return inputIf(site, site.output().translation != nullptr);
}

/// A cast to a small float saturates an infinity, even from that type.
Value *dropCastToSameType(Site &site) {
  DataType type = site.in(0).type;
  return inputIf(site,
                 type != 0 && type == site.output().type && !isSmallType(type));
}

Value *dropIfShapeIsKept(Site &site) {
  return inputIf(site, site.hasShapeOf(site.in(0)));
}

Value *dropIfOnlyInput(Site &site) {
  return inputIf(site, site.node.inputs.size() == 1);
}

Value *dropSplitIntoOne(Site &site) {
  return inputIf(site, site.node.outputs.size() == 1);
}

Value *dropPadOfNothing(Site &site) {
  return inputIf(site, areAll(site.listArgument("pads", 1), 0));
}

/// A slice that goes forwards and keeps every extent has left nothing out.
Value *dropWholeSlice(Site &site) {
  std::optional<Ints> steps = site.listArgument("steps", 4);
  auto goesForwards = [](int64_t step) { return step > 0; };
  return inputIf(site, site.hasShapeOf(site.in(0)) && steps &&
                           std::ranges::all_of(*steps, goesForwards));
}

Value *dropGatherOfAll(Site &site) {
  if (!site.hasShapeOf(site.in(0)) || !site.in(1).shape || site.rank(1) != 1)
    return nullptr;
  std::optional<Ints> indices = site.ints(1);
  return inputIf(site, indices && *indices == firstAxes(std::ssize(*indices)));
}

} // namespace

void addNoOpRewrites(Rewrites &rewrites) {
  rewrites.insert(
      rewrites.end(),
      {{"Identity(x) -> x", {"Identity"}, dropIdentity},
       {"Dropout(x) that drops nothing -> x", {"Dropout"}, dropIdleDropout},
       {"Cast(x) to its own type -> x",
        {"Cast", "CastLike"},
        dropCastToSameType},
       {"Reshape(x) to its own shape -> x",
        {"Expand", "Flatten", "Reshape", "Squeeze", "Tile"},
        dropIfShapeIsKept},
       {"Concat(x) -> x",
        {"Concat", "Max", "Mean", "Min", "Sum"},
        dropIfOnlyInput},
       {"Split(x) into one part -> x", {"Split"}, dropSplitIntoOne},
       {"Pad(x, 0) -> x", {"Pad"}, dropPadOfNothing},
       {"Slice(x) of all of it -> x", {"Slice"}, dropWholeSlice},
       {"Gather(x, [0, 1, ...]) of all of it -> x",
        {"Gather"},
        dropGatherOfAll}});
}

} // namespace pleat::onnx
