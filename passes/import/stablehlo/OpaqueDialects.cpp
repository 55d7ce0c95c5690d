#include "passes/import/stablehlo/OpaqueDialects.h"

#include "mlir/IR/DialectImplementation.h"

using namespace mlir;

namespace pleat {
namespace {

/// Accepts any op, type and attribute in generic form, and keeps it as written.
class OpaqueDialect : public Dialect {
public:
  OpaqueDialect(StringRef name, MLIRContext *context, TypeID id)
      : Dialect(name, context, id) {
    allowUnknownOperations();
    allowUnknownTypes();
  }

  Attribute parseAttribute(DialectAsmParser &parser, Type type) const override {
    return OpaqueAttr::get(StringAttr::get(getContext(), getNamespace()),
                           parser.getFullSymbolSpec(),
                           type ? type : NoneType::get(getContext()));
  }

  [[nodiscard]] std::optional<ParseOpHook>
  getParseOperationHook(StringRef) const override {
    return ParseOpHook(refusePrettyForm);
  }

private:
  static ParseResult refusePrettyForm(OpAsmParser &parser, OperationState &) {
    return parser.emitError(parser.getNameLoc())
           << "is in pretty form, and Pleat reads StableHLO only in generic "
              "form; in JAX, print it with lowered.compiler_ir().operation."
              "get_asm(print_generic_op_form=True)";
  }
};

#define PLEAT_OPAQUE_DIALECT(Name, prefix)                                     \
  struct Name final : OpaqueDialect {                                          \
    MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Name)                         \
    static constexpr StringLiteral getDialectNamespace() { return prefix; }    \
    explicit Name(MLIRContext *context)                                        \
        : OpaqueDialect(prefix, context, TypeID::get<Name>()) {}               \
  }
PLEAT_OPAQUE_DIALECT(StableHloDialect, "stablehlo");
PLEAT_OPAQUE_DIALECT(ChloDialect, "chlo");
PLEAT_OPAQUE_DIALECT(ShardingDialect, "sdy");
#undef PLEAT_OPAQUE_DIALECT

template <class D>
void insertUnlessReal(DialectRegistry &registry) {
  if (!registry.getDialectAllocator(D::getDialectNamespace()))
    registry.insert<D>();
}

} // namespace

void registerOpaqueDialects(DialectRegistry &registry) {
  insertUnlessReal<StableHloDialect>(registry);
  insertUnlessReal<ChloDialect>(registry);
  insertUnlessReal<ShardingDialect>(registry);
}

} // namespace pleat
