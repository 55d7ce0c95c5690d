// `Pad`, in all its modes.
#include "onnx/ops/Rules.h"

namespace pleat::onnx {
namespace {

using enum OpKind;

enum class PadMode : uint8_t { Constant, Reflect, Edge, Wrap };

/// Those before each axis, and then those after.
absl::StatusOr<MaybeDims> padsOf(Call &call, const Ints &axes) {
  int64_t rank = call.rank(0);
  MaybeDims given = call.elements(1).value_or(MaybeDims(2 * axes.size()));
  if (std::optional<Ints> list = call.intsAttribute("pads"))
    given.assign(list->begin(), list->end());
  else if (!call.has(1))
    return unsupported("it has no pads");
  if (given.size() != 2 * axes.size())
    return malformed("it has {} pads for {} axes", given.size(), axes.size());
  MaybeDims pads(2 * rank, 0);
  for (size_t i = 0; i < axes.size(); ++i) {
    pads[axes[i]] = given[i];
    pads[rank + axes[i]] = given[axes.size() + i];
  }
  return pads;
}

/// The same list, whether or not it is known before run time.
Expr padListOf(Emitter &e, const MaybeDims &pads, const Ints &axes) {
  if (std::optional<Ints> known = toInts(pads))
    return e.list(*known);
  // An axis that is not named reads a 0 that follows the given pads.
  int64_t count = std::ssize(axes);
  Ints sources(pads.size(), 2 * count);
  for (int64_t i = 0; i < count; ++i) {
    sources[axes[i]] = i;
    sources[e.rank(0) + axes[i]] = count + i;
  }
  return e.join({e.in(1), e.list({0})}).gather(e.list(sources));
}

/// For each position along a padded axis, the one of the input that it shows.
Expr shownPositions(PadMode mode, const Expr &extent, const Expr &before,
                    const Expr &after) {
  // Negative pads crop first.
  Expr first = before(Neg)(Max, 0);
  Expr kept = extent - first + after(Min, 0);
  Expr offset = extent.emitter().iota(extent + before + after) - before(Max, 0);
  if (mode == PadMode::Edge)
    return first + offset(Min, kept - 1)(Max, 0);
  if (mode == PadMode::Wrap)
    return first + offset(Mod, kept);
  Expr period = ((kept - 1) * 2)(Max, 1);
  Expr phase = offset(Mod, period);
  return first + phase(Min, period - phase);
}

Term paddedInput(Emitter &e, PadMode mode, const MaybeDims &pads,
                 const Ints &axes, double filler) {
  int64_t rank = e.rank(0);
  Expr x = e.in(0);
  Expr list = padListOf(e, pads, axes);
  if (mode == PadMode::Constant && rank > 0) {
    Expr value = e.has(2) ? e.in(2).scalar().cast(x.type()) : x.number(filler);
    return e.builder.pad(x, value, list.slice(0, 0, rank),
                         list.slice(0, rank, 2 * rank));
  }
  for (int64_t axis : axes) {
    if (pads[axis] == 0 && pads[rank + axis] == 0)
      continue;
    Expr before = list.gather(e.list({axis}));
    Expr after = list.gather(e.list({rank + axis}));
    x = x.gather(shownPositions(mode, x.extents({axis}), before, after), axis);
  }
  return x;
}

absl::Status padRule(Call &call) {
  ONNX_LET(choice, call.choiceAttribute(
                       "mode", {"constant", "reflect", "edge", "wrap"}));
  auto mode = static_cast<PadMode>(choice);
  double filler = call.floatAttribute("value").value_or(0);
  Shape shape = call.shape(0);
  std::optional<Ints> givenAxes =
      call.has(3) ? call.ints(3) : firstAxes(call.rank(0));
  if (!givenAxes) {
    call.result(call.in(0).type, call.freshShape(call.rank(0)));
    return absl::OkStatus();
  }
  ONNX_LET(axes, normalizeAxes(*givenAxes, call.rank(0)));
  ONNX_LET(pads, padsOf(call, axes));
  bool copiesInput = mode == PadMode::Reflect || mode == PadMode::Wrap;
  if (copiesInput && std::ranges::any_of(pads, [](const MaybeDim &pad) {
        return isKnown(pad) && pad->constant < 0;
      }))
    call.dispute("padding a tensor that is also cropped");
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    MaybeDim kept = shape[axis], padded = shape[axis];
    for (const MaybeDim &pad : {pads[axis], pads[shape.size() + axis]}) {
      padded = sumOf(padded, pad);
      kept = isNonNegative(pad) ? kept : sumOf(kept, pad);
    }
    bool needsElement = mode != PadMode::Constant && padded != 0;
    if (isKnown(kept) && kept->constant < (needsElement ? 1 : 0))
      return malformed("its pads leave nothing of axis {}", axis);
    shape[axis] = call.symbols.orFresh(kept ? padded : std::nullopt);
  }
  call.result(call.in(0).type, shape, [=](Emitter &e) {
    return paddedInput(e, mode, pads, axes, filler);
  });
  return absl::OkStatus();
}

} // namespace

void addPaddingRules(Rules &rules) {
  addHeavyRule(rules, {"Pad"}, {1, 4, 1, padRule});
}

} // namespace pleat::onnx
