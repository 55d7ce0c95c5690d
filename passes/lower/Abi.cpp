#include "passes/lower/Abi.h"

#include "dialect/Types.h"

#include <fmt/format.h>

#include "mlir/IR/Builders.h"

using namespace mlir;

namespace pleat {

std::string ValueType::toString() const {
  std::string text;
  for (int64_t extent : shape)
    text += (extent == kDynamic ? "?" : std::to_string(extent)) + "x";
  text += nameOf(element);
  return isTensor ? "tensor<" + text + ">" : text;
}

std::optional<Signature> signatureOf(Operation *function) {
  auto attribute = function->getAttrOfType<TypeAttr>(kSignatureAttr);
  auto type =
      attribute ? dyn_cast<FunctionType>(attribute.getValue()) : nullptr;
  auto convert = [](TypeRange types, std::vector<ValueType> &converted) {
    for (Type type : types) {
      if (!elementTypeOf(type) || !shapeOf(type))
        return false;
      converted.push_back(
          {*elementTypeOf(type), isa<TensorType>(type), *shapeOf(type)});
    }
    return true;
  };
  Signature signature;
  if (!type || !convert(type.getInputs(), signature.arguments) ||
      !convert(type.getResults(), signature.results))
    return std::nullopt;
  return signature;
}

std::string FaultSite::toString() const {
  if (!file.empty())
    return fmt::format("{}:{}:{}: error: {}", file, line, column, message);
  if (!name.empty())
    return fmt::format("{}: error: {}", name, message);
  return "error: " + message;
}

std::string placeOf(Location location) {
  auto place = location->findInstanceOf<FileLineColLoc>();
  if (!place || place.getFilename().empty())
    return "";
  return fmt::format("{}:{}:{}", place.getFilename().str(), place.getLine(),
                     place.getColumn());
}

Attribute encodeFaultSite(FaultKind kind, Location location,
                          StringRef message) {
  Builder builder(location.getContext());
  auto place = location->findInstanceOf<FileLineColLoc>();
  SmallVector<Attribute> fields = {
      builder.getStringAttr(place ? place.getFilename().getValue() : ""),
      builder.getStringAttr(message),
      builder.getDenseI64ArrayAttr({static_cast<int64_t>(kind),
                                    place ? place.getLine() : 0,
                                    place ? place.getColumn() : 0})};
  if (auto named = location->findInstanceOf<NameLoc>(); named && !place)
    fields.push_back(named.getName());
  return builder.getArrayAttr(fields);
}

std::vector<FaultSite> faultSitesOf(ModuleOp lowered) {
  std::vector<FaultSite> sites;
  for (auto site : lowered->getAttrOfType<ArrayAttr>(kFaultSitesAttr)
                       .getAsRange<ArrayAttr>()) {
    auto numbers = cast<DenseI64ArrayAttr>(site[2]);
    sites.push_back(
        {static_cast<FaultKind>(numbers[0]), cast<StringAttr>(site[0]).str(),
         static_cast<unsigned>(numbers[1]), static_cast<unsigned>(numbers[2]),
         cast<StringAttr>(site[1]).str()});
    if (site.size() > 3)
      sites.back().name = cast<StringAttr>(site[3]).str();
  }
  return sites;
}

} // namespace pleat
