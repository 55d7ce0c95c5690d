#include "codegen/object/LaunchList.h"

#include "dialect/Constants.h"
#include "dialect/Types.h"
#include "passes/lower/CustomAbi.h"
#include "passes/lower/gpu/Transfers.h"

#include <fmt/ranges.h>

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"
#include "llvm/Support/Base64.h"

using namespace mlir;
namespace json = llvm::json;

namespace pleat {
namespace {

/// What the functions of a module share.
struct Listing {
  Listing(ModuleOp lowered, const DeviceCode &code)
      : code(code), symbols(lowered), sites(faultSitesOf(lowered)) {}

  const DeviceCode &code;
  SymbolTable symbols;
  std::vector<FaultSite> sites;
  LaunchList list;
  DenseMap<Operation *, std::string> constantNames;
};

/// A name, or an integer.
std::string show(const json::Value &value) {
  if (std::optional<StringRef> name = value.getAsString())
    return name->str();
  return std::to_string(*value.getAsInteger());
}

std::string showAll(const json::Array &values) {
  return llvm::join(llvm::map_to_vector(values, show), ", ");
}

/// The lowering often holds one number both as an `index` and as an `i64`.
Value withoutIndexCasts(Value value) {
  while (auto cast = value.getDefiningOp<arith::IndexCastOp>()) {
    if (!cast.getIn().getType().isInteger(64) && !cast.getType().isInteger(64))
      break;
    value = cast.getIn();
  }
  return value;
}

/// Whether the op is arithmetic that a reader of the list can do too.
bool isArithmetic(Operation *op) {
  return op && op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
         llvm::all_of(op->getOperandTypes(),
                      [](Type type) { return type.isIntOrIndexOrFloat(); });
}

/// Lists the steps of one lowered function, as JSON and as lines of the
/// outline.
///
/// A walk backwards from the results and the launches finds the numbers that
/// they need. A walk forwards then lists the ops that compute those, with the
/// launches, the checks and the steps that are left to the host.
class FunctionLister {
public:
  FunctionLister(Listing &listing, func::FuncOp function, Signature signature)
      : listing(listing), function(function), signature(std::move(signature)) {}

  json::Object run() {
    nameArguments();
    findNeededValues();
    note(fmt::format("@{}", function.getName().str()));
    ++depth;
    json::Array arguments;
    for (auto [i, type] : llvm::enumerate(signature.arguments)) {
      arguments.push_back(type.toString());
      note(fmt::format("argument{} is a {}", i, type.toString()));
    }
    json::Array steps = listSteps(function.getBody());
    return json::Object{{"name", jsonText(function.getName())},
                        {"arguments", std::move(arguments)},
                        {"steps", std::move(steps)},
                        {"results", listResults()}};
  }

private:
  /// A check that the host makes, such as whether two shapes broadcast.
  struct Check {
    Value fails;
    int64_t status = 0;
  };

  void note(std::string_view line) {
    listing.list.outline.push_back(fmt::format("{:{}}{}", "", 2 * depth, line));
  }

  bool isLaunch(Operation *op) {
    func::FuncOp callee = calleeOf(op, listing.symbols);
    return callee && callee->hasAttr(kLauncherAttr);
  }

  /// What the lowered function returns for each result. It is null for a static
  /// tensor, which is only written to its destination.
  SmallVector<Value> returnedValues() {
    SmallVector<Value> values;
    auto operand = function.front().getTerminator()->operand_begin();
    for (const ValueType &type : signature.results)
      values.push_back(type.isTensor && isStatic(type.shape) ? Value()
                                                             : *operand++);
    return values;
  }

  void nameArguments() {
    auto *argument = function.args_begin();
    for (size_t i = 0; i < signature.arguments.size(); ++i)
      names[*argument++] = fmt::format("argument{}", i);
    for (auto [i, returned] : llvm::enumerate(returnedValues())) {
      if (!signature.results[i].isTensor)
        continue;
      Value destination = *argument++;
      names[returned ? memoryBehind(returned) : destination] =
          fmt::format("result{}", i);
    }
  }

