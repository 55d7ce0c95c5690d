// RUN: %cases %s

func.func @main() -> i32 {
  %seven = pleat.constant 7 : i32
  %one = pleat.constant 1 : i32
  %zero = pleat.sub %one, %one : i32
  %r = pleat.div %seven, %zero : i32 // HERE
  return %r : i32
}
// FAULT: division by zero: div 7, 0

// -----

// In a branch that is not taken.
func.func @main(%taken: i1) -> i32 {
  %seven = pleat.constant 7 : i32
  %one = pleat.constant 1 : i32
  %r = scf.if %taken -> i32 {
    %zero = pleat.sub %one, %one : i32
    %q = pleat.div %seven, %zero : i32
    scf.yield %q : i32
  } else {
    scf.yield %seven : i32
  }
  return %r : i32
}
// WARNING: division by zero: div 7, 0
// INPUT: false
// RESULT: 7

// -----

// The op stays, and faults when the branch is taken.
func.func @main(%taken: i1) -> i32 {
  %seven = pleat.constant 7 : i32
  %one = pleat.constant 1 : i32
  %r = scf.if %taken -> i32 {
    %zero = pleat.sub %one, %one : i32
    %q = pleat.div %seven, %zero : i32 // HERE
    scf.yield %q : i32
  } else {
    scf.yield %seven : i32
  }
  return %r : i32
}
// WARNING: division by zero: div 7, 0
// INPUT: true
// FAULT: division by zero: div 7, 0

// -----

// In a branch that is never taken.
func.func @main() -> i32 {
  %taken = pleat.constant false
  %seven = pleat.constant 7 : i32
  %one = pleat.constant 1 : i32
  %r = scf.if %taken -> i32 {
    %zero = pleat.sub %one, %one : i32
    %q = pleat.div %seven, %zero : i32
    scf.yield %q : i32
  } else {
    scf.yield %seven : i32
  }
  return %r : i32
}
// WARNING: division by zero: div 7, 0
// RESULT: 7

// -----

func.func @main() -> i32 {
  %a = pleat.constant -2147483648 : i32
  %b = pleat.constant -1 : i32
  %r = pleat.div %a, %b : i32 // HERE
  return %r : i32
}
// FAULT: signed overflow: div -2147483648, -1 does not fit in i32

// -----

func.func @main() -> i32 {
  %a = pleat.constant -2147483648 : i32
  %b = pleat.constant -1 : i32
  %r = pleat.mod %a, %b overflow<wrap> : i32
  return %r : i32
}
// RESULT: 0

// -----

func.func @main() -> i32 {
  %a = pleat.constant 7 : i32
  %b = pleat.constant 0 : i32
  %r = pleat.mod %a, %b overflow<wrap> : i32 // HERE
  return %r : i32
}
// FAULT: division by zero: mod 7, 0

// -----

func.func @main() -> i32 {
  %a = pleat.constant 2147483647 : i32
  %b = pleat.constant 1 : i32
  %r = pleat.add %a, %b : i32 // HERE
  return %r : i32
}
// FAULT: signed overflow: 2147483647 + 1 does not fit in i32

// -----

func.func @main() -> tensor<3x2xi32> {
  %a = pleat.constant dense<[[0, 1], [2, 3], [2147483647, 2147483647]]> : tensor<3x2xi32>
  %b = pleat.constant 1 : i32
  %r = pleat.add %a, %b : (tensor<3x2xi32>, i32) -> tensor<3x2xi32> // HERE
  return %r : tensor<3x2xi32>
}
// FAULT: signed overflow: 2147483647 + 1 does not fit in i32 (at index [2, 0])

// -----

func.func @main() -> i32 {
  %a = pleat.constant -2147483648 : i32
  %r = pleat.neg %a : i32 // HERE
  return %r : i32
}
// FAULT: signed overflow: neg -2147483648 does not fit in i32

// -----

func.func @main() -> i32 {
  %a = pleat.constant -2147483648 : i32
  %r = pleat.abs %a : i32 // HERE
  return %r : i32
}
// FAULT: signed overflow: abs -2147483648 does not fit in i32

// -----

func.func @main() -> i8 {
  %a = pleat.constant 127 : i8
  %b = pleat.constant 127 : i8
  %r = pleat.mul %a, %b : i8 // HERE
  return %r : i8
}
// FAULT: signed overflow: 127 * 127 does not fit in i8

// -----

func.func @main() -> i8 {
  %a = pleat.constant 127 : i8
  %b = pleat.constant 127 : i8
  %r = pleat.mul %a, %b overflow<wrap> : i8
  return %r : i8
}
// RESULT: 1

// -----

