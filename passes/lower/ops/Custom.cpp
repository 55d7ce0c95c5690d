// Calls to custom kernels. See CustomAbi.h.
#include "passes/lower/CustomAbi.h"
#include "passes/lower/emit/Elements.h"
#include "passes/lower/ops/Lowerings.h"

using namespace mlir;

namespace pleat {
namespace {

/// Lists the op in the module, and calls it. Returns whether it failed.
Condition emitCall(LoweringContext &cx, CustomOp op, Value frame) {
  SmallVector<Attribute> &calls = cx.emit.globals.customCalls;
  SmallVector<Value> arguments = cx.emit.valuesOf(
      {Index(std::ssize(calls)).rep, addressOf(cx.emit, frame).rep,
       addressOf(cx.emit, cx.emit.function.getArguments().back()).rep});
  calls.push_back(cx.emit.getArrayAttr(
      {op.getKernelAttr(),
       op.getConfig().value_or(cx.emit.getDictionaryAttr({})),
       TypeAttr::get(
           cx.emit.getFunctionType(op.getOperandTypes(), op.getResultTypes())),
       LocationAttr(op.getLoc())}));

  func::FuncOp callee = cx.emit.globals.declare(
      kCallCustom, cx.emit.getFunctionType(ValueRange(arguments).getTypes(),
                                           cx.emit.getI32Type()));
  Value failed = func::CallOp::create(cx.emit, callee, arguments).getResult(0);
  return Status::Code::from(cx.emit.symbolOf(failed, ElementType::I32)) != 0;
}

} // namespace

void lowerCustom(LoweringContext &cx, CustomOp op) {
  Indices words;
  std::vector<View> inputs;
  for (Value input : op.getInputs()) {
    const View &view = cx.values[input];
    inputs.push_back(cx.memory.makeWhole(view));
    words.push_back(addressOf(cx.emit, inputs.back().buffer->flat));
    llvm::append_range(words, view.sizes);
  }

  struct Output {
    /// One of these two is set.
    std::optional<View> view;
    Value slot;
    int64_t firstExtent = 0;
  };
  std::vector<Output> outputs;
  for (Value result : op.getOutputs()) {
    Output &output = outputs.emplace_back();
    Shape shape = *shapeOf(result.getType());
    Indices sizes(shape.begin(), shape.end());
    if (!isa<TensorType>(result.getType())) {
      output.view = cx.memory.allocate(*elementTypeOf(result.getType()), {});
    } else if (isStatic(shape)) {
      output.view = cx.values.allocateFor(result, sizes);
    } else {
      Type element = memRefTypeOf(result.getType()).getElementType();
      auto flat = MemRefType::get({kDynamic}, element);
      output.slot = cx.emit.stackSlot(MemRefType::get({}, flat));
      memref::StoreOp::create(
          cx.emit,
          memref::AllocOp::create(cx.emit, flat, cx.emit.indexValue(0)),
          output.slot);
      std::ranges::fill(sizes, Index(0));
    }
    words.push_back(addressOf(cx.emit, output.view ? output.view->buffer->flat
                                                   : output.slot));
    output.firstExtent = std::ssize(words);
    llvm::append_range(words, sizes);
  }

  Value frame = cx.emit.stackSlot(
      MemRefType::get({std::ssize(words)}, cx.emit.getI64Type()));
  for (int64_t i = 0; i < std::ssize(words); ++i)
    memref::StoreOp::create(cx.emit, cx.emit.valueOf(words[i].rep), frame,
                            cx.emit.indexValue(i));
  cx.status.ifRunning([&] {
    cx.status.check(emitCall(cx, op, frame), FaultKind::KernelFailed,
                    [](Holes &) { return "a kernel failed"; });
  });

  for (auto [result, output] : llvm::zip_equal(op.getOutputs(), outputs)) {
    ElementType type = *elementTypeOf(result.getType());
    if (!isa<TensorType>(result.getType())) {
      output.view = View::of(cx.memory.loadIfRunning(*output.view, {}));
    } else if (output.slot) {
      Indices sizes;
      int64_t word = output.firstExtent;
      for (int64_t extent : cast<TensorType>(result.getType()).getShape()) {
        Value found =
            memref::LoadOp::create(cx.emit, frame, cx.emit.indexValue(word++));
        sizes.push_back(extent == kDynamic ? Index::from(cx.emit.symbolOf(
                                                 found, ElementType::I64))
                                           : Index(extent));
      }
      Value memory = memref::LoadOp::create(cx.emit, output.slot, ValueRange());
      output.view = View::dense(
          type, sizes,
          cx.memory.adopt(type, memory, Buffer::Owner::Heap).buffer);
    }
    cx.values.define(result, std::move(*output.view));
  }
}

} // namespace pleat
