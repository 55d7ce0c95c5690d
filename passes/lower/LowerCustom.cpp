// Calls to custom kernels. See CustomAbi.h.
#include "passes/lower/CustomAbi.h"
#include "passes/lower/FunctionLowering.h"

using namespace mlir;

namespace pleat {
namespace {

/// Lists the op in the module, and calls it. Returns whether it failed.
Condition emitCall(Emitter &emit, CustomOp op, Value frame) {
  SmallVector<Attribute> &calls = emit.globals.customCalls;
  SmallVector<Value> arguments =
      emit.valuesOf({Index(std::ssize(calls)).rep, emit.addressOf(frame).rep,
                     emit.addressOf(emit.function.getArguments().back()).rep});
  calls.push_back(emit.getArrayAttr(
      {op.getKernelAttr(), op.getConfig().value_or(emit.getDictionaryAttr({})),
       TypeAttr::get(
           emit.getFunctionType(op.getOperandTypes(), op.getResultTypes())),
       LocationAttr(op.getLoc())}));

  auto callee = emit.globals.symbols.lookup<func::FuncOp>(kCallCustom);
  if (!callee) {
    callee = func::FuncOp::create(
        emit.getUnknownLoc(), kCallCustom,
        emit.getFunctionType(ValueRange(arguments).getTypes(),
                             emit.getI32Type()));
    callee.setPrivate();
    emit.globals.symbols.insert(callee);
  }
  Value failed = func::CallOp::create(emit, callee, arguments).getResult(0);
  return Emitter::Status::from(emit.symbolOf(failed, ElementType::I32)) != 0;
}

} // namespace

void FunctionLowering::lowerCustom(CustomOp op) {
  Indices words;
  std::vector<View> inputs;
  for (Value input : op.getInputs()) {
    const View &view = values[input];
    inputs.push_back(emit.makeWhole(view));
    words.push_back(emit.addressOf(inputs.back().buffer->flat));
    words.append(view.sizes);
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
      output.view = emit.allocate(*elementTypeOf(result.getType()), {});
    } else if (isStatic(shape)) {
      output.view = values.allocateFor(result, sizes);
    } else {
      Type element = memRefTypeOf(result.getType()).getElementType();
      auto flat = MemRefType::get({kDynamic}, element);
      output.slot = emit.stackSlot(MemRefType::get({}, flat));
      memref::StoreOp::create(
          emit, memref::AllocOp::create(emit, flat, emit.indexValue(0)),
          output.slot);
      std::ranges::fill(sizes, Index(0));
    }
    words.push_back(
        emit.addressOf(output.view ? output.view->buffer->flat : output.slot));
    output.firstExtent = std::ssize(words);
    words.append(sizes);
  }

  Value frame =
      emit.stackSlot(MemRefType::get({std::ssize(words)}, emit.getI64Type()));
  for (int64_t i = 0; i < std::ssize(words); ++i)
    memref::StoreOp::create(emit, emit.valueOf(words[i].rep), frame,
                            emit.indexValue(i));
  emit.ifRunning([&] {
    emit.check(emitCall(emit, op, frame), FaultKind::KernelFailed,
               [](Holes &) { return "a kernel failed"; });
  });

  for (auto [result, output] : llvm::zip_equal(op.getOutputs(), outputs)) {
    ElementType type = *elementTypeOf(result.getType());
    if (!isa<TensorType>(result.getType())) {
      output.view = View::of(emit.loadIfRunning(*output.view, {}));
    } else if (output.slot) {
      Indices sizes;
      int64_t word = output.firstExtent;
      for (int64_t extent : cast<TensorType>(result.getType()).getShape()) {
        Value found =
            memref::LoadOp::create(emit, frame, emit.indexValue(word++));
        sizes.push_back(extent == kDynamic ? Index::from(emit.symbolOf(
                                                 found, ElementType::I64))
                                           : Index(extent));
      }
      Value memory = memref::LoadOp::create(emit, output.slot, ValueRange());
      output.view = View::dense(
          type, sizes, emit.adopt(type, memory, Buffer::Owner::Heap).buffer);
    }
    values.define(result, std::move(*output.view));
  }
}

} // namespace pleat
