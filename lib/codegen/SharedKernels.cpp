#include "codegen/SharedKernels.h"

#include "passes/lower/Abi.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

#include <map>

using namespace mlir;

namespace pleat {
namespace {

/// A constant that becomes an argument may cost a loop its vectors. That is
/// worth it only for so many kernels, each with so little work.
constexpr size_t kMinAlikeKernels = 8;
constexpr int64_t kMaxWorkOfAlike = 4096;

/// Some code or some constants, as numbers that are equal only if those are.
using Fingerprint = std::vector<uintptr_t>;

struct CalledKernel {
  func::FuncOp function;
  func::CallOp call;
  /// In order. Their values are no part of the fingerprint.
  SmallVector<arith::ConstantOp> constants;

  [[nodiscard]] Fingerprint constantValues() const {
    Fingerprint values;
    for (arith::ConstantOp constant : constants)
      values.push_back(reinterpret_cast<uintptr_t>(
          constant.getValue().getAsOpaquePointer()));
    return values;
  }
};
using Kernels = std::vector<CalledKernel>;

Fingerprint fingerprintOf(CalledKernel &kernel) {
  Fingerprint print;
  DenseMap<Value, size_t> numbers;
  auto addUnique = [&](auto handle) {
    print.push_back(reinterpret_cast<uintptr_t>(handle.getAsOpaquePointer()));
  };
  auto define = [&](ValueRange values) {
    print.push_back(values.size());
    for (Value value : values) {
      numbers.try_emplace(value, numbers.size());
      addUnique(value.getType());
    }
  };
  addUnique(kernel.function->getAttr(kKernelAttr));
  kernel.function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    addUnique(op->getName());
    if (auto constant = dyn_cast<arith::ConstantOp>(op))
      kernel.constants.push_back(constant);
    else if (op != kernel.function)
      addUnique(op->getAttrDictionary());
    print.push_back(op->getNumOperands());
    for (Value operand : op->getOperands())
      print.push_back(numbers.at(operand));
    define(op->getResults());
    for (Region &region : op->getRegions()) {
      print.push_back(region.getBlocks().size());
      for (Block &block : region) {
        print.push_back(block.getOperations().size());
        define(block.getArguments());
      }
    }
  });
  return print;
}

bool hasLittleWork(const CalledKernel &kernel) {
  std::optional<int64_t> tasks =
      getConstantIntValue(kernel.call->getOperands().back());
  int64_t perTask =
      kernel.function->getAttrOfType<IntegerAttr>(kKernelAttr).getInt();
  return tasks && *tasks <= kMaxWorkOfAlike / std::max<int64_t>(perTask, 1);
}

/// Makes an argument of each constant in which the kernels differ. The last
/// arguments have a fixed meaning, so the new ones come first.
void passDifferingConstants(Kernels &kernels) {
  func::FuncOp shared = kernels.front().function;
  for (auto [i, constant] : llvm::enumerate(kernels.front().constants)) {
    auto isSame = [&, i = i, value = constant.getValue()](CalledKernel &other) {
      return other.constants[i].getValue() == value;
    };
    if (llvm::all_of(kernels, isSame))
      continue;
    for (CalledKernel &kernel : kernels) {
      Operation *value = OpBuilder(kernel.call).clone(*kernel.constants[i]);
      kernel.call->insertOperands(0, value->getResults());
    }
    std::ignore =
        shared.insertArgument(0, constant.getType(), {}, shared.getLoc());
    constant.replaceAllUsesWith(shared.getArgument(0));
  }
}

void keepOnlyFirst(Kernels &kernels) {
  for (CalledKernel &kernel : llvm::drop_begin(kernels)) {
    kernel.call.setCallee(kernels.front().function.getName());
    kernel.function.erase();
  }
}

/// For kernels that differ at most in their constants.
void shareAlike(Kernels &kernels) {
  std::map<Fingerprint, Kernels> equal;
  for (CalledKernel &kernel : kernels)
    equal[kernel.constantValues()].push_back(kernel);
  if (equal.size() >= kMinAlikeKernels &&
      llvm::all_of(kernels, hasLittleWork)) {
    passDifferingConstants(kernels);
    return keepOnlyFirst(kernels);
  }
  for (Kernels &same : llvm::make_second_range(equal))
    keepOnlyFirst(same);
}

} // namespace

void shareKernels(ModuleOp lowered) {
  SymbolTable symbols(lowered);
  std::map<Fingerprint, Kernels> alike;
  lowered.walk([&](func::CallOp call) {
    CalledKernel kernel{symbols.lookup<func::FuncOp>(call.getCallee()), call};
    if (!kernel.function->hasAttr(kKernelAttr))
      return;
    Fingerprint print = fingerprintOf(kernel);
    alike[std::move(print)].push_back(std::move(kernel));
  });
  for (Kernels &kernels : llvm::make_second_range(alike))
    shareAlike(kernels);
}

} // namespace pleat
