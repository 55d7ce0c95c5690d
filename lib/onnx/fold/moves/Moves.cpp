#include "onnx/fold/moves/Moves.h"

#include "onnx/ops/Rules.h"

namespace pleat::onnx {
namespace {

std::optional<Move::Kind> moveKindOf(const Node &node) {
  using enum Move::Kind;
  constexpr std::pair<std::string_view, Move::Kind> kKinds[] = {
      {"Reshape", Reshape},   {"Flatten", Reshape},     {"Squeeze", Reshape},
      {"Unsqueeze", Reshape}, {"Transpose", Transpose}, {"Slice", Slice},
      {"Split", Slice},       {"Gather", Gather},       {"Concat", Concat}};
  for (const auto &[op, kind] : kKinds)
    if (node.is(op))
      return kind;
  return std::nullopt;
}

int64_t blocksIn(int64_t extent, int64_t block) {
  return (extent - 1) / block + 1;
}

bool coversAxis(int64_t shared, int64_t extent) {
  return shared > 1 && shared >= extent;
}

/// A factor of the element count, and how it shares an operand.
struct Factor {
  [[nodiscard]] bool isRagged() const {
    return shared != 1 && shared != kWholeAxis;
  }

  int64_t size, shared;
};

/// From the outermost to the innermost. An axis of 64 in blocks of 32 gives a 2
/// that shares nothing and a 32 that shares all. Alike neighbours are merged.
std::deque<Factor> factorsOf(const Ints &shape, const Sharing &sharing) {
  std::deque<Factor> factors;
  auto add = [&](Factor next) {
    if (!factors.empty() && factors.back().shared == next.shared &&
        !next.isRagged())
      factors.back().size *= next.size;
    else if (next.size != 1)
      factors.push_back(next);
  };
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    int64_t block = std::min(sharing[axis], shape[axis]);
    if (shape[axis] % block != 0) {
      add({shape[axis], block});
      continue;
    }
    add({shape[axis] / block, 1});
    add({block, kWholeAxis});
  }
  return factors;
}

/// Takes an axis of this extent off the front, and returns how it shares.
std::optional<int64_t> takeAxis(std::deque<Factor> &factors, int64_t extent) {
  std::vector<Factor> taken;
  while (extent > 1) {
    Factor &next = factors.front();
    int64_t size = std::min(next.size, extent);
    if (extent % size != 0 || next.size % size != 0 ||
        (next.isRagged() && size != next.size))
      return std::nullopt;
    taken.push_back({size, next.shared});
    extent /= size;
    next.size /= size;
    if (next.size == 1)
      factors.pop_front();
  }
  if (taken.size() <= 1)
    return taken.empty() ? 1 : taken.front().shared;
  if (taken.size() == 2 && taken[0].shared == 1 &&
      taken[1].shared == kWholeAxis)
    return taken[1].size;
  return std::nullopt;
}

std::optional<Sharing> followReshape(const Move &move, const Sharing &sharing) {
  std::deque<Factor> factors = factorsOf(move.from.front(), sharing);
  Sharing result;
  for (int64_t extent : move.to) {
    std::optional<int64_t> shared = takeAxis(factors, extent);
    if (!shared)
      return std::nullopt;
    result.push_back(*shared);
  }
  return result;
}

std::optional<Sharing> followSlice(const Move &move, const Sharing &sharing) {
  for (const Move::Cut &cut : move.cuts) {
    int64_t block = sharing[cut.axis];
    bool keepsBlocks = cut.step == 1 && cut.start % block == 0;
    if (block != 1 && !keepsBlocks &&
        !coversAxis(block, move.from.front()[cut.axis]))
      return std::nullopt;
  }
  return sharing;
}

std::optional<Sharing> followGather(const Move &move, Sharing sharing) {
  int64_t block = sharing[move.axis];
  if (block != 1 && !coversAxis(block, move.from.front()[move.axis]))
    return std::nullopt;
  auto place = sharing.erase(sharing.begin() + move.axis);
  sharing.insert(place, move.indices->shape->size(),
                 block == 1 ? 1 : kWholeAxis);
  return sharing;
}

std::optional<Sharing> followConcat(const Move &move, const Sharing &sharing) {
  int64_t block = sharing[move.axis];
  for (const Ints &piece : std::span(move.from).first(move.from.size() - 1))
    if (block != kWholeAxis && piece[move.axis] % block != 0)
      return std::nullopt;
  return sharing;
}

bool readSlice(Call &call, Move &move) {
  const Ints &from = move.from.front();
  std::optional<Ints> starts = call.ints(1);
  if (!starts)
    return false;
  std::optional<Ints> axes =
      call.has(3) ? call.ints(3) : firstAxes(std::ssize(*starts));
  std::optional<Ints> steps =
      call.has(4) ? call.ints(4) : Ints(starts->size(), 1);
  if (!axes || !steps || axes->size() != starts->size() ||
      steps->size() != starts->size())
    return false;
  for (size_t i = 0; i < axes->size(); ++i) {
    int64_t axis = *normalizeAxis((*axes)[i], std::ssize(from));
    int64_t given = (*starts)[i];
    int64_t start = std::clamp<int64_t>(given < 0 ? given + from[axis] : given,
                                        0, from[axis] - 1);
    int64_t count = move.to[axis];
    int64_t step = count == 1 ? 1 : (*steps)[i];
    if (count != from[axis] || step != 1)
      move.cuts.push_back({axis, start, step, count});
  }
  return true;
}

bool readGather(Call &call, Move &move) {
  int64_t extent = move.from.front()[move.axis];
  move.indices = call.node.inputs[1];
  std::optional<Ints> indices = call.ints(1);
  return indices && std::ssize(*indices) <= extent &&
         std::ranges::all_of(*indices, [&](int64_t index) {
           return index >= -extent && index < extent;
         });
}

std::optional<Ints> shapeIfFilled(const Value *value) {
  std::optional<Ints> shape = value ? value->staticShape() : std::nullopt;
  bool isFilled =
      shape && countOf(*shape) > 0 && std::ssize(*shape) <= kMaxRank;
  return isFilled ? shape : std::nullopt;
}

} // namespace

