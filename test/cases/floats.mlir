// RUN: %cases %s

func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %c = pleat.constant 0.0 : f32
  %r = pleat.mul %x, %c : (tensor<3xf32>, f32) -> tensor<3xf32>
  return %r : tensor<3xf32>
}
// INPUT: [nan, inf, -1]
// RESULT: [nan, nan, -0.0]

// -----

func.func @main() -> tensor<3xf32> {
  %a = pleat.constant dense<[0x7FC00000, 0x7F800000, -1.0]> : tensor<3xf32>
  %b = pleat.constant 0.0 : f32
  %r = pleat.mul %a, %b : (tensor<3xf32>, f32) -> tensor<3xf32>
  return %r : tensor<3xf32>
}
// RESULT: [nan, nan, -0.0]

// -----

func.func @main(%x: f32) -> f32 {
  %c = pleat.constant 0.0 : f32
  %r = pleat.add %x, %c : f32
  return %r : f32
}
// INPUT: -0.0
// RESULT: 0.0

// -----

func.func @main() -> f32 {
  %a = pleat.constant -0.0 : f32
  %b = pleat.constant 0.0 : f32
  %r = pleat.add %a, %b : f32
  return %r : f32
}
// RESULT: 0.0

// -----

func.func @main(%x: f32) -> f32 {
  %c = pleat.constant 1.0e-8 : f32
  %a = pleat.abs %x : f32
  %d = pleat.add %a, %c : f32
  %r = pleat.div %x, %d : f32
  return %r : f32
}
// INPUT: 0
// RESULT: 0.0

// -----

func.func @main() -> f32 {
  %a = pleat.constant 0.0 : f32
  %b = pleat.constant 0.0 : f32
  %r = pleat.atan2 %a, %b : f32
  return %r : f32
}
// RESULT: 0.0

// -----

func.func @main() -> i1 {
  %a = pleat.constant 1.0e-17 : f64
  %b = pleat.constant 0.0 : f64
  %r = pleat.eq %a, %b : (f64, f64) -> i1
  return %r : i1
}
// RESULT: false

// -----

func.func @main() -> i1 {
  %a = pleat.constant 16777217 : i32
  %b = pleat.constant 16777216.0 : f32
  %r = pleat.gt %a, %b : (i32, f32) -> i1
  return %r : i1
}
// RESULT: true

// -----

func.func @main() -> i1 {
  %a = pleat.constant 2 : i32
  %r = pleat.cast %a : (i32) -> i1
  return %r : i1
}
// RESULT: true

// -----

func.func @main() -> i32 {
  %a = pleat.constant 3.5 : f32
  %r = pleat.cast %a : (f32) -> i32
  return %r : i32
}
// RESULT: 3

// -----

func.func @main() -> i32 {
  %a = pleat.constant 3.0e9 : f32
  %r = pleat.cast %a : (f32) -> i32 // HERE
  return %r : i32
}
// FAULT: invalid cast: 3000000000.0 does not fit in i32

// -----

func.func @main() -> i32 {
  %a = pleat.constant 0x7FC00000 : f32
  %r = pleat.cast %a overflow<saturate> : (f32) -> i32
  return %r : i32
}
// RESULT: 0

// -----

func.func @main() -> f16 {
  %a = pleat.constant 6.25 : f16
  %r = pleat.sqrt %a : f16
  return %r : f16
}
// RESULT: 2.5

// -----

func.func @main() -> f64 {
  %a = pleat.constant 1.0 : f64
  %b = pleat.constant 0.1 : f64
  %r = pleat.floordiv %a, %b : f64
  return %r : f64
}
// RESULT: 9.0

// -----

func.func @main() -> f64 {
  %a = pleat.constant 10.0 : f64
  %b = pleat.constant 15.0 : f64
  %r = pleat.pow %a, %b : f64
  return %r : f64
}
// RESULT: 1000000000000000.0

// -----

func.func @main() -> tensor<3xf32> {
  %a = pleat.constant dense<[1.0, 0.0, 0.0]> : tensor<3xf32>
  %r = pleat.log %a : tensor<3xf32>
  return %r : tensor<3xf32>
}
// WARNING: non-finite result: log 0.0 is -inf in f32 (at index [1])
// RESULT: [0.0, -inf, -inf]
