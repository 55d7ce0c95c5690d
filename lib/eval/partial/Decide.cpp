#include "eval/partial/Decide.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace pleat {
namespace {

/// Sums of sizes up to 2^63 each.
using Bytes = __int128_t;

/// An operand that is this many times smaller than its user counts as small.
constexpr int64_t kSmallOperandRatio = 16;

/// Results that are this many times smaller than the weights that they free are
/// only excerpts of those, however wide they are.
constexpr int64_t kExcerptRatio = 4;

/// A root is an op that the rest of the program uses, and so one to store.
/// Leaving a root makes roots of its operands, so the parts that fit still
/// fold.
///
/// A result grows the program by its size, less that of the stored constants
/// that it frees. If several results come from one weight, their sizes are
/// added up and compared with it. So three slices of a 3 MB weight all fold, as
/// together they replace it. Only where that fails is each judged alone.
class Policy {
public:
  /// `mayWiden` marks the dequantizations that are judged like any other op.
  Policy(std::span<const Candidate> candidates, const FoldOptions &options,
         std::vector<bool> mayWiden)
      : candidates(candidates), options(options), size(candidates.size()),
        mayWiden(std::move(mayWiden)), decisions(size), feedsRunTimeOp(size),
        feedsDequantization(size), workSaved(size), workLeft(size),
        accepted(size) {
    for (uint32_t i = 0; i < size; ++i) {
      feedsRunTimeOp[i] = candidates[i].feedsRunTimeOp;
      feedsDequantization[i] = candidates[i].isDequantizeOperand;
      for (uint32_t operand : candidates[i].operands)
        workSaved[i] = std::max(workSaved[i], workSaved[operand]);
      workSaved[i] += candidates[i].work;
    }
  }

  /// Each round judges only the subgraphs that the one before did not accept.
  std::vector<Decision> run() && {
    reviewRoots([](uint32_t) {});
    if (!acceptSubgraphsThatFit()) {
      // Leave what would be too large even if it alone freed all the constants
      // of its subgraph.
      reviewRoots(
          [&](uint32_t i) { leaveIfTooLarge(i, freed[subgraphOf(i)]); });
      if (!acceptSubgraphsThatFit())
        judgeEachResult();
    }
    for (uint32_t i = 0; i < size; ++i) {
      decisions[i].store = isRoot(i);
      decisions[i].dies = candidates[i].isStored && !isUsedOutside(i);
    }
    return std::move(decisions);
  }

  /// Marks what leads only to excerpts, such as a few rows of a large table.
  std::vector<bool> findExcerpts() && {
    reviewRoots([](uint32_t) {});
    std::vector<Bytes> stored = measureSubgraphs();
    std::vector<bool> excerpts(size);
    for (uint32_t i = 0; i < size; ++i)
      excerpts[i] = needed[i] && kExcerptRatio * stored[subgraphOf(i)] <=
                                     freed[subgraphOf(i)];
    return excerpts;
  }

private:
  [[nodiscard]] bool isUsedOutside(uint32_t i) const {
    return feedsRunTimeOp[i] || candidates[i].isReturned;
  }

  [[nodiscard]] bool isRoot(uint32_t i) const {
    return !candidates[i].isStored && isUsedOutside(i) &&
           decisions[i].left == Reason::None;
  }

  [[nodiscard]] Bytes bytesOf(uint32_t i) const {
    return decisions[i].storesCore ? *candidates[i].coreBytes
                                   : candidates[i].bytes;
  }

  /// Even a few scales stay one for each row, and not one for each element.
  [[nodiscard]] bool isWorthACore(uint32_t i) const {
    return candidates[i].coreBytes &&
           (candidates[i].bytes > kSmallConstantBytes ||
            feedsDequantization[i]);
  }

  /// The first steps of a dequantization may replace their weight, but may not
  /// add to it. Its two halves would, once they are unpacked.
  [[nodiscard]] bool mustNotGrow(uint32_t i) const {
    return feedsDequantization[i] && candidates[i].isAsLargeAsWeight;
  }

  void leave(uint32_t i, Reason reason, Bytes growth = 0) {
    decisions[i] = {false, reason, static_cast<int64_t>(growth)};
    const Candidate &candidate = candidates[i];
    bool isTooLarge = reason == Reason::Growth || reason == Reason::TotalGrowth;
    for (uint32_t operand : candidate.operands) {
      feedsRunTimeOp[operand] = true;
      if (candidate.dequantizes || feedsDequantization[i])
        feedsDequantization[operand] = true;
      bool isSmall =
          candidates[operand].bytes < candidate.bytes / kSmallOperandRatio;
      if ((isTooLarge || workLeft[i] > 0) && !isSmall)
        workLeft[operand] =
            std::max(workLeft[operand], workLeft[i] + candidate.work);
    }
  }

