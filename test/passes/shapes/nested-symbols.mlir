// A call in a nested symbol table means that table's function.
// RUN: pleat-opt %s --pleat-infer-shapes | FileCheck %s
// RUN: pleat-opt %s --pleat-inline | FileCheck %s

// The copy of this is named @f_0 for a while.
func.func private @f(%x: tensor<?xi32>) -> tensor<?xi32> {
  return %x : tensor<?xi32>
}

func.func @main(%a: tensor<2xi32>) -> tensor<?xi32> {
  %u = tensor.cast %a : tensor<2xi32> to tensor<?xi32>
  %r = call @f(%u) : (tensor<?xi32>) -> tensor<?xi32>
  // CHECK-LABEL: func.func @g(
  // CHECK: call @f_0(%{{.*}}) : (i8) -> i8
  // CHECK: call @f(%{{.*}}) : (i8) -> i8
  builtin.module {
    func.func private @f(i8) -> i8
    func.func private @f_0(i8) -> i8
    func.func @g(%x: i8) -> i8 {
      %0 = call @f_0(%x) : (i8) -> i8
      %1 = call @f(%0) : (i8) -> i8
      return %1 : i8
    }
  }
  return %r : tensor<?xi32>
}

// CHECK-LABEL: gpu.module @device
// CHECK: call @f(%{{.*}}) : (i32) -> i32
gpu.module @device {
  func.func private @f(i32) -> i32
  func.func @g(%x: i32) -> i32 {
    %r = func.call @f(%x) : (i32) -> i32
    return %r : i32
  }
}
