// An op that has a name and no file, as the node of a graph does, is reported by that name.
// RUN: not pleat-run %s --input 65536 2>&1 | FileCheck %s
// CHECK: node7: error: signed overflow: 65536 * 65536 does not fit in i32
func.func @main(%x: i32) -> i32 {
  %y = pleat.mul %x, %x : i32 loc("node7")
  return %y : i32
}
