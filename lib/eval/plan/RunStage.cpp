#include "eval/plan/RunStage.h"

#include "eval/SharedRuns.h"
#include "eval/graph/Work.h"
#include "eval/kernels/FloatMode.h"
#include "eval/plan/BlockRunner.h"
#include "eval/plan/RunRows.h"
#include "semantics/formulas/Order.h"

#include <atomic>
#include <mutex>

namespace pleat {
namespace {

/// A band of the widest tensor. A few of these fit a second-level cache.
constexpr int64_t kBandBytes = int64_t{128} << 10;
/// For a kernel that is faster on more rows.
constexpr int64_t kMaxBandBytes = int64_t{2} << 20;
/// A product copies its right factor once for each band, which this many rows
/// pay for.
constexpr int64_t kProductRows = 128;
/// Threads share columns only in pieces of whole cache lines.
constexpr int64_t kColumnGrain = 64;
/// Long runs of bands, so that threads seldom fault in the same huge page.
constexpr int64_t kBandRunsPerThread = 16;

/// How a stage is cut. Its positions are the indices over `axes`, and a band is
/// up to `height` neighbours along the last of them.
struct Bands {
  Shape axes;
  int64_t height = 1;
  /// A lone task with too few bands for the threads is also cut by columns.
  int64_t columnParts = 1;

  [[nodiscard]] int64_t positions() const { return *elementCount(axes); }
  [[nodiscard]] int64_t extent() const {
    return axes.empty() ? 1 : axes.back();
  }
  [[nodiscard]] int64_t perLine() const { return divideUp(extent(), height); }
  [[nodiscard]] int64_t count() const {
    return positions() / extent() * perLine();
  }
};

/// How many rows of pieces a kernel needs in one call to run at full speed.
int64_t rowsWanted(const Node &node, const Pieces &pieces) {
  if (node.as<MatmulNode>())
    return std::min(kProductRows, pieces.inputPerRow);
  return node.as<RowNode>()->op.kind == RowOp::Kind::Sort
             ? formula::kRowsSortedTogether
             : 1;
}

/// How many positions over the stage's band axes a band should have.
int64_t positionsPerBand(const Graph &graph, std::span<const Task> stage) {
  int64_t positions = *elementCount(stage.back().bandAxes);
  int64_t widest = 1;
  int64_t wanted = 1;
  for (const Task &task : stage) {
    const Node &node = graph[task.node];
    widest = std::max(widest, node.denseBytes() / positions);
    if (!node.worksOnRows())
      continue;
    Pieces pieces = piecesOf(graph, node);
    int64_t rows = pieces.rows / positions;
    widest = std::max(widest, rows * pieces.inputPerRow *
                                  byteWidth(graph[node.operands[0]].type));
    wanted = std::max(wanted, rowsWanted(node, pieces) / rows);
  }
  return std::max({int64_t{1}, kBandBytes / widest,
                   std::min(wanted, kMaxBandBytes / widest)});
}

Bands cutIntoBands(const Graph &graph, std::span<const Task> stage,
                   int threads) {
  Bands bands{stage.back().bandAxes};
  int64_t height = std::min(positionsPerBand(graph, stage),
                            divideUp(bands.positions(), threads));
  // A band that would take a whole axis takes several of the axis before it.
  while (bands.axes.size() > 1 && height >= bands.extent()) {
    height /= bands.extent();
    bands.axes.pop_back();
  }
  bands.height = std::min(height, bands.extent());
  if (stage.size() == 1 && bands.count() < threads)
    bands.columnParts = divideUp(threads, bands.count());
  return bands;
}

/// A task's sweep for a band of the full height, and for the last of a line.
using BandPrograms = std::vector<BlockProgram>;

/// A sweep need not fetch what an earlier task of its stage has left in the
/// cache. If that came from memory, it fetches the next band of it instead,
/// while it computes. So the earlier task will not wait for memory either.
void planFetching(const Graph &graph, std::span<const Task> earlier,
                  const Bands &bands, BlockProgram &program) {
  for (BlockProgram::Load &load : program.loads) {
    auto readsIt = [&](const Task &task) {
      return std::ranges::count(inputsOf(graph, task), load.node) != 0;
    };
    if (std::ranges::count(earlier, load.node, &Task::node) != 0) {
      load.fetchAhead = 0;
    } else if (std::ranges::any_of(earlier, readsIt)) {
      int64_t stride = load.access.strides[program.bandRank - 1];
      load.fetchAhead =
          bands.height * stride * byteWidth(graph[load.node].type);
    }
  }
}

/// One thread's buffers and registers.
class BandRunner {
public:
  BandRunner(const Graph &graph, std::span<const Task> stage,
             const Bands &bands, std::span<const BandPrograms> programs)
      : graph(graph), stage(stage), bands(bands), programs(programs),
        buffers(graph), sweeps(stage.size()) {
    for (size_t i = 0; i < stage.size(); ++i) {
      const Task &task = stage[i];
      const Node &node = graph[task.node];
      Region region = buffers.regionOf(task.node);
      if (task.isHeldInBands())
        region.data = allocate(node, bands.height * perPosition(node));
      outputs.push_back(&buffers.add(task.node, region));
      bool mayStream = !task.continuesStage && !task.overwrites &&
                       node.denseBytes() >= kStreamingBytes;
      for (const BlockProgram &program : programs[i])
        sweeps[i].emplace_back(graph, program, buffers, *outputs[i], mayStream);
    }
    spellOutSplats();
  }

