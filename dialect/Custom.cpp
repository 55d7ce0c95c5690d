#include "dialect/Custom.h"

#include "eval/Interop.h"
#include "pleat/Passes.h"
#include "semantics/Errors.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace pleat {
namespace {

int64_t integerOf(IntegerAttr integer) {
  const APInt &value = integer.getValue();
  bool hasNoSign =
      integer.getType().isUnsignedInteger() || value.getBitWidth() == 1;
  APInt word = hasNoSign ? value.zextOrTrunc(64) : value.sextOrTrunc(64);
  return word.getSExtValue();
}

template <class T, class Range>
std::vector<T> listOf(const Range &range) {
  return {range.begin(), range.end()};
}

std::optional<AttributeValue> listFrom(ArrayAttr array) {
  std::vector<int64_t> integers;
  std::vector<double> reals;
  for (Attribute item : array) {
    if (auto integer = dyn_cast<IntegerAttr>(item))
      integers.push_back(integerOf(integer));
    else if (auto real = dyn_cast<FloatAttr>(item))
      reals.push_back(real.getValueAsDouble());
  }
  if (integers.size() == array.size())
    return integers;
  if (reals.size() == array.size())
    return reals;
  return std::nullopt;
}

absl::StatusOr<AttributeValue> valueOf(NamedAttribute named) {
  using Maybe = std::optional<AttributeValue>;
  Attribute attribute = named.getValue();
  if (isa<ElementsAttr>(attribute) && isSupportedConstant(attribute)) {
    PLEAT_TRY_ASSIGN(Constant constant,
                     readConstant(cast<TypedAttr>(attribute)));
    return owned(toTensor(constant));
  }
  Maybe value =
      llvm::TypeSwitch<Attribute, Maybe>(attribute)
          .Case([](UnitAttr) { return true; })
          .Case([](BoolAttr flag) { return flag.getValue(); })
          .Case([](IntegerAttr integer) { return integerOf(integer); })
          .Case([](FloatAttr real) { return real.getValueAsDouble(); })
          .Case([](StringAttr text) { return text.str(); })
          .Case([](ArrayAttr array) { return listFrom(array); })
          .Case([](TypeAttr type) -> Maybe {
            if (isa<TensorType>(type.getValue()))
              return std::nullopt;
            return elementTypeOf(type.getValue());
          })
          .Case<DenseI32ArrayAttr, DenseI64ArrayAttr>(
              [](auto array) { return listOf<int64_t>(array.asArrayRef()); })
          .Case<DenseF32ArrayAttr, DenseF64ArrayAttr>(
              [](auto array) { return listOf<double>(array.asArrayRef()); })
          .Default([](Attribute) { return std::nullopt; });
  if (!value)
    return invalid("cannot pass the attribute '{}' to a kernel; it must be a "
                   "bool, a number, a string, an element type, a list of "
                   "integers or of floats, or a tensor",
                   named.getName().str());
  return *value;
}

/// The inverse of `valueOf`, as a visitor of an `AttributeValue`.
struct AttributeMaker {
  using Made = absl::StatusOr<Attribute>;

  Made operator()(bool flag) { return builder.getBoolAttr(flag); }
  Made operator()(int64_t value) { return builder.getI64IntegerAttr(value); }
  Made operator()(double value) { return builder.getF64FloatAttr(value); }
  Made operator()(const std::string &text) {
    return builder.getStringAttr(text);
  }
  Made operator()(const std::vector<int64_t> &list) {
    return builder.getDenseI64ArrayAttr(list);
  }
  Made operator()(const std::vector<double> &list) {
    return builder.getDenseF64ArrayAttr(list);
  }
  Made operator()(ElementType type) {
    PLEAT_TRY(checkType(type));
    return TypeAttr::get(mlirTypeOf(builder.getContext(), type));
  }
  Made operator()(const Tensor &tensor) {
    PLEAT_TRY(tensor.check());
    PLEAT_TRY_ASSIGN(Constant constant, toConstant(tensor));
    return makeDense(typeFor(builder.getContext(), tensor.spec()), constant);
  }

  Builder builder;
};

std::optional<Tensor> knownValueOf(Value value, SmallValues &known) {
  std::optional<Constant> constant = known.constantOf(value);
  if (TypedAttr attribute = constantAttributeOf(value); attribute && !constant)
    if (absl::StatusOr<Constant> large = readConstant(attribute); large.ok())
      constant = *large;
  return constant ? shownToShapeFunction(toTensor(*constant)) : std::nullopt;
}

absl::StatusOr<KernelRef> kernelOf(StringRef name, FunctionType signature) {
  for (Type type :
       llvm::concat<const Type>(signature.getInputs(), signature.getResults()))
    PLEAT_TRY(checkSupported(type));
  Specs outputs = specsOf(signature.getResults());
  return chooseKernel(CustomKernels::of(signature.getContext()), name,
                      specsOf(signature.getInputs()), &outputs);
}

absl::StatusOr<KernelRef> kernelOf(CustomOp op) {
  return kernelOf(op.getKernel(), typeOf(op));
}

absl::StatusOr<Attributes> attributesOf(DictionaryAttr config) {
  Attributes attributes;
  if (config)
    for (NamedAttribute named : config) {
      PLEAT_TRY_ASSIGN(attributes[named.getName().str()], valueOf(named));
    }
  return attributes;
}

struct AddKernels : DialectExtension<AddKernels, PleatDialect> {
  explicit AddKernels(KernelRegistry kernels) : kernels(std::move(kernels)) {}

  void apply(MLIRContext *context, PleatDialect *) const override {
    CustomKernels::of(context) = kernels;
  }

  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AddKernels)
  KernelRegistry kernels;
};

} // namespace

