// RUN: pleat-opt %s --pleat-fold | FileCheck %s

// The extent of a constant is known, whatever its type says.
// CHECK-LABEL: @main
// CHECK-NEXT: pleat.constant 3 : index
// CHECK-NEXT: return
func.func @main() -> index {
  %c = pleat.constant dense<[1, 2, 3]> : tensor<3xi32>
  %x = tensor.cast %c : tensor<3xi32> to tensor<?xi32>
  %axis = pleat.constant 0 : index
  %r = tensor.dim %x, %axis : tensor<?xi32>
  return %r : index
}
