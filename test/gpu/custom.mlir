// REQUIRES: opencl
// DEFINE: %{run} = pleat-run --kernels %build/lib/libPleatTestDeviceKernels.so --what-ran-where

// The list stays on the device, and the length and the repeats on the host.
// RUN: %{run} %s --device opencl --input '[1, 2, 3]' --input '[7]' 2>&1 | FileCheck %s --implicit-check-not=CPU
// CHECK:      device: {{.*}}: neg
// CHECK-NEXT: device: {{.*}}: custom "cycle"
// CHECK-NEXT: device: {{.*}}: custom "both"
// CHECK-NEXT: device: {{.*}}: mul
// CHECK-NEXT: copied 12 bytes to the device, and 56 back
// CHECK-NEXT: [-2, -4, -6, -2, -4, -6, -2]
// RUN: %{run} %s --device opencl --input '[1, 2, 3]' --input '[0]' | FileCheck %s --check-prefix=EMPTY --match-full-lines
// EMPTY: []
// RUN: %{run} %s --input '[1, 2, 3]' --input '[7]' 2>&1 | FileCheck %s --check-prefix=HOST
// HOST: cycle ran on the CPU
// HOST: [-2, -4, -6, -2, -4, -6, -2]
func.func @main(%x: tensor<3xi32>, %length: tensor<1xi64>) -> tensor<?xi64> {
  %n = pleat.neg %x : tensor<3xi32>
  %c:2 = pleat.custom "cycle"(%n, %length) : (tensor<3xi32>, tensor<1xi64>) -> (tensor<?xi32>, i64)
  %b = pleat.custom "both" %c#0 : tensor<?xi32>
  %y = pleat.mul %b, %c#1 : (tensor<?xi32>, i64) -> tensor<?xi64>
  return %y : tensor<?xi64>
}

// Without a device's kernel that suits it, an op takes the CPU's.
// RUN: %{run} %s --device opencl --entry fallback --input '[1, 2]' 2>&1 | FileCheck %s --check-prefix=FALLBACK
// FALLBACK:      device: {{.*}}: neg
// FALLBACK-NEXT: host: {{.*}}: custom "cpu-only"
// FALLBACK-NEXT: host: {{.*}}: custom "cycle"
// FALLBACK-NEXT: device: {{.*}}: square
// FALLBACK:      [1.0, 4.0, 1.0]
func.func @fallback(%x: tensor<2xf32>) -> tensor<?xf32> {
  %length = pleat.constant dense<3> : tensor<1xi64>
  %n = pleat.neg %x : tensor<2xf32>
  %h = pleat.custom "cpu-only" %n : tensor<2xf32>
  %c:2 = pleat.custom "cycle"(%h, %length) : (tensor<2xf32>, tensor<1xi64>) -> (tensor<?xf32>, i64)
  %y = pleat.square %c#0 : tensor<?xf32>
  return %y : tensor<?xf32>
}

// Folding takes the CPU's kernel, though the device's was registered first.
// RUN: %{run} %s --device opencl --entry folded 2>&1 | FileCheck %s --check-prefix=FOLDED --implicit-check-not='custom "'
// FOLDED: cycle ran on the CPU
// FOLDED: [4, 5, 4]
func.func @folded() -> tensor<?xi32> {
  %x = pleat.constant dense<[4, 5]> : tensor<2xi32>
  %length = pleat.constant dense<3> : tensor<1xi64>
  %c:2 = pleat.custom "cycle"(%x, %length) : (tensor<2xi32>, tensor<1xi64>) -> (tensor<?xi32>, i64)
  return %c#0 : tensor<?xi32>
}

// RUN: sed 's/"both"/"device-only"/' %s | not %{run} - --device opencl 2>&1 | FileCheck %s --check-prefix=ALONE
// ALONE: error: {{.*}}kernel 'device-only' is registered only for a device, and needs a kernel for the CPU too
