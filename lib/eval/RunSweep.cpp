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
        scratch(new Line[linesPerRegister * program.registerCount]) {
    for (size_t i = 0; i < registers.size(); ++i)
      registers[i] = home(i);
  }

  /// Runs the block with this index among all blocks.
  void run(const Shape &block) {
    size_t rowAxis = block.size() - 2;
    origin = block;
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
    int64_t width =
        byteWidth(graph[program.computes.empty() ? program.loads.back().node
                                                 : program.computes.back().node]
                      .type);
    char *target = output + place.start * width;
    if (!program.computes.empty())
      registers[program.result] =
          place.tile.isContiguous() ? target : home(program.result);
    if (place.tile.isContiguous())
      expectNext(target, width);
    computeAll();
    if (registers[program.result] != target)
      unpackTile(place.tile, width, registers[program.result], target);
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

  /// Notes that the next block most likely goes on where this one ends.
  void expectNext(const char *block, int64_t width) {
    int64_t bytes = rows * columns * width;
    ahead.emplace_back(
        reinterpret_cast<uintptr_t>(block) + bytes,
        divideUp(bytes,
                 sizeof(Line) * std::max<size_t>(program.computes.size(), 1)));
  }

  /// Fetches one op's share of the next block. Otherwise the first op would
  /// wait for memory, and memory would then wait for the other ops.
  void prefetchShare() {
    for (auto &[address, lines] : ahead)
      for (int64_t line = 0; line < lines; ++line, address += sizeof(Line))
        __builtin_prefetch(reinterpret_cast<const void *>(address), 0, 2);
  }

  void computeAll() {
    for (const BlockProgram::Compute &compute : program.computes) {
      prefetchShare();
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
          suspects[i] &= isNonFinite(value) != finite;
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
  char *output;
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
  constexpr int64_t kRunsPerThread = 8;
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
    for (auto &[key, finding] : runner.findings)
      found[thread].push_back(std::move(finding));
  });
  for (int thread = 1; thread < threads; ++thread)
    found[0].insert(found[0].end(), found[thread].begin(), found[thread].end());
  return std::move(found[0]);
}

} // namespace pleat
