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
#include "eval/partial/Weights.h"

namespace pleat {

/// What is known of one of the source's values.
struct Fact {
  static constexpr uint32_t kNoCandidate = UINT32_MAX;

  PartialValue value;
  uint32_t candidate = kNoCandidate;
  /// It is known only by evaluating a loop, a call or a branch.
  bool needsControlFlow = false;
  /// It is a stored weight in a wider type, or follows a `dequantize` of one.
  bool isDequantized = false;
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
  /// It was left at once, as a `dequantize` of a weight or as a user of one.
  bool followsDequantize = false;
  /// Its results and their nodes are those of an earlier record.
  bool isRepeat = false;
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
  /// Records an op whose one result the source has computed itself, with
  /// `evaluateScalar`. Returns that result with a candidate.
  Fact addScalarOp(OpId op, const Fact &result);
  /// Records an op that gives the `results` of an earlier one, so that they are
  /// computed and counted once. It declines if they may fault, as each op
  /// reports its own faults.
  bool addRepeat(OpId op, const Facts &results);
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
  /// Evaluates only the results that may fail. The others stay pending until
  /// `compute` asks for them, so that a source can write one at a time.
  bool evaluateWhatMayFail();
  /// Evaluates a result with those that share work with it.
  bool compute(const Fact &fact);
  /// The same for its core, where the decision is to store that.
  bool computeCore(const Fact &fact);
  /// Frees a result that `evaluateWhatMayFail` left.
  void release(const Fact &fact);
  /// Whether an op that was not left at once is sure to have its results. If it
  /// can fault, it is run to find out, but nothing is stored.
  bool succeeds(const OpRecord &record);
  /// Looks for wrap-around in the ops that no stored result needed.
  void checkTheRest();

  // The outcome.

  [[nodiscard]] Decision decisionOn(const Fact &fact) const;
  /// What is to be written for a stored result: its value, or its core.
  [[nodiscard]] PartialValue storedValueOf(const Fact &fact) const;
  /// The shape to which a stored core is broadcast. If the result repeats in
  /// blocks, it has more axes than that, and a reshape must follow.
  [[nodiscard]] const Shape &spreadShapeOf(const Fact &fact) const {
    return graph[provenances[fact.candidate].spread].shape;
  }
  /// Empty if the op is folded. `Reason::NotWritten` gives `notWritten`.
  [[nodiscard]] std::string whyLeft(const OpRecord &record,
                                    std::string_view notWritten = "?") const;
  /// Whether the op is left because it, or one before it, widens or spreads a
  /// constant.
  [[nodiscard]] bool isLeftDequantization(const OpRecord &record) const;
  /// What has been found since the last call, by record. Of an op that fails,
  /// there is one notice.
  std::vector<OpNotice> takeNotices();
  /// A line for each result of each record.
  std::string dump(absl::FunctionRef<std::string(OpId)> nameOf);

  PartialEvaluator values;
  std::vector<OpRecord> records;
  /// Whether any fact `isDequantized`.
  bool hasDequantized = false;
  /// The stored constants that the last op added read by itself, by key.
  [[nodiscard]] const std::map<const void *, Constant> &lastLoaded() const {
    return interpreter.loaded;
  }

private:
  /// Where the value of a candidate comes from.
  struct Provenance {
    NodeId node = 0;
    /// For a candidate that has `coreBytes`: its core, and the broadcast of
    /// that.
    NodeId core = 0;
    NodeId spread = 0;
    Weight weight;
  };

  uint32_t addCandidate(NodeId node, Candidate candidate);
  /// Fills in the candidate of a result, whose op's nodes start at `first`.
  void classify(Fact &result, NodeId first, bool hasControlFlow);
  /// Finds the weight behind it, and returns whether it is wider than that.
  bool followWeight(const Fact &result, NodeId first, TensorSize size);
  /// Whether it only broadcasts or widens an operand.
  bool onlyExpands(const Fact &result, NodeId first);
  [[nodiscard]] NodeId storedNodeOf(uint32_t candidate) const;
  bool computeWithBatch(PartialValue value);
  void addResults(OpRecord &record, std::span<const Fact> operands,
                  const Routine &routine, const PartialValues &results);
  std::vector<NodeId> checksOf(const OpRecord &record,
                               std::span<const Fact> operands,
                               const PartialValues &results);
  /// The results of the op that has just been left.
  Facts blockedResults(std::span<const Fact> operands, size_t count,
                       bool followsDequantize);
  Facts leaveFailed(const OpRecord &record, std::span<const Fact> operands,
                    size_t resultCount, const absl::Status &status);
  /// Moves the interpreter's notices to the record that is added next.
  void adoptNotices();
  [[nodiscard]] bool anyFailed(const Facts &results) const;
  /// Why an op with these nodes has no value.
  [[nodiscard]] Reason obstacleIn(NodeId first, NodeId end) const;
  [[nodiscard]] std::vector<NodeId> pendingResults() const;

  const FoldOptions &options;
  Interpreter interpreter;
  Graph &graph = values.graph;
  std::vector<Candidate> candidates;
  std::vector<Provenance> provenances;
  std::vector<Decision> decisions;
  std::map<const void *, Fact> constants;
  std::vector<OpNotice> notices;
  /// For each result that is left for `compute`, all that share work with it.
  std::map<NodeId, std::shared_ptr<std::vector<NodeId>>> batches;
};

} // namespace pleat

#endif // PLEAT_EVAL_PARTIAL_FOLDING_H
