// RUN: split-file %s %t

// RUN: pleat-opt %t/missing.mlir --pleat-fold=explain 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: remark: {{.*}}resource 'weights' has no data
// MISSING: dense_resource<weights>
// MISSING: pleat.neg
// RUN: not pleat-run %t/missing.mlir 2>&1 | FileCheck %s --check-prefix=RUNS
// RUNS: missing.mlir:2:8: error: {{.*}}resource 'weights' has no data

// RUN: not pleat-opt %t/short.mlir --pleat-fold 2>&1 | FileCheck %s --check-prefix=SHORT
// RUN: not pleat-run %t/short.mlir --no-fold 2>&1 | FileCheck %s --check-prefix=SHORT
// SHORT: short.mlir:2:8: error: {{.*}}resource 'weights' has 8 bytes, but tensor<4xi32> needs 16
// RUN: pleat-opt %t/short.mlir --canonicalize --pleat-simplify --pleat-infer-shapes | grep pleat.neg

// A blob need not be aligned for its elements.
// RUN: pleat-run %t/unaligned.mlir | FileCheck %s --check-prefix=UNALIGNED
// RUN: pleat-run %t/unaligned.mlir --no-fold | FileCheck %s --check-prefix=UNALIGNED
// UNALIGNED: [-1, -2]

// Any byte but 0 is true.
// RUN: pleat-run %t/bools.mlir | FileCheck %s --check-prefix=BOOLS
// RUN: pleat-run %t/bools.mlir --no-fold | FileCheck %s --check-prefix=BOOLS
// BOOLS: [0, 1, 1, 1]
// BOOLS: [true, false, false, false]

//--- missing.mlir
func.func @main() -> tensor<4xi32> {
  %w = pleat.constant dense_resource<weights> : tensor<4xi32>
  %r = pleat.neg %w : tensor<4xi32>
  return %r : tensor<4xi32>
}

//--- short.mlir
func.func @main() -> tensor<4xi32> {
  %w = pleat.constant dense_resource<weights> : tensor<4xi32>
  %r = pleat.neg %w : tensor<4xi32>
  return %r : tensor<4xi32>
}
{-# dialect_resources: { builtin: { weights: "0x040000000100000002000000" } } #-}

//--- unaligned.mlir
func.func @main() -> tensor<2xi32> {
  %w = pleat.constant dense_resource<weights> : tensor<2xi32>
  %r = pleat.neg %w : tensor<2xi32>
  return %r : tensor<2xi32>
}
{-# dialect_resources: { builtin: { weights: "0x010000000100000002000000" } } #-}

//--- bools.mlir
func.func @main() -> (tensor<4xi32>, tensor<4xi1>) {
  %w = pleat.constant dense_resource<mask> : tensor<4xi1>
  %r = pleat.cast %w : (tensor<4xi1>) -> tensor<4xi32>
  %n = pleat.not %w : tensor<4xi1>
  return %r, %n : tensor<4xi32>, tensor<4xi1>
}
{-# dialect_resources: { builtin: { mask: "0x01000000000102FF" } } #-}
