#include "eval/plan/RunSweep.h"

#include "eval/SharedRuns.h"
#include "eval/kernels/FloatMode.h"
#include "eval/plan/BlockRunner.h"

#include <atomic>

namespace pleat {

SweepOutcome runSweep(const Graph &graph, Sweep sweep, void *output,
                      const Workers &workers) {
  int threads =
      workers.worthFor(*elementCount(sweep.shape) * std::ssize(sweep.streams));
  BlockProgram program(graph, std::move(sweep), threads);
  int64_t total = program.blockCount();
  bool isLarge =
      *elementCount(program.shape) >= kStreamingBytes / program.resultWidth;
  // Long runs, so that threads seldom fault in the same huge page.
  constexpr int64_t kRunsPerThread = 16;
  constexpr int64_t kBlocksBetweenPolls = 32;
  SharedRuns runs(total, divideUp(total, threads * kRunsPerThread),
                  kBlocksBetweenPolls);

  std::atomic<int64_t> rareElements = 0;
  std::vector<std::vector<Finding>> found(threads);
  workers.run(threads, [&](int thread) {
    DefaultFloatMode mode;
    BandBuffers buffers(graph);
    Region destination{static_cast<char *>(output), 0, program.resultWidth};
    BlockRunner runner(graph, program, buffers, destination, isLarge);
    runs.forEach([&](int64_t first, int64_t end) { runner.run(first, end); });
    finishStreaming();
    found[thread] = runner.inspector.takeFindings();
    rareElements += runner.rareElements;
  });
  for (int thread = 1; thread < threads; ++thread)
    found[0].insert(found[0].end(), found[thread].begin(), found[thread].end());
  return {std::move(found[0]), rareElements, total};
}

} // namespace pleat