  void run(int64_t item) {
    int64_t band = item / bands.columnParts;
    int64_t start = band % bands.perLine() * bands.height;
    int64_t height = std::min(bands.height, bands.extent() - start);
    int64_t position = band / bands.perLine() * bands.extent() + start;
    Shape index = indexAt(position, bands.axes);
    for (size_t i = 0; i < stage.size(); ++i) {
      const Task &task = stage[i];
      if (task.isHeldInBands())
        outputs[i]->first = position * perPosition(graph[task.node]);
      if (task.sweeps.empty()) {
        runKernel(task.node, position, height, item % bands.columnParts);
        continue;
      }
      size_t version = height == bands.height ? 0 : 1;
      int64_t blocks = programs[i][version].blockCount();
      sweeps[i][version].enterBand(index);
      sweeps[i][version].run(0, blocks);
      blocksRun += blocks;
    }
  }

  void addTo(SweepOutcome &outcome) {
    outcome.blocks += blocksRun;
    std::ranges::move(overflows, std::back_inserter(outcome.findings));
    for (std::deque<BlockRunner> &versions : sweeps) {
      for (BlockRunner &runner : versions) {
        outcome.rareElements += runner.rareElements;
        std::ranges::move(runner.inspector.takeFindings(),
                          std::back_inserter(outcome.findings));
      }
    }
  }

  bool hasMemory = true;

private:
  [[nodiscard]] int64_t perPosition(const Node &node) const {
    return node.count / bands.positions();
  }

  char *allocate(const Node &node, int64_t elements) {
    memory.push_back(allocateShared(elements * byteWidth(node.type)));
    hasMemory &= memory.back() != nullptr;
    return static_cast<char *>(memory.back().get());
  }

  /// Kernels read memory, so each splat gets as much as any of them reads.
  void spellOutSplats() {
    std::map<NodeId, int64_t> needed;
    auto need = [&](NodeId id, int64_t elements) {
      if (graph[id].splat)
        needed[id] = std::max(needed[id], elements);
    };
    for (const Task &task : stage) {
      const Node &node = graph[task.node];
      if (!node.worksOnRows())
        continue;
      Pieces pieces = piecesOf(graph, node);
      int64_t rows = pieces.rows / bands.positions() * bands.height;
      need(node.operands[0], rows * pieces.inputPerRow);
      if (node.as<MatmulNode>())
        need(node.operands[1], pieces.inputPerRow * pieces.columns);
    }
    for (auto [id, elements] : needed) {
      const Node &splat = graph[id];
      Region region{allocate(splat, elements), 0, byteWidth(splat.type)};
      if (region.data)
        packTile({1, elements, 0, 0}, region.width, &splat.splat->bits,
                 region.data);
      buffers.add(id, region);
    }
  }

  void runKernel(NodeId id, int64_t position, int64_t height, int64_t part) {
    Pieces pieces = piecesOf(graph, graph[id]);
    int64_t rows = pieces.rows / bands.positions();
    int64_t share = kColumnGrain *
                    divideUp(pieces.columns, kColumnGrain * bands.columnParts);
    int64_t columns = std::min(share, pieces.columns - part * share);
    if (columns <= 0)
      return;
    std::optional<Finding> overflow =
        runRows(graph, id, buffers,
                {position * rows, height * rows, part * share, columns});
    if (overflow)
      overflows.push_back(*std::move(overflow));
  }

  const Graph &graph;
  std::span<const Task> stage;
  const Bands &bands;
  std::span<const BandPrograms> programs;
  BandBuffers buffers;
  std::vector<std::shared_ptr<void>> memory;
  std::vector<Region *> outputs;
  std::vector<std::deque<BlockRunner>> sweeps;
  std::vector<Finding> overflows;
  int64_t blocksRun = 0;
};

} // namespace

std::optional<SweepOutcome> runStage(const Graph &graph,
                                     std::span<const Task> stage,
                                     const Workers &workers) {
  int64_t work = 0;
  for (const Task &task : stage)
    work += workOf(graph, task);
  int threads = workers.worthFor(work);
  Bands bands = cutIntoBands(graph, stage, threads);
  std::vector<BandPrograms> programs(stage.size());
  for (size_t i = 0; i < stage.size(); ++i) {
    for (int64_t height : {bands.height, bands.extent() % bands.height}) {
      if (height == 0 || stage[i].sweeps.empty())
        continue;
      programs[i].emplace_back(graph, stage[i].sweeps.front(), threads,
                               bands.axes.size(), height);
      planFetching(graph, stage.first(i), bands, programs[i].back());
    }
  }

  int64_t total = bands.count() * bands.columnParts;
  threads = static_cast<int>(std::min<int64_t>(threads, total));
  SharedRuns runs(total, divideUp(total, threads * kBandRunsPerThread),
                  /*betweenPolls=*/1);
  std::mutex outcomeMutex;
  SweepOutcome outcome;
  workers.run(threads, [&](int) {
    DefaultFloatMode mode;
    BandRunner runner(graph, stage, bands, programs);
    if (!runner.hasMemory)
      return;
    runs.forEach([&](int64_t item, int64_t) { runner.run(item); });
    finishStreaming();
    std::scoped_lock lock(outcomeMutex);
    runner.addTo(outcome);
  });
  // One thread with memory is enough to do all the bands.
  if (!runs.areTaken())
    return std::nullopt;
  return outcome;
}

} // namespace pleat
