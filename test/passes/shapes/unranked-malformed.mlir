// An op on an unranked tensor that is wrong at its real rank is refused for that reason.
// RUN: pleat-opt %s --split-input-file --verify-diagnostics --pleat-to-linalg

func.func @zero_step(%x: tensor<*xi32>) -> tensor<*xi32> {
  // expected-error @+1 {{the slice step is 0 on axis 0}}
  %r = pleat.slice %x step<0, 1> : tensor<*xi32>
  return %r : tensor<*xi32>
}

// -----

func.func @no_such_axis(%x: tensor<2xi32>) -> tensor<*xi32> {
  %u = tensor.cast %x : tensor<2xi32> to tensor<*xi32>
  // expected-error @+1 {{axis 1}}
  %r = pleat.concat %u, %u axis<1> : tensor<*xi32>
  return %r : tensor<*xi32>
}