  /// The extents of a result that is no static tensor, or else its value.
  static SmallVector<OpFoldResult> numbersOf(Value returned) {
    if (auto view = returned.getDefiningOp<memref::ReinterpretCastOp>())
      return view.getMixedSizes();
    return {returned};
  }

  /// Notes the checks that `status` has passed since the last op that may have
  /// set it. `Status::check` makes each a choice of its site or the status
  /// before.
  void findChecks(Value status) {
    while (auto choice = status.getDefiningOp<arith::SelectOp>()) {
      std::optional<int64_t> site = getConstantIntValue(choice.getTrueValue());
      if (!site || checks.contains(choice))
        return;
      status = choice.getFalseValue();
      // It holds only if nothing has faulted, which a reader takes for granted.
      Value fails = choice.getCondition();
      if (!getConstantIntValue(status))
        if (auto both = fails.getDefiningOp<arith::AndIOp>())
          fails = both.getLhs();
      if (listing.sites[*site - 1].kind != FaultKind::OutOfMemory)
        checks[choice] = {fails, *site};
    }
  }

  /// Marks the numbers that the launches, the checks and the results are
  /// computed from, and the buffers that a reader of the list has.
  void findNeededValues() {
    auto need = [&](Value value) {
      needed.insert(isa<MemRefType>(value.getType())
                        ? memoryBehind(value)
                        : withoutIndexCasts(value));
    };
    for (Value named : llvm::make_first_range(names))
      need(named);
    for (Value returned : returnedValues())
      if (returned)
        for (OpFoldResult number : numbersOf(returned))
          if (auto value = dyn_cast<Value>(number))
            need(value);
    findChecks(function.front().getTerminator()->getOperands().back());
    function.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
      bool isNeeded = llvm::any_of(op->getResults(), [&](Value result) {
        return needed.contains(result);
      });
      if (isLaunch(op)) {
        findChecks(op->getOperand(0));
        llvm::for_each(op->getOperands().drop_front(), need);
      } else if (isNeeded && isArithmetic(op)) {
        llvm::for_each(op->getOperands(), need);
      }
      if (checks.contains(op))
        need(checks.at(op).fails);
    });
  }

  std::string nameOfConstant(memref::GetGlobalOp use) {
    auto global = listing.symbols.lookup<memref::GlobalOp>(use.getName());
    std::string &name = listing.constantNames[global];
    if (!name.empty())
      return name;
    name = fmt::format("constant{}", listing.list.constants.size());
    Constant constant =
        *readConstant(cast<TypedAttr>(global.getConstantInitValue()));
    std::string bytes;
    for (int64_t i = 0; i < constant.count(); ++i)
      bytes += constant.at(i).bytes();
    listing.list.constants.push_back(
        json::Object{{"name", name},
                     {"count", constant.count()},
                     {"base64", llvm::encodeBase64(bytes)}});
    return name;
  }

  std::string nameOfBuffer(Value memref) {
    Value memory = memoryBehind(memref);
    if (auto constant = memory.getDefiningOp<memref::GetGlobalOp>())
      return nameOfConstant(constant);
    std::string &name = names[memory];
    if (name.empty())
      name = fmt::format("temporary{}", temporaries++);
    return name;
  }

  /// A name, or the integer that has a constant's bits.
  json::Value number(OpFoldResult given) {
    if (std::optional<int64_t> literal = getConstantIntValue(given))
      return *literal;
    Value value = withoutIndexCasts(cast<Value>(given));
    if (FloatAttr real; matchPattern(value, m_Constant(&real)))
      return real.getValue().bitcastToAPInt().getSExtValue();
    std::string &name = names[value];
    if (name.empty())
      name = fmt::format("value{}", values++);
    return name;
  }

