// The classes that make each op one line. Types are checked in C++, against
// the table in Ops.def.
#ifndef PLEAT_BASE_TD
#define PLEAT_BASE_TD

include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "pleat/PleatDialect.td"
include "pleat/PleatInterfaces.td"

class Pleat_Op<string mnemonic, string meaning, list<Trait> traits = []>
    : Op<Pleat_Dialect, mnemonic, traits> {
  let summary = meaning;
}

// An op that computes one value, and may fault instead.
class Pleat_ValueOp<string mnemonic, string meaning, list<Trait> traits = []>
    : Pleat_Op<mnemonic, meaning,
               traits # [NoMemoryEffect, ConditionallySpeculatable]> {
  let results = (outs AnyType:$result);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let hasFolder = 1;
  let skipDefaultBuilders = 1;

  code kindDeclaration = "";
  let extraClassDeclaration = kindDeclaration # [{
    ::mlir::Speculation::Speculatability getSpeculatability() {
      return detail::speculatability(*this);
    }
  }];
  let extraClassDefinition = [{
    ::mlir::ParseResult $cppClass::parse(::mlir::OpAsmParser &parser,
                                         ::mlir::OperationState &state) {
      return detail::parse(parser, state);
    }
    void $cppClass::print(::mlir::OpAsmPrinter &printer) {
      detail::print(*this, printer);
    }
    ::llvm::LogicalResult $cppClass::verify() { return detail::verify(*this); }
    ::mlir::OpFoldResult $cppClass::fold(FoldAdaptor adaptor) {
      return detail::fold(*this, adaptor.getOperands());
    }
  }];
}

// A builder that fills in the operands and attributes, then infers the type.
// `declared` is the result type, or its element type, where that is no
// consequence of the operands.
class Pleat_Builder<dag parameters, string operands, string attributes = "",
                    string declared = "nullptr">
    : OpBuilder<parameters,
                "detail::build($_state, " # operands # ", {" # attributes #
                "}, " # declared # ");">;

defvar kOverflowArgument = (ins OptionalAttr<Pleat_OverflowAttr>:$overflow);
defvar kOverflowParameter =
    (ins CArg<"::std::optional<::pleat::Overflow>", "{}">:$overflow);
defvar kOverflowAttribute = "detail::mode($_builder, overflow)";

class Pleat_Elementwise<string mnemonic, string meaning, list<string> names,
                        list<Trait> traits = []>
    : Pleat_ValueOp<mnemonic, meaning, traits # [Pleat_ElementwiseInterface]> {
  dag operandArguments = !dag(ins, !listsplat(AnyType, !size(names)), names);
  dag operandParameters =
      !dag(ins, !listsplat("::mlir::Value", !size(names)), names);
  string operandList = "{" # !interleave(names, ", ") # "}";

  let kindDeclaration = "static constexpr OpKind kKind = OpKind::" #
                        !subst("Pleat_", "", !subst("Op", "", NAME)) # ";";
  let arguments = operandArguments;
  let builders = [Pleat_Builder<operandParameters, operandList>];
}

class Pleat_Arithmetic<string mnemonic, string meaning, list<string> names>
    : Pleat_Elementwise<mnemonic, meaning, names> {
  let arguments = !con(operandArguments, kOverflowArgument);
  let builders = [Pleat_Builder<!con(operandParameters, kOverflowParameter),
                                operandList, kOverflowAttribute>];
}

#endif // PLEAT_BASE_TD
