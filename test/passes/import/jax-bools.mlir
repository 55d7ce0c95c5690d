// JAX prints a byte for each bool of a long constant, and reads no packed bits.
// RUN: pleat-opt %s --pleat-fold-in-place | FileCheck %s
// RUN: pleat-opt %s | pleat-opt --pleat-fold-in-place --mlir-print-op-generic | FileCheck %s

// CHECK{LITERAL}: dense<[[false, true, true, false, true, true], [false, true, true, false, true, true], [false, true, true, false, true, true], [false, true, true, false, true, true], [false, true, true, false, true, true], [false, true, true, false, true, true], [false, true, true, false, true, true], [false, true, true, false, true, true], [false, true, true, false, true, true], [false, true, true, false, true, true], [false, true, true, false, true, true], [false, true, true, false, true, true], [false, true, true, false, true, true], [false, true, true, false, true, true], [false, true, true, false, true, true], [false, true, true, false, true, true], [false, true, true, false, true, true]]> : tensor<17x6xi1>
func.func @main() -> tensor<17x6xi1> {
  %mask = "stablehlo.constant"() <{value = dense<"0x010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000010000"> : tensor<17x6xi1>}> : () -> tensor<17x6xi1>
  %r = "stablehlo.not"(%mask) : (tensor<17x6xi1>) -> tensor<17x6xi1>
  return %r : tensor<17x6xi1>
}
