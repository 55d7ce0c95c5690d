// One budget bounds the work of all loops and calls.
// RUN: pleat-opt %s --pleat-fold=explain 2>&1 | FileCheck %s
// RUN: pleat-opt %s --pleat-fold="explain max-steps=100" 2>&1 | FileCheck %s --check-prefix=FEW
// RUN: pleat-opt %s --pleat-fold="dump max-steps=100" 2>&1 | FileCheck %s --check-prefix=DUMP

// CHECK: remark: left unfolded: it takes more than the ops before it have left of max-steps, which is 16777216
// CHECK-LABEL: func.func @main
// CHECK: pleat.constant 499999500000 : i64
// CHECK: scf.for
// CHECK-NOT: scf.for
// CHECK: pleat.constant 45 : i64

// FEW: remark: left unfolded: it takes more than max-steps, which is 100
// FEW-NOT: 499999500000
// FEW: pleat.constant 45 : i64

// DUMP: {{[0-9]+}}:8: scf.for: left: it takes more than max-steps, which is 100
// DUMP: {{[0-9]+}}:8: scf.for: known tensor<i64> = [45], stored
// DUMP-COUNT-3: scf.for %
func.func @main() -> (i64, i64, i64) {
  %zero = pleat.constant 0 : i64
  %one = pleat.constant 1 : i64
  %ten = pleat.constant 10 : i64
  %million = pleat.constant 1000000 : i64
  %trillion = pleat.constant 1000000000000 : i64
  %a = scf.for %i = %zero to %million step %one iter_args(%sum = %zero) -> i64 : i64 {
    %next = pleat.add %sum, %i : i64
    scf.yield %next : i64
  }
  %b = scf.for %i = %zero to %trillion step %one iter_args(%sum = %zero) -> i64 : i64 {
    %next = pleat.bit_xor %sum, %i : i64
    scf.yield %next : i64
  }
  // A short loop folds even after one that has spent the budget.
  %c = scf.for %i = %zero to %ten step %one iter_args(%sum = %zero) -> i64 : i64 {
    %next = pleat.add %sum, %i : i64
    scf.yield %next : i64
  }
  return %a, %b, %c : i64, i64, i64
}
