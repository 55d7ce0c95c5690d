// REQUIRES: opencl
// DEFINE: %{run} = pleat-run %s --device opencl --what-ran-where

// A tensor crosses once each way, however many kernels, trips and calls there are.
// The weights cross once in three calls.
// RUN: %{run} --entry loop --input '[[1, 2], [3, 4]]' --input 5 --repeat 3 --no-fold 2>&1 | FileCheck %s --check-prefix=LOOP --implicit-check-not=host
// LOOP: device: {{.*}}: mul (15 launches)
// LOOP: device: {{.*}}: add (15 launches)
// LOOP: copied 56 bytes to the device, and 48 back
// LOOP: {{\[}}[6.0, 35.0], [49.0, 252.0]]
func.func private @scaled(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %w = pleat.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %y = pleat.mul %x, %w : (tensor<?x?xf32>, tensor<2xf32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}
func.func @loop(%x: tensor<?x?xf32>, %trips: index) -> tensor<?x?xf32> {
  %first = arith.constant 0 : index
  %step = arith.constant 1 : index
  %last = scf.for %i = %first to %trips step %step iter_args(%a = %x) -> tensor<?x?xf32> {
    %s = func.call @scaled(%a) : (tensor<?x?xf32>) -> tensor<?x?xf32>
    %t = pleat.transpose %s permutation<1, 0> : tensor<?x?xf32>
    %next = pleat.add %t, %x : tensor<?x?xf32>
    scf.yield %next : tensor<?x?xf32>
  }
  return %last : tensor<?x?xf32>
}

// The layout ops stay on the device, and the sums on a shape stay on the host.
// RUN: %{run} --entry layout --input '[[1, 2], [3, 4]]' 2>&1 | FileCheck %s --check-prefix=LAYOUT
// LAYOUT-DAG: device: {{.*}}: a copy for concat
// LAYOUT-DAG: host: {{.*}}: mul
// LAYOUT-DAG: device: {{.*}}: iota
// LAYOUT-DAG: device: {{.*}}: gather
// LAYOUT-DAG: device: {{.*}}: a copy for pad
// LAYOUT: copied 16 bytes to the device, and 40 back
// LAYOUT: {{\[}}[0, 0], [1, 2], [3, 4], [1, 3], [2, 4]]
func.func @layout(%x: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %t = pleat.transpose %x permutation<1, 0> : tensor<?x?xi32>
  %both = pleat.concat %x, %t axis<0> : (tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
  %shape = pleat.shape_of %x : (tensor<?x?xi32>) -> tensor<2xi64>
  %factors = pleat.constant dense<[2, 1]> : tensor<2xi64>
  %twice = pleat.mul %shape, %factors : tensor<2xi64>
  %same = pleat.reshape %both, %twice : (tensor<?x?xi32>, tensor<2xi64>) -> tensor<?x?xi32>
  %rows = pleat.slice %twice stop<1> : (tensor<2xi64>) -> tensor<1xi64>
  %all = pleat.iota %rows axis<0> : (tensor<1xi64>) -> tensor<?xi64>
  %taken = pleat.gather %same, %all axis<0> : (tensor<?x?xi32>, tensor<?xi64>) -> tensor<?x?xi32>
  %zero = pleat.constant 0 : i32
  %low = pleat.constant dense<[1, 0]> : tensor<2xi64>
  %high = pleat.constant dense<0> : tensor<2xi64>
  %y = pleat.pad %taken, %zero, %low, %high : (tensor<?x?xi32>, i32, tensor<2xi64>, tensor<2xi64>) -> tensor<?x?xi32>
  return %y : tensor<?x?xi32>
}

// An op of the host's does not take its neighbours with it.
// RUN: %{run} --entry mixed --input '[[0, 0], [0, 0]]' 2>&1 | FileCheck %s --check-prefix=MIXED
// MIXED:      device: {{.*}}: neg
// MIXED-NEXT: host: {{.*}}: exp (it needs an f64 function of SLEEF's)
// MIXED-NEXT: device: {{.*}}: add
// MIXED-NEXT: host: {{.*}}: reduce (it has no GPU kernel)
// MIXED-NEXT: device: {{.*}}: sqrt
// MIXED:      [2.0, 2.0]
func.func @mixed(%x: tensor<2x2xf64>) -> tensor<2xf64> {
  %n = pleat.neg %x : tensor<2x2xf64>
  %e = pleat.exp %n : tensor<2x2xf64>
  %d = pleat.add %e, %e : tensor<2x2xf64>
  %s = pleat.reduce %d combine<sum> axes<1> : (tensor<2x2xf64>) -> tensor<2xf64>
  %y = pleat.sqrt %s : tensor<2xf64>
  return %y : tensor<2xf64>
}

// The first op that faults counts, at its first index, though other threads
// meet other faults sooner.
// RUN: not %{run} --entry faults --input 1000000 2>&1 | FileCheck %s --check-prefix=FAULT
// FAULT: placement.mlir:[[@LINE+6]]:8: error: signed overflow: 715828 * 3000 does not fit in i32 (at index [715828])
func.func @faults(%n: i64) -> tensor<?xi32> {
  %shape = tensor.from_elements %n : tensor<1xi64>
  %i = pleat.iota %shape axis<0> : (tensor<1xi64>) -> tensor<?xi32>
  %k = pleat.constant 3000 : i32
  // The division fails at index 0.
  %m = pleat.mul %i, %k : (tensor<?xi32>, i32) -> tensor<?xi32>
  %y = pleat.div %m, %i : tensor<?xi32>
  return %y : tensor<?xi32>
}

// A step that is never reached is not listed, and fetches nothing.
// RUN: %{run} --entry unreached --input '[1, 2]' --input 0 2>&1 | FileCheck %s --check-prefix=UNREACHED --implicit-check-not=host
// UNREACHED: copied 8 bytes to the device, and 0 back
func.func @unreached(%x: tensor<2xf32>, %trips: index) -> f32 {
  %n = pleat.neg %x : tensor<2xf32>
  %first = arith.constant 0 : index
  %step = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %last = scf.for %i = %first to %trips step %step iter_args(%a = %zero) -> f32 {
    %e = tensor.extract %n[%i] : tensor<2xf32>
    scf.yield %e : f32
  }
  return %last : f32
}

// The process does not end under a kernel that a new cache is still compiling.
// RUN: rm -rf %t && env POCL_CACHE_DIR=%t not pleat-run %s --device opencl --entry late --input '[1, 2]' --input 0 2>&1 | FileCheck %s --check-prefix=LATE
// LATE: error: division by zero: div 0, 0
// LATE-NOT: {{.}}
func.func @late(%x: tensor<2xf32>, %a: i32) -> (tensor<2xf32>, i32) {
  %n = pleat.neg %x : tensor<2xf32>
  %s = pleat.slice %n step<-1> : (tensor<2xf32>) -> tensor<2xf32>
  %d = pleat.div %a, %a : i32
  return %s, %d : tensor<2xf32>, i32
}
