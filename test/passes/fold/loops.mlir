// Loops, branches and calls on constants are evaluated.
// RUN: pleat-opt %s --split-input-file --pleat-fold=explain --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @sum_of_squares
// CHECK-NEXT: pleat.constant 14 : i64
// CHECK-NEXT: return
func.func @sum_of_squares() -> i64 {
  %zero = pleat.constant 0 : i64
  %one = pleat.constant 1 : i64
  %four = pleat.constant 4 : i64
  %r = scf.for %i = %zero to %four step %one iter_args(%sum = %zero) -> i64 : i64 {
    %square = pleat.square %i : i64
    %next = pleat.add %sum, %square : i64
    scf.yield %next : i64
  }
  return %r : i64
}

// -----

// The Collatz sequence of 27 has 111 steps. Other dialects' ops count inside a loop.
// CHECK-LABEL: @collatz
// CHECK-NEXT: pleat.constant 111 : i32
// CHECK-NEXT: return
func.func @collatz() -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c27 = arith.constant 27 : i32
  %r:2 = scf.while (%n = %c27, %steps = %c0) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi ne, %n, %c1 : i32
    scf.condition(%more) %n, %steps : i32, i32
  } do {
  ^bb0(%n: i32, %steps: i32):
    %odd = arith.trunci %n : i32 to i1
    %next = scf.if %odd -> i32 {
      %triple = arith.muli %n, %c3 : i32
      %up = arith.addi %triple, %c1 : i32
      scf.yield %up : i32
    } else {
      %half = arith.shrsi %n, %c1 : i32
      scf.yield %half : i32
    }
    %count = pleat.add %steps, %c1 : i32
    scf.yield %next, %count : i32, i32
  }
  return %r#1 : i32
}

// -----

// CHECK-NOT: @fact
// CHECK-LABEL: @recursion
// CHECK-NEXT: pleat.constant 120 : i32
// CHECK-NEXT: return
func.func private @fact(%n: i32) -> i32 {
  %one = pleat.constant 1 : i32
  %done = pleat.le %n, %one : (i32, i32) -> i1
  cf.cond_br %done, ^end(%one : i32), ^more
^more:
  %less = pleat.sub %n, %one : i32
  %rest = call @fact(%less) : (i32) -> i32
  %product = pleat.mul %n, %rest : i32
  cf.br ^end(%product : i32)
^end(%r: i32):
  return %r : i32
}
func.func @recursion() -> i32 {
  %five = pleat.constant 5 : i32
  %r = call @fact(%five) : (i32) -> i32
  return %r : i32
}

// -----

