// A function keeps its type if anything but a call names it.
// RUN: pleat-opt %s --pleat-infer-shapes | FileCheck %s

// CHECK: @decomposition(%{{.*}}) -> tensor<?xf32>
func.func private @decomposition(%x: tensor<2xf32>) -> tensor<?xf32> {
  %r = tensor.cast %x : tensor<2xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK: @called(%{{.*}}) -> tensor<2xf32>
func.func private @called(%x: tensor<2xf32>) -> tensor<?xf32> {
  %r = tensor.cast %x : tensor<2xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

module @library {
  // CHECK: @listed(%{{.*}}) -> tensor<?xf32>
  func.func @listed(%x: tensor<2xf32>) -> tensor<?xf32> {
    %r = tensor.cast %x : tensor<2xf32> to tensor<?xf32>
    return %r : tensor<?xf32>
  }
}

func.func @main(%x: tensor<2xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %a = "stablehlo.composite"(%x) <{name = "my.id", decomposition = @decomposition}> : (tensor<2xf32>) -> tensor<?xf32>
  %b = call @called(%x) : (tensor<2xf32>) -> tensor<?xf32>
  "stablehlo.custom_call"() <{called_computations = [@library::@listed]}> : () -> ()
  return %a, %b : tensor<?xf32>, tensor<?xf32>
}
