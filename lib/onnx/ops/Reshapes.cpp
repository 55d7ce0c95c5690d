// The ops that keep the elements and their order.
#include "onnx/ops/Rules.h"

namespace pleat::onnx {
namespace {

using enum OpKind;

/// Each axis of the result is the product of a group of the input's.
absl::Status regroup(Call &call, const std::vector<Ints> &groups) {
  Shape shape;
  for (const Ints &group : groups) {
    MaybeDim product = 1;
    for (int64_t axis : group)
      product = productOf(product, call.shape(0)[axis]);
    shape.push_back(call.symbols.orFresh(product));
  }
  call.result(call.in(0).type, shape, [=](Emitter &e) {
    return e.builder.reshape(e.in(0), e.outputShape([&] {
      std::vector<Term> extents;
      extents.reserve(groups.size());
      for (const Ints &group : groups)
        extents.push_back(e.in(0).count(group));
      return e.builder.concat(extents, 0);
    }));
  });
  return absl::OkStatus();
}

absl::Status unknownRank(Call &call) {
  call.result(call.in(0).type, std::nullopt);
  return absl::OkStatus();
}

absl::Status identity(Call &call) {
  call.result(call.in(0).type, call.in(0).shape,
              [](Emitter &e) { return e.in(0); });
  call.node.outputs.front()->items = call.in(0).items;
  return absl::OkStatus();
}

/// The run-time form of "0 copies the input's extent".
Term copyZeros(Emitter &e, int64_t rank) {
  Term padded =
      e.builder.concat({e.builder.shapeOf(e.in(0)), e.list(Ints(rank, 0))}, 0);
  Term copies = e.builder.slice(padded, e.list({0}), e.list({rank}));
  Term isZero = e.apply(Eq, {e.in(1), e.list({0})});
  return e.apply(Select, {isZero, copies, e.in(1)});
}

/// Whether `wanted` is the extent at `axis` even if it turns out to be 0, which
/// copies the input's extent there.
bool holdsAtZero(const Dim &wanted, const std::optional<Shape> &from,
                 size_t axis) {
  if (wanted.isKnown() || isPositive(wanted))
    return true;
  if (!from)
    return false;
  // With nothing to copy, the node fails.
  if (axis >= from->size())
    return true;
  const Dim &copied = (*from)[axis];
  if (copied == wanted)
    return true;
  // If it is 0, then so is one of the symbols in its first term.
  auto zeroesCopied = [&](uint32_t symbol) {
    auto hasSymbol = [&](const Dim::Term &term) {
      return std::ranges::count(term.symbols, symbol) != 0;
    };
    return copied.constant == 0 && std::ranges::all_of(copied.terms, hasSymbol);
  };
  return std::ranges::all_of(wanted.terms.front().symbols, zeroesCopied);
}

absl::Status reshape(Call &call) {
  bool allowsZero = call.flagAttribute("allowzero");
  ONNX_CHECK(call.expectRank(1, 1));
  std::optional<MaybeDims> wanted = call.elements(1);
  if (!wanted)
    return unknownRank(call);
  const std::optional<Shape> &from = call.in(0).shape;
  auto mismatch = [&] {
    Shape shown;
    for (const MaybeDim &element : *wanted)
      shown.push_back(element ? *element : call.symbols.fresh());
    return malformed("cannot reshape {} to {}",
                     from ? describe(*from) : "a tensor", describe(shown));
  };

  Shape shape;
  std::optional<size_t> inferred;
  std::vector<size_t> doubtful;
  for (MaybeDim element : *wanted) {
    size_t axis = shape.size();
    if (element == 0 && !allowsZero) {
      if (from && axis >= from->size())
        return mismatch();
      element = from ? MaybeDim((*from)[axis]) : std::nullopt;
    } else if (element == -1 && !inferred) {
      inferred = axis;
      element = 1;
    } else if (isKnown(element) && element->constant < 0) {
      return mismatch();
    } else if (!allowsZero && isNonNegative(element) &&
               !holdsAtZero(*element, from, axis) &&
               !call.assume(kNoExtentIsZero)) {
      doubtful.push_back(axis);
      element.reset();
    }
    shape.push_back(call.symbols.orFresh(element));
  }

  MaybeDim count = from ? productOf(*from) : std::nullopt;
  // If all the other extents are numbers, the element count settles this one.
  if (doubtful.size() == 1 && !inferred) {
    Shape others = shape;
    others.erase(others.begin() + doubtful.front());
    if (MaybeDim product = productOf(others); isKnown(product))
      shape[doubtful.front()] =
          call.symbols.orFresh(divideExactly(count, product));
  }
  if (inferred)
    shape[*inferred] = -1;
  ONNX_LET(reshaped, call.symbols.reshape(
                         from.value_or(Shape{call.symbols.fresh()}), shape));
  call.result(call.in(0).type, reshaped,
              [=, rank = std::ssize(shape)](Emitter &e) {
                return e.builder.reshape(e.in(0), e.outputShape([&] {
                  return allowsZero ? e.in(1) : copyZeros(e, rank);
                }));
              });
  return absl::OkStatus();
}

absl::Status squeeze(Call &call) {
  std::optional<Ints> given = call.listArgument("axes", 1);
  bool hasEmptyList =
      given && given->empty() && (call.has(1) || call.intsAttribute("axes"));
  if (hasEmptyList)
    call.dispute("whether an empty list of axes squeezes any");
  if (!given || hasEmptyList || (given->empty() && !call.in(0).staticShape()))
    return unknownRank(call);
  ONNX_LET(axes, normalizeAxes(*given, call.rank(0)));
  std::vector<Ints> groups;
  for (int64_t axis : firstAxes(call.rank(0))) {
    const Dim &dim = call.shape(0)[axis];
    if (axes.empty() ? dim != 1 : std::ranges::count(axes, axis) == 0)
      groups.push_back({axis});
    else if (dim.isKnown() && dim != 1)
      return malformed("cannot squeeze axis {} of {}", axis,
                       describe(call.shape(0)));
  }
  return regroup(call, groups);
}

absl::Status unsqueeze(Call &call) {
  std::optional<Ints> given = call.listArgument("axes", 1);
  if (!given || std::ssize(*given) > kMaxRank)
    return unknownRank(call);
  int64_t rank = call.rank(0) + std::ssize(*given);
  ONNX_LET(axes, normalizeAxes(*given, rank));
  std::vector<Ints> groups(rank);
  int64_t next = 0;
  for (int64_t axis : firstAxes(rank))
    if (std::ranges::count(axes, axis) == 0)
      groups[axis] = {next++};
  return regroup(call, groups);
}

absl::Status flatten(Call &call) {
  int64_t given = call.intAttribute("axis").value_or(1);
  if (!call.in(0).shape) {
    call.result(call.in(0).type,
                Shape{call.symbols.fresh(), call.symbols.fresh()});
    return absl::OkStatus();
  }
  int64_t rank = call.rank(0);
  ONNX_LET(axis, given == rank ? rank : normalizeAxis(given, rank));
  return regroup(call, {firstAxes(axis), axesBetween(axis, rank)});
}

} // namespace

void addReshapeRules(Rules &rules) {
  rules["Identity"] = {1, 1, 0, identity};
  rules["Reshape"] = {2, 2, 0, reshape};
  rules["Squeeze"] = {1, 2, 1, squeeze};
  rules["Unsqueeze"] = {1, 2, 1, unsqueeze};
  rules["Flatten"] = {1, 1, 0, flatten};
}

} // namespace pleat::onnx
