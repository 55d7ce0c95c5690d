// RUN: %capped pleat-run %s --input 1000 | FileCheck %s
// RUN: %capped pleat-run %s --input 1000 --no-fold | FileCheck %s
// CHECK: 500500

// Recursion without end is a fault, not a stack overflow.
// RUN: %capped not pleat-run %s --input -1 2>&1 | FileCheck %s --check-prefix=ENDLESS

func.func private @sum(%n: i64) -> i64 {
  %zero = pleat.constant 0 : i64
  %one = pleat.constant 1 : i64
  %done = pleat.eq %n, %zero : (i64, i64) -> i1
  %r = scf.if %done -> i64 {
    scf.yield %zero : i64
  } else {
    %less = pleat.sub %n, %one : i64
    // ENDLESS: recursion.mlir:[[@LINE+1]]:13: error: out of memory: the recursion is more than 2000 calls deep
    %rest = func.call @sum(%less) : (i64) -> i64
    %sum = pleat.add %rest, %n : i64
    scf.yield %sum : i64
  }
  return %r : i64
}

func.func @main(%n: i64) -> i64 {
  %r = call @sum(%n) : (i64) -> i64
  return %r : i64
}
