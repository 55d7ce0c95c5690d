#include "codegen/Unpack.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

#include <map>

using namespace llvm;

namespace pleat {
namespace {

class Unpacker {
public:
  /// The indices that lead to a field.
  using Path = SmallVector<unsigned, 2>;

  void run(Function &function) {
    SmallVector<ExtractValueInst *> reads;
    for (Instruction &step : instructions(function))
      if (auto *read = dyn_cast<ExtractValueInst>(&step);
          read && !read->getType()->isAggregateType())
        reads.push_back(read);
    for (ExtractValueInst *read : reads)
      read->replaceAllUsesWith(
          fieldOf(read->getAggregateOperand(), Path(read->indices()), read));
    // One phi leads to the next, so recursion could be as deep as the function.
    while (!unfilled.empty())
      fill(unfilled.pop_back_val());
    for (ExtractValueInst *read : reads)
      read->eraseFromParent();
  }

private:
  /// A phi of one field, which stands for a phi of aggregates.
  struct FieldPhi {
    PHINode *field;
    PHINode *whole;
    Path path;
  };

  /// If the field has to be read after all, that is done at `place`.
  Value *fieldOf(Value *aggregate, const Path &path, Instruction *place) {
    while (auto *insert = dyn_cast<InsertValueInst>(aggregate)) {
      if (insert->getIndices() == ArrayRef(path))
        return insert->getInsertedValueOperand();
      if (insert->getInsertedValueOperand()->getType()->isAggregateType())
        break;
      aggregate = insert->getAggregateOperand();
    }
    auto *whole = dyn_cast<PHINode>(aggregate);
    if (!whole)
      return IRBuilder<>(place).CreateExtractValue(aggregate, path);
    PHINode *&field = fields[{whole, path}];
    if (!field) {
      field = PHINode::Create(
          ExtractValueInst::getIndexedType(whole->getType(), path),
          whole->getNumIncomingValues(), "", whole->getIterator());
      unfilled.push_back({field, whole, path});
    }
    return field;
  }

  void fill(const FieldPhi &phi) {
    for (auto [value, block] :
         zip_equal(phi.whole->incoming_values(), phi.whole->blocks())) {
      // Two edges from one block must bring the same value.
      int earlier = phi.field->getBasicBlockIndex(block);
      phi.field->addIncoming(
          earlier >= 0 ? phi.field->getIncomingValue(earlier)
                       : fieldOf(value, phi.path, block->getTerminator()),
          block);
    }
  }

  std::map<std::pair<PHINode *, Path>, PHINode *> fields;
  SmallVector<FieldPhi> unfilled;
};

/// Dead phis may keep each other in use, so it looks for the live ones.
void eraseUnusedAggregates(Function &function) {
  auto buildsAggregate = [](const Value *value) {
    return isa<InsertValueInst, PHINode>(value) &&
           value->getType()->isAggregateType();
  };
  SetVector<Instruction *> live;
  auto markOperands = [&](Instruction &user) {
    for (Value *operand : user.operands())
      if (buildsAggregate(operand))
        live.insert(cast<Instruction>(operand));
  };
  for (Instruction &step : instructions(function))
    if (!buildsAggregate(&step))
      markOperands(step);
  // The list grows as it is read.
  size_t next = 0;
  while (next < live.size())
    markOperands(*live[next++]);

  for (Instruction &step : make_early_inc_range(instructions(function))) {
    if (!buildsAggregate(&step) || live.contains(&step))
      continue;
    step.replaceAllUsesWith(PoisonValue::get(step.getType()));
    step.eraseFromParent();
  }
}

} // namespace

void unpackAggregates(Function &function) {
  Unpacker().run(function);
  eraseUnusedAggregates(function);
}

} // namespace pleat
