// RUN: %cases %s

// The divisions that are not imported fault too, and none traps.
func.func @main(%x: tensor<3xi32>, %first: tensor<i32>) -> tensor<i32> {
  %r = linalg.reduce ins(%x : tensor<3xi32>) outs(%first : tensor<i32>) dimensions = [0] (%in: i32, %out: i32) {
    %q = arith.divsi %out, %in : i32 // HERE
    linalg.yield %q : i32
  }
  return %r : tensor<i32>
}
// INPUT: [2, 0, 5]
// INPUT: 100
// FAULT: division by zero: the divisor of 'arith.divsi' is 0

// -----

func.func @main(%a: index, %b: index) -> index {
  %r = index.floordivs %a, %b // HERE
  return %r : index
}
// INPUT: -9223372036854775808
// INPUT: -1
// FAULT: signed overflow: 'index.floordivs' divides the lowest index by -1

// -----

func.func @main(%a: index, %b: index) -> (index, index) {
  %three = index.constant 3
  %rest = index.rems %a, %b
  %quotient = index.divs %three, %b
  return %rest, %quotient : index, index
}
// INPUT: -9223372036854775808
// INPUT: -1
// RESULT: 0
// RESULT: -3

// -----

func.func @main(%a: i64, %b: i64) -> i64 {
  %x = arith.extui %a : i64 to i128
  %y = arith.extui %b : i64 to i128
  %wide = arith.remui %x, %y : i128 // HERE
  %r = arith.trunci %wide : i128 to i64
  return %r : i64
}
// INPUT: 7
// INPUT: 0
// FAULT: division by zero: the divisor of 'arith.remui' is 0

// -----

func.func @main(%a: i32, %b: i32) -> i32 {
  %x = vector.broadcast %a : i32 to vector<2x2xi32>
  %y = vector.insert %b, %x[1, 0] : i32 into vector<2x2xi32>
  %all = arith.divui %x, %y : vector<2x2xi32> // HERE
  %r = vector.extract %all[0, 0] : i32 from vector<2x2xi32>
  return %r : i32
}
// INPUT: 7
// INPUT: 0
// FAULT: division by zero: the divisor of 'arith.divui' is 0

// -----

// The status cannot pass through this loop, whose second division fails first.
func.func @main(%n: index) -> index {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %r = scf.parallel (%i) = (%zero) to (%n) step (%one) init (%zero) -> index {
    %before = arith.subi %i, %one : index
    %late = arith.divui %n, %before : index
    %early = arith.remui %late, %i : index // HERE
    scf.reduce(%early : index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
  }
  return %r : index
}
// INPUT: 3
// FAULT: division by zero: the divisor of 'arith.remui' is 0

// -----

func.func @main(%a: index, %b: index) -> index {
  %r = affine.apply affine_map<()[a, b] -> (a floordiv b)>()[%a, %b] // HERE
  return %r : index
}
// INPUT: 7
// INPUT: 0
// FAULT: division by zero: the divisor of 'arith.divsi' is 0

// -----

// Upstream's folder would divide by this zero.
func.func @main(%go: i1) -> index {
  %five = arith.constant 5 : index
  %nine = arith.constant 9 : index
  %width = arith.divui %five, %nine : index
  %r = scf.if %go -> index {
    %at:2 = affine.delinearize_index %nine into (%five, %width) : index, index
    scf.yield %at#1 : index
  } else {
    scf.yield %nine : index
  }
  return %r : index
}
// INPUT: false
// RESULT: 9

// -----

func.func @main(%position: index, %width: index) -> (index, index, index) {
  %at:2 = affine.delinearize_index %position into (5, %width) : index, index
  %zero = arith.constant 0 : index
  %sum = affine.for %i = 0 to %width iter_args(%total = %zero) -> index {
    %place = affine.linearize_index [%i, %i] by (5, %width) : index
    %next = arith.addi %total, %place : index
    affine.yield %next : index
  }
  return %at#0, %at#1, %sum : index, index, index
}
// INPUT: 9
// INPUT: 4
// RESULT: 2
// RESULT: 1
// RESULT: 30