  /// `credit` is the bytes that storing it frees. Returns whether it is left.
  bool leaveIfTooLarge(uint32_t i, Bytes credit) {
    if (bytesOf(i) - credit > options.maxGrowth && isWorthACore(i))
      decisions[i].storesCore = true;
    Bytes growth = bytesOf(i) - credit;
    if (growth > kSmallConstantBytes && mustNotGrow(i))
      leave(i, Reason::Dequantizes, growth);
    else if (growth > options.maxGrowth)
      leave(i, Reason::Growth, growth);
    else if (growth > kSmallConstantBytes && workLeft[i] > workSaved[i])
      leave(i, Reason::SavesLittle, growth);
    return decisions[i].left != Reason::None;
  }

  /// Why a root is left, whatever the growth.
  [[nodiscard]] Reason objectionTo(uint32_t i) const {
    const Candidate &candidate = candidates[i];
    if (candidate.obstacle != Reason::None || !feedsRunTimeOp[i])
      return candidate.obstacle;
    if (candidate.expands)
      return Reason::Expands;
    return candidate.dequantizes && !mayWiden[i] ? Reason::Dequantizes
                                                 : Reason::None;
  }

  /// Visits the roots, users first, and applies the rules that do not depend on
  /// growth. It calls `judge` on each root that passes those.
  template <class Judge>
  void reviewRoots(Judge judge) {
    for (uint32_t i = size; i-- > 0;) {
      // A splat is accepted apart from its users, before it may become a root.
      bool isSettled = accepted[i] && candidates[i].obstacle == Reason::None;
      if (!isRoot(i) || isSettled)
        continue;
      if (Reason reason = objectionTo(i); reason != Reason::None) {
        leave(i, reason);
        continue;
      }
      // A result that is only returned is stored whole, if there is room.
      if (feedsRunTimeOp[i] && isWorthACore(i))
        decisions[i].storesCore = true;
      judge(i);
    }
  }

  /// The one candidate that stands for its subgraph.
  uint32_t subgraphOf(uint32_t i) {
    while (parent[i] != i) {
      parent[i] = parent[parent[i]];
      i = parent[i];
    }
    return i;
  }

  /// Finds what the roots need, and which of that hangs together. A shared
  /// splat ties nothing together.
  void findSubgraphs() {
    needed.assign(size, false);
    parent.resize(size);
    std::iota(parent.begin(), parent.end(), 0);
    for (uint32_t i = size; i-- > 0;) {
      if (accepted[i] || !(needed[i] || isRoot(i)))
        continue;
      needed[i] = true;
      for (uint32_t operand : candidates[i].operands) {
        needed[operand] = true;
        if (candidates[operand].bytes > 0)
          parent[subgraphOf(operand)] = subgraphOf(i);
      }
    }
  }

  [[nodiscard]] bool isFreed(uint32_t i) const {
    return needed[i] && candidates[i].isStored && !isUsedOutside(i);
  }

  /// Fills in `freed`, and returns the bytes that each subgraph would store.
  std::vector<Bytes> measureSubgraphs() {
    findSubgraphs();
    freed.assign(size, 0);
    std::vector<Bytes> stored(size);
    for (uint32_t i = 0; i < size; ++i) {
      if (accepted[i])
        continue;
      if (isFreed(i))
        freed[subgraphOf(i)] += candidates[i].bytes;
      if (isRoot(i))
        stored[subgraphOf(i)] += bytesOf(i);
    }
    return stored;
  }

  /// Returns whether they all fit.
  bool acceptSubgraphsThatFit() {
    std::vector<Bytes> stored = measureSubgraphs();
    std::vector<Bytes> limit(size, options.maxGrowth);
    for (uint32_t i = 0; i < size; ++i)
      if (!accepted[i] && isRoot(i) && mustNotGrow(i))
        limit[subgraphOf(i)] = std::min(options.maxGrowth, kSmallConstantBytes);

    std::vector<bool> fits(size);
    bool allFit = true;
    for (uint32_t i = 0; i < size; ++i) {
      Bytes net = stored[i] - freed[i];
      fits[i] = net <= 0 ||
                (net <= limit[i] && total + net <= options.maxTotalGrowth);
      total += fits[i] ? net : 0;
      allFit &= fits[i];
    }
    for (uint32_t i = 0; i < size; ++i)
      if (needed[i] && fits[subgraphOf(i)])
        accepted[i] = true;
    return allFit;
  }

