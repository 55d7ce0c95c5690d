// The tensors of a call are computed after it has been followed, yet they count as steps.
// RUN: pleat-opt %s --pleat-fold=explain 2>&1 | FileCheck %s
// CHECK: remark: left unfolded: it takes more than max-steps
func.func private @f(%n: i32, %x: tensor<200000xf32>) -> tensor<200000xf32> {
  %z = pleat.constant 0 : i32
  %one = pleat.constant 1 : i32
  %d = pleat.le %n, %z : (i32, i32) -> i1
  %r = scf.if %d -> tensor<200000xf32> {
    %s = pleat.sin %x : tensor<200000xf32>
    scf.yield %s : tensor<200000xf32>
  } else {
    %m = pleat.sub %n, %one : i32
    %a = func.call @f(%m, %x) : (i32, tensor<200000xf32>) -> tensor<200000xf32>
    %b = func.call @f(%m, %a) : (i32, tensor<200000xf32>) -> tensor<200000xf32>
    scf.yield %b : tensor<200000xf32>
  }
  return %r : tensor<200000xf32>
}
func.func @main() -> tensor<200000xf32> {
  %n = pleat.constant 17 : i32
  %i = pleat.iota axis<0> : tensor<200000xf32>
  %r = call @f(%n, %i) : (i32, tensor<200000xf32>) -> tensor<200000xf32>
  return %r : tensor<200000xf32>
}
