// Each stage of lowering can be printed.
// RUN: pleat-opt %s --pleat-to-llvm=print-after=all -o %t 2>&1 | FileCheck %s
// RUN: not pleat-opt %s --pleat-to-llvm=print-after=nothing 2>&1 | FileCheck %s --check-prefix=UNKNOWN

// CHECK: // After structure-control-flow:
// CHECK: // After infer-ranks:
// CHECK: // After prepare-foreign-ops:
// CHECK: // After bound-call-depth:
// CHECK: // After fusion:
// CHECK-NEXT: kernel over [?, 4], which can fault
// CHECK-NEXT: %0 = input of i32, with strides [4, 1]
// CHECK-NEXT: %1 = input of i32, with strides [0, 1]
// CHECK-NEXT: %2 = add %0, %1
// CHECK-NEXT: %3 = mul %2, %0
// CHECK-NEXT: output %3
// CHECK: // After to-linalg:
// CHECK: linalg.generic
// CHECK: // After to-loops:
// CHECK: // After to-llvm:
// CHECK: llvm.func @main

// UNKNOWN: error: print-after takes one of all, fusion, structure-control-flow
func.func @main(%a: tensor<?x4xi32>, %b: tensor<4xi32>) -> tensor<?x4xi32> {
  %sum = pleat.add %a, %b : (tensor<?x4xi32>, tensor<4xi32>) -> tensor<?x4xi32>
  %r = pleat.mul %sum, %a : tensor<?x4xi32>
  return %r : tensor<?x4xi32>
}
