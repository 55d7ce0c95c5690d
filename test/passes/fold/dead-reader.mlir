// RUN: pleat-opt %s --pleat-fold | FileCheck %s --implicit-check-not=broadcast_to

// A result that is only returned is stored whole, though a branch that is not taken reads it too.
// CHECK: pleat.constant dense<{{.*}}> : tensor<49x111xf64>
// CHECK-NEXT: return
func.func @main() -> tensor<49x111xf64> {
  %columns = pleat.iota axis<1> : tensor<49x111xf64>
  %true = pleat.constant true
  %r = scf.if %true -> tensor<49x111xf64> {
    scf.yield %columns : tensor<49x111xf64>
  } else {
    scf.yield %columns : tensor<49x111xf64>
  }
  return %r : tensor<49x111xf64>
}
