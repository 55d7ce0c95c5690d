// The shape errors that the types hide from the verifier.
// RUN: pleat-opt %s --split-input-file --pleat-fold --verify-diagnostics

func.func @f() -> tensor<*xi8> {
  %matrix = pleat.constant dense<[[1, 2]]> : tensor<1x2xi64>
  %shape = tensor.cast %matrix : tensor<1x2xi64> to tensor<*xi64>
  // expected-error @+1 {{a shape or a bound must be 1-D, but one has the shape [1, 2]}}
  %r = pleat.iota %shape axis<0> : (tensor<*xi64>) -> tensor<*xi8>
  return %r : tensor<*xi8>
}

// -----

func.func @f() -> tensor<?x?xi8> {
  %shape = pleat.constant dense<[2, -3]> : tensor<2xi64>
  // expected-error @+1 {{the shape [2, -3] has a negative extent}}
  %r = pleat.iota %shape axis<0> : (tensor<2xi64>) -> tensor<?x?xi8>
  return %r : tensor<?x?xi8>
}