func.func @main() -> i8 {
  %a = pleat.constant 127 : i8
  %b = pleat.constant 127 : i8
  %r = pleat.mul %a, %b overflow<saturate> : i8
  return %r : i8
}
// RESULT: 127

// -----

// Unsigned results wrap by default.
func.func @main() -> ui8 {
  %a = pleat.constant 0 : ui8
  %b = pleat.constant 1 : ui8
  %r = pleat.sub %a, %b : ui8
  return %r : ui8
}
// RESULT: 255

// -----

func.func @main() -> ui8 {
  %a = pleat.constant 0 : ui8
  %b = pleat.constant 1 : ui8
  %r = pleat.sub %a, %b overflow<check> : ui8 // HERE
  return %r : ui8
}
// FAULT: unsigned overflow: 0 - 1 does not fit in ui8

// -----

// The two constants are not added first.
func.func @main(%x: i32) -> i32 {
  %c = pleat.constant 2000000000 : i32
  %a = pleat.add %x, %c : i32
  %r = pleat.add %a, %c : i32
  return %r : i32
}
// INPUT: -2000000000
// RESULT: 2000000000

// -----

func.func @main() -> i64 {
  %a = pleat.constant -9223372036854775807 : i64
  %b = pleat.constant -1 : i64
  %r = pleat.floordiv %a, %b : i64
  return %r : i64
}
// RESULT: 9223372036854775807

// -----

func.func @main() -> i32 {
  %a = pleat.constant -7 : i32
  %b = pleat.constant 2 : i32
  %r = pleat.floordiv %a, %b : i32
  return %r : i32
}
// RESULT: -4

// -----

func.func @main() -> i32 {
  %a = pleat.constant -7 : i32
  %b = pleat.constant 2 : i32
  %r = pleat.mod %a, %b : i32
  return %r : i32
}
// RESULT: 1

// -----

func.func @main() -> i32 {
  %a = pleat.constant -7 : i32
  %b = pleat.constant 2 : i32
  %r = pleat.div %a, %b : i32
  return %r : i32
}
// RESULT: -3

// -----

func.func @main() -> i32 {
  %a = pleat.constant -7 : i32
  %b = pleat.constant 2 : i32
  %r = pleat.rem %a, %b : i32
  return %r : i32
}
// RESULT: -1

// -----

func.func @main() -> i32 {
  %a = pleat.constant 16777217 : i32
  %b = pleat.constant 1 : i32
  %r = pleat.floordiv %a, %b : i32
  return %r : i32
}
// RESULT: 16777217

// -----

func.func @main() -> i32 {
  %a = pleat.constant 16777219 : i32
  %b = pleat.constant 2 : i32
  %r = pleat.mod %a, %b : i32
  return %r : i32
}
// RESULT: 1

// -----

func.func @main() -> i64 {
  %a = pleat.constant 3 : i64
  %b = pleat.constant 39 : i64
  %r = pleat.pow %a, %b : i64
  return %r : i64
}
// RESULT: 4052555153018976267

// -----

func.func @main() -> i64 {
  %a = pleat.constant 2 : i64
  %b = pleat.constant 64 : i64
  %r = pleat.pow %a, %b : i64 // HERE
  return %r : i64
}
// FAULT: signed overflow: pow 2, 64 does not fit in i64

// -----

func.func @main() -> i64 {
  %a = pleat.constant 10 : i64
  %b = pleat.constant -1 : i64
  %r = pleat.pow %a, %b : i64 // HERE
  return %r : i64
}
// FAULT: negative exponent: pow 10, -1 has no value in i64

// -----

func.func @main() -> i16 {
  %a = pleat.constant 200 : ui8
  %b = pleat.constant 100 : i8
  %r = pleat.add %a, %b : (ui8, i8) -> i16
  return %r : i16
}
// RESULT: 300

// -----

func.func @main() -> index {
  %a = pleat.constant 4294967296 : index
  %b = pleat.constant 2 : index
  %r = pleat.mul %a, %b : index
  return %r : index
}
// RESULT: 8589934592

// -----

func.func @main() -> i1 {
  %a = pleat.constant -1 : i64
  %b = pleat.constant 0 : ui64
  %r = pleat.lt %a, %b : (i64, ui64) -> i1
  return %r : i1
}
// RESULT: true

// -----

func.func @main() -> tensor<3xi32> {
  %a = pleat.constant dense<[0, 1, -1]> : tensor<3xi32>
  %r = pleat.acos %a : tensor<3xi32>
  return %r : tensor<3xi32>
}
// RESULT: [1, 0, 3]

// -----

func.func @main() -> i32 {
  %a = pleat.constant 2 : i32
  %r = pleat.acos %a : i32 // HERE
  return %r : i32
}
// FAULT: domain error: acos 2 has no value in i32
