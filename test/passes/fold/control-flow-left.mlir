// Control flow that cannot be replaced stays, and the module stays valid.
// RUN: pleat-opt %s --split-input-file --pleat-fold-in-place=explain 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t

// The region uses a value before it is defined.
// CHECK: "stablehlo.if"
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %t = "stablehlo.constant"() <{value = dense<true> : tensor<i1>}> : () -> tensor<i1>
  %r = "stablehlo.if"(%t) ({
    %a = "stablehlo.abs"(%b) : (tensor<f32>) -> tensor<f32>
    %b = "stablehlo.abs"(%x) : (tensor<f32>) -> tensor<f32>
    "stablehlo.return"(%a) : (tensor<f32>) -> ()
  }, {
    "stablehlo.return"(%x) : (tensor<f32>) -> ()
  }) : (tensor<i1>) -> tensor<f32>
  return %r : tensor<f32>
}

// -----

// REMARK: remark: left unfolded: its dialect has no constant of its type
// REMARK-NEXT: cf.cond_br
func.func @main() -> tensor<?xi32> {
  %z = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %i = arith.constant dense<[1,2]> : tensor<2xi32>
  %d = tensor.cast %i : tensor<2xi32> to tensor<?xi32>
  cf.br ^h(%z, %d : i32, tensor<?xi32>)
^h(%k: i32, %t: tensor<?xi32>):
  %c = arith.cmpi slt, %k, %one : i32
  %k2 = arith.addi %k, %one : i32
  %t2 = arith.addi %t, %t : tensor<?xi32>
  cf.cond_br %c, ^h(%k2, %t2 : i32, tensor<?xi32>), ^e
^e:
  return %t : tensor<?xi32>
}
