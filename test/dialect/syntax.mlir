// Every kind of syntax prints as it parses, through text, generic form and bytecode.
// RUN: pleat-opt %s | pleat-opt | FileCheck %s
// RUN: pleat-opt %s --mlir-print-op-generic | pleat-opt | FileCheck %s
// RUN: pleat-opt %s --emit-bytecode | pleat-opt | FileCheck %s

// CHECK-LABEL: @elementwise
func.func @elementwise(%x: tensor<?x2xf32>, %u: tensor<*xui8>, %i: index) {
  // CHECK: pleat.constant 7 : i32
  %c = pleat.constant 7 : i32
  %t = pleat.constant dense<[1, 2]> : tensor<2xi32>
  // CHECK: pleat.add %{{.*}}, %{{.*}} : i32
  %s = pleat.add %c, %c : (i32, i32) -> i32
  // CHECK: pleat.mul %{{.*}} overflow<wrap> : (i32, tensor<2xi32>) -> tensor<2xi32>
  %w = pleat.mul %s, %t overflow<wrap> : (i32, tensor<2xi32>) -> tensor<2xi32>
  // CHECK: pleat.sub %{{.*}} overflow<saturate> {note = 1 : i64} : (tensor<*xui8>, i32) -> tensor<*xi32>
  %d = pleat.sub %u, %c overflow<saturate> {note = 1} : (tensor<*xui8>, i32) -> tensor<*xi32>
  // CHECK: pleat.neg %{{.*}} : index
  %n = pleat.neg %i : index
  // CHECK: pleat.quantize %{{.*}} rounding<half_away> :
  %q = pleat.quantize %x, %x, %t rounding<half_away> : (tensor<?x2xf32>, tensor<?x2xf32>, tensor<2xi32>) -> tensor<?x2xi32>
  // CHECK: pleat.keep %{{.*}} : i32
  pleat.keep %s : i32
  return
}

// CHECK-LABEL: @layout
func.func @layout(%x: tensor<4x6xf32>, %s: tensor<2xi64>) {
  // CHECK: pleat.iota axis<1> : tensor<4x6xi32>
  %i = pleat.iota axis<1> : tensor<4x6xi32>
  // CHECK: pleat.transpose %{{.*}} permutation<1, 0> : (tensor<4x6xf32>) -> tensor<6x4xf32>
  %t = pleat.transpose %x permutation<1, 0> : (tensor<4x6xf32>) -> tensor<6x4xf32>
  // CHECK: pleat.concat %{{.*}}, %{{.*}} axis<-1> :
  %c = pleat.concat %x, %i {axis = -1} : (tensor<4x6xf32>, tensor<4x6xi32>) -> tensor<4x12xf32>
  // CHECK: pleat.slice %{{.*}} axes<1> start<-1> step<-2> : (tensor<4x6xf32>) -> tensor<4x3xf32>
  %a = pleat.slice %x start<-1> step<-2> axes<1> : (tensor<4x6xf32>) -> tensor<4x3xf32>
  // CHECK: pleat.slice %{{.*}}, %{{.*}}, %{{.*}} : (
  %b = pleat.slice %x, %s, %s : (tensor<4x6xf32>, tensor<2xi64>, tensor<2xi64>) -> tensor<?x?xf32>
  // CHECK: pleat.reshape %{{.*}}, %{{.*}} : (
  %r = pleat.reshape %x, %s : (tensor<4x6xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  // CHECK: pleat.gather %{{.*}} axis<0> :
  %g = pleat.gather %x, %s axis<0> : (tensor<4x6xf32>, tensor<2xi64>) -> tensor<2x6xf32>
  return
}
