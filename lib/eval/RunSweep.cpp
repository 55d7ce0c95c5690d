#include "eval/RunSweep.h"

#include "eval/BlockProgram.h"
#include "eval/Direct.h"
#include "eval/FloatMode.h"
#include "eval/Memory.h"
#include "eval/Tiles.h"
#include "semantics/Native.h"

#include <atomic>
#include <map>

namespace pleat {
namespace {

/// How many bytes ahead of a block its inputs are fetched.
constexpr uintptr_t kFetchAhead = 4096;

int64_t divideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }

/// One thread's registers, and what it has found.
class BlockRunner {
public:
  BlockRunner(const Graph &graph, const BlockProgram &program, void *output)
      : graph(graph), program(program), output(static_cast<char *>(output)),
        registers(program.registerCount), held(program.loads.size()),
        // The odd line keeps the registers out of each other's cache sets.
        linesPerRegister(1 + divideUp(program.blockRows * program.blockColumns *
                                          program.registerWidth,
                                      sizeof(Line))),
        scratch(new Line[linesPerRegister * program.registerCount]),
        origin(program.shape.size()) {
    for (size_t i = 0; i < registers.size(); ++i)
      registers[i] = home(i);
    isInPlace = std::ranges::any_of(program.loads, [&](const auto &load) {
      return graph[load.node].data == output;
    });
    isStreamed = !isInPlace && *elementCount(program.shape) >=
                                   kStreamingBytes / program.resultWidth;
  }

  /// Runs the block with this index among all blocks.
  void run(const Shape &block) {
    size_t rowAxis = block.size() - 2;
    std::ranges::copy(block, origin.begin());
    origin[rowAxis] *= program.blockRows;
    origin.back() *= program.blockColumns;
    rows =
        std::min(program.blockRows, program.shape[rowAxis] - origin[rowAxis]);
    columns =
        std::min(program.blockColumns, program.shape.back() - origin.back());

    ahead.clear();
    for (size_t i = 0; i < program.loads.size(); ++i)
      load(program.loads[i], held[i]);
    if (!program.destination)
      return computeAll();

    Place place = placeOf(*program.destination);
    int64_t width = program.resultWidth;
    char *target = output + place.start * width;
    bool isDirect = place.tile.isContiguous() && !isInPlace && !isStreamed;
    if (!program.computes.empty())
      registers[program.result] = isDirect ? target : home(program.result);
    if (isDirect)
      expectNext(target, width);
    computeAll();
    const auto *values = static_cast<const char *>(registers[program.result]);
    if (values == target)
      return;
    if (!isStreamed || place.tile.columnStride != 1)
      return unpackTile(place.tile, width, values, target);
    int64_t run = place.tile.isContiguous() ? rows * columns : columns;
    for (int64_t i = 0; i < rows * columns; i += run)
      copyStreaming(target + place.tile.offsetOf(i) * width, values + i * width,
                    run * width);
  }

  std::map<std::pair<NodeId, bool>, Finding> findings;

private:
  struct alignas(kTensorAlignment) Line {
    std::array<std::byte, kTensorAlignment> bytes;
  };

  /// The part of a node that the current block covers.
  struct Place {
    int64_t start = 0;
    Tile tile;
    friend bool operator==(const Place &, const Place &) = default;
  };

  void *home(size_t index) { return &scratch[index * linesPerRegister]; }

  [[nodiscard]] Place placeOf(const Access &access) const {
    const int64_t *strides = access.strides.data();
    size_t rank = origin.size();
    int64_t start = access.offset;
    for (size_t axis = 0; axis < rank; ++axis)
      start += origin[axis] * strides[axis];
    return {start, {rows, columns, strides[rank - 2], strides[rank - 1]}};
  }

  void load(const BlockProgram::Load &load, Place &inRegister) {
    const Node &node = graph[load.node];
    Place place = placeOf(load.access);
    if (place == inRegister)
      return;
    inRegister = place;
    void *&target = registers[load.result] = home(load.result);
    int64_t width = byteWidth(node.type);
    if (node.splat) {
      packTile({1, rows * columns, 0, 0}, width, &node.splat->bits, target);
    } else if (!node.data) {
      auto *values = static_cast<int64_t *>(target); // An iota.
      for (int64_t row = 0; row < rows; ++row)
        for (int64_t column = 0; column < columns; ++column)
          *values++ = place.start + row * place.tile.rowStride +
                      column * place.tile.columnStride;
    } else {
      const char *source =
          static_cast<const char *>(node.data) + place.start * width;
      if (place.tile.isContiguous()) {
        target = const_cast<char *>(source);
        expectNext(source, width);
      } else {
        packTile(place.tile, width, source, target);
      }
    }
  }

  /// Notes that later blocks most likely go on where this one ends.
  void expectNext(const char *block, int64_t width) {
    ahead.emplace_back(
        reinterpret_cast<uintptr_t>(block) + kFetchAhead,
        divideUp(rows * columns * width,
                 int64_t{sizeof(Line)} *
                     std::max<int64_t>(std::ssize(program.computes), 1)));
  }

  /// Fetches some ops' share of a later block. Otherwise the first op would
  /// wait for memory, and memory would then wait for the other ops.
  void prefetchShares(size_t shares) {
    for (auto &[address, lines] : ahead) {
      prefetch(address, shares * lines * kCacheLine);
      address += shares * lines * kCacheLine;
    }
  }

