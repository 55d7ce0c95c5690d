// A stock mlir-opt has no sanitizer's run time.
// UNSUPPORTED: sanitizer
// RUN: mlir-opt --load-dialect-plugin=%build/lib/libPleatPlugin.so --pass-pipeline='builtin.module(pleat-fold{max-growth=0})' %s | FileCheck %s
// RUN: mlir-opt --load-dialect-plugin=%build/lib/libPleatPlugin.so --load-pass-plugin=%build/lib/libPleatPlugin.so \
// RUN:   --pass-pipeline='builtin.module(pleat-optimize)' %s | FileCheck %s

// CHECK: pleat.constant 49 : i32
func.func @main() -> i32 {
  %0 = pleat.constant 7 : i32
  %1 = pleat.mul %0, %0 : i32
  return %1 : i32
}
