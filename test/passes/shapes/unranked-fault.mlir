// An unranked op that is sure to fault still compiles, and faults only if it runs.
// RUN: pleat-run %s --input false --input '[1, 2]' | FileCheck %s --check-prefix=SKIPS
// RUN: not pleat-run %s --no-fold --input true --input '[1, 2]' 2>&1 | FileCheck %s
// SKIPS: [1, 2]
func.func @main(%c: i1, %x: tensor<2xi32>) -> tensor<*xi32> {
  %u = tensor.cast %x : tensor<2xi32> to tensor<*xi32>
  %r = scf.if %c -> tensor<*xi32> {
    %k = pleat.constant dense<1> : tensor<3xi32>
    // CHECK: [[@LINE+1]]:10: error: cannot broadcast [2] with [3] at axis 0
    %y = pleat.add %u, %k : (tensor<*xi32>, tensor<3xi32>) -> tensor<*xi32>
    scf.yield %y : tensor<*xi32>
  } else {
    scf.yield %u : tensor<*xi32>
  }
  return %r : tensor<*xi32>
}