  /// The stored bytes that each op alone keeps alive: those of the constants
  /// that it post-dominates.
  std::vector<Bytes> exclusiveBytes() {
    std::vector<absl::InlinedVector<uint32_t, 2>> users(size);
    for (uint32_t i = 0; i < size; ++i)
      if (needed[i])
        for (uint32_t operand : candidates[i].operands)
          users[operand].push_back(i);

    // `size` stands for the rest of the program.
    std::vector<uint32_t> dominator(size, size);
    for (uint32_t i = size; i-- > 0;) {
      if (isUsedOutside(i) || users[i].empty() || candidates[i].bytes == 0)
        continue;
      uint32_t common = users[i].front();
      for (uint32_t user : users[i])
        while (common != user) {
          uint32_t &lower = common < user ? common : user;
          lower = dominator[lower];
        }
      dominator[i] = common;
    }

    std::vector<Bytes> bytes(size + 1);
    for (uint32_t i = 0; i < size; ++i) {
      if (isFreed(i))
        bytes[i] += candidates[i].bytes;
      // What dies with an op also dies with the op that dominates it.
      bytes[dominator[i]] += bytes[i];
    }
    return bytes;
  }

  void judgeEachResult() {
    std::vector<Bytes> exclusive = exclusiveBytes();
    reviewRoots([&](uint32_t i) {
      if (leaveIfTooLarge(i, exclusive[i]))
        return;
      Bytes growth = bytesOf(i) - exclusive[i];
      if (growth > 0 && total + growth > options.maxTotalGrowth)
        leave(i, Reason::TotalGrowth, growth);
      else
        total += growth;
    });
  }

  std::span<const Candidate> candidates;
  const FoldOptions &options;
  uint32_t size;
  std::vector<bool> mayWiden;
  std::vector<Decision> decisions;
  std::vector<bool> feedsRunTimeOp;
  std::vector<bool> feedsDequantization;
  /// The most work on any path to a value, which storing it saves.
  std::vector<double> workSaved;
  /// The most work on any path from it to a result that is too large. A small
  /// operand has none.
  std::vector<double> workLeft;
  /// Its subgraph fits, so it is not judged again.
  std::vector<bool> accepted;
  /// It is a root that is not yet accepted, or such a root depends on it.
  std::vector<bool> needed;
  /// A union-find forest, with a tree for each subgraph.
  std::vector<uint32_t> parent;
  /// By subgraph: the bytes of the constants that storing its roots frees.
  std::vector<Bytes> freed;
  /// The growth of the whole program so far.
  Bytes total = 0;
};

} // namespace

std::vector<Decision> decide(std::span<const Candidate> candidates,
                             const FoldOptions &options) {
  std::vector<bool> mayWiden(candidates.size(), true);
  if (std::ranges::any_of(candidates, &Candidate::dequantizes))
    mayWiden = Policy(candidates, options, mayWiden).findExcerpts();
  return Policy(candidates, options, std::move(mayWiden)).run();
}

std::string explain(const Candidate &candidate, const Decision &decision,
                    const FoldOptions &options) {
  switch (decision.left) {
  case Reason::Faults:
    return std::string(kFaults);
  case Reason::PastLimits:
    return std::string(kPastLimits);
  case Reason::DependsOnLeft:
    return std::string(kDependsOnLeft);
  case Reason::Expands:
    return fmt::format("it broadcasts or widens a constant to {} bytes for a "
                       "run-time op, which can read the smaller one",
                       candidate.bytes);
  case Reason::Dequantizes:
    return std::string(kDequantizes);
  case Reason::SavesLittle:
    return fmt::format("its result would add {} bytes, and the costlier ops "
                       "after it are left anyway",
                       decision.growth);
  case Reason::Growth:
    return fmt::format("its result would add {} bytes, and max-growth is {}",
                       decision.growth, options.maxGrowth);
  case Reason::TotalGrowth:
    return fmt::format("its result would add {} bytes, which takes the module "
                       "past max-total-growth of {}",
                       decision.growth, options.maxTotalGrowth);
  case Reason::None:
  case Reason::NotWritten:
    break;
  }
  return "";
}

} // namespace pleat
