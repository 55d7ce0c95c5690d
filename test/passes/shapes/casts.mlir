// RUN: pleat-opt %s --split-input-file --pleat-infer-shapes | FileCheck %s --implicit-check-not='xf32>'

// An encoding is neither dropped nor handed to a pleat op.
// CHECK-LABEL: @branches
// CHECK: scf.if %{{.*}} -> (tensor<?xf32, "e">)
func.func @branches(%c: i1, %a: tensor<2xf32, "e">, %b: tensor<?xf32, "e">) -> tensor<3xf32, "e"> {
  %either = scf.if %c -> tensor<?xf32, "e"> {
    %x = tensor.cast %a : tensor<2xf32, "e"> to tensor<?xf32, "e">
    scf.yield %x : tensor<?xf32, "e">
  } else {
    scf.yield %b : tensor<?xf32, "e">
  }
  %r = tensor.cast %either : tensor<?xf32, "e"> to tensor<3xf32, "e">
  return %r : tensor<3xf32, "e">
}

// CHECK-LABEL: @unranked
// CHECK: pleat.neg %{{.*}} : tensor<*xi8>
func.func @unranked(%a: tensor<2xi8, "e">) -> tensor<*xi8> {
  %x = tensor.cast %a : tensor<2xi8, "e"> to tensor<*xi8>
  %r = pleat.neg %x : tensor<*xi8>
  return %r : tensor<*xi8>
}

// -----

// A module's body may have a cycle.
// CHECK-COUNT-2: tensor.cast %{{.*}} : tensor<?xi32> to tensor<?xi32>
%a = tensor.cast %b : tensor<?xi32> to tensor<?xi32>
%b = tensor.cast %a : tensor<?xi32> to tensor<?xi32>