  void compute(const BlockProgram::Compute &compute) {
    unsigned flags = 0;
    for (const auto &[kernel, in, result] : compute.calls) {
      std::array<const void *, kMaxArity> operands = {
          registers[in[0]], registers[in[1]], registers[in[2]]};
      flags = (flags & kFaultFlags) |
              kernel(operands.data(), registers[result], rows * columns);
    }
    if (flags != 0)
      inspect(compute, (flags & kFaultFlags) != 0);
  }

  /// False if the ops must run one by one, to learn which was not finite.
  bool computeAsChain(std::span<const BlockProgram::Compute> ops) {
    return ops.size() > 1 && rows * columns >= kMinChainElements &&
           chainKernel(registers[ops.front().operands[0]], ops.front().chain,
                       registers.data(),
                       registers[ops.back().calls.back().result],
                       rows * columns);
  }

  void computeAll() {
    for (std::span left = program.computes; !left.empty();) {
      std::span ops = left.first(std::max<size_t>(left[0].chain.size(), 1));
      left = left.subspan(ops.size());
      prefetchShares(ops.size());
      if (!computeAsChain(ops))
        for (const BlockProgram::Compute &op : ops)
          compute(op);
    }
  }

  /// Marks the elements that are finite in the operands and not in the result.
  void markNewlyNonFinite(const BlockProgram::Compute &compute) {
    const TypedOp &op = graph[compute.node].op;
    auto keepIf = [&](bool finite, ElementType type, const void *data) {
      visitType(type, [&]<class T>(T) {
        for (size_t i = 0; i < suspects.size(); ++i) {
          T value;
          std::memcpy(&value, static_cast<const char *>(data) + i * sizeof(T),
                      sizeof(T));
          suspects[i] &= (nonFiniteBits(value) == 0) == finite;
        }
      });
    };
    keepIf(false, op.result, registers[compute.calls.back().result]);
    for (int i = 0; i < op.arity(); ++i)
      if (isFloat(op.operands[i]))
        keepIf(true, op.operands[i], registers[compute.operands[i]]);
  }

  /// The slow path: finds the element behind a flag.
  void inspect(const BlockProgram::Compute &compute, bool isFault) {
    auto [start, tile] = placeOf(compute.access);
    auto known = findings.find({compute.node, isFault});
    int64_t best = known == findings.end() ? INT64_MAX : known->second.position;
    if (start + std::min<int64_t>(0, (rows - 1) * tile.rowStride) +
            std::min<int64_t>(0, (columns - 1) * tile.columnStride) >=
        best)
      return;

    suspects.assign(rows * columns, 1);
    if (!isFault)
      markNewlyNonFinite(compute);
    const TypedOp &op = graph[compute.node].op;
    // Backwards if the node is read backwards, to meet the answer early.
    bool reversed = tile.columnStride < 0;
    for (int64_t step = 0; step < rows * columns; ++step) {
      int64_t i = reversed ? rows * columns - 1 - step : step;
      if (suspects[i] == 0 || start + tile.offsetOf(i) >= best)
        continue;
      absl::InlinedVector<Element, kMaxArity> operands;
      for (int k = 0; k < op.arity(); ++k)
        operands.push_back(
            Element::load(op.operands[k], registers[compute.operands[k]], i));
      ScalarResult result = evaluateScalar(op, operands);
      if (isFault ? !result.fault : !result.becameNonFinite)
        continue;
      best = start + tile.offsetOf(i);
      findings[{compute.node, isFault}] = {compute.node, best, result.fault,
                                           describe(result, op, operands)};
    }
  }

  const Graph &graph;
  const BlockProgram &program;
  ChainKernel chainKernel = findChainKernel(bestInstructionSet());
  char *output;
  /// The output is also an input, which a kernel may have to read twice.
  bool isInPlace;
  bool isStreamed;
  std::vector<void *> registers;
  std::vector<Place> held;
  int64_t linesPerRegister;
  std::unique_ptr<Line[]> scratch;
  std::vector<uint8_t> suspects;
  std::vector<std::pair<uintptr_t, int64_t>> ahead;
  Shape origin;
  int64_t rows = 0;
  int64_t columns = 0;
};

void advance(Shape &index, const Shape &shape) {
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (++index[axis] < shape[axis])
      return;
    index[axis] = 0;
  }
}

} // namespace

std::vector<Finding> runSweep(const Graph &graph, Sweep sweep, void *output,
                              const Workers &workers) {
  int threads =
      workers.worthFor(*elementCount(sweep.shape) * std::ssize(sweep.streams));
  BlockProgram program(graph, std::move(sweep));
  Shape blocks = program.shape;
  blocks.back() = divideUp(blocks.back(), program.blockColumns);
  blocks.end()[-2] = divideUp(blocks.end()[-2], program.blockRows);
  int64_t total = *elementCount(blocks);
  // Long runs, so that threads seldom fault in the same huge page.
  constexpr int64_t kRunsPerThread = 16;
  int64_t run = divideUp(total, threads * kRunsPerThread);

  std::atomic<int64_t> next = 0;
  std::vector<std::vector<Finding>> found(threads);
  workers.run(threads, [&](int thread) {
    DefaultFloatMode mode;
    BlockRunner runner(graph, program, output);
    for (int64_t first = 0; (first = next.fetch_add(run)) < total;) {
      Shape block = indexAt(first, blocks);
      for (int64_t left = std::min(run, total - first); left > 0; --left) {
        runner.run(block);
        advance(block, blocks);
      }
    }
    finishStreaming();
    for (auto &[key, finding] : runner.findings)
      found[thread].push_back(std::move(finding));
  });
  for (int thread = 1; thread < threads; ++thread)
    found[0].insert(found[0].end(), found[thread].begin(), found[thread].end());
  return std::move(found[0]);
}

} // namespace pleat
