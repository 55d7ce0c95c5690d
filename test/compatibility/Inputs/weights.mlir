ml_program.global private @scales(dense<[[0.5], [2.0]]> : tensor<2x1xf32>) : tensor<2x1xf32>

func.func @main(%x: tensor<?x2xf32>, %count: i32 {pleat.range = [0, 65536]}) -> (tensor<?x2xf32>, i32) {
  %codes = pleat.constant dense_resource<codes> : tensor<2x2xi8>
  %scales = ml_program.global_load_const @scales : tensor<2x1xf32>
  %zero = pleat.constant 1 : i8
  %w = pleat.dequantize %codes, %scales, %zero : (tensor<2x2xi8>, tensor<2x1xf32>, i8) -> tensor<2x2xf32>
  %y = pleat.matmul %x, %w : (tensor<?x2xf32>, tensor<2x2xf32>) -> tensor<?x2xf32>
  %area = pleat.mul %count, %count : i32 loc("model.py":7:3)
  return %y, %area : tensor<?x2xf32>, i32
}

{-#
  dialect_resources: { builtin: { codes: "0x010000000305FF01" } }
#-}
