// One run of constant folding, for any source.
//
// A source shows it each op that may be constant, in order, and says which
// values the rest of the program uses. It then decides what to store and
// evaluates that. It never touches the source's program: the source writes the
// constants afterwards.
#ifndef PLEAT_EVAL_PARTIAL_FOLDING_H
#define PLEAT_EVAL_PARTIAL_FOLDING_H

#include "eval/partial/Decide.h"
#include "eval/partial/Interpreter.h"

namespace pleat {

/// What is known of one of the source's values.
struct Fact {
  static constexpr uint32_t kNoCandidate = UINT32_MAX;

  PartialValue value;
  uint32_t candidate = kNoCandidate;
  /// It is known only by evaluating a loop, a call or a branch.
  bool needsControlFlow = false;
};
using Facts = absl::InlinedVector<Fact, 1>;

/// An op that was folded, or that has constant operands and was left.
struct OpRecord {
  OpId op = nullptr;
  Facts results;
  /// Set if it was left at once, before anything was decided.
  std::string whyLeft;
  /// Its faults are found only by evaluating a loop, a call or a branch.
  bool needsControlFlow = false;
  /// Its nodes are those from this one up to the next record's.
  NodeId firstNode = 0;
};

struct OpNotice : Notice {
  /// The op that was being folded, of which `origin` may be a part.
  size_t record = 0;
  /// Its place among those that were found.
  size_t order = 0;
};

class Folding {
public:
  enum class Use : uint8_t { RunTimeOp, Returned };

  Folding(const FoldOptions &options, EvaluatorOptions evaluation)
      : values(std::move(evaluation)), options(options),
        interpreter(values, options) {}

  // Reading the source.

  /// Constants with the same `key` are stored once. It may be null.
  Fact addConstant(const Constant &value, const void *key);

  /// Applies an op, which becomes the last of `records`. If it faults or is
  /// past a limit, it is left and its results are blocked. An error says that
  /// it cannot be read, and then nothing is recorded.
  ///
  /// `needsControlFlow` says that only control flow has shown that it runs.
  absl::StatusOr<Facts> addOp(OpId op, std::span<const Fact> operands,
                              size_t resultCount, Reading reading,
                              bool needsControlFlow = false);
  /// Records an op whose one result the source has computed with
  /// `evaluateScalar`, and now needs a candidate for.
  Fact addScalarOp(OpId op, const Fact &result);
  /// Records an op that stays.
  void leave(OpId op, std::span<const Fact> operands, std::string reason);

  void noteUse(const Fact &fact, Use use);
  /// Lets the source correct what storing a value takes, or forbid it.
  Candidate &candidateOf(const Fact &fact) {
    return candidates[fact.candidate];
  }
  /// Evaluates an op's results now, and all that may fault in it.
  bool force(const Facts &results);

  // Deciding and evaluating. An op that turns out to fault stays, which changes
  // what must be stored. So decide again whenever evaluating returns false.

  void decide();
  bool evaluate(ReusableBuffers reusable = {});
  /// Leaves the results that cannot fail for `compute`.
  bool evaluateWhatMayFail();
  /// Evaluates a result with those that share work with it.
  bool compute(const Fact &fact);
  /// Frees a result that `evaluateWhatMayFail` left.
  void release(const Fact &fact);
  /// Looks for wrap-around in the ops that no stored result needed.
  void checkTheRest();

  // The outcome.

  [[nodiscard]] Decision decisionOn(const Fact &fact) const;
  /// Empty if the op is folded. `Reason::NotWritten` gives `notWritten`.
  [[nodiscard]] std::string whyLeft(const OpRecord &record,
                                    std::string_view notWritten = "?") const;
  /// What has been found since the last call, by record. Of an op that fails,
  /// there is one notice.
  std::vector<OpNotice> takeNotices();
  /// A line for each result of each record.
  std::string dump(absl::FunctionRef<std::string(OpId)> nameOf);

  PartialEvaluator values;
  std::vector<OpRecord> records;
  /// The stored constants that the last op added read by itself, by key.
  [[nodiscard]] const std::map<const void *, Constant> &lastLoaded() const {
    return interpreter.loaded;
  }

private:
  uint32_t addCandidate(NodeId node, Candidate candidate);
  void addResults(OpRecord &record, std::span<const Fact> operands,
                  const Routine &routine, const PartialValues &results);
  std::vector<NodeId> checksOf(const OpRecord &record,
                               std::span<const Fact> operands,
                               const PartialValues &results);
  [[nodiscard]] bool expands(NodeId first, NodeId last) const;
  Facts leaveFailed(const OpRecord &record, std::span<const Fact> operands,
                    size_t resultCount, const absl::Status &status);
  [[nodiscard]] Reason obstacleIn(NodeId first, NodeId end) const;
  [[nodiscard]] std::vector<NodeId> pendingResults() const;

  const FoldOptions &options;
  Interpreter interpreter;
  Graph &graph = values.graph;
  std::vector<Candidate> candidates;
  /// The node of each candidate.
  std::vector<NodeId> nodes;
  std::vector<Decision> decisions;
  std::map<const void *, Fact> constants;
  std::vector<OpNotice> notices;
  /// For each result that is left for `compute`, all that share work with it.
  std::map<NodeId, std::shared_ptr<std::vector<NodeId>>> batches;
};

} // namespace pleat

#endif // PLEAT_EVAL_PARTIAL_FOLDING_H
