func.func @main(%x: tensor<?x2xi32>) -> (tensor<?x2xi32>, tensor<?xi32>) {
  %scale = pleat.constant dense<[10, 1000]> : tensor<2xi32>
  %y = pleat.mul %x, %scale : (tensor<?x2xi32>, tensor<2xi32>) -> tensor<?x2xi32>
  %most = pleat.reduce %y combine<max> axes<1> : (tensor<?x2xi32>) -> tensor<?xi32>
  return %y, %most : tensor<?x2xi32>, tensor<?xi32>
}
