// Inlines private functions, so that constants meet the ops that use them.
// Unlike upstream's inliner, it drops no fault and bounds the growth.
#include "passes/simplify/Inline.h"

#include "dialect/Declarations.h"
#include "dialect/Faulting.h"
#include "passes/support/DeadOps.h"
#include "passes/support/ModulePass.h"
#include "pleat/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"

#include <deque>

using namespace mlir;

namespace pleat {
namespace {

/// Inlining may add this many ops, and then this multiple of the module's own.
constexpr int64_t kFreeOps = 20000;
constexpr int64_t kGrowthFactor = 4;

int64_t countOps(Operation *root) {
  int64_t count = 0;
  root->walk([&](Operation *) { ++count; });
  return count;
}

class Inliner {
public:
  explicit Inliner(ModuleOp module)
      : module(module), symbols(module),
        budget(kFreeOps + kGrowthFactor * countOps(module)) {}

  void run() {
    for (auto function : module.getOps<func::FuncOp>())
      if (function.isPublic())
        enter(function);
    while (!agenda.empty()) {
      auto [call, path] = agenda.front();
      agenda.pop_front();
      auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
      if (callee && !call.getNoInline() && canInline(callee, path))
        inlineCall(call, callee, path);
      else if (callee)
        enter(callee);
    }

    // What a call used or gave had a use, so its faults still count. All marks
    // go first, since the keeper would take one for a keep that stays.
    SmallVector<Value> marked;
    for (KeepOp mark : marks) {
      marked.push_back(mark.getX());
      mark.erase();
    }
    FaultKeeper keeper;
    OpBuilder builder(module);
    for (Value value : marked)
      if (value.use_empty())
        keeper.keep(value, builder);
    eraseDeadFunctions(module, inlined);
  }

private:
  /// The functions that a call was inlined through, innermost first.
  struct Path {
    func::FuncOp function;
    const Path *outer;
  };

  void addCalls(Operation *root, const Path *path) {
    root->walk([&](func::CallOp call) {
      // A nested symbol table has names of its own.
      if (call->getParentWithTrait<OpTrait::SymbolTable>() == module)
        agenda.emplace_back(call, path);
    });
  }

  /// For a function that stays. The calls in it are inlined there.
  void enter(func::FuncOp function) {
    if (entered.insert(function).second)
      addCalls(function, &paths.emplace_back(Path{function, nullptr}));
  }

  /// A callee that suits is charged to the budget, even if it then does not
  /// fit.
  bool canInline(func::FuncOp callee, const Path *path) {
    if (!callee.isPrivate() || callee.getNoInline() ||
        entered.contains(callee) || !callee.getBody().hasOneBlock() ||
        !isa<func::ReturnOp>(callee.front().back()))
      return false;
    for (; path; path = path->outer)
      if (path->function == callee)
        return false;
    budget -= countOps(callee);
    return budget >= 0;
  }

  void inlineCall(func::CallOp call, func::FuncOp callee, const Path *outer) {
    const Path *path = &paths.emplace_back(Path{callee, outer});
    OpBuilder builder(call);
    IRMapping mapping;
    mapping.map(callee.getArguments(), call.getOperands());
    for (Operation &op : callee.front().without_terminator())
      addCalls(builder.clone(op, mapping), path);

    // A mark follows its value through later replacements.
    auto mark = [&](Value value) {
      if (checkSupported(value.getType()).ok())
        marks.push_back(KeepOp::create(builder, call.getLoc(), value));
    };
    llvm::for_each(call.getOperands(), mark);
    for (auto [result, returned] :
         llvm::zip(call.getResults(), callee.front().back().getOperands())) {
      result.replaceAllUsesWith(mapping.lookup(returned));
      mark(mapping.lookup(returned));
    }
    call.erase();
    inlined.insert(callee);
  }

  ModuleOp module;
  SymbolTable symbols;
  int64_t budget;
  std::deque<Path> paths;
  std::deque<std::pair<func::CallOp, const Path *>> agenda;
  DenseSet<Operation *> entered;
  DenseSet<Operation *> inlined;
  /// Temporary uses of the operands and the results of each inlined call.
  SmallVector<KeepOp> marks;
};

struct InlinePass : ModulePass<InlinePass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(InlinePass)
  static constexpr StringLiteral kArgument = "pleat-inline";
  static constexpr StringLiteral kDescription =
      "Inline private functions, keeping their faults";

  void runOnOperation() override { inlinePrivateFunctions(getOperation()); }
};

} // namespace

void inlinePrivateFunctions(ModuleOp root) {
  expandDeclarations(root);
  root.walk([](ModuleOp module) { Inliner(module).run(); });
}

std::unique_ptr<Pass> createInlinePass() {
  return std::make_unique<InlinePass>();
}

} // namespace pleat
