func.func @main(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %variance = pleat.constant dense<[4.0, 16.0]> : tensor<2xf32>
  %gain = pleat.constant 3 : i32
  %deviation = pleat.sqrt %variance : tensor<2xf32>
  %scale = pleat.div %gain, %deviation : (i32, tensor<2xf32>) -> tensor<2xf32>
  %y = pleat.mul %x, %scale : (tensor<?x2xf32>, tensor<2xf32>) -> tensor<?x2xf32>
  return %y : tensor<?x2xf32>
}
