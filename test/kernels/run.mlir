// DEFINE: %{run} = pleat-run --kernels %kernels %s

// RUN: %{run} --input '[[1, 2], [3, 4]]' | FileCheck %s --match-full-lines --check-prefix=SUMS
// SUMS: {{\[}}[-1, -4], [-6, -10]]
// RUN: not %{run} --input '[[1, -2]]' 2>&1 | FileCheck %s --check-prefix=FAILS
// FAILS: run.mlir:[[@LINE+3]]:8: error: kernel 'sums': {0:i32} is negative
func.func @main(%x: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %t = pleat.transpose %x permutation<1, 0> : tensor<?x?xi32>
  %s = pleat.custom "sums" %t {start = 0} : tensor<?x?xi32>
  %n = pleat.neg %s : tensor<?x?xi32>
  return %n : tensor<?x?xi32>
}

// RUN: %{run} --entry where --input '[0, 5, 7]' | FileCheck %s --match-full-lines --check-prefix=WHERE
// WHERE: [1, 2]
// WHERE-NEXT: 2
// RUN: %{run} --entry where --input '[0]' | FileCheck %s --match-full-lines --check-prefix=EMPTY
// EMPTY: []
// EMPTY-NEXT: 0
func.func @where(%x: tensor<?xi32>) -> (tensor<?xi64>, i64) {
  %b = pleat.cast %x : (tensor<?xi32>) -> tensor<?xi1>
  %w:2 = pleat.custom "where"(%b) : (tensor<?xi1>) -> (tensor<?xi64>, i64)
  return %w#0, %w#1 : tensor<?xi64>, i64
}

// Impure ops run in order, once for each trip of a loop, and not after a fault.
// RUN: %{run} --entry order --input 1 | FileCheck %s --match-full-lines --check-prefixes=ORDER,DONE
// RUN: not %{run} --entry order --input 0 2>&1 | FileCheck %s --check-prefixes=ORDER,FAULT --implicit-check-not=trace
// ORDER-COUNT-2: trace loop
// DONE-NEXT: trace last
// DONE-NEXT: [7, 14]
// DONE-NEXT: true
// FAULT: division by zero
func.func @order(%d: i32) -> (tensor<2xi32>, i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %seven = pleat.constant dense<7> : tensor<2xi32>
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%v = %seven) -> tensor<2xi32> {
    %t = pleat.custom "trace" %v {label = "loop"} : tensor<2xi32>
    scf.yield %t : tensor<2xi32>
  }
  %q = pleat.div %r, %d : (tensor<2xi32>, i32) -> tensor<2xi32>
  %yes = pleat.constant true
  %t:2 = pleat.custom "trace"(%q, %yes) {label = "last"} : (tensor<2xi32>, i1) -> (tensor<?xi32>, i1)
  %s = pleat.custom "sums"(%t#0) {start = 0} : (tensor<?xi32>) -> tensor<2xi32>
  return %s, %t#1 : tensor<2xi32>, i1
}

// RUN: not %{run} --entry uncreated --input 1 2>&1 | FileCheck %s --check-prefix=CREATE
// CREATE: run.mlir:[[@LINE+2]]:8: error: kernel 'sums': the attribute 'start' is missing
func.func @uncreated(%x: i32) -> i32 {
  %s = pleat.custom "sums" %x : i32
  return %s : i32
}

// RUN: not pleat-run %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: run.mlir:{{.*}}: error: 'pleat.custom' op no kernel named 'sums' is registered
// RUN: not %{run} --kernels %kernels 2>&1 | FileCheck %s --check-prefix=TWICE
// TWICE: kernel 'sums' is already registered
// RUN: not pleat-opt --kernels %s %s 2>&1 | FileCheck %s --check-prefix=LOAD
// LOAD: pleat-opt: error: cannot load kernels: {{.*}}run.mlir
// RUN: not pleat-opt --kernels %build/lib/libPleatC.so %s 2>&1 | FileCheck %s --check-prefix=ENTRY
// ENTRY: does not define pleatRegisterKernels
