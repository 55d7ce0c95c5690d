#include "passes/lower/gpu/Launcher.h"

#include "passes/lower/emit/Elements.h"

using namespace mlir;

namespace pleat {
namespace {

/// `types` has an entry for each word of the frame, and nothing for a memref.
void writeLauncher(ArithTracer &emit, int64_t number,
                   ArrayRef<std::optional<ElementType>> types) {
  ValueRange arguments = emit.function.getArguments();
  Symbol before = emit.symbolOf(arguments.front(), ElementType::I32);
  Value frame =
      emit.stackSlot(MemRefType::get({std::ssize(types)}, emit.getI64Type()));
  auto launch = [&] {
    for (auto [word, type] : llvm::enumerate(types)) {
      Value argument = arguments[word + 1];
      Symbol bits = type ? wordOf(emit.symbolOf(argument, *type))
                         : addressOf(emit, argument).rep;
      memref::StoreOp::create(emit, emit.valueOf(bits), frame,
                              emit.indexValue(static_cast<int64_t>(word)));
    }
    SmallVector<Value> operands =
        emit.valuesOf({Index(number).rep, addressOf(emit, frame).rep,
                       addressOf(emit, arguments.back()).rep});
    func::FuncOp callee = emit.globals.declare(
        kLaunch, emit.getFunctionType(ValueRange(operands).getTypes(),
                                      emit.getI32Type()));
    return emit.symbolsOf(
        func::CallOp::create(emit, callee, operands).getResults(), {before});
  };
  Symbols after = emit.when(Status::Code::from(before) == 0, {before}, launch);
  func::ReturnOp::create(emit, emit.valuesOf(after));
}

} // namespace

void emitLaunch(LoweringContext &cx, int64_t number, const Index &count,
                const KernelPrinter::Printed &printed) {
  SmallVector<Value> operands = {cx.emit.valueOf(cx.status.code.rep)};
  SmallVector<std::optional<ElementType>> types;
  auto addScalar = [&](const Symbol &scalar) {
    operands.push_back(cx.emit.valueOf(scalar));
    types.emplace_back(scalar.type());
  };
  addScalar(count.rep);
  for (const std::shared_ptr<Buffer> &buffer : printed.buffers) {
    operands.push_back(buffer->flat);
    types.emplace_back();
    addScalar(buffer->count.rep);
  }
  llvm::for_each(printed.scalars, addScalar);
  operands.push_back(cx.emit.function.getArguments().back());

  auto launcher = func::FuncOp::create(
      cx.emit.getLoc(), "",
      cx.emit.getFunctionType(ValueRange(operands).getTypes(),
                              cx.emit.getI32Type()));
  launcher.setPrivate();
  launcher->setAttr(kLauncherAttr, cx.emit.getI64IntegerAttr(number));
  launcher.addEntryBlock();
  ArithTracer inside(launcher, cx.emit.globals, cx.emit.options);
  writeLauncher(inside, number, types);
  cx.emit.globals.add(launcher, "pleat.launcher.");

  Value status = func::CallOp::create(cx.emit, launcher, operands).getResult(0);
  if (printed.kernel.faultSlots > 0)
    cx.status.code =
        Status::Code::from(cx.emit.symbolOf(status, ElementType::I32));
}

} // namespace pleat
