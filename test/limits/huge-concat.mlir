// An empty tensor may have any other extents, so their sum can pass 2^63. The
// fault is the same when compiled as when folded.
// RUN: not pleat-run %s --input '[4611686018427387904, 0]' 2>&1 | FileCheck %s
// RUN: not pleat-run %s --entry folded 2>&1 | FileCheck %s
// CHECK: error: cannot concatenate [4611686018427387904, 0] with [4611686018427387904, 0]: the extent overflows

func.func @main(%shape: tensor<2xi64>) -> tensor<?x?xi8> {
  %one = pleat.constant 1 : i8
  %a = pleat.broadcast_to %one, %shape : (i8, tensor<2xi64>) -> tensor<?x?xi8>
  %r = pleat.concat %a, %a axis<0> : (tensor<?x?xi8>, tensor<?x?xi8>) -> tensor<?x?xi8>
  return %r : tensor<?x?xi8>
}

func.func @folded() -> tensor<?x?xi8> {
  %shape = pleat.constant dense<[4611686018427387904, 0]> : tensor<2xi64>
  %r = call @main(%shape) : (tensor<2xi64>) -> tensor<?x?xi8>
  return %r : tensor<?x?xi8>
}
