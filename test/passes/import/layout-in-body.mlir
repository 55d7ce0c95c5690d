// A body is applied to whole tensors, which its layout ops must not move.
// RUN: pleat-run %s --input '[1, 2, 3, 4]' --input 0 | FileCheck %s --match-full-lines

// CHECK: 10
!s = tensor<i32>
func.func @main(%x: tensor<4xi32>, %zero: !s) -> !s {
  %r = "stablehlo.reduce"(%x, %zero) <{dimensions = array<i64: 0>}> ({
  ^bb0(%a: !s, %b: !s):
    %left = "stablehlo.reshape"(%a) : (!s) -> !s
    %right = "stablehlo.broadcast_in_dim"(%b) <{broadcast_dimensions = array<i64>}> : (!s) -> !s
    %sum = "stablehlo.add"(%left, %right) : (!s, !s) -> !s
    "stablehlo.return"(%sum) : (!s) -> ()
  }) : (tensor<4xi32>, !s) -> !s
  return %r : !s
}