// A buffer is filled piece by piece, and a tensor may change its shape.
// CHECK-LABEL: @tensors
// CHECK-DAG: pleat.constant dense<[0, 1, 4, 9]> : tensor<4xi64>
// CHECK-DAG: pleat.constant dense<[7, 0, 1, 2, 3]> : tensor<5xi64>
// CHECK-NOT: scf.for
func.func @tensors() -> (tensor<4xi64>, tensor<?xi64>) {
  %zero = pleat.constant 0 : i64
  %one = pleat.constant 1 : i64
  %four = pleat.constant 4 : i64
  %blank = tensor.empty() : tensor<4xi64>
  %seven = pleat.constant dense<7> : tensor<1xi64>
  %list = tensor.cast %seven : tensor<1xi64> to tensor<?xi64>
  %r:2 = scf.for %i = %zero to %four step %one iter_args(%squares = %blank, %all = %list)
      -> (tensor<4xi64>, tensor<?xi64>) : i64 {
    %at = tensor.from_elements %i : tensor<1xi64>
    %square = pleat.square %at : tensor<1xi64>
    %filled = pleat.update_slice %squares, %square, %at : (tensor<4xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<4xi64>
    %longer = pleat.concat %all, %at axis<0> : (tensor<?xi64>, tensor<1xi64>) -> tensor<?xi64>
    scf.yield %filled, %longer : tensor<4xi64>, tensor<?xi64>
  }
  return %r#0, %r#1 : tensor<4xi64>, tensor<?xi64>
}

// -----

// A counter neither wraps around nor is read as signed where the loop says unsigned.
// CHECK-LABEL: @counters
// CHECK-DAG: %[[TWO:.*]] = pleat.constant 2 : i32
// CHECK-DAG: %[[FOUR:.*]] = pleat.constant 4 : i32
// CHECK: return %[[TWO]], %[[FOUR]]
func.func @counters() -> (i32, i32) {
  %none = pleat.constant 0 : i32
  %one = pleat.constant 1 : i32
  %first = arith.constant 0 : i8
  %end = arith.constant 127 : i8
  %step = arith.constant 100 : i8
  %a = scf.for %i = %first to %end step %step iter_args(%n = %none) -> i32 : i8 {
    %more = pleat.add %n, %one : i32
    scf.yield %more : i32
  }
  %big = arith.constant -56 : i8
  %fifty = arith.constant 50 : i8
  %b = scf.for unsigned %i = %first to %big step %fifty iter_args(%n = %none) -> i32 : i8 {
    %more = pleat.add %n, %one : i32
    scf.yield %more : i32
  }
  return %a, %b : i32, i32
}

// -----

// A branch on a constant is decided, whatever its ops use.
// CHECK-LABEL: @switches
// CHECK-NEXT: %[[A:.*]] = pleat.neg %arg0
// CHECK-NEXT: %[[B:.*]] = pleat.abs %[[A]]
// CHECK-NEXT: return %[[B]]
func.func @switches(%x: f32) -> f32 {
  %two = arith.constant 2 : index
  %a = scf.index_switch %two -> f32
  case 1 {
    scf.yield %x : f32
  }
  case 2 {
    %negated = pleat.neg %x : f32
    scf.yield %negated : f32
  }
  default {
    scf.yield %x : f32
  }
  %flag = arith.constant -1 : i32
  cf.switch %flag : i32, [default: ^end(%x : f32), -1: ^taken]
^taken:
  %b = pleat.abs %a : f32
  cf.br ^end(%b : f32)
^end(%r: f32):
  return %r : f32
}

// -----

// A loop of blocks is run, and the ops after it go on from its results.
// CHECK-LABEL: @blocks
// CHECK-NEXT: %[[C:.*]] = pleat.constant 1025 : i32
// CHECK-NEXT: %[[R:.*]] = pleat.add %arg0, %[[C]]
// CHECK-NEXT: return %[[R]]
func.func @blocks(%x: i32) -> i32 {
  %one = pleat.constant 1 : i32
  %limit = pleat.constant 1000 : i32
  cf.br ^head(%one : i32)
^head(%n: i32):
  %small = pleat.lt %n, %limit : (i32, i32) -> i1
  cf.cond_br %small, ^body, ^end
^body:
  %twice = pleat.add %n, %n : i32
  cf.br ^head(%twice : i32)
^end:
  %above = pleat.add %n, %one : i32
  %r = pleat.add %x, %above : i32
  return %r : i32
}

// -----

// What a branch that goes away has used still faults.
// CHECK-LABEL: @dropped_edge
// CHECK: %[[Q:.*]] = pleat.div
// CHECK-NEXT: pleat.keep %[[Q]]
// CHECK-NEXT: return %arg0
func.func @dropped_edge(%x: i32, %y: i32) -> i32 {
  %quotient = pleat.div %x, %y : i32
  %true = arith.constant true
  cf.cond_br %true, ^end(%x : i32), ^end(%quotient : i32)
^end(%r: i32):
  return %r : i32
}

// -----

// A fault that only evaluation finds is a warning, and the loop stays. So is one that follows from a loop's result.
// CHECK-LABEL: @faults
// CHECK: scf.for
// CHECK: pleat.div
func.func @faults() -> (i8, i8) {
  %zero = pleat.constant 0 : i8
  %one = pleat.constant 1 : i8
  %ten = pleat.constant 10 : i8
  // expected-remark@+1 {{left unfolded: it faults}}
  %a = scf.for %i = %zero to %ten step %one iter_args(%n = %one) -> i8 : i8 {
    // expected-warning@+1 {{64 + 64}}
    %twice = pleat.add %n, %n : i8
    scf.yield %twice : i8
  }
  %b = scf.for %i = %zero to %ten step %one iter_args(%n = %ten) -> i8 : i8 {
    %less = pleat.sub %n, %one : i8
    scf.yield %less : i8
  }
  // expected-remark@+2 {{left unfolded: it faults}}
  // expected-warning@+1 {{division by zero}}
  %c = pleat.div %one, %b : i8
  return %a, %c : i8, i8
}

// -----

// An argument that its callee ignores has been computed, so its fault is not lost.
// CHECK-LABEL: func.func @ignored
// CHECK: pleat.div
// CHECK: call @second
func.func private @second(%a: tensor<200xi32>, %b: i32) -> i32 {
  return %b : i32
}
func.func @ignored() -> i32 {
  %one = pleat.constant 1 : i32
  %i = pleat.iota axis<0> : tensor<200xi32>
  // expected-remark@+1 {{left unfolded: it faults}}
  %r = scf.execute_region -> i32 {
    // expected-remark@+2 {{left unfolded: it faults}}
    // expected-warning@+1 {{division by zero}}
    %q = pleat.div %one, %i : (i32, tensor<200xi32>) -> tensor<200xi32>
    // expected-remark@+1 {{left unfolded}}
    %s = func.call @second(%q, %one) : (tensor<200xi32>, i32) -> i32
    scf.yield %s : i32
  }
  return %r : i32
}

// -----

// An effect leaves a loop only if it is reached, and what is constant in a loop that stays still folds.
func.func private @print(i64)
// CHECK-LABEL: @effects
// CHECK: scf.for
// CHECK-NEXT: pleat.constant 6 : i64
// CHECK-NOT: scf.for
func.func @effects() -> (i64, i64) {
  %zero = pleat.constant 0 : i64
  %one = pleat.constant 1 : i64
  %three = pleat.constant 3 : i64
  // expected-remark@+1 {{left unfolded: its body has 'func.call': the module has no body for its callee}}
  %a = scf.for %i = %zero to %three step %one iter_args(%n = %zero) -> i64 : i64 {
    %six = pleat.add %three, %three : i64
    func.call @print(%i) : (i64) -> ()
    scf.yield %six : i64
  }
  %b = scf.for %i = %zero to %three step %one iter_args(%n = %zero) -> i64 : i64 {
    %negative = pleat.lt %i, %zero : (i64, i64) -> i1
    scf.if %negative {
      func.call @print(%i) : (i64) -> ()
    }
    scf.yield %i : i64
  }
  return %a, %b : i64, i64
}

// -----

// Every op on constants that stays is explained, in any dialect.
func.func @others() -> (i32, tensor<4xf32>) {
  %one = arith.constant 1 : i32
  // expected-remark@+1 {{left unfolded: it is not a pleat op}}
  %two = arith.addi %one, %one : i32
  %x = arith.constant dense<1.0> : tensor<4xf32>
  %out = tensor.empty() : tensor<4xf32>
  // expected-remark@+1 {{left unfolded: it is not a pleat op}}
  %soft = linalg.softmax dimension(0) ins(%x : tensor<4xf32>) outs(%out : tensor<4xf32>) -> tensor<4xf32>
  return %two, %soft : i32, tensor<4xf32>
}
