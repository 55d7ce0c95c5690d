#ifndef PLEAT_INTERFACES_TD
#define PLEAT_INTERFACES_TD

include "mlir/IR/OpBase.td"

def Pleat_ElementwiseInterface : OpInterface<"ElementwiseOp"> {
  let cppNamespace = "::pleat";
  let description = "An op with a row in `Ops.def`.";
  let methods = [
    InterfaceMethod<"Its row.", "::pleat::OpKind", "getKind", (ins),
                    "return ConcreteOp::kKind;">
  ];
}

def Pleat_StructuredInterface : OpInterface<"StructuredOpInterface"> {
  let cppNamespace = "::pleat";
  let description = "An op that computes one value, and is not elementwise.";
  let methods = [
    InterfaceMethod<"Its type rule, its shape rule, its faults and its meaning.",
                    "::std::shared_ptr<const ::pleat::StructuredOp>", "getDefinition">
  ];
}

#endif // PLEAT_INTERFACES_TD
