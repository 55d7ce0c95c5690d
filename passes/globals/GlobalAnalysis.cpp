#include "passes/globals/GlobalAnalysis.h"

#include "passes/support/DeadOps.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace pleat {
namespace {

constexpr GlobalSpelling kSpellings[] = {
    {"ml_program.global", "value", "ml_program.global_load_const", ""},
    {"util.global", "initial_value", "util.global.load", "is_immutable"},
};

bool hasName(Operation *op, StringRef name) {
  return op && op->getName().getStringRef() == name;
}

bool isIndirectLoad(Operation *op) {
  return hasName(op, "util.global.load.indirect") &&
         op->getNumOperands() == 1 && op->getNumResults() == 1;
}

bool isAddress(Operation *op) {
  return hasName(op, "util.global.address") && op->getNumResults() == 1;
}

/// The name that `op` loads, if it is a well-formed load.
SymbolRefAttr nameLoadedBy(Operation *op) {
  if (op->getNumRegions() != 0)
    return nullptr;
  Operation *naming = op;
  bool isLoad = false;
  if (isIndirectLoad(op)) {
    naming = op->getOperand(0).getDefiningOp();
    isLoad = isAddress(naming);
  } else if (hasName(op, "ml_program.global_load_graph")) {
    isLoad = op->getNumResults() == 2;
  } else if (hasName(op, "ml_program.global_load") ||
             hasName(op, "ml_program.global_load_const") ||
             hasName(op, "util.global.load")) {
    isLoad = op->getNumResults() == 1 && op->getNumOperands() == 0;
  }
  return isLoad ? naming->getAttrOfType<SymbolRefAttr>("global") : nullptr;
}

/// The name whose address `op` takes, if that is used for nothing but loads.
SymbolRefAttr nameAddressedForLoads(Operation *op) {
  if (!isAddress(op) || !llvm::all_of(op->getUsers(), isIndirectLoad))
    return nullptr;
  return op->getAttrOfType<SymbolRefAttr>("global");
}

/// Null unless `op` is a well-formed global.
StringAttr nameOfGlobal(Operation *op) {
  if (!spellingOfGlobal(op) || op->getNumResults() != 0)
    return nullptr;
  return op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
}

/// Whether a `global_load_graph` is needed for the order of other ops, as no
/// one token can take the place of its own.
bool joinsTokens(Operation *load) {
  if (load->getNumResults() == 1 || load->getResult(1).use_empty())
    return false;
  return load->getNumOperands() > 1 ||
         llvm::is_contained(load->getOperands(), load->getResult(1));
}

/// A tensor may be declared with a `?` where its value has an extent.
bool isValueOfType(TypedAttr value, Type declared) {
  auto tensor = dyn_cast<RankedTensorType>(value.getType());
  if (!tensor || !isa<TensorType>(declared) || tensor == declared)
    return value.getType() == declared;
  auto ranked = dyn_cast<RankedTensorType>(declared);
  return getElementTypeOrSelf(declared) == tensor.getElementType() &&
         (!ranked || ranked.getEncoding() == tensor.getEncoding()) &&
         succeeded(verifyCompatibleShape(tensor, declared));
}

Global describeGlobal(Operation *op) {
  Global global;
  global.op = op;
  Attribute value = op->getAttr(spellingOfGlobal(op)->value);
  if (isa_and_present<IntegerAttr, FloatAttr, DenseIntOrFPElementsAttr,
                      DenseResourceElementsAttr>(value))
    global.value = cast<TypedAttr>(value);
  auto type = op->getAttrOfType<TypeAttr>("type");
  if (op->hasAttr("is_mutable"))
    global.whyNotConstant = "it is mutable";
  else if (!global.value && isa_and_present<ElementsAttr>(value))
    global.whyNotConstant = "its value is not a dense tensor of numbers";
  else if (!global.value)
    global.whyNotConstant = "the module does not hold its value";
  else if (!type || !isValueOfType(global.value, type.getValue()))
    global.whyNotConstant = "its value does not have its type";
  return global;
}

/// An attribute of a dialect that is not loaded is only text, such as
/// `#hal.device.affinity<@device>`.
void forEachNameInText(OpaqueAttr attribute,
                       function_ref<void(SymbolRefAttr)> visit) {
  auto isInName = [](char c) {
    return llvm::isAlnum(c) || StringRef("_$.-").contains(c);
  };
  StringRef rest = attribute.getAttrData().split('@').second;
  for (; !rest.empty(); rest = rest.split('@').second) {
    StringRef name = rest.consume_front("\"") ? rest.split('"').first
                                              : rest.take_while(isInName);
    visit(SymbolRefAttr::get(attribute.getContext(), name));
  }
}

} // namespace

