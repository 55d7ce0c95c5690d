func.func @main(%x: tensor<4xi32>, %update: tensor<2xi32>, %start: tensor<1xi64>) -> tensor<4xi32> {
  %r = pleat.update_slice %x, %update, %start : (tensor<4xi32>, tensor<2xi32>, tensor<1xi64>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
