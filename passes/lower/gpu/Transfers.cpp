#include "passes/lower/gpu/Transfers.h"

#include "passes/lower/CustomAbi.h"
#include "passes/lower/emit/Elements.h"
#include "passes/lower/gpu/DeviceTarget.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace pleat {
namespace {

enum class Access : uint8_t { None, Read, Write };

/// Works on one function.
class UseAnnouncer {
public:
  UseAnnouncer(func::FuncOp function, Globals &globals, DeviceCode &code)
      : emit(function, globals, options), code(code) {}

  void run() {
    SmallVector<Operation *> ops;
    emit.function.walk([&](Operation *op) { ops.push_back(op); });
    for (Operation *op : ops) {
      noteCustomCall(op);
      for (OpOperand &use : op->getOpOperands())
        if (mayBeOnDevice(use.get()))
          announce(use);
    }
  }

private:
  /// The run time itself moves the operands of a custom kernel.
  void noteCustomCall(Operation *op) {
    func::FuncOp callee = calleeOf(op, emit.globals.symbols);
    if (!callee || callee.getName() != kCallCustom)
      return;
    size_t number = *getConstantIntValue(op->getOperand(0));
    code.customSteps.resize(std::max(code.customSteps.size(), number + 1));
    code.customSteps[number] = *stepAt(op->getLoc());
  }

  /// No tensor lies on the stack.
  bool mayBeOnDevice(Value value) {
    if (!isa<MemRefType>(value.getType()))
      return false;
    Value memory = memoryBehind(value);
    return isa<MemRefType>(memory.getType()) &&
           !memory.getDefiningOp<memref::AllocaOp>() &&
           memory != emit.function.getArguments().back();
  }

  /// What the host does with the elements of a memref, at one use of it.
  Access accessAt(OpOperand &use) {
    Operation *op = use.getOwner();
    func::FuncOp callee = calleeOf(op, emit.globals.symbols);
    if (callee && callee->hasAttr(kKernelAttr))
      return isWritten(callee.getArgument(use.getOperandNumber()))
                 ? Access::Write
                 : Access::Read;
    if (hasEffect<MemoryEffects::Write>(op, use.get()))
      return Access::Write;
    return hasEffect<MemoryEffects::Read>(op, use.get()) ? Access::Read
                                                         : Access::None;
  }

  /// For an argument of one of the CPU's kernels. When in doubt, it is.
  static bool isWritten(Value memref) {
    return llvm::any_of(memref.getUsers(), [&](Operation *user) {
      if (isa<ViewLikeOpInterface>(user))
        return isWritten(user->getResult(0));
      return !isa<memref::PrefetchOp>(user) &&
             !hasSingleEffect<MemoryEffects::Read>(user);
    });
  }

  /// The outermost of the step's own loops around `user`, or else `user`. One
  /// announcement serves for all their trips.
  static Operation *placeFor(Operation *user, Value memory) {
    std::optional<size_t> step = stepAt(user->getLoc());
    Operation *place = user;
    Operation *owner = memory.getParentRegion()->getParentOp();
    for (Operation *outer = user->getParentOp();
         outer != owner && step && stepAt(outer->getLoc()) == step;
         outer = outer->getParentOp())
      if (isa<scf::ForOp>(outer))
        place = outer;
    return place;
  }

  void announce(OpOperand &use) {
    Operation *user = use.getOwner();
    Value memory = memoryBehind(use.get());
    emit.setLoc(user->getLoc());
    if (isa<memref::DeallocOp>(user)) {
      emit.setInsertionPoint(user);
      return call(kForget, {addressOf(emit, memory).rep});
    }
    Access access = accessAt(use);
    if (access == Access::None)
      return;
    Operation *place = placeFor(user, memory);
    std::optional<size_t> step = stepAt(user->getLoc());
    int64_t number = step ? static_cast<int64_t>(*step) : -1;
    if (!announced.insert({place, memory, access, number}).second)
      return;
    emit.setInsertionPoint(place);
    call(kUseOnHost, {Index(number).rep, addressOf(emit, memory).rep,
                      Index(access == Access::Write ? 1 : 0).rep});
  }

  void call(StringRef name, const Symbols &arguments) {
    SmallVector<Value> operands = emit.valuesOf(arguments);
    func::FuncOp callee = emit.globals.declare(
        name, emit.getFunctionType(ValueRange(operands).getTypes(), {}));
    func::CallOp::create(emit, callee, operands);
  }

  LowerOptions options;
  ArithTracer emit;
  DeviceCode &code;
  DenseSet<std::tuple<Operation *, Value, Access, int64_t>> announced;
};

} // namespace

func::FuncOp calleeOf(Operation *op, const SymbolTable &symbols) {
  auto call = dyn_cast<func::CallOp>(op);
  return call ? symbols.lookup<func::FuncOp>(call.getCallee()) : nullptr;
}

Value memoryBehind(Value memref) {
  while (auto view = memref.getDefiningOp<ViewLikeOpInterface>())
    memref = view.getViewSource();
  return memref;
}

void announceHostUses(ModuleOp module, DeviceCode &code) {
  Globals globals(module);
  for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>()))
    if (function->hasAttr(kSignatureAttr))
      UseAnnouncer(function, globals, code).run();
}

} // namespace pleat
