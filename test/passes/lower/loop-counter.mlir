// The counter takes 0 and 100, and does not wrap around to -56.
// RUN: pleat-run %s --input 127 | FileCheck %s
// CHECK: {{^2$}}
func.func @main(%end: i8) -> i8 {
  %zero = pleat.constant 0 : i8
  %one = pleat.constant 1 : i8
  %step = pleat.constant 100 : i8
  %r = scf.for %i = %zero to %end step %step iter_args(%trips = %zero) -> i8 : i8 {
    %more = pleat.add %trips, %one : i8
    scf.yield %more : i8
  }
  return %r : i8
}
