// RUN: pleat-opt --kernels %kernels --pleat-optimize --split-input-file --verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @folds
// CHECK-DAG: pleat.constant dense<[-11, -13, -16]> : tensor<3xi32>
// CHECK-DAG: pleat.constant dense<[1, 2]> : tensor<2xi64>
// CHECK-DAG: pleat.constant 2 : i64
// CHECK-NOT: pleat.custom
func.func @folds() -> (tensor<*xi32>, tensor<?xi64>, i64) {
  %c = pleat.constant dense<[1, 2, 3]> : tensor<3xi32>
  %s = pleat.custom "sums"(%c) {start = 10} : (tensor<3xi32>) -> tensor<*xi32>
  %n = pleat.neg %s : tensor<*xi32>
  %b = pleat.constant dense<[false, true, true]> : tensor<3xi1>
  %w:2 = pleat.custom "where" %b : (tensor<3xi1>) -> (tensor<?xi64>, i64)
  return %n, %w#0, %w#1 : tensor<*xi32>, tensor<?xi64>, i64
}

// An unused pure op goes, an impure one stays, and a shape function refines.
// CHECK-LABEL: @stays
// CHECK-NOT: start = 1
// CHECK: pleat.custom "trace"(%{{.*}}) {label = "a"} : (i32) -> i32
// CHECK: pleat.custom "sums"(%arg0) {start = 2 : i64} : (tensor<?x2xi32>) -> tensor<?x2xi32>
func.func @stays(%x: tensor<?x2xi32>) -> tensor<*xi32> {
  %c = pleat.constant 1 : i32
  %0 = pleat.custom "sums" %x {start = 1} : tensor<?x2xi32>
  %1 = pleat.custom "trace" %c {label = "a"} : i32
  %2 = pleat.custom "sums"(%x) {start = 2} : (tensor<?x2xi32>) -> tensor<*xi32>
  return %2 : tensor<*xi32>
}

// -----

func.func @fails() -> i32 {
  %c = pleat.constant -1 : i32
  // expected-error @+1 {{kernel 'sums': {0:i32} is negative}}
  %0 = pleat.custom "sums" %c {start = 0} : i32
  return %0 : i32
}

// -----

func.func @misdeclared(%x: tensor<2xi32>) -> tensor<3xi32> {
  // expected-error @+1 {{kernel 'sums': output 0 is a tensor<2xi32>, but is declared as tensor<3xi32>}}
  %0 = pleat.custom "sums"(%x) {start = 0} : (tensor<2xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// -----

// expected-error @+1 {{no kernel named 'other' is registered}}
pleat.custom "other"() : () -> ()

// -----

func.func @unmet(%x: f32) {
  // expected-error @+1 {{no kernel named 'sums' takes these types: input 0 is f32, and must be i32}}
  %0 = pleat.custom "sums" %x : f32
  return
}

// -----

// expected-error @+1 {{does not take i7}}
%0 = pleat.custom "trace"() : () -> i7

// -----

// expected-error @+1 {{cannot pass the attribute 'mixed' to a kernel}}
pleat.custom "trace"() {mixed = [1, "a"]} : () -> ()

// -----

// expected-error @+1 {{input 0 is missing, and must be i32}}
pleat.custom "sums"() : () -> ()
