#include "pleat/Growth.h"

#include "eval/partial/Decide.h"
#include "semantics/Errors.h"

namespace pleat {

absl::StatusOr<std::vector<StorageChoice>>
chooseStorage(absl::Span<const ConstantFacts> constants,
              const FoldOptions &options) {
  std::vector<Candidate> candidates;
  for (const ConstantFacts &facts : constants) {
    if (facts.bytes < 0)
      return invalid("constant {} has a negative size", candidates.size());
    for (size_t operand : facts.operands)
      if (operand >= candidates.size())
        return invalid("constant {} comes before its operand {}",
                       candidates.size(), operand);
    candidates.push_back(
        {.operands = {facts.operands.begin(), facts.operands.end()},
         .bytes = facts.bytes,
         .isStored = facts.isStored,
         .isReturned = facts.isReturned,
         .feedsRunTimeOp = facts.feedsRunTimeOp,
         .expands = facts.expands});
  }
  std::vector<StorageChoice> choices;
  for (const Decision &decision : decide(candidates, options))
    choices.push_back({decision.store,
                       explain(candidates[choices.size()], decision, options)});
  return choices;
}

} // namespace pleat
