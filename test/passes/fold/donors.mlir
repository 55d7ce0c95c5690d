// A result may be written over an input blob that dies. Each blob here holds
// 1, 2, 3, 4, and must keep those values while anything can still read it.
// RUN: pleat-opt %s --pleat-fold=on-fault=ignore | FileCheck %s
// RUN: pleat-opt %s --pleat-fold="on-fault=ignore release-inputs=false" | FileCheck %s

!v = tensor<4xf32>

// CHECK-LABEL: @dies
// CHECK-NEXT: dense<[1.000000e+00, 4.000000e+00, 9.000000e+00, 1.600000e+01]>
func.func @dies() -> !v {
  %x = pleat.constant dense_resource<a> : !v
  %r = pleat.mul %x, %x : !v
  return %r : !v
}

// CHECK-LABEL: @also_read_backwards
// CHECK-NEXT: dense<[-3.000000e+00, -1.000000e+00, 1.000000e+00, 3.000000e+00]>
func.func @also_read_backwards() -> !v {
  %x = pleat.constant dense_resource<b> : !v
  %y = pleat.slice %x step<-1> : !v
  %r = pleat.sub %x, %y : !v
  return %r : !v
}

// CHECK-LABEL: @two_results
// CHECK-NEXT: dense<[-1.000000e+00, -2.000000e+00, -3.000000e+00, -4.000000e+00]>
// CHECK-NEXT: dense<[2.000000e+00, 4.000000e+00, 6.000000e+00, 8.000000e+00]>
func.func @two_results() -> (!v, !v) {
  %x = pleat.constant dense_resource<c> : !v
  %r = pleat.neg %x : !v
  %s = pleat.add %x, %x : !v
  return %r, %s : !v, !v
}

func.func @also_returned() -> (!v, !v) {
  %x = pleat.constant dense_resource<d> : !v
  %r = pleat.neg %x : !v
  return %r, %x : !v, !v
}

func.func @named_by_an_attribute() -> !v attributes {saved = dense_resource<e> : tensor<2x2xf32>} {
  %x = pleat.constant dense_resource<e> : !v
  %r = pleat.neg %x : !v
  return %r : !v
}

// CHECK-LABEL: @faults
// CHECK: pleat.mul
func.func @faults() -> tensor<4xi32> {
  %x = pleat.constant dense_resource<f> : tensor<4xi32>
  %r = pleat.mul %x, %x : tensor<4xi32>
  return %r : tensor<4xi32>
}

// CHECK-DAG: d: "0x040000000000803F000000400000404000008040"
// CHECK-DAG: e: "0x040000000000803F000000400000404000008040"
// CHECK-DAG: f: "0x040000000000803F000000400000404000008040"
{-#
  dialect_resources: {
    builtin: {
      a: "0x040000000000803F000000400000404000008040",
      b: "0x040000000000803F000000400000404000008040",
      c: "0x040000000000803F000000400000404000008040",
      d: "0x040000000000803F000000400000404000008040",
      e: "0x040000000000803F000000400000404000008040",
      f: "0x040000000000803F000000400000404000008040"
    }
  }
#-}
