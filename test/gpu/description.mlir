// A program that knows only the source and its description gets the right
// results, and the CPU's message for a fault.
// REQUIRES: opencl
// RUN: pleat-compile %s --emit opencl -o %t.cl --header %t.json
// DEFINE: %{follow} = %python %S/Inputs/follow.py %t.cl %t.json

// RUN: %{follow} '[[1, 2, 3], [4, 5, 6]]' '[[10], [20]]' 2 | FileCheck %s --match-full-lines
// CHECK:      {{\[}}[5, 12], [6, 12], [6, 13], [5, 12], [6, 12], [6, 13]]
// CHECK-NEXT: {{\[}}[2.5, 0.5], [0.5, 0.5], [0.5, 1.5]]

// RUN: not %{follow} '[[1, 2, 3], [4, 5, 6]]' '[[1, 2147483645, 2147483647]]' 0 2> %t.fault
// RUN: not pleat-run %s --input '[[1, 2, 3], [4, 5, 6]]' --input '[[1, 2147483645, 2147483647]]' --input 0 2>&1 | diff - %t.fault
// RUN: FileCheck %s --check-prefix=FAULT < %t.fault
// FAULT: error: signed overflow: 3 + 2147483647 does not fit in i32 (at index [0, 2])

// RUN: not %{follow} '[[1, 2, 3]]' '[[1, 2]]' 1 2>&1 | FileCheck %s --check-prefix=SHAPES
// SHAPES: description.mlir:[[@LINE+2]]:8: error: cannot broadcast
func.func @main(%x: tensor<?x?xi32>, %y: tensor<?x?xi32>, %k: i32) -> (tensor<?x?xi32>, tensor<?x?xf32>) {
  %s = pleat.add %x, %y : tensor<?x?xi32>
  %shape = pleat.shape_of %s : (tensor<?x?xi32>) -> tensor<2xi64>
  %ks = pleat.broadcast_to %k, %shape : (i32, tensor<2xi64>) -> tensor<?x?xi32>
  %q = pleat.div %s, %ks : tensor<?x?xi32>
  %t = pleat.transpose %q permutation<1, 0> : tensor<?x?xi32>
  %twice = pleat.concat %t, %t axis<0> : (tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
  %table = pleat.constant dense<[0.5, 1.5, 0.0, 0.0, 0.0, 2.5]> : tensor<6xf32>
  %six = pleat.constant 6 : i32
  %i = pleat.mod %t, %six : (tensor<?x?xi32>, i32) -> tensor<?x?xi32>
  %g = pleat.gather %table, %i axis<0> : (tensor<6xf32>, tensor<?x?xi32>) -> tensor<?x?xf32>
  return %twice, %g : tensor<?x?xi32>, tensor<?x?xf32>
}
