// The nearest f64 to 1e-323 is 2^-1073, whose logarithm is -1073 log10(2).
// RUN: pleat-run %s --input 1e-323 | FileCheck %s

// CHECK: -323.0051853474
func.func @main(%x: f64) -> f64 {
  %r = math.log10 %x : f64
  return %r : f64
}