  /// A step that defines one number.
  json::Object listValue(OpResult result) {
    Operation *op = result.getOwner();
    std::string kind = "opaque";
    json::Array operands;
    if (auto dim = dyn_cast<memref::DimOp>(op)) {
      kind = "extent";
      operands =
          json::Array{nameOfBuffer(dim.getSource()), number(dim.getIndex())};
    } else if (isArithmetic(op)) {
      kind = op->getName().getStringRef();
      for (Value operand : op->getOperands())
        operands.push_back(number(operand));
    }
    if (auto test = dyn_cast<arith::CmpIOp>(op))
      kind += " " + stringifyEnum(test.getPredicate()).str();
    if (auto test = dyn_cast<arith::CmpFOp>(op))
      kind += " " + stringifyEnum(test.getPredicate()).str();
    if (op->getNumResults() > 1 && isArithmetic(op))
      kind += fmt::format(" #{}", result.getResultNumber());
    json::Value name = number(result);
    note(fmt::format("{} = {} {}", show(name), kind, showAll(operands)));
    Type type = result.getType();
    return json::Object{{"let", name},
                        {"op", kind},
                        {"type", type.isIndex() ? "i64" : toString(type)},
                        {"operands", std::move(operands)}};
  }

  /// See `kLauncherAttr` for the operands.
  json::Object listLaunch(Operation *call, const DeviceKernel &kernel) {
    auto operand = call->operand_begin() + 1;
    json::Value count = number(*operand++);
    json::Array buffers;
    std::vector<std::string> shown;
    for (size_t i = 0; i < kernel.buffers.size(); ++i) {
      std::string name = nameOfBuffer(*operand++);
      json::Value elements = number(*operand++);
      shown.push_back(fmt::format("{}[{}]", name, show(elements)));
      buffers.push_back(json::Object{{"name", name}, {"count", elements}});
    }
    json::Array scalars;
    for (size_t i = 0; i < kernel.scalars.size(); ++i) {
      scalars.push_back(number(*operand++));
      shown.push_back(show(scalars.back()));
    }
    shown.push_back(show(count));
    if (kernel.faultSlots > 0)
      shown.emplace_back("faults");
    note(fmt::format("launch {}({})", kernel.name, fmt::join(shown, ", ")));
    return json::Object{{"launch", kernel.name},
                        {"buffers", std::move(buffers)},
                        {"scalars", std::move(scalars)},
                        {"count", count}};
  }

  json::Object listCheck(const Check &check) {
    json::Value fails = number(check.fails);
    note(fmt::format("stop if {}: {}", show(fails),
                     listing.sites[check.status - 1].toString()));
    return json::Object{{"stop_if", fails}, {"status", check.status}};
  }

  /// `use` says what the step does with a buffer, if it is known.
  json::Object listHostStep(size_t number, std::string_view use = "",
                            std::string_view buffer = "") {
    const ProgramStep &step = listing.code.steps[number];
    listing.list.hostSteps.insert(number);
    std::string place = placeOf(step.location);
    std::string line = "on the host: " + step.ops;
    json::Object listed{{"host", jsonText(step.ops)}, {"at", jsonText(place)}};
    if (!place.empty())
      line += ", at " + place;
    if (!use.empty()) {
      line += fmt::format(", {} {}", use, buffer);
      listed[std::string(use)] = std::string(buffer);
    }
    note(line);
    return listed;
  }

  /// Nothing for a buffer that stays with the host, or that has been listed.
  std::optional<json::Object> listHostUse(Operation *call) {
    int64_t step = *getConstantIntValue(call->getOperand(0));
    Value address = withoutIndexCasts(call->getOperand(1));
    Value memory = address.getDefiningOp()->getOperand(0);
    bool writes = getConstantIntValue(call->getOperand(2)) != 0;
    if (step < 0 || !needed.contains(memory) ||
        !listedUses.insert({step, memory, writes}).second)
      return std::nullopt;
    return listHostStep(step, writes ? "writes" : "reads",
                        nameOfBuffer(memory));
  }

