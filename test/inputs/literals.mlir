// RUN: pleat-run %s --input -128 --input '[ [1, -0.0], [+.5,1e-45], [inf, NaN], ]' --input True | FileCheck %s
// CHECK: -128
// CHECK-NEXT: {{\[}}[1.0, -0.0], [0.5, 1e-45], [inf, nan]]
// CHECK-NEXT: [true, true]

// RUN: pleat-run %s --input 0x7f --input '[]' --input 'dense<[0, 1]> : tensor<2xi1>' | FileCheck %s --check-prefix=OTHER
// OTHER: 127
// OTHER-NEXT: []
// OTHER-NEXT: [false, true]

// RUN: not pleat-run %s --input 128 --input '[[1, 2]]' --input 1 2>&1 | FileCheck %s --check-prefix=RANGE
// RANGE: error: argument 0 (128): '128' is not a value of i8
// RUN: not pleat-run %s --input 1 --input '[[1, 1e39]]' --input 1 2>&1 | FileCheck %s --check-prefix=LARGE
// LARGE: error: argument 1 {{.*}}: '1e39' is not a value of f32
// RUN: not pleat-run %s --input 1 --input '[[1, 2], [3]]' --input 1 2>&1 | FileCheck %s --check-prefix=RAGGED
// RUN: not pleat-run %s --input 1 --input '[[1, 2], 3]' --input 1 2>&1 | FileCheck %s --check-prefix=RAGGED
// RAGGED: error: argument 1 {{.*}}: its lists differ in length or depth
// RUN: not pleat-run %s --input '1 : tensor<4294967295x4294967295xi8>' --input 1 --input 1 2>&1 | FileCheck %s --check-prefix=HUGE
// HUGE: error: argument 0 {{.*}} is not a static type of the dialect
// RUN: not pleat-run %s --input 1 --input '[[1, 2' --input 1 2>&1 | FileCheck %s --check-prefix=OPEN
// OPEN: it ends too early
// RUN: not pleat-run %s --input 1 --input '[[1, 2]]' --input '[1, 0, 1]' 2>&1 | FileCheck %s --check-prefix=SHAPE
// SHAPE: error: argument 2 is tensor<3xi1>, but the function takes tensor<2xi1>

func.func @main(%a: i8, %b: tensor<?x2xf32>, %c: tensor<2xi1>) -> (i8, tensor<?x2xf32>, tensor<2xi1>) {
  return %a, %b, %c : i8, tensor<?x2xf32>, tensor<2xi1>
}
