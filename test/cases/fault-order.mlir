// RUN: %cases %s

// The first op in program order wins, though a later one faults at a lower index.
func.func @main(%x: tensor<3xi8>) -> tensor<3xi8> {
  %c = pleat.constant 100 : i8
  %a = pleat.add %x, %c : (tensor<3xi8>, i8) -> tensor<3xi8> // HERE
  %r = pleat.div %a, %x : tensor<3xi8>
  return %r : tensor<3xi8>
}
// INPUT: [0, 1, 50]
// FAULT: signed overflow: 50 + 100 does not fit in i8 (at index [2])

// -----

// An element fault comes before a later op's mismatch of shapes.
func.func @main(%x: tensor<?xi8>, %y: tensor<?xi8>) -> tensor<?xi8> {
  %a = pleat.square %x : tensor<?xi8> // HERE
  %r = pleat.add %a, %y : tensor<?xi8>
  return %r : tensor<?xi8>
}
// INPUT: [1, 12]
// INPUT: [1, 2, 3]
// FAULT: signed overflow: square 12 does not fit in i8 (at index [1])

// -----

// An element counts though a slice skips it.
func.func @main() -> tensor<1xi8> {
  %x = pleat.iota axis<0> : tensor<100xi8>
  %a = pleat.square %x : tensor<100xi8> // HERE
  %r = pleat.slice %a stop<1> : (tensor<100xi8>) -> tensor<1xi8>
  return %r : tensor<1xi8>
}
// FAULT: signed overflow: square 12 does not fit in i8 (at index [12])

// -----

// And though only its shape is read.
func.func @main(%x: tensor<2xi8>) -> tensor<1xi64> {
  %a = pleat.square %x : tensor<2xi8> // HERE
  %r = pleat.shape_of %a : (tensor<2xi8>) -> tensor<1xi64>
  return %r : tensor<1xi64>
}
// INPUT: [1, 12]
// FAULT: signed overflow: square 12 does not fit in i8 (at index [1])

// -----

// And though a select never picks it.
func.func @main(%x: tensor<2xi8>) -> tensor<2xi8> {
  %true = pleat.constant true
  %a = pleat.square %x : tensor<2xi8> // HERE
  %r = pleat.select %true, %x, %a : (i1, tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  return %r : tensor<2xi8>
}
// INPUT: [1, 12]
// FAULT: signed overflow: square 12 does not fit in i8 (at index [1])

// -----

// And though it is broadcast to nothing.
func.func @main(%x: tensor<?xi8>, %y: tensor<?xi8>) -> tensor<?xi8> {
  %a = pleat.square %x : tensor<?xi8> // HERE
  %r = pleat.add %a, %y : tensor<?xi8>
  return %r : tensor<?xi8>
}
// INPUT: [12]
// INPUT: []
// FAULT: signed overflow: square 12 does not fit in i8 (at index [0])

// -----

// And though the callee ignores it.
func.func private @first(%a: i8, %b: i8) -> i8 {
  return %a : i8
}
func.func @main(%x: i8) -> i8 {
  %a = pleat.square %x : i8 // HERE
  %r = call @first(%x, %a) : (i8, i8) -> i8
  return %r : i8
}
// INPUT: 12
// FAULT: signed overflow: square 12 does not fit in i8
