// RUN: pleat-opt %s --pleat-fold --verify-diagnostics
// RUN: grep -v "// expected" %s > %t
// RUN: pleat-opt %t --pleat-fold="on-fault=ignore float-faults=ignore" 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: pleat-opt %t --pleat-fold="on-fault=warn" 2>&1 | grep -c ": warning:" | grep -x 6
// RUN: not pleat-opt %t --pleat-fold="on-fault=error float-faults=error" 2>&1 | grep -c ": error:" | grep -x 6
// RUN: not pleat-opt %t --pleat-fold="entry=uncalled" 2>&1 | grep -c ": error:" | grep -x 1

// CHECK-LABEL: @independent
// CHECK: pleat.constant {{.*}} : tensor<1000xi16>
// CHECK: pleat.square
// CHECK: pleat.div
// CHECK: pleat.cast
func.func @independent() -> (tensor<1000xi16>, tensor<1000xi8>, i32, f32) {
  %x = pleat.iota axis<0> : tensor<1000xi16>
  // expected-error @+1 {{signed overflow: square 182 does not fit in i16 (at index [182])}}
  %a = pleat.square %x : tensor<1000xi16>
  // This would divide by zero, but it depends on a fault.
  %b = pleat.div %a, %x : tensor<1000xi16>
  // expected-error @+1 {{signed overflow: 128 does not fit in i8 (at index [128])}}
  %c = pleat.cast %x : (tensor<1000xi16>) -> tensor<1000xi8>
  %unused = pleat.div %x, %x : tensor<1000xi16>
  %called = call @called() : () -> i32
  %big = pleat.constant 3.0e38 : f32
  // expected-warning @+1 {{non-finite result: 3e+38 + 3e+38 is inf in f32}}
  %infinite = pleat.add %big, %big : f32
  %still = pleat.add %infinite, %big : f32
  return %b, %c, %called, %still : tensor<1000xi16>, tensor<1000xi8>, i32, f32
}

func.func private @called() -> i32 {
  %zero = pleat.constant 0 : i32
  // expected-error @+1 {{division by zero: rem 0, 0}}
  %r = pleat.rem %zero, %zero : i32
  return %r : i32
}

func.func private @uncalled() -> i32 {
  %zero = pleat.constant 0 : i32
  // expected-warning @+1 {{division by zero: mod 0, 0}}
  %r = pleat.mod %zero, %zero : i32
  return %r : i32
}

func.func @in_a_loop(%n: index, %first: i32) -> i32 {
  %zero = pleat.constant 0 : i32
  %r = scf.for %i = %n to %n step %n iter_args(%a = %first) -> i32 {
    // expected-warning @+1 {{division by zero: div 0, 0}}
    %q = pleat.div %zero, %zero : i32
    scf.yield %q : i32
  }
  return %r : i32
}
