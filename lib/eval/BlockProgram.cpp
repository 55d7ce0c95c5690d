#include "eval/BlockProgram.h"

#include "semantics/Recipe.h"

#include <algorithm>
#include <numeric>

namespace pleat {
namespace {

/// A few registers of this size fit the first-level cache.
constexpr int64_t kRegisterBytes = 4096;
/// All of one thread's registers, unless there are very many.
constexpr int64_t kScratchBytes = int64_t{2} << 20;
constexpr int64_t kMinBlock = 16;
/// A transposed read takes a square with sides of a few cache lines.
constexpr int64_t kTransposeSide = 64;

} // namespace

BlockProgram::BlockProgram(const Graph &graph, Sweep sweep)
    : shape(std::move(sweep.shape)), destination(std::move(sweep.destination)) {
  assignRegisters(graph, sweep.streams);
  chooseBlocks();
}

void BlockProgram::assignRegisters(const Graph &graph,
                                   std::vector<Stream> &streams) {
  std::vector<uint32_t> order(streams.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
    return std::pair(streams[a].node, a) < std::pair(streams[b].node, b);
  });

  std::vector<uint32_t> source(streams.size());
  std::vector<uint32_t> usesLeft(streams.size());
  for (uint32_t id : order) {
    Stream &stream = streams[id];
    source[id] =
        stream.kind == Stream::Kind::Forward ? source[stream.inputs[0]] : id;
    if (stream.kind == Stream::Kind::Compute)
      for (int i = 0; i < graph[stream.node].op.arity(); ++i)
        ++usesLeft[stream.inputs[i] = source[stream.inputs[i]]];
  }

  std::vector<Register> registerOf(streams.size());
  std::vector<Register> spare;
  auto take = [&] {
    if (spare.empty())
      return registerCount++;
    Register taken = spare.back();
    spare.pop_back();
    return taken;
  };
  InstructionSet set = bestInstructionSet();
  for (uint32_t id : order) {
    Stream &stream = streams[id];
    const Node &node = graph[stream.node];
    registerWidth = std::max(registerWidth, byteWidth(node.type));
    if (stream.kind == Stream::Kind::Load) {
      // A load keeps its register, as the next block may want the same data.
      registerOf[id] = registerCount++;
      loads.push_back({stream.node, std::move(stream.access), registerOf[id]});
    }
    if (stream.kind != Stream::Kind::Compute)
      continue;

    Compute compute{stream.node, std::move(stream.access), {}, {}};
    std::array<Register, Recipe::kMaxSlots> slots = {};
    for (int i = 0; i < node.op.arity(); ++i)
      slots[i] = compute.operands[i] = registerOf[stream.inputs[i]];
    size_t next = kMaxArity;
    Recipe recipe(node.op);
    for (const auto &[op, inputs] : recipe.steps()) {
      registerWidth = std::max(registerWidth, byteWidth(op.result));
      // The result's register is its own, so that it can be the destination.
      bool isResult =
          id == source[0] && next + 1 == kMaxArity + recipe.steps().size();
      slots[next] = isResult ? registerCount++ : take();
      compute.calls.push_back(
          {findKernel(op, set),
           {slots[inputs[0]], slots[inputs[1]], slots[inputs[2]]},
           slots[next++]});
    }
    registerOf[id] = slots[next - 1];
    spare.insert(spare.end(), &slots[kMaxArity], &slots[next - 1]);
    for (int i = 0; i < node.op.arity(); ++i) {
      uint32_t input = stream.inputs[i];
      if (--usesLeft[input] == 0 &&
          streams[input].kind == Stream::Kind::Compute)
        spare.push_back(registerOf[input]);
    }
    computes.push_back(std::move(compute));
  }
  result = registerOf[source[0]];
}

void BlockProgram::chooseBlocks() {
  std::vector<Access *> accesses;
  accesses.reserve(loads.size() + computes.size() + 1);
  for (Load &load : loads)
    accesses.push_back(&load.access);
  for (Compute &compute : computes)
    accesses.push_back(&compute.access);
  if (destination)
    accesses.push_back(&*destination);
  collapseAxes(shape, accesses);
  while (shape.size() < 2) {
    shape.insert(shape.begin(), 1);
    for (Access *access : accesses)
      access->strides.insert(access->strides.begin(), 0);
  }

  size_t rowAxis = shape.size() - 2;
  int64_t elements = kRegisterBytes / registerWidth;
  int64_t widestRow = elements;
  for (Load &load : loads) {
    const Shape &strides = load.access.strides;
    size_t unit =
        std::find(strides.begin(), strides.end(), 1) - strides.begin();
    if (unit > rowAxis || std::abs(strides.back()) <= 1)
      continue;
    std::swap(shape[unit], shape[rowAxis]);
    for (Access *access : accesses)
      std::swap(access->strides[unit], access->strides[rowAxis]);
    elements = kTransposeSide * kTransposeSide;
    widestRow = std::max(kTransposeSide, elements / shape[rowAxis]);
    break;
  }

  elements = std::clamp(kScratchBytes / (registerWidth * registerCount),
                        kMinBlock, elements);
  blockColumns = std::min({shape.back(), widestRow, elements});
  blockRows = std::min(shape[rowAxis], elements / blockColumns);
}

} // namespace pleat
