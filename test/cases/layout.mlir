// RUN: %cases %s

func.func @main() -> tensor<3x2xi32> {
  %a = pleat.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %r = pleat.transpose %a permutation<1, 0> : (tensor<2x3xi32>) -> tensor<3x2xi32>
  return %r : tensor<3x2xi32>
}
// RESULT: [[1, 4], [2, 5], [3, 6]]

// -----

func.func @main() -> tensor<?x?xi32> {
  %a = pleat.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %b = pleat.constant dense<[-1, 2]> : tensor<2xi64>
  %r = pleat.reshape %a, %b : (tensor<2x3xi32>, tensor<2xi64>) -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}
// RESULT: [[1, 2], [3, 4], [5, 6]]

// -----

func.func @main() -> tensor<?x?xi32> {
  %a = pleat.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %b = pleat.constant dense<[-1, 4]> : tensor<2xi64>
  %r = pleat.reshape %a, %b : (tensor<2x3xi32>, tensor<2xi64>) -> tensor<?x?xi32> // HERE
  return %r : tensor<?x?xi32>
}
// FAULT: cannot reshape [2, 3] to [-1, 4]

// -----

func.func @main() -> tensor<1x2x2xi32> {
  %a = pleat.constant dense<[[1], [2]]> : tensor<2x1xi32>
  %r = pleat.broadcast_to %a : (tensor<2x1xi32>) -> tensor<1x2x2xi32>
  return %r : tensor<1x2x2xi32>
}
// RESULT: [[[1, 1], [2, 2]]]

// -----

func.func @main() -> tensor<2x2xi32> {
  %a = pleat.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %r = pleat.slice %a step<-1, -2> : (tensor<2x3xi32>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
// RESULT: [[6, 4], [3, 1]]

// -----

func.func @main() -> tensor<?x?xi32> {
  %a = pleat.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %b = pleat.constant dense<-2> : tensor<1xi64>
  %c = pleat.constant dense<99> : tensor<1xi64>
  %r = pleat.slice %a, %b, %c axes<-1> : (tensor<2x3xi32>, tensor<1xi64>, tensor<1xi64>) -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}
// RESULT: [[2, 3], [5, 6]]

// -----

func.func @main() -> tensor<2x4xf32> {
  %a = pleat.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %b = pleat.constant dense<[[0.5], [1.5]]> : tensor<2x1xf32>
  %r = pleat.concat %a, %b axis<1> : (tensor<2x3xi32>, tensor<2x1xf32>) -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}
// RESULT: [[1.0, 2.0, 3.0, 0.5], [4.0, 5.0, 6.0, 1.5]]

// -----

func.func @main() -> tensor<2x1x2xi32> {
  %a = pleat.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %b = pleat.constant dense<[[-1, 0]]> : tensor<1x2xi8>
  %r = pleat.gather %a, %b axis<1> : (tensor<2x3xi32>, tensor<1x2xi8>) -> tensor<2x1x2xi32>
  return %r : tensor<2x1x2xi32>
}
// RESULT: [[[3, 1]], [[6, 4]]]

// -----

func.func @main() -> tensor<2x3xi32> {
  %a = pleat.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %b = pleat.constant dense<[1, 2]> : tensor<2xi64>
  %r = pleat.gather %a, %b axis<0> : (tensor<2x3xi32>, tensor<2xi64>) -> tensor<2x3xi32> // HERE
  return %r : tensor<2x3xi32>
}
// FAULT: index out of range: 2 on axis 0 of extent 2 (at index [1, 0])

// -----

func.func @main() -> tensor<2xi64> {
  %a = pleat.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %r = pleat.shape_of %a : (tensor<2x3xi32>) -> tensor<2xi64>
  return %r : tensor<2xi64>
}
// RESULT: [2, 3]

// -----

func.func @main() -> tensor<?x?xf16> {
  %a = pleat.constant dense<[2, 3]> : tensor<2xi64>
  %r = pleat.iota %a axis<1> : (tensor<2xi64>) -> tensor<?x?xf16>
  return %r : tensor<?x?xf16>
}
// RESULT: [[0.0, 1.0, 2.0], [0.0, 1.0, 2.0]]

// -----

func.func @main() -> tensor<?xi8> {
  %a = pleat.constant dense<200> : tensor<1xi64>
  %r = pleat.iota %a axis<0> : (tensor<1xi64>) -> tensor<?xi8> // HERE
  return %r : tensor<?xi8>
}
// FAULT: signed overflow: 128 does not fit in i8 (at index [128])

// -----

func.func @main() -> tensor<2x3xi32> {
  %a = pleat.constant true
  %b = pleat.constant dense<7> : tensor<1x1xi32>
  %c = pleat.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %r = pleat.select %a, %b, %c : (i1, tensor<1x1xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  return %r : tensor<2x3xi32>
}
// RESULT: [[7, 7, 7], [7, 7, 7]]

// -----

func.func @main() -> tensor<2xi64> {
  %a = pleat.constant dense<1.0> : tensor<1x3840xf32>
  %b = pleat.constant dense<> : tensor<0x3840xf32>
  %sum = pleat.add %a, %b : (tensor<1x3840xf32>, tensor<0x3840xf32>) -> tensor<0x3840xf32>
  %r = pleat.shape_of %sum : (tensor<0x3840xf32>) -> tensor<2xi64>
  return %r : tensor<2xi64>
}
// RESULT: [0, 3840]

// -----

func.func @main(%a: tensor<1x12x6x6xf32>, %b: tensor<?x?x6x6xf32>) -> tensor<4xi64> {
  %sum = pleat.add %a, %b : (tensor<1x12x6x6xf32>, tensor<?x?x6x6xf32>) -> tensor<?x12x6x6xf32>
  %r = pleat.shape_of %sum : (tensor<?x12x6x6xf32>) -> tensor<4xi64>
  return %r : tensor<4xi64>
}
// INPUT: 1
// INPUT: dense<2> : tensor<1x1x6x6xf32>
// RESULT: [1, 12, 6, 6]

// -----

func.func @main(%a: tensor<?x?xi32>, %b: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %r = pleat.add %a, %b : tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}
// INPUT: [[10], [20]]
// INPUT: [[1, 2, 3]]
// RESULT: [[11, 12, 13], [21, 22, 23]]

// -----

func.func @main(%a: tensor<?x?xi32>, %b: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %r = pleat.add %a, %b : tensor<?x?xi32> // HERE
  return %r : tensor<?x?xi32>
}
// INPUT: [[1, 2, 3], [4, 5, 6]]
// INPUT: [[1, 2, 3, 4], [5, 6, 7, 8]]
// FAULT: cannot broadcast [2, 3] with [2, 4] at axis 1
