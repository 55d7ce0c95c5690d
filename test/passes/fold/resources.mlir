// With no growth allowed, these 16-byte weights stand for ones of any size.
// RUN: pleat-opt %s --split-input-file --verify-diagnostics \
// RUN:   --pleat-fold="explain max-growth=0 resource-threshold=16" | FileCheck %s

// Only the last result of a chain is stored, and the old weight is gone.
// CHECK-LABEL: @chain
// CHECK-NEXT: pleat.constant dense_resource<folded_0> : tensor<4xi32>
// CHECK-NEXT: return
// CHECK: builtin: {
// CHECK-NEXT: folded_0: "0x04000000020000000600{{0*}}0C00000014000000"
// CHECK-NEXT: }
func.func @chain() -> tensor<4xi32> {
  %w = arith.constant dense_resource<weight> : tensor<4xi32>
  %squared = pleat.square %w : tensor<4xi32>
  %r = pleat.add %squared, %w : tensor<4xi32>
  return %r : tensor<4xi32>
}
{-# dialect_resources: {builtin: {weight: "0x0400000001000000020000000300000004000000"}} #-}

// -----

// Two halves free a weight only together.
// CHECK-LABEL: @halves
// CHECK-NEXT: pleat.constant dense<[1, 2]>
// CHECK-NEXT: pleat.constant dense<[3, 4]>
// CHECK-NEXT: return
func.func @halves() -> (tensor<2xi32>, tensor<2xi32>) {
  %w = pleat.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %a = pleat.slice %w stop<2> : (tensor<4xi32>) -> tensor<2xi32>
  %b = pleat.slice %w start<2> : (tensor<4xi32>) -> tensor<2xi32>
  return %a, %b : tensor<2xi32>, tensor<2xi32>
}

// -----

// Two results would double the weight, but what they share may replace it.
// CHECK-LABEL: @shared
// CHECK-NEXT: pleat.constant dense_resource<folded_0>
// CHECK-NEXT: pleat.neg
// CHECK-NEXT: pleat.abs
func.func @shared() -> (tensor<4xi32>, tensor<4xi32>) {
  %w = pleat.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %squared = pleat.square %w : tensor<4xi32>
  // expected-remark @+1 {{its result would add 16 bytes}}
  %a = pleat.neg %squared : tensor<4xi32>
  // expected-remark @+1 {{its result would add 16 bytes}}
  %b = pleat.abs %squared : tensor<4xi32>
  return %a, %b : tensor<4xi32>, tensor<4xi32>
}

// -----

// CHECK-LABEL: @still_used
// CHECK: pleat.neg
func.func @still_used() -> (tensor<4xi32>, tensor<4xi32>) {
  %w = pleat.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  // expected-remark @+1 {{its result would add 16 bytes}}
  %a = pleat.neg %w : tensor<4xi32>
  return %a, %w : tensor<4xi32>, tensor<4xi32>
}

// -----

// CHECK-LABEL: @equal_results
// CHECK-NEXT: %[[ONE:.*]] = pleat.constant dense_resource<folded_0>
// CHECK-NEXT: return %[[ONE]], %[[ONE]]
func.func @equal_results() -> (tensor<4xi32>, tensor<4xi32>) {
  %v = pleat.constant dense<[-1, -2, -3, -4]> : tensor<4xi32>
  %w = pleat.constant dense<[1, -2, 3, 4]> : tensor<4xi32>
  %a = pleat.neg %v : tensor<4xi32>
  %b = pleat.abs %w : tensor<4xi32>
  return %a, %b : tensor<4xi32>, tensor<4xi32>
}

// -----

// CHECK-LABEL: @missing
// CHECK: pleat.neg
func.func @missing() -> tensor<4xi32> {
  %w = pleat.constant dense_resource<elsewhere> : tensor<4xi32>
  // expected-remark @+1 {{left unfolded: resource 'elsewhere' has no data}}
  %r = pleat.neg %w : tensor<4xi32>
  return %r : tensor<4xi32>
}

// -----

func.func @short() -> tensor<4xi32> {
  // expected-error @+1 {{resource 'cut' has 4 bytes, but tensor<4xi32> needs 16}}
  %w = pleat.constant dense_resource<cut> : tensor<4xi32>
  return %w : tensor<4xi32>
}
{-# dialect_resources: {builtin: {cut: "0x0400000001000000"}} #-}
