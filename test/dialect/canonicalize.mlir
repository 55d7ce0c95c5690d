// RUN: pleat-opt %s --canonicalize --verify-diagnostics | FileCheck %s
// RUN: pleat-opt %s --loop-invariant-code-motion | FileCheck %s --check-prefix=HOIST

// CHECK-LABEL: @folds
// CHECK-DAG: pleat.constant dense<[1, 0]> : tensor<2xi32>
// CHECK-DAG: pleat.constant dense<4.000000e+00> : tensor<100000x100000xf32>
// CHECK-NEXT: return
func.func @folds() -> (tensor<2xi32>, tensor<100000x100000xf32>) {
  %a = arith.constant dense<[8, -7]> : tensor<2xi32>
  %b = pleat.constant 2 : i32
  %mod = pleat.mod %a, %b : (tensor<2xi32>, i32) -> tensor<2xi32>
  %flipped = pleat.slice %mod step<-1> : tensor<2xi32>
  %splat = pleat.constant dense<2.0> : tensor<100000x100000xf32>
  %squared = pleat.square %splat : tensor<100000x100000xf32>
  return %flipped, %squared : tensor<2xi32>, tensor<100000x100000xf32>
}

// CHECK-LABEL: @leaves_a_fault_silently
// CHECK: pleat.div
func.func @leaves_a_fault_silently() -> i32 {
  %a = pleat.constant 7 : i32
  %b = pleat.constant 0 : i32
  %r = pleat.div %a, %b : i32
  return %r : i32
}

// The operand is -1, though its attribute has the bits of 255.
// CHECK-LABEL: @leaves_a_constant_of_another_type
// CHECK: pleat.add
func.func @leaves_a_constant_of_another_type() -> i32 {
  %a = llvm.mlir.constant(-1 : i8) : i32
  %r = pleat.add %a, %a : i32
  return %r : i32
}

// Only the op that cannot fault may leave a loop that might never run.
// HOIST-LABEL: @speculation
// HOIST: pleat.add {{.*}} overflow<wrap>
// HOIST: scf.for
// HOIST: pleat.div
func.func @speculation(%a: i32, %n: index) -> (i32, i32) {
  %r:2 = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %a) -> (i32, i32) {
    %quotient = pleat.div %a, %a overflow<wrap> : i32
    %sum = pleat.add %a, %a overflow<wrap> : i32
    scf.yield %quotient, %sum : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}