  std::optional<json::Object> listCall(Operation *call, func::FuncOp callee) {
    if (auto kernel = callee->getAttrOfType<IntegerAttr>(kLauncherAttr))
      return listLaunch(call, listing.code.kernels[kernel.getInt()]);
    if (callee.getName() == kUseOnHost)
      return listHostUse(call);
    if (callee.getName() == kCallCustom)
      return listHostStep(
          listing.code.customSteps[*getConstantIntValue(call->getOperand(0))]);
    if (!callee->hasAttr(kSignatureAttr))
      return std::nullopt;
    note(fmt::format("call @{}", callee.getName().str()));
    return json::Object{{"call", jsonText(callee.getName())}};
  }

  bool hasLaunch(Operation *op) {
    auto stopAtLaunch = [&](Operation *inner) {
      return isLaunch(inner) ? WalkResult::interrupt() : WalkResult::advance();
    };
    return op->walk(stopAtLaunch).wasInterrupted();
  }

  /// For a branch or a loop that has a launch.
  json::Object listControlFlow(Operation *op) {
    bool isBranch = isa<scf::IfOp, scf::IndexSwitchOp>(op);
    json::Array regions;
    for (Region &region : op->getRegions()) {
      bool isFirst = regions.empty();
      if (isBranch)
        note(isFirst ? "as the host decides, either" : "or");
      else if (isFirst)
        note("as often as the host decides");
      ++depth;
      regions.push_back(listSteps(region));
      --depth;
    }
    return json::Object{{isBranch ? "branch" : "loop", std::move(regions)}};
  }

  void listOp(Operation *op, json::Array &steps) {
    if (func::FuncOp callee = calleeOf(op, listing.symbols)) {
      if (std::optional<json::Object> step = listCall(op, callee))
        steps.push_back(*std::move(step));
    } else if (checks.contains(op)) {
      steps.push_back(listCheck(checks.at(op)));
    } else if (hasLaunch(op)) {
      steps.push_back(listControlFlow(op));
    } else {
      for (Region &region : op->getRegions())
        for (Operation &inner : region.getOps())
          listOp(&inner, steps);
    }
    for (OpResult result : op->getResults())
      if (needed.contains(result) && !isa<MemRefType>(result.getType()) &&
          !op->hasTrait<OpTrait::ConstantLike>())
        steps.push_back(listValue(result));
  }

  json::Array listSteps(Region &region) {
    json::Array steps;
    for (Operation &op : region.getOps())
      listOp(&op, steps);
    return steps;
  }

  json::Array listResults() {
    json::Array results;
    for (auto [type, returned] :
         llvm::zip_equal(signature.results, returnedValues())) {
      json::Array numbers(type.shape);
      if (returned)
        numbers = json::Array(llvm::map_to_vector(
            numbersOf(returned), [&](OpFoldResult n) { return number(n); }));
      std::string shown = type.isTensor ? "extents [" + showAll(numbers) + "]"
                                        : "value " + showAll(numbers);
      note(fmt::format("result{} is a {}, with the {}", results.size(),
                       type.toString(), shown));
      json::Object result{{"type", type.toString()}};
      if (type.isTensor)
        result["extents"] = std::move(numbers);
      else
        result["value"] = numbers.front();
      results.push_back(std::move(result));
    }
    return results;
  }

  Listing &listing;
  func::FuncOp function;
  Signature signature;
  DenseSet<Value> needed;
  DenseMap<Value, std::string> names;
  DenseMap<Operation *, Check> checks;
  DenseSet<std::tuple<int64_t, Value, int>> listedUses;
  int64_t temporaries = 0;
  int64_t values = 0;
  int depth = 0;
};

} // namespace

LaunchList listLaunches(ModuleOp lowered, const DeviceCode &code) {
  Listing listing(lowered, code);
  for (auto function : lowered.getOps<func::FuncOp>())
    if (std::optional<Signature> signature = signatureOf(function))
      listing.list.functions.push_back(
          FunctionLister(listing, function, *std::move(signature)).run());
  return std::move(listing.list);
}

} // namespace pleat
