// RUN: pleat-opt %s --pleat-infer-shapes | FileCheck %s
// RUN: pleat-opt %s --pleat-simplify | FileCheck %s

// A keep holds its op even if the op has another user, which turns out dead.
// CHECK: pleat.neg
// CHECK: pleat.keep
func.func @main(%x: tensor<2xi32>) {
  %r = pleat.neg %x : (tensor<2xi32>) -> tensor<?xi32>
  %dead = pleat.abs %r : tensor<?xi32>
  pleat.keep %r : tensor<?xi32>
  return
}
