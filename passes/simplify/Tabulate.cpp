// Replaces a chain of ops on one 8-bit tensor by a table of its 256 results.
#include "dialect/Constants.h"
#include "dialect/Faulting.h"
#include "dialect/Identities.h"
#include "eval/kernels/Direct.h"
#include "passes/support/DeadOps.h"
#include "passes/support/ModulePass.h"
#include "pleat/Passes.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace pleat {
namespace {

constexpr int64_t kEntries = 256;

/// Reading a table does not vectorize. It takes about as long as this many
/// vector instructions on one-byte lanes, or a quarter as many on f32.
constexpr int64_t kLookupCost = 64;

/// A value as a function of an 8-bit tensor.
struct Table {
  Value source;
  std::string entries;
  int64_t cost = 0;
  /// Some entry would fault, so the chain stays as it is up to here.
  bool faults = false;
};

std::string repeat(Element value) {
  std::string bytes;
  for (int64_t i = 0; i < kEntries; ++i)
    bytes += value.bytes();
  return bytes;
}

class Tabulator {
public:
  void run(ModuleOp module) {
    module.walk([&](ElementwiseOp op) { addLink(op); });
    for (auto &[value, table] : tables)
      if (!table.faults && table.cost > kLookupCost && endsChain(value))
        replace(value, table);
  }

private:
  /// Whether some user of `value` has no table of its own.
  bool endsChain(Value value) {
    return llvm::any_of(value.getUsers(), [&](Operation *user) {
      return !isa<ElementwiseOp>(user) || !tables.contains(user->getResult(0));
    });
  }

  /// An 8-bit tensor that has no table starts a chain, with that of the
  /// identity.
  std::optional<Table> tableOf(Value value) {
    if (auto *known = tables.find(value);
        known != tables.end() && !known->second.faults)
      return known->second;
    if (!isa<TensorType>(value.getType()) || constantAttributeOf(value) ||
        !isIn(*elementTypeOf(value.getType()), kSetOf<int8_t, uint8_t>))
      return std::nullopt;
    Table identity{value, std::string(kEntries, 0)};
    std::iota(identity.entries.begin(), identity.entries.end(), uint8_t{0});
    return identity;
  }

  /// Gives `op` a table, if its operands are splats and functions of one
  /// tensor.
  void addLink(Operation *op) {
    Table link;
    SmallVector<std::string, kMaxArity> operands;
    for (Value operand : op->getOperands()) {
      if (std::optional<Element> splat = splatOf(operand)) {
        operands.push_back(repeat(*splat));
        continue;
      }
      std::optional<Table> table = tableOf(operand);
      if (!table || (link.source && link.source != table->source))
        return;
      link.source = table->source;
      link.cost = std::max(link.cost, table->cost);
      operands.push_back(std::move(table->entries));
    }
    Value result = op->getResult(0);
    auto keepsShape = [&](Value operand) {
      return !splatOf(operand) || fitsInside(operand, link.source);
    };
    if (!link.source ||
        shapeOf(result.getType()) != shapeOf(link.source.getType()) ||
        !llvm::all_of(op->getOperands(), keepsShape))
      return;

    TypedOp typed = typedOpOf(op);
    link.cost += factsOf(op).cost * std::max(byteWidth(typed.result),
                                             byteWidth(typed.operands[0]));
    link.entries.resize(kEntries * byteWidth(typed.result));
    SmallVector<const void *, kMaxArity> arrays;
    for (const std::string &bytes : operands)
      arrays.push_back(bytes.data());
    link.faults = evaluateArrays(typed, arrays, link.entries.data(), kEntries);
    tables[result] = std::move(link);
  }

  static void replace(Value value, const Table &table) {
    OpBuilder builder(value.getDefiningOp());
    Constant entries{
        *elementTypeOf(value.getType()), {kEntries}, {}, table.entries.data()};
    Value constant = ConstantOp::create(
        builder, value.getLoc(),
        makeDense(tensorOf(entries.shape, getElementTypeOrSelf(value)),
                  entries));
    value.replaceAllUsesWith(
        LookupOp::create(builder, value.getLoc(), constant, table.source));
  }

  llvm::MapVector<Value, Table> tables;
};

struct TabulatePass : ModulePass<TabulatePass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TabulatePass)
  static constexpr StringLiteral kArgument = "pleat-tabulate";
  static constexpr StringLiteral kDescription =
      "Replace each costly chain on one 8-bit tensor by a lookup";

  void runOnOperation() override {
    Tabulator().run(getOperation());
    eraseDeadOps(getOperation());
  }
};

} // namespace

std::unique_ptr<Pass> createTabulatePass() {
  return std::make_unique<TabulatePass>();
}

} // namespace pleat
