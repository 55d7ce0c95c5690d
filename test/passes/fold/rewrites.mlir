// What is known of a branch or a function must not outlive it, nor break the IR.
// RUN: pleat-opt %s --split-input-file --pleat-fold="max-total-growth=5000 on-fault=ignore entry=start" | FileCheck %s

// The loop is left at first, and folds once the other result has faulted.
// CHECK-LABEL: func.func @main
// CHECK-NOT: scf.for
// CHECK: pleat.constant dense<"0x000000000400000008000000
func.func @main(%x: i1) -> (tensor<1000xi32>, tensor<1000xi32>) {
  %z = pleat.constant 0 : i32
  %one = pleat.constant 1 : i32
  %two = pleat.constant 2 : i32
  %t = arith.constant true
  %j = pleat.iota axis<0> : tensor<1000xi8>
  %j2 = pleat.cast %j : (tensor<1000xi8>) -> tensor<1000xi32>
  %i = pleat.iota axis<0> : tensor<1000xi32>
  %r = scf.for %k = %z to %two step %one iter_args(%a = %i) -> tensor<1000xi32> : i32 {
    %n = scf.if %t -> tensor<1000xi32> {
      %b = pleat.add %a, %a : tensor<1000xi32>
      scf.yield %b : tensor<1000xi32>
    } else {
      scf.yield %a : tensor<1000xi32>
    }
    scf.yield %n : tensor<1000xi32>
  }
  return %r, %j2 : tensor<1000xi32>, tensor<1000xi32>
}

// -----

// CHECK: %[[R:.*]] = scf.if
// CHECK-NEXT: scf.yield %[[R]]
%true = arith.constant true
%r = scf.if %true -> i32 { scf.yield %r : i32 } else { scf.yield %r : i32 }
%kept = builtin.unrealized_conversion_cast %r : i32 to i64

// -----

// The entry and a function that the module names may be called from outside.
// CHECK: func.func private @start(%[[X:.*]]: i32)
// CHECK-NEXT: pleat.add %[[X]], %[[X]]
// CHECK: func.func private @setUp(%[[Y:.*]]: i32)
// CHECK-NEXT: pleat.mul %[[Y]], %[[Y]]
module attributes {my.init = @setUp} {
  func.func private @start(%x: i32) -> i32 {
    %r = pleat.add %x, %x : i32
    return %r : i32
  }
  func.func private @setUp(%x: i32) -> i32 {
    %r = pleat.mul %x, %x : i32
    return %r : i32
  }
  func.func @caller() -> i32 {
    %three = pleat.constant 3 : i32
    %six = call @start(%three) : (i32) -> i32
    %result = call @setUp(%six) : (i32) -> i32
    return %result : i32
  }
}
