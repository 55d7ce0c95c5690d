// RUN: %cases %s

// In f64 this would be 3.
func.func @main() -> i8 {
  %a = pleat.constant 0.35 : f32
  %b = pleat.constant 0.1 : f32
  %c = pleat.constant 0 : i8
  %r = pleat.quantize %a, %b, %c : (f32, f32, i8) -> i8
  return %r : i8
}
// RESULT: 4

// -----

func.func @main() -> ui8 {
  %a = pleat.constant 250.0 : f32
  %b = pleat.constant 1.0 : f32
  %c = pleat.constant 10 : ui8
  %r = pleat.quantize %a, %b, %c : (f32, f32, ui8) -> ui8
  return %r : ui8
}
// RESULT: 255

// -----

func.func @main() -> tensor<4xi8> {
  %a = pleat.constant dense<[0.5, 1.5, -2.5, 0x7FC00000]> : tensor<4xf32>
  %b = pleat.constant 1.0 : f32
  %c = pleat.constant 3 : i8
  %r = pleat.quantize %a, %b, %c : (tensor<4xf32>, f32, i8) -> tensor<4xi8>
  return %r : tensor<4xi8>
}
// RESULT: [3, 5, 1, 3]

// -----

func.func @main() -> tensor<4xi8> {
  %a = pleat.constant dense<[0.5, 1.5, -2.5, 0x7FC00000]> : tensor<4xf32>
  %b = pleat.constant 1.0 : f32
  %c = pleat.constant 3 : i8
  %r = pleat.quantize %a, %b, %c rounding<half_away> : (tensor<4xf32>, f32, i8) -> tensor<4xi8>
  return %r : tensor<4xi8>
}
// RESULT: [4, 5, 0, 3]

// -----

// The weight stays i8.
// LEFT
func.func @main() -> tensor<2x2xf32> {
  %a = pleat.constant dense<[[-128, 127], [1, 2]]> : tensor<2x2xi8>
  %b = pleat.constant dense<[[0.5], [4.0]]> : tensor<2x1xf32>
  %c = pleat.constant -1 : i8
  %r = pleat.dequantize %a, %b, %c : (tensor<2x2xi8>, tensor<2x1xf32>, i8) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
// RESULT: [[-63.5, 64.0], [8.0, 12.0]]

// -----

func.func @main(%q: tensor<3xi8>) -> tensor<3xi8> {
  %in = pleat.constant 0.0625 : f32
  %out = pleat.constant 0.00390625 : f32
  %zero = pleat.constant 0 : i8
  %low = pleat.constant -128 : i8
  %x = pleat.dequantize %q, %in, %zero : (tensor<3xi8>, f32, i8) -> tensor<3xf32>
  %y = pleat.sigmoid %x : tensor<3xf32>
  %r = pleat.quantize %y, %out, %low : (tensor<3xf32>, f32, i8) -> tensor<3xi8>
  return %r : tensor<3xi8>
}
// INPUT: [-1, 0, 1]
// RESULT: [-4, 0, 4]

// -----

func.func @main() -> tensor<3xi32> {
  %table = pleat.iota axis<0> : tensor<256xi32>
  %q = pleat.constant dense<[-1, -128, 5]> : tensor<3xi8>
  %r = pleat.lookup %table, %q : (tensor<256xi32>, tensor<3xi8>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}
// RESULT: [255, 128, 5]