KernelRegistry &CustomKernels::of(MLIRContext *context) {
  return context->getLoadedDialect<PleatDialect>()
      ->getRegisteredInterface<CustomKernels>()
      ->registry;
}

void registerKernels(DialectRegistry &registry, const KernelRegistry &kernels) {
  registry.addExtension(TypeID::get<AddKernels>(),
                        std::make_unique<AddKernels>(kernels));
}

TensorSpec specOf(Type type) {
  MaybeShape shape = shapeOf(type);
  return {*elementTypeOf(type),
          shape ? std::optional(toExtents(*shape)) : std::nullopt,
          !isa<TensorType>(type)};
}

Specs specsOf(TypeRange types) {
  Specs specs;
  llvm::transform(types, std::back_inserter(specs), specOf);
  return specs;
}

Type typeFor(MLIRContext *context, const TensorSpec &spec) {
  Type element = mlirTypeOf(context, spec.type);
  if (spec.isScalar)
    return element;
  if (!spec.shape)
    return UnrankedTensorType::get(element);
  return RankedTensorType::get(*spec.shape, element);
}

FunctionType typeOf(CustomOp op) {
  return FunctionType::get(op.getContext(), op.getOperandTypes(),
                           op.getResultTypes());
}

absl::StatusOr<DictionaryAttr> toDictionary(MLIRContext *context,
                                            const Attributes &attributes) {
  NamedAttrList list;
  for (const auto &[name, value] : attributes) {
    if (name.empty())
      return invalid("an attribute has no name");
    PLEAT_TRY_ASSIGN(Attribute attribute,
                     std::visit(AttributeMaker{Builder(context)}, value));
    list.append(name, attribute);
  }
  return list.empty() ? nullptr : list.getDictionary(context);
}

ShapeQuery queryFor(ValueRange inputs, const Attributes &attributes,
                    SmallValues &known) {
  ShapeQuery query{attributes, specsOf(inputs)};
  for (Value input : inputs)
    query.constants.push_back(knownValueOf(input, known));
  return query;
}

absl::StatusOr<Specs> inferOutputs(CustomOp op, SmallValues &known) {
  PLEAT_TRY_ASSIGN(KernelRef kernel, kernelOf(op));
  PLEAT_TRY_ASSIGN(Attributes attributes, attributesOf(op.getConfigAttr()));
  ShapeQuery query = queryFor(op.getInputs(), attributes, known);
  query.outputs = specsOf(op.getResultTypes());
  return inferOutputs(*kernel, std::move(query));
}

absl::StatusOr<CustomCall> callOf(CustomOp op) {
  PLEAT_TRY_ASSIGN(KernelRef kernel, kernelOf(op));
  PLEAT_TRY_ASSIGN(Attributes attributes, attributesOf(op.getConfigAttr()));
  return CustomCall{std::move(kernel), std::move(attributes),
                    specsOf(op.getOperandTypes()),
                    specsOf(op.getResultTypes())};
}

absl::StatusOr<std::unique_ptr<KernelInstance>>
instantiate(StringRef name, DictionaryAttr config, FunctionType type,
            DeviceKind device) {
  PLEAT_TRY_ASSIGN(KernelRef kernel, kernelOf(name, type));
  PLEAT_TRY_ASSIGN(Attributes attributes, attributesOf(config));
  Specs inputs = specsOf(type.getInputs());
  Specs outputs = specsOf(type.getResults());
  if (device != DeviceKind::Cpu)
    kernel = chooseDeviceKernel(CustomKernels::of(type.getContext()), kernel,
                                device, inputs, outputs);
  return KernelInstance::create(std::move(kernel), std::move(attributes),
                                std::move(inputs), std::move(outputs));
}

LogicalResult CustomOp::verify() {
  absl::Status status = kernelOf(*this).status();
  status.Update(attributesOf(getConfigAttr()).status());
  return status.ok() ? success() : emitOpError(messageOf(status));
}

void CustomOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  absl::StatusOr<KernelRef> kernel = kernelOf(*this);
  if (kernel.ok() && (*kernel)->isPure)
    return;
  effects.emplace_back(MemoryEffects::Read::get());
  effects.emplace_back(MemoryEffects::Write::get());
}

/// The inputs may stand with or without parentheses, and one type may stand for
/// all, as in the other ops.
ParseResult CustomOp::parse(OpAsmParser &parser, OperationState &state) {
  std::string name;
  SmallVector<OpAsmParser::UnresolvedOperand> inputs;
  NamedAttrList config;
  Type type;
  SMLoc location = parser.getCurrentLocation();
  if (parser.parseString(&name) ||
      parser.parseOperandList(inputs, AsmParser::Delimiter::OptionalParen) ||
      (inputs.empty() && parser.parseOperandList(inputs)) ||
      parser.parseOptionalAttrDict(config) ||
      parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
      parser.parseColonType(type))
    return failure();

  Properties &properties = state.getOrAddProperties<Properties>();
  properties.kernel = parser.getBuilder().getStringAttr(name);
  if (!config.empty())
    properties.config = config.getDictionary(parser.getContext());
  auto function = dyn_cast<FunctionType>(type);
  if (!function)
    function = parser.getBuilder().getFunctionType(
        SmallVector<Type>(inputs.size(), type), type);
  state.addTypes(function.getResults());
  return parser.resolveOperands(inputs, function.getInputs(), location,
                                state.operands);
}

void CustomOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  printer.printString(getKernel());
  printer << '(' << getInputs() << ')';
  if (DictionaryAttr config = getConfigAttr())
    printer.printOptionalAttrDict(config.getValue());
  printer.printOptionalAttrDictWithKeyword(
      (*this)->getDiscardableAttrDictionary().getValue());
  printer << " : ";
  printer.printFunctionalType(*this);
}

} // namespace pleat
