#include "eval/plan/RunSweep.h"

#include "eval/Memory.h"
#include "eval/kernels/Direct.h"
#include "eval/kernels/FloatMode.h"
#include "eval/plan/BlockProgram.h"
#include "eval/plan/Inspector.h"
#include "semantics/machines/Native.h"

#include <atomic>

namespace pleat {
namespace {

/// How many bytes ahead of a strip memory is fetched.
constexpr uintptr_t kFetchAhead = 4096;

int64_t divideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }

/// One thread's registers.
class BlockRunner {
public:
  BlockRunner(const Graph &graph, const BlockProgram &program, void *output)
      : inspector(graph), graph(graph), program(program),
        output(static_cast<char *>(output)),
        isInPlace(std::ranges::any_of(program.loads,
                                      [&](const BlockProgram::Load &load) {
                                        return graph[load.node].data == output;
                                      })),
        isStreamed(!isInPlace && *elementCount(program.shape) >=
                                     kStreamingBytes / program.resultWidth),
        registers(program.registerCount), inputs(program.loads.size()),
        // The padding keeps the first strips out of each other's cache sets.
        linesPerRegister(1 +
                         divideUp((program.blockRows * program.blockColumns +
                                   program.stripElements) *
                                      program.registerWidth,
                                  kCacheLine)),
        scratch(new Line[linesPerRegister * program.registerCount]),
        origin(program.shape.size()) {
    for (size_t i = 0; i < registers.size(); ++i)
      registers[i] = home(i);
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
    for (size_t i = 0; i < inputs.size(); ++i)
      load(program.loads[i], inputs[i]);

    if (!program.destination)
      return forEachStrip([&] { computeStrip(); });
    if (program.precondition)
      return forEachStrip([&] { checkStrip(); });
    auto [start, tile] = placeOf(*program.destination);
    char *target = output + start * program.resultWidth;
    if (tile.isContiguous())
      forEachStrip([&] { writeStrip(target + first * program.resultWidth); });
    else
      writeTile(tile, target);
  }

  Inspector inspector;
  int64_t rareElements = 0;

private:
  struct alignas(kCacheLine) Line {
    std::array<char, kCacheLine> bytes;
  };

  /// Where a load's block is.
  struct Input {
    Place place;
    const char *data = nullptr;
    /// The bytes from one element to the next; 0 if they are all the same.
    int64_t step = 0;
    bool isInMemory = false;
  };

  char *home(size_t index) {
    return reinterpret_cast<char *>(&scratch[index * linesPerRegister]);
  }

  [[nodiscard]] Place placeOf(const Access &access) const {
    const int64_t *strides = access.strides.data();
    size_t rank = origin.size();
    int64_t start = access.offset;
    for (size_t axis = 0; axis < rank; ++axis)
      start += origin[axis] * strides[axis];
    return {start, {rows, columns, strides[rank - 2], strides[rank - 1]}};
  }

  void load(const BlockProgram::Load &load, Input &input) {
    Place place = placeOf(load.access);
    if (place == input.place)
      return;
    const Node &node = graph[load.node];
    int64_t width = byteWidth(node.type);
    char *packed = home(load.result);
    input = {place, packed, width};
    const auto &[start, tile] = place;
    if (!node.splat && !node.data) {
      auto *values = reinterpret_cast<int64_t *>(packed); // An iota.
      for (int64_t row = 0; row < rows; ++row)
        for (int64_t column = 0; column < columns; ++column)
          *values++ = start + row * tile.rowStride + column * tile.columnStride;
      return;
    }
    const char *source =
        node.splat ? reinterpret_cast<const char *>(&node.splat->bits)
                   : static_cast<const char *>(node.data) + start * width;
    if (node.splat || tile.isUniform()) {
      input.step = 0;
      int64_t needed =
          program.computes.empty() ? rows * columns : program.stripElements;
      packTile({1, needed, 0, 0}, width, source, packed);
    } else if (tile.isContiguous()) {
      input.data = source;
      input.isInMemory = true;
    } else {
      packTile(tile, width, source, packed);
    }
  }

  template <class Body>
  void forEachStrip(Body body) {
    for (first = 0; first < rows * columns; first += count) {
      count = std::min(program.stripElements, rows * columns - first);
      for (size_t i = 0; i < inputs.size(); ++i) {
        const Input &input = inputs[i];
        const char *data = input.data + first * input.step;
        registers[program.loads[i].result] = const_cast<char *>(data);
        if (input.isInMemory)
          prefetch(reinterpret_cast<uintptr_t>(data) + kFetchAhead,
                   count * input.step);
      }
      body();
    }
  }

  void writeStrip(char *target) {
    if (!program.computes.empty())
      registers[program.result] =
          isInPlace || isStreamed ? home(program.result) : target;
    computeStrip();
    if (registers[program.result] != target)
      copyOut(target, registers[program.result], count);
  }

