// RUN: %capped pleat-opt %s --pleat-fold=explain --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @splat
// CHECK-NEXT: pleat.constant dense<49> : tensor<1000000x1000000xi32>
// CHECK-NEXT: return
func.func @splat() -> tensor<1000000x1000000xi32> {
  %c = pleat.constant dense<7> : tensor<1000000x1000000xi32>
  %t = pleat.transpose %c permutation<1, 0> : tensor<1000000x1000000xi32>
  %r = pleat.mul %c, %t : tensor<1000000x1000000xi32>
  return %r : tensor<1000000x1000000xi32>
}

// -----

// CHECK-LABEL: @outer_sum_of_80_gb
// CHECK-NOT: pleat.iota
// CHECK: pleat.add
func.func @outer_sum_of_80_gb() -> tensor<100000x100000xf64> {
  %a = pleat.iota axis<0> : tensor<100000x1xf64>
  %b = pleat.iota axis<0> : tensor<100000xf64>
  // expected-remark @+1 {{its result would add 80000000000 bytes}}
  %r = pleat.add %a, %b : (tensor<100000x1xf64>, tensor<100000xf64>) -> tensor<100000x100000xf64>
  return %r : tensor<100000x100000xf64>
}

// -----

// CHECK-LABEL: @corner_of_the_outer_sum
// CHECK-NEXT: pleat.constant dense<{{\[}}[1.999970e+05, 1.999980e+05]]>
func.func @corner_of_the_outer_sum() -> tensor<1x2xf64> {
  %a = pleat.iota axis<0> : tensor<100000x1xf64>
  %b = pleat.iota axis<0> : tensor<100000xf64>
  %s = pleat.add %a, %b : (tensor<100000x1xf64>, tensor<100000xf64>) -> tensor<100000x100000xf64>
  %r = pleat.slice %s start<-1, -2> : (tensor<100000x100000xf64>) -> tensor<1x2xf64>
  return %r : tensor<1x2xf64>
}

// -----

// Here every element of the sum would have to be checked for overflow.
// CHECK-LABEL: @corner_of_a_checked_outer_sum
// CHECK: pleat.add
func.func @corner_of_a_checked_outer_sum() -> tensor<1x2xi64> {
  %a = pleat.iota axis<0> : tensor<100000x1xi64>
  %b = pleat.iota axis<0> : tensor<100000xi64>
  // expected-remark @+1 {{it needs more work or memory than folding may take}}
  %s = pleat.add %a, %b : (tensor<100000x1xi64>, tensor<100000xi64>) -> tensor<100000x100000xi64>
  // expected-remark @+1 {{it depends on an op that was left}}
  %r = pleat.slice %s start<-1, -2> : (tensor<100000x100000xi64>) -> tensor<1x2xi64>
  return %r : tensor<1x2xi64>
}

// -----

// Python's pow(3, 2**63 - 1, 2**64), read as signed.
// CHECK-LABEL: @wrapped_power
// CHECK-NEXT: pleat.constant -6148914691236517205 : i64
func.func @wrapped_power() -> i64 {
  %a = pleat.constant 3 : i64
  %b = pleat.constant 9223372036854775807 : i64
  %r = pleat.pow %a, %b overflow<wrap> : i64
  return %r : i64
}

// -----

func.func @checked_power() -> i64 {
  %a = pleat.constant 3 : i64
  %b = pleat.constant 9223372036854775807 : i64
  // expected-remark @+2 {{it faults}}
  // expected-error @+1 {{signed overflow: pow 3, 9223372036854775807 does not fit in i64}}
  %r = pleat.pow %a, %b : i64
  return %r : i64
}

// -----

func.func @count_overflows() {
  // expected-error @+1 {{2^60 elements}}
  %c = pleat.constant dense<1> : tensor<4294967296x4294967296xi8>
  return
}

// -----

func.func @broadcast_overflows() -> tensor<?x?xi8> {
  %a = pleat.constant dense<1> : tensor<4294967296x1xi8>
  %b = pleat.constant dense<1> : tensor<4294967296xi8>
  // expected-error @+1 {{the shape [4294967296, 4294967296] is past the limit of 64 axes and 2^60 elements}}
  %r = pleat.add %a, %b : (tensor<4294967296x1xi8>, tensor<4294967296xi8>) -> tensor<?x?xi8>
  return %r : tensor<?x?xi8>
}

// -----

// The count that is asked for is 4, modulo 2^64.
func.func @reshape_overflows() -> tensor<?x?xi8> {
  %x = pleat.constant dense<[1, 2, 3, 4]> : tensor<4xi8>
  %s = pleat.constant dense<[4611686018427387905, 4]> : tensor<2xi64>
  // expected-remark @+2 {{it faults}}
  // expected-error @+1 {{cannot reshape [4] to [4611686018427387905, 4]}}
  %r = pleat.reshape %x, %s : (tensor<4xi8>, tensor<2xi64>) -> tensor<?x?xi8>
  return %r : tensor<?x?xi8>
}

// -----

// CHECK-LABEL: @empty_with_huge_extents
// CHECK-NEXT: pleat.constant dense<> : tensor<4611686018427387904x0x4611686018427387904xi32>
func.func @empty_with_huge_extents() -> tensor<4611686018427387904x0x4611686018427387904xi32> {
  %i = pleat.iota axis<1> : tensor<0x4611686018427387904x4611686018427387904xi32>
  %t = pleat.transpose %i permutation<1, 0, 2> : (tensor<0x4611686018427387904x4611686018427387904xi32>) -> tensor<4611686018427387904x0x4611686018427387904xi32>
  %r = pleat.neg %t : tensor<4611686018427387904x0x4611686018427387904xi32>
  return %r : tensor<4611686018427387904x0x4611686018427387904xi32>
}
