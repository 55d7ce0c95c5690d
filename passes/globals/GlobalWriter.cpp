#include "passes/globals/GlobalWriter.h"

using namespace mlir;

namespace pleat {
namespace {

Operation *symbolTableAround(Block *block) {
  Operation *parent = block->getParentOp();
  return parent->hasTrait<OpTrait::SymbolTable>()
             ? parent
             : parent->getParentWithTrait<OpTrait::SymbolTable>();
}

/// IREE wants a global to come before the initializers that load it.
void moveBeforeInitializer(Operation *global, Block *loading) {
  Operation *user =
      global->getBlock()->findAncestorOpInBlock(*loading->getParentOp());
  if (user && user->getName().getStringRef() == "util.initializer" &&
      user->isBeforeInBlock(global))
    global->moveBefore(user);
}

} // namespace

/// `@w` gives `@w_folded`, then `@w_folded_1` and so on.
StringAttr GlobalWriter::freshName(Operation *table, Operation *source) {
  std::string stem = SymbolTable::getSymbolName(source).str() + "_folded";
  while (true) {
    int64_t number = namesTried[source]++;
    auto name = StringAttr::get(
        table->getContext(),
        number == 0 ? stem : stem + "_" + std::to_string(number));
    // A name that is only mentioned may be that of an outer module's symbol.
    if (!symbols.lookupSymbolIn(table, name) && !globals.isMentioned(name))
      return name;
  }
}

Operation *GlobalWriter::createGlobal(Operation *table, Location location,
                                      Operation *source, TypedAttr value) {
  // The copy has the source's hints, such as the device that it belongs on.
  Operation *global = source->clone();
  StringAttr name = freshName(table, source);
  global->setLoc(location);
  SymbolTable::setSymbolName(global, name);
  SymbolTable::setSymbolVisibility(global, SymbolTable::Visibility::Private);
  global->setAttr("type", TypeAttr::get(value.getType()));
  global->setAttr(spellingOfGlobal(source)->value, value);

  Block::iterator place = table->getRegion(0).front().begin();
  if (source->getParentOp() == table) {
    // It follows its source, and the globals that were made from that before.
    Operation *last = lastMade.lookup_or(source, source);
    place = std::next(last->getIterator());
    lastMade[source] = global;
  }
  symbols.getSymbolTable(table).insert(global, place);
  return global;
}

void GlobalWriter::findReusableGlobals() {
  for (const Global &global : globals.all())
    if (global.isConstant() &&
        global.op->getAttr("type") == TypeAttr::get(global.value.getType()))
      holders.try_emplace({global.op->getParentOp(), global.value}, global.op);
}

Value GlobalWriter::createLoad(OpBuilder &builder, Location location,
                               const Global &source, TypedAttr value) {
  if (holders.empty())
    findReusableGlobals();
  Operation *table = symbolTableAround(builder.getBlock());
  Operation *&global = holders[{table, value}];
  if (!global)
    global = createGlobal(table, location, source.op, value);
  moveBeforeInitializer(global, builder.getBlock());

  const GlobalSpelling &spelling = *spellingOfGlobal(global);
  OperationState load(location, spelling.load, {}, value.getType());
  load.addAttribute("global",
                    FlatSymbolRefAttr::get(SymbolTable::getSymbolName(global)));
  if (!spelling.loadFlag.empty())
    load.addAttribute(spelling.loadFlag, builder.getUnitAttr());
  return builder.create(load)->getResult(0);
}

void eraseDeadGlobals(ModuleOp module, function_ref<void(Attribute)> onErase) {
  GlobalAnalysis globals(module);
  for (const Global &global : globals.all()) {
    if (!global.isConstant())
      continue;
    bool isLoaded = false;
    for (Operation *load : global.loads)
      isLoaded |= !eraseUnusedLoad(load);
    eraseUnusedAddresses(global);
    if (isLoaded || !global.isPrivate())
      continue;
    onErase(global.value);
    global.op->erase();
  }
}

} // namespace pleat
