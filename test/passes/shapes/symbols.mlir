// A run-time extent is followed as a symbol.
// RUN: pleat-opt %s --pleat-infer-shapes | FileCheck %s

// CHECK-LABEL: @split_rows
// CHECK-SAME: -> tensor<?x3x2xf32>
func.func @split_rows(%x: tensor<?x6xf32>) -> tensor<?x?x?xf32> {
  %shape = pleat.shape_of %x : (tensor<?x6xf32>) -> tensor<2xi64>
  %rows = pleat.slice %shape stop<1> : (tensor<2xi64>) -> tensor<1xi64>
  %rest = pleat.constant dense<[-1, 2]> : tensor<2xi64>
  %wanted = pleat.concat %rows, %rest axis<0> : (tensor<1xi64>, tensor<2xi64>) -> tensor<3xi64>
  %r = pleat.reshape %x, %wanted : (tensor<?x6xf32>, tensor<3xi64>) -> tensor<?x?x?xf32>
  return %r : tensor<?x?x?xf32>
}

// The quotient is 1 unless the tensor is empty, and then it still faults.
// CHECK-LABEL: @ratio
// CHECK: %[[ONE:.*]] = pleat.constant 1 : index
// CHECK: %[[Q:.*]] = pleat.div
// CHECK: pleat.keep %[[Q]]
// CHECK: return %[[ONE]]
func.func @ratio(%x: tensor<?xf32>) -> index {
  %zero = pleat.constant 0 : index
  %n = tensor.dim %x, %zero : tensor<?xf32>
  %r = pleat.div %n, %n : index
  return %r : index
}
