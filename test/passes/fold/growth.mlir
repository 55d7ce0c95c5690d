// RUN: pleat-opt %s --split-input-file --verify-diagnostics \
// RUN:   --pleat-fold="explain resource-threshold=1000000000" --mlir-elide-elementsattrs-if-larger=8 | FileCheck %s

// The parts that fit still fold.
// CHECK-LABEL: @outer_sum
// CHECK-DAG: pleat.constant {{.*}} : tensor<4096x1xf32>
// CHECK-DAG: pleat.constant {{.*}} : tensor<1x4096xf32>
// CHECK-DAG: pleat.constant dense<{{\[\[}}4.095000e+03, 4.096000e+03]]>
// CHECK-DAG: pleat.add
func.func @outer_sum() -> (tensor<4096x4096xf32>, tensor<1x2xf32>) {
  %a = pleat.iota axis<0> : tensor<4096x1xf32>
  %b = pleat.iota axis<1> : tensor<1x4096xf32>
  // expected-remark @+1 {{left unfolded: its result would add 67108864 bytes, and max-growth is 1048576}}
  %sum = pleat.add %a, %b : (tensor<4096x1xf32>, tensor<1x4096xf32>) -> tensor<4096x4096xf32>
  %corner = pleat.slice %sum start<-1, 0> stop<4096, 2> : (tensor<4096x4096xf32>) -> tensor<1x2xf32>
  return %sum, %corner : tensor<4096x4096xf32>, tensor<1x2xf32>
}

// -----

// CHECK-LABEL: @splat
// CHECK-NEXT: pleat.constant dense<3.000000e+00> : tensor<200000x10x10xf64>
// CHECK-NEXT: return
func.func @splat() -> tensor<200000x10x10xf64> {
  %a = pleat.constant dense<1.5> : tensor<200000x10x10xf64>
  %two = pleat.constant 2 : i32
  %r = pleat.mul %a, %two : (tensor<200000x10x10xf64>, i32) -> tensor<200000x10x10xf64>
  return %r : tensor<200000x10x10xf64>
}

// -----

// CHECK-LABEL: @feeds_run_time
// CHECK-NEXT: pleat.constant {{.*}} : tensor<2048xf16>
// CHECK-NEXT: pleat.cast
// CHECK-NEXT: pleat.broadcast_to
// CHECK-NEXT: pleat.add
func.func @feeds_run_time(%x: tensor<2x2048xf32>) -> tensor<2x2048xf32> {
  %a = pleat.iota axis<0> : tensor<2048xf16>
  // expected-remark @+1 {{it broadcasts or widens a constant to 8192 bytes for a run-time op}}
  %wide = pleat.cast %a : (tensor<2048xf16>) -> tensor<2048xf32>
  // expected-remark @+1 {{it broadcasts or widens a constant to 16384 bytes for a run-time op}}
  %rows = pleat.broadcast_to %wide : (tensor<2048xf32>) -> tensor<2x2048xf32>
  %r = pleat.add %x, %rows : tensor<2x2048xf32>
  return %r : tensor<2x2048xf32>
}

// A return is no run-time op.
// CHECK-LABEL: @returned
// CHECK-NEXT: pleat.constant {{.*}} : tensor<2x2048xf32>
// CHECK-NEXT: return
func.func @returned() -> tensor<2x2048xf32> {
  %a = pleat.iota axis<0> : tensor<2048xf32>
  %r = pleat.broadcast_to %a : (tensor<2048xf32>) -> tensor<2x2048xf32>
  return %r : tensor<2x2048xf32>
}

// -----

// CHECK-LABEL: @dequantize
// CHECK: pleat.constant dense<[1, 2]> : tensor<2xi8>
// CHECK: pleat.dequantize
// CHECK: pleat.neg
func.func @dequantize() -> tensor<2xf32> {
  %q = pleat.constant dense<[1, 2]> : tensor<2xi8>
  %scale = pleat.constant 0.5 : f32
  %zero = pleat.constant 0 : i8
  // expected-remark @+1 {{it dequantizes a stored weight; set fold-dequantize to fold it}}
  %x = pleat.dequantize %q, %scale, %zero : (tensor<2xi8>, f32, i8) -> tensor<2xf32>
  // expected-remark @+1 {{it depends on an op that was left}}
  %r = pleat.neg %x : tensor<2xf32>
  return %r : tensor<2xf32>
}
