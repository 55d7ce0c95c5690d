// A mismatch that shows only through an `scf.while` is a fault at run time, and no error.
// RUN: pleat-opt %s --pleat-optimize -o /dev/null
// RUN: not pleat-run %s --input 0 --input 0 --input false 2>&1 | FileCheck %s
// CHECK: cannot broadcast [3] with [4]
func.func @main(%x: tensor<3xi32>, %y: tensor<4xi32>, %c: i1) -> tensor<?xi32> {
  %d = tensor.cast %x : tensor<3xi32> to tensor<?xi32>
  %r = scf.while (%a = %d) : (tensor<?xi32>) -> tensor<?xi32> {
    scf.condition(%c) %a : tensor<?xi32>
  } do {
  ^bb0(%a: tensor<?xi32>):
    scf.yield %a : tensor<?xi32>
  }
  %s = pleat.add %r, %y : (tensor<?xi32>, tensor<4xi32>) -> tensor<?xi32>
  return %s : tensor<?xi32>
}