const GlobalSpelling *spellingOfGlobal(Operation *op) {
  for (const GlobalSpelling &spelling : kSpellings)
    if (hasName(op, spelling.global))
      return &spelling;
  return nullptr;
}

bool isLoadedFromGlobal(Value value) {
  Operation *op = value.getDefiningOp();
  return op && nameLoadedBy(op) && value == op->getResult(0);
}

bool Global::isPrivate() const {
  auto visibility =
      op->getAttrOfType<StringAttr>(SymbolTable::getVisibilityAttrName());
  return visibility && visibility.getValue() == "private";
}

const Global *largerOf(const Global *first, const Global *second) {
  if (!first || !second)
    return first ? first : second;
  auto countOf = [](const Global *global) {
    return cast<ElementsAttr>(global->value).getNumElements();
  };
  return countOf(second) > countOf(first) ? second : first;
}

GlobalAnalysis::GlobalAnalysis(ModuleOp module) : root(module) {
  findGlobalsIn(module);
  if (globals.empty())
    return;
  module.walk([&](Operation *op) { noteMentionsBy(op); });

  for (Global &global : llvm::make_second_range(globals)) {
    if (global.isConstant() && global.isNamedOtherwise)
      global.whyNotConstant = "an op that names it may store to it";
    bool stays = !global.isConstant() || !global.isPrivate() ||
                 llvm::any_of(global.loads, joinsTokens);
    if (global.value && stays)
      keptValues.insert(global.value);
    if (!global.isConstant())
      continue;
    for (Operation *load : global.loads)
      loadedConstants[load] = &global;
    if (isa<TensorType>(global.value.getType()))
      holders.try_emplace(global.value, &global);
  }
}

void GlobalAnalysis::findGlobalsIn(Operation *table) {
  for (Operation &op : table->getRegion(0).getOps()) {
    if (nameOfGlobal(&op))
      globals[&op] = describeGlobal(&op);
    else if (op.hasTrait<OpTrait::SymbolTable>())
      findGlobalsIn(&op);
  }
}

/// `ml_program` looks in each of the modules around an op, from the inside.
Global *GlobalAnalysis::resolve(Operation *user, SymbolRefAttr name) {
  for (Operation *table = user; table; table = table->getParentOp()) {
    if (!table->hasTrait<OpTrait::SymbolTable>())
      continue;
    Operation *symbol = symbols.lookupSymbolIn(table, name);
    if (auto *found = globals.find(symbol); found != globals.end())
      return &found->second;
    // Other threads may be changing what lies further out.
    if (table == root)
      break;
  }
  return nullptr;
}

void GlobalAnalysis::noteMentionsBy(Operation *op) {
  SymbolRefAttr loaded = nameLoadedBy(op);
  if (Global *global = loaded ? resolve(op, loaded) : nullptr) {
    global->loads.push_back(op);
    if (global->isConstant() &&
        !isValueOfType(global->value, op->getResult(0).getType()))
      global->whyNotConstant = "it is loaded as another type";
  }

  SymbolRefAttr addressed = nameAddressedForLoads(op);
  if (Global *global = addressed ? resolve(op, addressed) : nullptr)
    global->addresses.push_back(op);

  auto noteName = [&](SymbolRefAttr name) {
    mentionedNames.insert(name.getLeafReference());
    bool isOnlyRead = name == loaded || name == addressed;
    if (Global *global = isOnlyRead ? nullptr : resolve(op, name))
      global->isNamedOtherwise = true;
  };
  // An unknown op may be a module. A global in it then hides one further out,
  // and a load of that name may mean either.
  if (StringAttr name = nameOfGlobal(op); name && !globals.contains(op))
    noteName(SymbolRefAttr::get(name));
  for (Attribute attributes : attributesOf(op))
    attributes.walk<WalkOrder::PreOrder>(
        [&](SymbolRefAttr name) {
          noteName(name);
          // The parts of `@outer::@inner` are no names of their own.
          return WalkResult::skip();
        },
        [&](OpaqueAttr text) { forEachNameInText(text, noteName); });
}

bool eraseUnusedLoad(Operation *load) {
  if (!load->getResult(0).use_empty() || joinsTokens(load))
    return false;
  if (!load->use_empty()) {
    Value token = load->getResult(1);
    OperationState fresh(load->getLoc(), "ml_program.token", {},
                         token.getType());
    token.replaceAllUsesWith(load->getNumOperands() == 1
                                 ? load->getOperand(0)
                                 : OpBuilder(load).create(fresh)->getResult(0));
  }
  load->erase();
  return true;
}

void eraseUnusedAddresses(const Global &global) {
  for (Operation *address : global.addresses)
    if (address->use_empty())
      address->erase();
}

} // namespace pleat
