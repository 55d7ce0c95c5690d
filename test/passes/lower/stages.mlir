// Each stage gives plain upstream MLIR, and may follow the one before.
// RUN: pleat-opt %s --pleat-to-linalg | mlir-opt | FileCheck %s --check-prefix=LINALG
// RUN: pleat-opt %s --pleat-to-loops | mlir-opt | FileCheck %s --check-prefix=LOOPS --implicit-check-not=linalg.
// RUN: pleat-opt %s --pleat-to-linalg | pleat-opt --canonicalize --pleat-to-llvm | mlir-translate --mlir-to-llvmir -o %t.steps.ll
// RUN: pleat-opt %s --pleat-to-llvm | mlir-translate --mlir-to-llvmir -o %t.ll

// RUN: opt %t.ll -O2 -mtriple=x86_64-linux-gnu -mcpu=haswell | llc -mcpu=haswell | FileCheck %s --check-prefix=VECTOR

// LINALG-LABEL: @checked_add(%arg0: memref<1024xi32>, %arg1: memref<1024xi32>, %arg2: memref<1024xi32>, %arg3: memref<{{[0-9]+}}xi64>) -> i32
// LINALG: linalg.generic
// LINALG-NOT: linalg.generic
// LOOPS-LABEL: @checked_add
// LOOPS: scf.for
// VECTOR: vpaddd {{.*}}%ymm
func.func @checked_add(%a: tensor<1024xi32>, %b: tensor<1024xi32>) -> tensor<1024xi32> {
  %r = pleat.add %a, %b : tensor<1024xi32>
  return %r : tensor<1024xi32>
}

// One loop, and no memory but the result's.
// LINALG-LABEL: @broadcast_chain
// LINALG-NOT: memref.alloc
// LINALG: linalg.generic
// LINALG: arith.mulf
// LINALG-NEXT: arith.addf
// LINALG-NOT: linalg.generic
// VECTOR: vmulps {{.*}}%ymm
// VECTOR: vaddps {{.*}}%ymm
func.func @broadcast_chain(%x: tensor<64x256xf32>, %g: tensor<64x1xf32>, %b: tensor<256xf32>) -> tensor<64x256xf32> {
  %scaled = pleat.mul %x, %g : (tensor<64x256xf32>, tensor<64x1xf32>) -> tensor<64x256xf32>
  %r = pleat.add %scaled, %b : (tensor<64x256xf32>, tensor<256xf32>) -> tensor<64x256xf32>
  return %r : tensor<64x256xf32>
}

// LINALG-LABEL: @dynamic_chain
// LINALG: linalg.generic
// LINALG: arith.subf
// LINALG-NEXT: arith.divf
// LINALG-NOT: linalg.generic
// VECTOR: vdivps {{.*}}%ymm
func.func @dynamic_chain(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %difference = pleat.sub %a, %b : tensor<?x?xf32>
  %r = pleat.div %difference, %c : tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