Ints operandShapeOf(const Ints &shape, const Sharing &sharing) {
  Ints result(shape.size());
  std::ranges::transform(shape, sharing, result.begin(), blocksIn);
  return result;
}

std::optional<Sharing> Move::follow(const Sharing &sharing) const {
  switch (kind) {
  case Kind::Reshape:
    return followReshape(*this, sharing);
  case Kind::Slice:
    return followSlice(*this, sharing);
  case Kind::Gather:
    return followGather(*this, sharing);
  case Kind::Concat:
    return followConcat(*this, sharing);
  case Kind::Transpose:
    break;
  }
  Sharing result;
  for (int64_t source : order)
    result.push_back(sharing[source]);
  return result;
}

Move Move::forOperand(const Sharing &sharing) const {
  Move result = *this;
  for (Ints &shape : result.from)
    shape = operandShapeOf(shape, sharing);
  result.to = operandShapeOf(to, *follow(sharing));
  auto isSingle = [&](int64_t along) { return result.from[0][along] == 1; };

  std::erase_if(result.cuts,
                [&](const Cut &cut) { return isSingle(cut.axis); });
  for (Cut &cut : result.cuts) {
    cut.start /= sharing[cut.axis];
    cut.count = result.to[cut.axis];
  }
  Ints longAxes = order;
  std::erase_if(longAxes, isSingle);
  if ((kind == Kind::Transpose && std::ranges::is_sorted(longAxes)) ||
      (kind == Kind::Slice && result.cuts.empty()) ||
      (kind == Kind::Gather && isSingle(axis)) ||
      (kind == Kind::Concat && sharing[axis] == kWholeAxis))
    result.kind = Kind::Reshape;
  return result;
}

std::span<Value *const> movedInputsOf(const Node &node) {
  std::optional<Move::Kind> kind = moveKindOf(node);
  if (!kind || node.inputs.empty())
    return {};
  return std::span(node.inputs)
      .first(kind == Move::Kind::Concat ? node.inputs.size() : 1);
}

std::vector<Move> movesOf(Call &call) {
  const Node &node = call.node;
  Move common{*moveKindOf(node)};
  for (const Value *input : movedInputsOf(node)) {
    std::optional<Ints> shape = shapeIfFilled(input);
    if (!shape)
      return {};
    common.from.push_back(*shape);
  }
  if (node.is("Transpose"))
    common.order = *transposeOrderOf(call, call.rank(0));
  if (node.is("Gather") || node.is("Concat") || node.is("Split"))
    common.axis = *call.axisAttribute(0);

  std::vector<Move> moves;
  int64_t start = 0;
  for (const Value *output : node.outputs) {
    std::optional<Ints> shape = shapeIfFilled(output);
    if (!shape || !output->translation)
      return {};
    Move &move = moves.emplace_back(common);
    move.to = *shape;
    if (node.is("Split")) {
      move.cuts.push_back({move.axis, start, 1, move.to[move.axis]});
      start += move.to[move.axis];
    }
    if ((node.is("Slice") && !readSlice(call, move)) ||
        (node.is("Gather") && !readGather(call, move)))
      return {};
  }
  return moves;
}

} // namespace pleat::onnx
