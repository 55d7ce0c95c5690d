// RUN: pleat-opt %s --split-input-file --verify-diagnostics --pleat-infer-shapes | FileCheck %s

// CHECK-LABEL: @broadcast
// CHECK-SAME: -> (tensor<5xf32>, tensor<0x3840xf32>)
// CHECK-NOT: tensor.cast
func.func @broadcast(%a: tensor<?xf32>, %b: tensor<5xf32>, %c: tensor<1x3840xf32>, %d: tensor<0x3840xf32>)
    -> (tensor<*xf32>, tensor<?x?xf32>) {
  %sum = pleat.add %a, %b : (tensor<?xf32>, tensor<5xf32>) -> tensor<*xf32>
  %exp = pleat.exp %sum : tensor<*xf32>
  %empty = pleat.add %c, %d : (tensor<1x3840xf32>, tensor<0x3840xf32>) -> tensor<?x?xf32>
  return %exp, %empty : tensor<*xf32>, tensor<?x?xf32>
}

// -----

// A function gets a copy for each list of argument types.
// CHECK-DAG: func.func private @twice(%{{.*}}: tensor<2xf32>) -> tensor<2xf32>
// CHECK-DAG: func.func private @twice_{{.*}}(%{{.*}}: tensor<?x3xf32>) -> tensor<?x3xf32>
// CHECK: func.func @calls({{.*}}) -> (tensor<2xf32>, tensor<?x3xf32>)
func.func private @twice(%x: tensor<*xf32>) -> tensor<*xf32> {
  %r = pleat.add %x, %x : tensor<*xf32>
  return %r : tensor<*xf32>
}
func.func @calls(%a: tensor<2xf32>, %b: tensor<?x3xf32>) -> (tensor<*xf32>, tensor<*xf32>) {
  %ua = tensor.cast %a : tensor<2xf32> to tensor<*xf32>
  %ub = tensor.cast %b : tensor<?x3xf32> to tensor<*xf32>
  %ra = call @twice(%ua) : (tensor<*xf32>) -> tensor<*xf32>
  %rb = call @twice(%ub) : (tensor<*xf32>) -> tensor<*xf32>
  return %ra, %rb : tensor<*xf32>, tensor<*xf32>
}

// -----

// Shape arithmetic folds, though the batch is dynamic.
// CHECK-LABEL: @split_heads
// CHECK-SAME: -> (tensor<?x4x16xf32>, tensor<1xi64>)
// CHECK: %[[SIZE:.*]] = pleat.constant dense<16> : tensor<1xi64>
// CHECK-NOT: pleat.div
// CHECK: return %{{.*}}, %[[SIZE]]
func.func @split_heads(%x: tensor<?x64xf32>) -> (tensor<*xf32>, tensor<?xi64>) {
  %heads = pleat.constant dense<4> : tensor<1xi64>
  %shape = pleat.shape_of %x : (tensor<?x64xf32>) -> tensor<?xi64>
  %batch = pleat.slice %shape stop<1> : tensor<?xi64>
  %width = pleat.slice %shape start<-1> : tensor<?xi64>
  %size = pleat.div %width, %heads : (tensor<?xi64>, tensor<1xi64>) -> tensor<?xi64>
  %new = pleat.concat %batch, %heads, %size axis<0> : (tensor<?xi64>, tensor<1xi64>, tensor<?xi64>) -> tensor<?xi64>
  %r = pleat.reshape %x, %new : (tensor<?x64xf32>, tensor<?xi64>) -> tensor<*xf32>
  return %r, %size : tensor<*xf32>, tensor<?xi64>
}

// -----

// CHECK-LABEL: @branches
// CHECK-SAME: -> tensor<?x3xf32>
func.func @branches(%c: i1, %a: tensor<2x3xf32>, %b: tensor<4x3xf32>) -> tensor<*xf32> {
  %r = scf.if %c -> tensor<*xf32> {
    %x = pleat.neg %a : (tensor<2x3xf32>) -> tensor<*xf32>
    scf.yield %x : tensor<*xf32>
  } else {
    %y = pleat.neg %b : (tensor<4x3xf32>) -> tensor<*xf32>
    scf.yield %y : tensor<*xf32>
  }
  return %r : tensor<*xf32>
}

// -----

func.func @mismatch(%a: tensor<2x3xf32>, %b: tensor<2x4xf32>) -> tensor<*xf32> {
  %x = pleat.neg %a : (tensor<2x3xf32>) -> tensor<*xf32>
  // expected-error @+1 {{cannot broadcast [2, 3] with [2, 4] at axis 1}}
  %r = pleat.add %x, %b : (tensor<*xf32>, tensor<2x4xf32>) -> tensor<*xf32>
  return %r : tensor<*xf32>
}
