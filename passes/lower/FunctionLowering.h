// Builds the lowered form of one function, in one walk over its ops.
#ifndef PLEAT_PASSES_LOWER_FUNCTIONLOWERING_H
#define PLEAT_PASSES_LOWER_FUNCTIONLOWERING_H

#include "dialect/SmallValues.h"
#include "passes/lower/Fusion.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace pleat {

/// The type of a value or of a function after lowering. See Abi.h.
mlir::Type loweredTypeOf(mlir::Type type);
mlir::FunctionType loweredTypeOf(mlir::func::FuncOp function);

class FunctionLowering {
public:
  /// `target` has the lowered type, and an empty entry block.
  FunctionLowering(mlir::func::FuncOp source, mlir::func::FuncOp target,
                   Globals &globals, const LowerOptions &options)
      : source(source), emit(target, globals, options), values(emit, source) {}

  /// Emits an error at the first op that it cannot lower.
  mlir::LogicalResult run();

private:
  using Operation = mlir::Operation;
  using Value = mlir::Value;
  using ValueList = llvm::SmallVector<Value>;

  // Blocks, calls and control flow.
  void lowerBlock(mlir::Block &block,
                  llvm::function_ref<void(Operation *)> lowerTerminator);
  void lowerOp(Operation *op, Fusion &fusion);
  void lowerReturn(Operation *op);
  void lowerCall(mlir::func::CallOp call, mlir::func::FuncOp callee);
  void lowerBranches(Operation *op);
  void lowerFor(mlir::scf::ForOp loop);
  void lowerWhile(mlir::scf::WhileOp loop);
  /// The values that cross an edge, then the status. Tensors cross as memory
  /// that the other side owns.
  ValueList send(Operation *user, mlir::ValueRange sent);
  void receive(mlir::ValueRange originals, mlir::ValueRange received);
  void bind(Value original, Value lowered, Buffer::Owner owner);
  Value scalarOf(Value original);
  Condition conditionOf(Value original);
  /// Reports the first failure. Later ops are skipped.
  void refuse(Operation *op, const llvm::Twine &reason);

  // Pleat's own ops, and constants.
  void lowerConstant(Operation *op, mlir::TypedAttr attribute);
  void lowerCustom(CustomOp op);
  View lowerLayoutOp(Operation *op);
  View lowerSlice(SliceOp op);
  View lowerConcat(Operation *op, int64_t axis);
  View fromElements(Value result, const Indices &sizes,
                    const Symbols &elements);
  Indices readList(Value list, int64_t length);
  Indices requestedSizes(Operation *op, Value shape);
  void defineResult(Operation *op, View view);

  // The `tensor` dialect.
  std::optional<View> lowerTensorOp(Operation *op);
  Indices indicesOf(llvm::ArrayRef<mlir::OpFoldResult> mixed);
  Indices sizesOf(mlir::Type type, mlir::ValueRange dynamicSizes);
  Indices checkedIndex(const Indices &sizes, mlir::ValueRange index);
  View checkedWindow(View view, mlir::OffsetSizeAndStrideOpInterface op);
  /// The value itself if nothing else can see it change, or else a copy.
  View writable(Operation *user, Value value);
  View generate(Value result, const Indices &sizes, mlir::Block &body);
  View lowerPad(mlir::tensor::PadOp op);

  // Other dialects.
  void lowerLinalg(mlir::linalg::LinalgOp op);
  void lowerExtentCheck(mlir::cf::AssertOp check);
  void lowerOpaque(Operation *op);
  /// What an op gives when a fault has made the code skip it.
  Value placeholder(mlir::Type type);

  mlir::func::FuncOp source;
  Emitter emit;
  Values values;
  KnownExtents extents;
  SmallValues smallValues;
  /// Values of types that the dialect does not have.
  llvm::DenseMap<Value, Value> foreign;
  bool hasFailed = false;
};

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_FUNCTIONLOWERING_H
