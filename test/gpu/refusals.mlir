// REQUIRES: opencl
// UNSUPPORTED: sanitizer
// DEFINE: %{lesser} = env LD_PRELOAD=%build/lib/libPleatTestLesserDevice.so
// DEFINE: %{run} = pleat-run %s --device opencl --input '[1, 4]'

// RUN: %{lesser} LACKS=division not %{run} 2>&1 | FileCheck %s -DWHAT='exact division and square roots'
// RUN: %{lesser} LACKS=subnormals not %{run} 2>&1 | FileCheck %s -DWHAT=subnormals
// RUN: %{lesser} LACKS=fma,subnormals not %{run} 2>&1 | FileCheck %s -DWHAT='an exact fma, nor subnormals'
// CHECK: error: the device '{{.+}}' does not promise [[WHAT]], so its results may differ

// RUN: %{lesser} LACKS=division,fma,subnormals %{run} --accept-inexact | FileCheck %s --check-prefix=RUNS
// RUN: %{lesser} LACKS=f64 %{run} | FileCheck %s --check-prefix=RUNS
// RUNS: [1.0, 2.0]
// RUN: %{lesser} LACKS=memory not %{run} 2>&1 | FileCheck %s --check-prefix=MEMORY
// MEMORY: refusals.mlir:[[@LINE+2]]:8: error: out of memory: the device '{{.+}}' cannot allocate 8 bytes
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = pleat.sqrt %x : tensor<2xf32>
  return %y : tensor<2xf32>
}

// RUN: %{lesser} LACKS=f64 %{run} --entry wide --accept-inexact --what-ran-where 2>&1 | FileCheck %s --check-prefix=HOST
// HOST: host: {{.*}}: log2 (the device has no f64)
// HOST: [0.0, 2.0]
// RUN: %{lesser} LACKS=f64 not %{run} --entry wide 2>&1 | FileCheck %s --check-prefix=F64
// F64: refusals.mlir:[[@LINE+2]]:8: error: the device '{{.+}}' has no f64, which is needed for log2
func.func @wide(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = pleat.log2 %x : tensor<2xf32>
  return %y : tensor<2xf32>
}

// A device that fails ends the call, before the host reads what it never got.
// RUN: %{lesser} LACKS=reading not %{run} 2>&1 | FileCheck %s --check-prefix=RESULT
// RESULT: error: the device '{{.+}}' cannot give a tensor back (OpenCL error -5)
// RUN: %{lesser} LACKS=reading not %{run} --entry sum 2>&1 | FileCheck %s --check-prefix=READ
// READ: refusals.mlir:[[@LINE+3]]:8: error: the device '{{.+}}' cannot give a tensor back
func.func @sum(%x: tensor<2xf32>) -> tensor<f32> {
  %y = pleat.sqrt %x : tensor<2xf32>
  %s = pleat.reduce %y combine<sum> axes<0> : (tensor<2xf32>) -> tensor<f32>
  return %s : tensor<f32>
}

// RUN: not pleat-run %s --device opencl:99 --input '[1, 4]' 2>&1 | FileCheck %s --check-prefix=NUMBER
// NUMBER: error: there is no OpenCL device 99; opencl:0 is '{{.+}}'
