// RUN: pleat-run %s --input 0 | FileCheck %s -DRESULT=128
// RUN: pleat-run %s --input 1 --no-fold | FileCheck %s -DRESULT=192
// RUN: pleat-run %s --input=-1 | FileCheck %s -DRESULT=160
// RUN: pleat-run %s --entry loop --input 2 | FileCheck %s -DRESULT=4
// RUN: not pleat-run %s --entry loop --input 0 2>&1 | FileCheck %s --check-prefix=FAULT

// CHECK: {{^}}[[RESULT]]

// Doubles 2, 3 or 5 until it is past 100. An index out of range takes the last.
!t = tensor<i32>
func.func @main(%index: !t) -> !t {
  %start = "stablehlo.case"(%index) ({
    %0 = "stablehlo.constant"() <{value = dense<2> : !t}> : () -> !t
    "stablehlo.return"(%0) : (!t) -> ()
  }, {
    %0 = "stablehlo.constant"() <{value = dense<3> : !t}> : () -> !t
    "stablehlo.return"(%0) : (!t) -> ()
  }, {
    %0 = "stablehlo.constant"() <{value = dense<5> : !t}> : () -> !t
    "stablehlo.return"(%0) : (!t) -> ()
  }) : (!t) -> !t
  %r = "stablehlo.while"(%start) ({
  ^bb0(%x: !t):
    %limit = "stablehlo.constant"() <{value = dense<100> : !t}> : () -> !t
    %more = "stablehlo.compare"(%x, %limit) <{comparison_direction = #stablehlo<comparison_direction LT>}> : (!t, !t) -> tensor<i1>
    "stablehlo.return"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%x: !t):
    %next = "stablehlo.composite"(%x) <{name = "my.double", decomposition = @double}> : (!t) -> !t
    "stablehlo.return"(%next) : (!t) -> ()
  }) : (!t) -> !t
  return %r : !t
}

func.func private @double(%x: !t) -> !t {
  %r = "stablehlo.add"(%x, %x) : (!t, !t) -> !t
  return %r : !t
}

func.func @loop(%divisor: index) -> index {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %eight = arith.constant 8 : index
  // FAULT: :[[@LINE+1]]:12: error: division by zero
  %count = arith.divui %eight, %divisor : index
  %sum = scf.for %i = %zero to %count step %one iter_args(%total = %zero) -> index {
    %next = arith.addi %total, %one : index
    scf.yield %next : index
  }
  return %sum : index
}
