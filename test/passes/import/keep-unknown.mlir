// RUN: pleat-opt %s --pleat-import=keep-unknown | FileCheck %s
// RUN: not pleat-opt %s --pleat-import 2>&1 | FileCheck %s --check-prefix=FIRST --implicit-check-not=error:

// CHECK:      "stablehlo.dot"
// CHECK-NEXT: "stablehlo.cholesky"
// CHECK-NEXT: pleat.tanh
func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  // FIRST: :[[@LINE+1]]:8: error: cannot import 'stablehlo.dot': it has no mapping
  %a = "stablehlo.dot"(%x, %x) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %b = "stablehlo.cholesky"(%a) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %c = "stablehlo.tanh"(%b) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %c : tensor<2x2xf32>
}
