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

#endif // PLEAT_INTERFACES_TD
