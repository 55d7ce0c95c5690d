// RUN: %cases %s

// Other dialects' ops neither broadcast a `?` nor infer an extent.
func.func @main(%s: tensor<?xi32>, %d: tensor<?xi32>, %n: index) -> tensor<?xi32> {
  %r = tensor.insert_slice %s into %d[0] [%n] [1] : tensor<?xi32> into tensor<?xi32> // HERE
  return %r : tensor<?xi32>
}
// INPUT: [7]
// INPUT: [1, 2, 3, 4]
// INPUT: 3
// FAULT: the shape is [1], but [3] was declared

// -----

func.func @main(%s: tensor<?x?xi32>, %m: index, %n: index) -> tensor<1x2x2xi32> {
  %d = arith.constant dense<0> : tensor<1x2x2xi32>
  %r = tensor.insert_slice %s into %d[0, 0, 0] [1, %m, %n] [1, 1, 1] : tensor<?x?xi32> into tensor<1x2x2xi32> // HERE
  return %r : tensor<1x2x2xi32>
}
// INPUT: [[7, 8]]
// INPUT: 2
// INPUT: 1
// FAULT: the shape is [1, 2], but [2, 1] was declared

// -----

func.func @main(%s: tensor<?x?xi32>, %m: index, %n: index) -> tensor<1x2x2xi32> {
  %d = arith.constant dense<0> : tensor<1x2x2xi32>
  %r = tensor.insert_slice %s into %d[0, 0, 1] [1, %m, %n] [1, 1, 1] : tensor<?x?xi32> into tensor<1x2x2xi32>
  return %r : tensor<1x2x2xi32>
}
// INPUT: [[7], [8]]
// INPUT: 2
// INPUT: 1
// RESULT: [[[0, 7], [0, 8]]]

// -----

func.func @main(%s: tensor<?xi32>, %n: index) -> tensor<?x2xi32> {
  %r = tensor.expand_shape %s [[0, 1]] output_shape [%n, 2] : tensor<?xi32> into tensor<?x2xi32> // HERE
  return %r : tensor<?x2xi32>
}
// INPUT: [1, 2, 3, 4]
// INPUT: -1
// FAULT: the shape [-1, 2] has a negative extent

// -----

// The count of elements is right, but the groups are not.
func.func @main(%s: tensor<?x?xi32>, %m: index, %n: index) -> tensor<?x2x?xi32> {
  %r = tensor.expand_shape %s [[0, 1], [2]] output_shape [%m, 2, %n] : tensor<?x?xi32> into tensor<?x2x?xi32> // HERE
  return %r : tensor<?x2x?xi32>
}
// INPUT: [[1, 2], [3, 4]]
// INPUT: 2
// INPUT: 1
// FAULT: the shape is [2, 2], but [4, 1] was declared

// -----

func.func @main(%s: tensor<4xi32>, %shape: tensor<2xindex>) -> tensor<?x?xi32> {
  %r = tensor.reshape %s(%shape) : (tensor<4xi32>, tensor<2xindex>) -> tensor<?x?xi32> // HERE
  return %r : tensor<?x?xi32>
}
// INPUT: [1, 2, 3, 4]
// INPUT: [2, -1]
// FAULT: the shape [2, -1] has a negative extent

// -----

func.func @main(%s: tensor<4xi32>, %shape: tensor<2xindex>) -> tensor<2x2xi32> {
  %r = tensor.reshape %s(%shape) : (tensor<4xi32>, tensor<2xindex>) -> tensor<2x2xi32> // HERE
  return %r : tensor<2x2xi32>
}
// INPUT: [1, 2, 3, 4]
// INPUT: [4, 1]
// FAULT: the shape is [4, 1], but [2, 2] was declared

// -----

func.func @main(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32> {
  %r = arith.addi %x, %y : tensor<?xi32> // HERE
  return %r : tensor<?xi32>
}
// INPUT: [7]
// INPUT: [1, 2, 3]
// FAULT: axis 0 of operand 0 and axis 0 of operand 1 differ in extent

// -----

func.func @main(%x: tensor<?xi32>, %y: tensor<3xi32>) -> tensor<3xi32> {
  %r = "stablehlo.add"(%x, %y) : (tensor<?xi32>, tensor<3xi32>) -> tensor<3xi32> // HERE
  return %r : tensor<3xi32>
}
// INPUT: [7]
// INPUT: [1, 2, 3]
// FAULT: axis 0 of operand 0 and axis 0 of operand 1 differ in extent

// -----

func.func @main(%x: tensor<?xi32>, %y: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %r = linalg.broadcast ins(%x : tensor<?xi32>) outs(%y : tensor<?x?xi32>) dimensions = [0] // HERE
  return %r : tensor<?x?xi32>
}
// INPUT: [7]
// INPUT: [[1, 2, 3]]
// FAULT: axis 0 of operand 0 and axis 1 of operand 1 differ in extent

// -----

// A body that never runs does not fault.
func.func @main(%x: tensor<?xi32>, %a: i32, %b: i32) -> tensor<?xi32> {
  %r = linalg.map ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>) (%in: i32, %out: i32) {
    %q = arith.divsi %a, %b : i32
    %sum = arith.addi %in, %q : i32
    linalg.yield %sum : i32
  }
  return %r : tensor<?xi32>
}
// INPUT: []
// INPUT: 7
// INPUT: 0
// RESULT: []
