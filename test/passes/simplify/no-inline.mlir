// RUN: pleat-opt %s --pleat-inline | FileCheck %s

func.func private @same(%x: i32) -> i32 {
  return %x : i32
}

func.func private @other(%x: i32) -> i32 {
  return %x : i32
}

// CHECK-LABEL: @main
// CHECK-NEXT:    call @same(%arg0) {no_inline}
// CHECK-NOT:     call
func.func @main(%x: i32) -> i32 {
  %kept = call @same(%x) {no_inline} : (i32) -> i32
  %inlined = call @other(%kept) : (i32) -> i32
  return %inlined : i32
}
