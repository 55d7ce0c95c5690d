// RUN: pleat-run %s --no-fold | FileCheck %s
// RUN: pleat-opt %s --pleat-fold-in-place | mlir-opt -o %t
// RUN: not grep -E "(linalg|tensor|pleat)\.[a-z]" %t
// RUN: pleat-run %t | FileCheck %s

!m = tensor<2x3xi32>
!t = tensor<3x2xi32>
func.func @main() -> (!t, !m, !m, tensor<2xi32>, tensor<4xi32>, tensor<5xi32>, tensor<2xi32>) {
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : !m
  %column = arith.constant dense<[[10], [20]]> : tensor<2x1xi32>
  %seven = arith.constant 7 : i32
  %blank = tensor.empty() : !m
  %tall = tensor.empty() : !t

  // CHECK{LITERAL}: [[17, 34], [19, 36], [21, 38]]
  %generic = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, 0)>, affine_map<(i, j) -> (j, i)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%m, %column : !m, tensor<2x1xi32>) outs(%tall : !t) {
  ^bb0(%a: i32, %b: i32, %out: i32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %three = arith.constant 3 : index
    %row = arith.muli %i, %three : index
    %both = arith.addi %row, %j : index
    %position = arith.index_cast %both : index to i32
    %one = arith.constant 1 : i32
    %0 = arith.addi %a, %b : i32
    %1 = arith.addi %0, %seven : i32
    %2 = arith.addi %1, %position : i32
    %3 = arith.subi %2, %one : i32
    %4 = arith.index_cast %i : index to i32
    %5 = arith.addi %3, %4 : i32
    linalg.yield %5 : i32
  } -> !t

  // CHECK-NEXT{LITERAL}: [[119, 133, 147], [238, 252, 266]]
  %back = linalg.transpose ins(%generic : !t) outs(%blank : !m) permutation = [1, 0]
  %sevens = linalg.fill ins(%seven : i32) outs(%blank : !m) -> !m
  %scaled = linalg.mul ins(%back, %sevens : !m, !m) outs(%blank : !m) -> !m

  // CHECK-NEXT{LITERAL}: [[10, 10, 10], [20, 20, 20]]
  %flat = tensor.collapse_shape %column [[0, 1]] : tensor<2x1xi32> into tensor<2xi32>
  %wide = linalg.broadcast ins(%flat : tensor<2xi32>) outs(%blank : !m) dimensions = [1]

  // CHECK-NEXT: [4, 6]
  %slice = tensor.extract_slice %m[1, 0] [1, 2] [1, 2] : !m to tensor<2xi32>

  // CHECK-NEXT: [4, 6, 10, 20]
  %joined = tensor.concat dim(0) %slice, %flat : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>

  // CHECK-NEXT: [7, 4, 6, 10, 20]
  %padded = tensor.pad %slice low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %seven : i32
  } : tensor<2xi32> to tensor<5xi32>
  %inserted = tensor.insert_slice %flat into %padded[3] [2] [1] : tensor<2xi32> into tensor<5xi32>

  // CHECK-NEXT: [5, 7]
  %c1 = arith.constant 1 : index
  %five = tensor.extract %m[%c1, %c1] : !m
  %pair = tensor.from_elements %five, %seven : tensor<2xi32>
  return %generic, %scaled, %wide, %slice, %joined, %inserted, %pair
      : !t, !m, !m, tensor<2xi32>, tensor<4xi32>, tensor<5xi32>, tensor<2xi32>
}
