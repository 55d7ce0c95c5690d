// The one syntax of all value ops: operands, then `name<…>` for each
// attribute or just `name` for a flag, then a function type, or a single type
// if all are the same.
#include "pleat/Dialect.h"

using namespace mlir;

namespace pleat {
namespace {

ParseResult parseAttribute(OpAsmParser &parser, StringRef name,
                           Attribute &attribute) {
  auto accept = [&](Attribute parsed) {
    attribute = parsed;
    return success(parsed != nullptr);
  };
  if (name == "overflow")
    return accept(OverflowAttr::parse(parser, {}));
  if (name == "rounding")
    return accept(RoundingAttr::parse(parser, {}));
  if (name == "combine")
    return accept(CombinerAttr::parse(parser, {}));
  if (name == "keep_axes" || name == "descending") {
    attribute = parser.getBuilder().getUnitAttr();
    return success();
  }

  SMLoc location = parser.getCurrentLocation();
  SmallVector<int64_t> values;
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::LessGreater, [&] {
        return parser.parseInteger(values.emplace_back());
      }))
    return failure();
  if (name != "axis" && name != "batch_axes")
    attribute = parser.getBuilder().getDenseI64ArrayAttr(values);
  else if (values.size() == 1)
    attribute = parser.getBuilder().getI64IntegerAttr(values.front());
  else
    return parser.emitError(location, "expected one ")
           << (name == "axis" ? "axis" : "number");
  return success();
}

void printAttribute(OpAsmPrinter &printer, Attribute attribute) {
  if (auto overflow = dyn_cast<OverflowAttr>(attribute))
    return overflow.print(printer);
  if (auto rounding = dyn_cast<RoundingAttr>(attribute))
    return rounding.print(printer);
  if (auto combiner = dyn_cast<CombinerAttr>(attribute))
    return combiner.print(printer);
  if (isa<UnitAttr>(attribute))
    return;
  printer << '<';
  if (auto integer = dyn_cast<IntegerAttr>(attribute))
    printer << integer.getInt();
  else
    llvm::interleaveComma(cast<DenseI64ArrayAttr>(attribute).asArrayRef(),
                          printer);
  printer << '>';
}

} // namespace

ParseResult detail::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand, 3> operands;
  SMLoc operandsLocation = parser.getCurrentLocation();
  if (parser.parseOperandList(operands))
    return failure();

  SMLoc location = parser.getCurrentLocation();
  for (StringRef name; succeeded(parser.parseOptionalKeyword(&name));
       location = parser.getCurrentLocation()) {
    if (!llvm::is_contained(state.name.getAttributeNames(), name))
      return parser.emitError(location) << "takes no '" << name << "'";
    Attribute attribute;
    if (parseAttribute(parser, name, attribute))
      return failure();
    state.addAttribute(name, attribute);
  }

  Type type;
  if (parser.parseOptionalAttrDict(state.attributes) ||
      failed(state.name.verifyInherentAttrs(
          state.attributes, [&] { return parser.emitError(location); })) ||
      parser.parseColonType(type))
    return failure();
  if (auto function = dyn_cast<FunctionType>(type)) {
    state.addTypes(function.getResults());
    return parser.resolveOperands(operands, function.getInputs(),
                                  operandsLocation, state.operands);
  }
  state.addTypes(type);
  return parser.resolveOperands(operands, type, state.operands);
}

void detail::print(Operation *op, OpAsmPrinter &printer) {
  if (op->getNumOperands() != 0)
    printer << ' ' << op->getOperands();
  for (StringAttr name : op->getName().getAttributeNames()) {
    if (Attribute attribute = op->getAttr(name)) {
      printer << ' ' << name.getValue();
      printAttribute(printer, attribute);
    }
  }
  printer.printOptionalAttrDict(op->getDiscardableAttrDictionary().getValue());
  printer << " : ";
  Type result = op->getResult(0).getType();
  if (llvm::all_of(op->getOperandTypes(), [&](Type t) { return t == result; }))
    printer << result;
  else
    printer.printFunctionalType(op);
}

} // namespace pleat