  void checkStrip() {
    computeStrip();
    const auto *isBroken = static_cast<char *>(registers[program.result]);
    if (std::count(isBroken, isBroken + count, 0) != count)
      inspector.inspect({*program.precondition,
                         placeOf(*program.destination),
                         first,
                         count,
                         {},
                         isBroken},
                        /*seeksFailure=*/true);
  }

  /// Gathers the strips first, as a strip may end within a row.
  void writeTile(const Tile &tile, char *target) {
    int64_t width = program.resultWidth;
    char *packed = home(program.result);
    if (program.computes.empty()) {
      packed = const_cast<char *>(inputs.front().data);
    } else {
      forEachStrip([&] {
        registers[program.result] = packed + first * width;
        computeStrip();
      });
    }
    if (tile.columnStride != 1)
      return unpackTile(tile, width, packed, target);
    for (int64_t row = 0; row < rows; ++row)
      copyOut(target + row * tile.rowStride * width,
              packed + row * columns * width, columns);
  }

  void copyOut(void *target, const void *values, int64_t elements) const {
    if (isStreamed)
      copyStreaming(target, values, elements * program.resultWidth);
    else
      std::memcpy(target, values, elements * program.resultWidth);
  }

  [[nodiscard]] std::array<const void *, kMaxArity>
  arraysOf(const std::array<BlockProgram::Register, kMaxArity> &in) const {
    return {registers[in[0]], registers[in[1]], registers[in[2]]};
  }

  void compute(const BlockProgram::Compute &op) {
    unsigned flags = 0;
    for (const auto &[kernel, operands, result] : op.calls)
      flags = (flags & ~kNonFiniteFlag) |
              kernel(arraysOf(operands).data(), registers[result], count);
    if ((flags & kRareFlag) != 0)
      rareElements += count;
    if ((flags & ~kRareFlag) == 0)
      return;
    void *result = registers[op.calls.back().result];
    Strip strip{op.node, placeOf(op.access),    first,
                count,   arraysOf(op.operands), result};
    const Elementwise &x = *graph[op.node].as<Elementwise>();
    bool faults = (flags & kFaultFlags) != 0;
    if (!faults || x.wrapsAfterWarning)
      inspector.inspect(strip, /*seeksFailure=*/false);
    if (faults && x.wrapsAfterWarning)
      faults = evaluateArrays(x.wrapping(),
                              std::span(strip.operands).first(x.op.arity()),
                              result, count);
    if (faults)
      inspector.inspect(strip, /*seeksFailure=*/true);
  }

  /// False if the ops must run one by one, to learn which was not finite.
  bool computeAsChain(std::span<const BlockProgram::Compute> ops) {
    return ops.size() > 1 && count >= kMinChainElements &&
           chainKernel(registers[ops.front().operands[0]], ops.front().chain,
                       registers.data(),
                       registers[ops.back().calls.back().result], count);
  }

  void computeStrip() {
    for (std::span left = program.computes; !left.empty();) {
      std::span ops = left.first(std::max<size_t>(left[0].chain.size(), 1));
      left = left.subspan(ops.size());
      if (!computeAsChain(ops))
        for (const BlockProgram::Compute &op : ops)
          compute(op);
    }
  }

  const Graph &graph;
  const BlockProgram &program;
  ChainKernel chainKernel = findChainKernel(bestInstructionSet());
  char *output;
  /// The output is also an input, which a kernel may have to read twice.
  bool isInPlace;
  bool isStreamed;
  /// Each register's current strip.
  std::vector<void *> registers;
  std::vector<Input> inputs;
  int64_t linesPerRegister;
  std::unique_ptr<Line[]> scratch;

  // The current block, and the current strip of it.
  Shape origin;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t first = 0;
  int64_t count = 0;
};

void advance(Shape &index, const Shape &shape) {
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (++index[axis] < shape[axis])
      return;
    index[axis] = 0;
  }
}

} // namespace

SweepOutcome runSweep(const Graph &graph, Sweep sweep, void *output,
                      const Workers &workers) {
  int threads =
      workers.worthFor(*elementCount(sweep.shape) * std::ssize(sweep.streams));
  BlockProgram program(graph, std::move(sweep), threads);
  Shape blocks = program.shape;
  blocks.back() = divideUp(blocks.back(), program.blockColumns);
  blocks.end()[-2] = divideUp(blocks.end()[-2], program.blockRows);
  int64_t total = *elementCount(blocks);
  // Long runs, so that threads seldom fault in the same huge page.
  constexpr int64_t kRunsPerThread = 16;
  int64_t run = divideUp(total, threads * kRunsPerThread);

  std::atomic<int64_t> next = 0;
  std::atomic<int64_t> rareElements = 0;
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
    found[thread] = runner.inspector.takeFindings();
    rareElements += runner.rareElements;
  });
  for (int thread = 1; thread < threads; ++thread)
    found[0].insert(found[0].end(), found[thread].begin(), found[thread].end());
  return {std::move(found[0]), rareElements, total};
}

} // namespace pleat
