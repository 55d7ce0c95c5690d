#include "dialect/Constants.h"

#include "dialect/Blobs.h"
#include "pleat/Dialect.h"
#include "semantics/Errors.h"

#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace pleat {
namespace {

absl::StatusOr<Constant> readResource(DenseResourceElementsAttr attribute,
                                      Constant constant) {
  DenseResourceElementsHandle handle = attribute.getRawHandle();
  std::string name = handle.getKey().str();
  AsmResourceBlob *blob = handle.getBlob();
  if (!blob)
    return unsupported("resource '{}' has no data", name);
  // MLIR does not say how a resource holds these, and some compilers pack them.
  if (hasSpareBits(constant.type) &&
      std::ssize(blob->getData()) != constant.bytes())
    return unsupported("resource '{}' does not have a byte for each element",
                       name);
  if (std::ssize(blob->getData()) != constant.bytes())
    return errorStatus(
        Cause::CorruptData,
        fmt::format("resource '{}' has {} bytes, but {} needs {}", name,
                    blob->getData().size(), toString(attribute.getType()),
                    constant.bytes()));
  constant.data = blob->getData().data();
  if (attribute.getContext()->getLoadedDialect<PleatDialect>())
    constant.storage = Blobs::of(attribute.getContext()).storageOf(handle);
  return constant;
}

} // namespace

bool isSupportedConstant(Attribute attribute) {
  return isa_and_present<IntegerAttr, FloatAttr, DenseIntOrFPElementsAttr,
                         DenseResourceElementsAttr>(attribute) &&
         checkSupported(cast<TypedAttr>(attribute).getType()).ok() &&
         staticCountOf(cast<TypedAttr>(attribute).getType());
}

TypedAttr constantAttributeOf(Value value) {
  Attribute attribute;
  if (auto own = value.getDefiningOp<ConstantOp>())
    attribute = own.getValue();
  else
    (void)matchPattern(value, m_Constant(&attribute));
  if (!isSupportedConstant(attribute))
    return nullptr;
  // A few dialects give their constants another type than the attribute's.
  auto typed = cast<TypedAttr>(attribute);
  return typed.getType() == value.getType() ? typed : nullptr;
}

std::optional<Element> splatOf(Attribute attribute) {
  auto typed = dyn_cast_if_present<TypedAttr>(attribute);
  std::optional<ElementType> type =
      typed ? elementTypeOf(typed.getType()) : std::nullopt;
  if (!type)
    return std::nullopt;
  if (auto integer = dyn_cast<IntegerAttr>(attribute))
    return Element{*type, integer.getValue().getZExtValue()};
  if (auto real = dyn_cast<FloatAttr>(attribute))
    return Element{*type, real.getValue().bitcastToAPInt().getZExtValue()};
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attribute);
  if (!dense || !dense.isSplat() || dense.empty())
    return std::nullopt;
  if (type == ElementType::Bool)
    return Element::of(dense.getSplatValue<bool>());
  return Element::load(*type, dense.getRawData().data());
}

std::optional<Element> splatOf(Value value) {
  return splatOf(constantAttributeOf(value));
}

absl::StatusOr<Constant> readConstant(TypedAttr attribute) {
  Constant constant{*elementTypeOf(attribute.getType()),
                    *shapeOf(attribute.getType()), splatOf(attribute)};
  if (constant.splat)
    return constant;
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute))
    return readResource(resource, std::move(constant));

  auto dense = cast<DenseElementsAttr>(attribute);
  constant.data = dense.getRawData().data();
  if (constant.type == ElementType::Bool) {
    // The accessors hide whether this MLIR packs bools into bits.
    auto values = dense.getValues<bool>();
    auto bytes =
        std::make_shared<std::vector<char>>(values.begin(), values.end());
    constant.data = bytes->data();
    constant.storage = std::move(bytes);
  }
  return constant;
}

TypedAttr makeSplat(Type type, Element value) {
  Type element = getElementTypeOrSelf(type);
  // The lowering holds a small type in an `i8`, so the two may differ in width.
  APInt bits(bitWidth(*elementTypeOf(element)),
             value.type == ElementType::Bool ? value.bits != 0 : value.bits);
  TypedAttr scalar;
  if (auto real = dyn_cast<FloatType>(element))
    scalar = FloatAttr::get(real, APFloat(real.getFloatSemantics(), bits));
  else
    scalar = IntegerAttr::get(element, bits);
  auto tensor = dyn_cast<ShapedType>(type);
  if (!tensor)
    return scalar;
  if (tensor.getNumElements() == 0)
    return DenseElementsAttr::get(tensor, ArrayRef<Attribute>());
  return DenseElementsAttr::get(tensor, ArrayRef<Attribute>(scalar));
}

TypedAttr makeDense(Type type, const Constant &constant) {
  auto tensor = dyn_cast<ShapedType>(type);
  if (constant.splat || !tensor)
    return makeSplat(type, constant.at(0));
  ArrayRef bytes(static_cast<const char *>(constant.data), constant.bytes());
  if (constant.type == ElementType::Bool)
    return DenseElementsAttr::get(
        tensor, SmallVector<bool>(bytes.begin(), bytes.end()));
  if (!hasSpareBits(constant.type))
    return DenseElementsAttr::getFromRawBuffer(tensor, bytes);
  // An op that only moves elements keeps any spare bits that its operand had.
  SmallVector<char> codes(bytes);
  clearSpareBits(constant.type, codes);
  return DenseElementsAttr::getFromRawBuffer(tensor, codes);
}

TypedAttr makeResource(ShapedType type, const Constant &constant) {
  return Blobs::of(type.getContext())
      .make(
          type,
          ArrayRef(static_cast<const char *>(constant.data), constant.bytes()),
          constant.storage);
}

} // namespace pleat
