#include "passes/lower/emit/Globals.h"

#include "dialect/Types.h"

#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;

namespace pleat {

Type registerType(MLIRContext *context, ElementType type) {
  if (isIn(type, kSetOf<bool, float, double>))
    return mlirTypeOf(context, type);
  return IntegerType::get(context, 8 * byteWidth(type));
}

Type memoryType(MLIRContext *context, ElementType type) {
  return registerType(context,
                      type == ElementType::Bool ? ElementType::I8 : type);
}

void Globals::add(Operation *symbol, StringRef prefix) {
  SymbolTable::setSymbolName(symbol, (prefix + Twine(counts[prefix]++)).str());
  symbols.insert(symbol);
}

memref::GlobalOp Globals::constant(const void *key, ElementType type,
                                   const void *data, int64_t count,
                                   DenseResourceElementsAttr resource) {
  memref::GlobalOp &global = constants[key];
  if (global)
    return global;
  OpBuilder builder(symbols.getOp()->getContext());
  Type element = memoryType(builder.getContext(), type);
  auto tensor = RankedTensorType::get({count}, element);
  Attribute value;
  if (resource)
    value = DenseResourceElementsAttr::get(tensor, resource.getRawHandle());
  else
    value = DenseElementsAttr::getFromRawBuffer(
        tensor,
        ArrayRef(static_cast<const char *>(data), count * byteWidth(type)));
  global = memref::GlobalOp::create(
      builder, builder.getUnknownLoc(), "", builder.getStringAttr("private"),
      MemRefType::get({count}, element), value, /*constant=*/true,
      /*alignment=*/nullptr);
  add(global, "pleat.constant.");
  return global;
}

func::FuncOp Globals::declare(StringRef name, FunctionType type) {
  if (auto known = symbols.lookup<func::FuncOp>(name))
    return known;
  auto function =
      func::FuncOp::create(UnknownLoc::get(type.getContext()), name, type);
  function.setPrivate();
  symbols.insert(function);
  return function;
}

int32_t Globals::addFaultSite(Attribute site) {
  auto [entry, isNew] = statuses.try_emplace(site, faultSites.size() + 1);
  if (isNew)
    faultSites.push_back(site);
  return entry->second;
}

} // namespace pleat
