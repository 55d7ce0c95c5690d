// RUN: pleat-opt %s --split-input-file --verify-diagnostics --pleat-to-llvm

// expected-error @+1 {{cannot lower tensor<*xf32>: shape inference could not find its rank}}
func.func @unranked(%x: tensor<*xf32>) {
  return
}

// -----

// expected-error @+1 {{cannot lower tensor<2xi7>: the pleat dialect does not have this type}}
func.func @odd_type(%x: tensor<2xi7>) {
  return
}

// -----

func.func private @elsewhere(tensor<2xf32>)
func.func @external(%x: tensor<2xf32>) {
  // expected-error @+1 {{cannot lower 'func.call': Pleat has no lowering for it}}
  call @elsewhere(%x) : (tensor<2xf32>) -> ()
  return
}

// -----

func.func @missing_blob() -> tensor<2xf32> {
  // expected-error @+1 {{cannot lower 'pleat.constant': resource 'gone' has no data}}
  %r = pleat.constant dense_resource<gone> : tensor<2xf32>
  return %r : tensor<2xf32>
}
