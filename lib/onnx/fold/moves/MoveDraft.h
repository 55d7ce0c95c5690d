// Drafts the nodes that move a narrow weight.
#ifndef PLEAT_ONNX_FOLD_MOVES_MOVEDRAFT_H
#define PLEAT_ONNX_FOLD_MOVES_MOVEDRAFT_H

#include "onnx/fold/moves/MovedOperands.h"
#include "onnx/graph/Draft.h"

namespace pleat::onnx {

/// Whether two nodes do the same to operands of the same types, apart from how
/// their scales are laid out.
bool areAlike(const Node &a, const Node &b);

class MoveDraft : public Draft {
public:
  using Draft::Draft;

  Value &addValueLike(const Value &source);
  /// A scalar.
  Value *addZero(DataType type);
  /// Returns `x` if that has the shape.
  Value *addReshape(Value *x, const Ints &shape);
  /// For any move but a reshape.
  Value *addMove(Pieces inputs, const Move &move);
  /// Repeats each element of `x` over its block of a tensor of this shape.
  Value *addSpread(Value *x, const Ints &shape);
  /// A node like `original`, whose scales have this form if it has any.
  void addCopy(const Node &original, std::vector<Value *> inputs, Value &output,
               const OperandForm &scales);

private:
  /// Returns the result of a node, which has this shape.
  Value *addStep(const char *opType, std::vector<Value *> inputs,
                 const Ints &shape);
  Value *addSlice(Value *x, const Move &move);
};

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FOLD_MOVES_MOVEDRAFT_H
