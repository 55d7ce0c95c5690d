// Two constants of 16 KiB, whose sum would take 64 MiB.
func.func @main() -> tensor<4096x4096xf32> {
  %rows = pleat.iota axis<0> : tensor<4096x1xf32>
  %columns = pleat.iota axis<1> : tensor<1x4096xf32>
  %sum = pleat.add %rows, %columns : (tensor<4096x1xf32>, tensor<1x4096xf32>) -> tensor<4096x4096xf32>
  return %sum : tensor<4096x4096xf32>
}
