// RUN: pleat-opt %s --pleat-simplify | FileCheck %s

// CHECK-LABEL: @go
// CHECK-NEXT: return %arg0, %arg1
func.func @go(%x: tensor<?x2xf32>, %i: i32) -> (tensor<?x2xf32>, i32) {
  %minus_zero = pleat.constant -0.0 : f32
  %one = pleat.constant dense<1.0> : tensor<2xf32>
  %a = pleat.add %minus_zero, %x : (f32, tensor<?x2xf32>) -> tensor<?x2xf32>
  %b = pleat.mul %a, %one : (tensor<?x2xf32>, tensor<2xf32>) -> tensor<?x2xf32>
  %c = pleat.neg %b : tensor<?x2xf32>
  %d = pleat.neg %c : tensor<?x2xf32>
  %e = pleat.transpose %d permutation<1, 0> : (tensor<?x2xf32>) -> tensor<2x?xf32>
  %f = pleat.transpose %e permutation<1, 0> : (tensor<2x?xf32>) -> tensor<?x2xf32>
  %zero = pleat.sub %i, %i : i32
  %j = pleat.add %i, %zero : i32
  return %f, %j : tensor<?x2xf32>, i32
}

// CHECK-LABEL: @stay
// CHECK: pleat.add
// CHECK: pleat.mul
// CHECK: pleat.sub
// CHECK: pleat.exp
// CHECK: pleat.log
// CHECK: pleat.floordiv
func.func @stay(%x: f32) -> (f32, f32, f32, f32, f32) {
  %zero = pleat.constant 0.0 : f32
  %one = pleat.constant 1.0 : f32
  %a = pleat.add %x, %zero : f32
  %b = pleat.mul %x, %zero : f32
  %c = pleat.sub %x, %x : f32
  %exp = pleat.exp %x : f32
  %d = pleat.log %exp : f32
  %e = pleat.floordiv %x, %one : f32
  return %a, %b, %c, %d, %e : f32, f32, f32, f32, f32
}

// The first may broadcast, the second widens, and the third may fault.
// CHECK-LABEL: @keep_shape_type_and_fault
// CHECK: pleat.mul
// CHECK: pleat.mul
// CHECK-COUNT-2: pleat.neg
func.func @keep_shape_type_and_fault(%x: tensor<?xi32>, %i: i8) -> (tensor<?xi32>, i32, i8) {
  %ones = pleat.constant dense<1> : tensor<3xi32>
  %one = pleat.constant 1 : i32
  %a = pleat.mul %x, %ones : (tensor<?xi32>, tensor<3xi32>) -> tensor<?xi32>
  %b = pleat.mul %i, %one : (i8, i32) -> i32
  %minus = pleat.neg %i : i8
  %c = pleat.neg %minus : i8
  return %a, %b, %c : tensor<?xi32>, i32, i8
}

// CHECK-LABEL: @times_zero
// CHECK-NEXT: %[[SQUARE:.*]] = pleat.square
// CHECK-NEXT: pleat.keep %[[SQUARE]]
// CHECK-NOT: pleat.mul
func.func @times_zero(%x: i32) -> i32 {
  %square = pleat.square %x : i32
  %zero = pleat.constant 0 : i32
  %r = pleat.mul %square, %zero : i32
  return %r : i32
}

// CHECK-LABEL: @fault_behind_a_shape
// CHECK: pleat.div
func.func @fault_behind_a_shape(%x: tensor<2x2xi32>, %y: tensor<?x4xi32>) -> tensor<4x1xi32> {
  %quotient = pleat.div %y, %y : tensor<?x4xi32>
  %shape = pleat.shape_of %quotient : (tensor<?x4xi32>) -> tensor<2xi64>
  %width = pleat.slice %shape start<1> : (tensor<2xi64>) -> tensor<1xi64>
  %flat = pleat.reshape %x, %width : (tensor<2x2xi32>, tensor<1xi64>) -> tensor<4xi32>
  %r = pleat.reshape %flat : (tensor<4xi32>) -> tensor<4x1xi32>
  return %r : tensor<4x1xi32>
}

// An empty result drops its operand, but not the check of that operand's shape.
// CHECK-LABEL: @empty_result_keeps_a_fault
// CHECK: %[[CHECKED:.*]] = pleat.neg %arg0
// CHECK-NEXT: pleat.keep %[[CHECKED]]
// CHECK-NOT: pleat.bit_and
func.func @empty_result_keeps_a_fault(%x: tensor<?xi32>) -> tensor<0xi32> {
  %checked = pleat.neg %x overflow<wrap> : (tensor<?xi32>) -> tensor<0xi32>
  %zero = pleat.constant 0 : i32
  %r = pleat.bit_and %checked, %zero : (tensor<0xi32>, i32) -> tensor<0xi32>
  return %r : tensor<0xi32>
}
