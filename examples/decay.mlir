// Scales x by the square root of a constant that a loop computes.
func.func @main(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %first = arith.constant 0 : index
  %end = arith.constant 3 : index
  %step = arith.constant 1 : index
  %rates = pleat.constant dense<[1.0, 0.5, 0.25]> : tensor<3xf32>
  %powers = scf.for %i = %first to %end step %step iter_args(%p = %rates) -> tensor<3xf32> {
    %next = pleat.mul %p, %rates : tensor<3xf32>
    scf.yield %next : tensor<3xf32>
  }
  %scale = pleat.sqrt %powers : tensor<3xf32>
  %scaled = pleat.mul %x, %scale : (tensor<?x3xf32>, tensor<3xf32>) -> tensor<?x3xf32>
  %y = pleat.tanh %scaled : tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}
