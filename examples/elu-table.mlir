// An i8 ELU, as microcontroller runtimes compute it: dequantize, apply the
// function, quantize. Pleat evaluates it for all 256 inputs at compile time,
// so the table is in the object file and no float op remains.
//
//   pleat-opt examples/elu-table.mlir --pleat-tabulate
//   pleat-run examples/elu-table.mlir --input '[-128, -16, 0, 16]'
func.func @main(%q: tensor<?xi8>) -> tensor<?xi8> {
  %in_scale = pleat.constant 0.0625 : f32
  %in_zero = pleat.constant 0 : i8
  %out_scale = pleat.constant 0.03125 : f32
  %out_zero = pleat.constant -96 : i8
  %x = pleat.dequantize %q, %in_scale, %in_zero : (tensor<?xi8>, f32, i8) -> tensor<?xf32>
  %y = pleat.elu %x : tensor<?xf32>
  %r = pleat.quantize %y, %out_scale, %out_zero : (tensor<?xf32>, f32, i8) -> tensor<?xi8>
  return %r : tensor<?xi8>
}
