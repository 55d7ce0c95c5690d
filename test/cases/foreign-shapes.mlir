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

// -----

func.func @main(%s: tensor<4xi32>, %n: index) -> tensor<2x2xi32> {
  %r = "tensor.expand_shape"(%s, %n) <{reassociation = [[0, 1]], static_output_shape = array<i64: -9223372036854775808, 2>}> : (tensor<4xi32>, index) -> tensor<2x2xi32> // HERE
  return %r : tensor<2x2xi32>
}
// INPUT: [1, 2, 3, 4]
// INPUT: 7
// FAULT: cannot reshape [4] to [7, 2]

// -----

func.func @main(%x: tensor<2xi32>, %shape: tensor<1xi32>) -> tensor<?xi32> {
  %r = "stablehlo.dynamic_reshape"(%x, %shape) : (tensor<2xi32>, tensor<1xi32>) -> tensor<?xi32> // HERE
  return %r : tensor<?xi32>
}
// INPUT: [1, 2]
// INPUT: [-1]
// FAULT: the shape [-1] has a negative extent

// -----

// Nothing here loads the `tensor` dialect, which an unranked argument needs.
func.func @main(%x: tensor<*xi32>) -> tensor<*xi32> {
  return %x : tensor<*xi32>
}
// INPUT: [1]
// RESULT: [1]

// -----

// Upstream's folder would read before the constant.
func.func @main(%go: i1) -> i32 {
  %table = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %before = arith.constant -1 : index
  %zero = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %r = scf.if %go -> i32 {
    %element = vector.extract %table[%before, %zero] : i32 from vector<2x2xi32>
    scf.yield %element : i32
  } else {
    scf.yield %nine : i32
  }
  return %r : i32
}
// INPUT: false
// RESULT: 9
