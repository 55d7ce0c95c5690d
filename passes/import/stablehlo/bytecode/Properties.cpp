#include "passes/import/stablehlo/bytecode/Properties.h"

#include "pleat/InputDialects.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace pleat {
namespace {

/// On the top op, as `{stablehlo.transpose = ["permutation"]}`.
constexpr StringLiteral kMovedProperties = "pleat_opt.properties";

bool isUnregisteredHlo(Operation *op) {
  return !op->isRegistered() &&
         llvm::is_contained(
             {"check", "chlo", "interpreter", "sdy", "stablehlo"},
             op->getName().getDialectNamespace());
}

/// An unregistered op holds its properties as one attribute.
Attribute &propertiesOf(Operation *op) {
  return *op->getPropertiesStorage().as<Attribute *>();
}

void movePropertiesToAttributes(Operation *top) {
  llvm::MapVector<StringAttr, SetVector<Attribute>> moved;
  top->walk([&](Operation *op) {
    if (!isUnregisteredHlo(op))
      return;
    auto properties = dyn_cast_if_present<DictionaryAttr>(propertiesOf(op));
    if (!properties)
      return;
    propertiesOf(op) = nullptr;
    for (NamedAttribute property : properties) {
      op->setDiscardableAttr(property.getName(), property.getValue());
      moved[op->getName().getIdentifier()].insert(property.getName());
    }
  });
  if (moved.empty())
    return;
  Builder builder(top);
  NamedAttrList list;
  for (const auto &[opName, names] : moved)
    list.append(opName, builder.getArrayAttr(names.getArrayRef()));
  top->setDiscardableAttr(kMovedProperties,
                          list.getDictionary(top->getContext()));
}

void moveAttributesToProperties(Operation *top) {
  auto moved = dyn_cast_if_present<DictionaryAttr>(
      top->removeDiscardableAttr(kMovedProperties));
  if (!moved)
    return;
  top->walk([&](Operation *op) {
    auto names = moved.getAs<ArrayAttr>(op->getName().getIdentifier());
    if (!names || !isUnregisteredHlo(op) || propertiesOf(op))
      return;
    NamedAttrList properties;
    for (Attribute entry : names)
      if (auto name = dyn_cast<StringAttr>(entry))
        if (Attribute value = op->removeDiscardableAttr(name))
          properties.append(name, value);
    if (!properties.empty())
      propertiesOf(op) = properties.getDictionary(op->getContext());
  });
}

struct PlacePropertiesPass : PassWrapper<PlacePropertiesPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PlacePropertiesPass)
  explicit PlacePropertiesPass(OutputForm form) : form(form) {}

  void runOnOperation() override {
    // A list from the input may be stale, now that other passes have run.
    moveAttributesToProperties(getOperation());
    if (form == OutputForm::Bytecode)
      movePropertiesToAttributes(getOperation());
  }

  OutputForm form;
};

} // namespace

std::unique_ptr<Pass> createPlacePropertiesPass(OutputForm form) {
  return std::make_unique<PlacePropertiesPass>(form);
}

bool opensWithoutProperties(llvm::MemoryBufferRef file) {
  DialectRegistry registry;
  registerInputDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  ScopedDiagnosticHandler silence(&context, [](Diagnostic &) {});
  Block block;
  ParserConfig config(&context, /*verifyAfterParse=*/false);
  if (failed(readBytecodeFile(file, &block, config)))
    return false;
  WalkResult search = block.walk([](Operation *op) {
    return !op->isRegistered() && op->getPropertiesAsAttribute()
               ? WalkResult::interrupt()
               : WalkResult::advance();
  });
  return !search.wasInterrupted();
}

} // namespace pleat
