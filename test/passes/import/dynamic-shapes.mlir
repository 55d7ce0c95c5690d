// RUN: pleat-run %s --entry hlo --input "[10, 20, 30]" | FileCheck %s --check-prefix=HLO
// RUN: pleat-run %s --entry generic --input "[[2, 4], [9, 3]]" --input "[2, 3]" | FileCheck %s --check-prefix=GENERIC
// RUN: not pleat-run %s --entry generic --input "[[2, 4], [9, 3]]" --input "[2, 0]" 2>&1 | FileCheck %s --check-prefix=FAULT

// HLO{LITERAL}: [[10, 11], [20, 21], [30, 31]]
func.func @hlo(%x: tensor<?xi32>) -> tensor<?x2xi32> {
  %count = "stablehlo.get_dimension_size"(%x) <{dimension = 0 : i64}> : (tensor<?xi32>) -> tensor<i32>
  %rows = "stablehlo.reshape"(%count) : (tensor<i32>) -> tensor<1xi32>
  %two = "stablehlo.constant"() <{value = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shape = "stablehlo.concatenate"(%rows, %two) <{dimension = 0 : i64}> : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %wide = "stablehlo.dynamic_broadcast_in_dim"(%x, %shape) <{broadcast_dimensions = array<i64: 0>}> : (tensor<?xi32>, tensor<2xi32>) -> tensor<?x2xi32>
  %steps = "stablehlo.dynamic_iota"(%shape) <{iota_dimension = 1 : i64}> : (tensor<2xi32>) -> tensor<?x2xi32>
  %r = "stablehlo.add"(%wide, %steps) : (tensor<?x2xi32>, tensor<?x2xi32>) -> tensor<?x2xi32>
  return %r : tensor<?x2xi32>
}

// GENERIC{LITERAL}: [[1, 2], [3, 1]]
// FAULT: error: division by zero
func.func @generic(%x: tensor<?x?xi32>, %y: tensor<?xi32>) -> tensor<?x?xi32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%y : tensor<?xi32>) outs(%x : tensor<?x?xi32>) {
  ^bb0(%divisor: i32, %out: i32):
    %q = arith.divsi %out, %divisor : i32
    linalg.yield %q : i32
  } -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}
