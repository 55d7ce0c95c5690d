// The output and the diagnostics do not depend on the run, the addresses or the threads.
// DEFINE: %{flags} =
// DEFINE: %{compare} = pleat-opt %s %{flags} -o %t.1 2> %t.1.log \
// DEFINE:   && env MALLOC_PERTURB_=77 MALLOC_TOP_PAD_=123456 pleat-opt %s %{flags} -o %t.2 2> %t.2.log \
// DEFINE:   && env MALLOC_MMAP_THRESHOLD_=1024 pleat-opt %s %{flags} --mlir-disable-threading -o %t.3 2> %t.3.log \
// DEFINE:   && cmp %t.1 %t.2 && cmp %t.1 %t.3 && cmp %t.1.log %t.2.log && cmp %t.1.log %t.3.log

// REDEFINE: %{flags} = --pleat-optimize=explain --mlir-print-debuginfo
// RUN: %{compare}
// RUN: grep -o 'dense_resource<[a-z_0-9]*>' %t.1 | sort -u | count 3
// RUN: grep 'non-finite result' %t.1.log && grep 'division by zero' %t.1.log
// REDEFINE: %{flags} = --pleat-optimize --emit-bytecode
// RUN: %{compare}
// REDEFINE: %{flags} = --pleat-infer-shapes --canonicalize
// RUN: %{compare}
// REDEFINE: %{flags} = --pleat-to-llvm
// RUN: %{compare}

func.func private @scale(%x: tensor<*xf32>) -> tensor<*xf32> attributes {no_inline} {
  %two = pleat.constant 2.0 : f32
  %r = pleat.mul %x, %two : (tensor<*xf32>, f32) -> tensor<*xf32>
  return %r : tensor<*xf32>
}

func.func @main(%x: tensor<?x?xf32>, %q: tensor<?xi8>, %c: i1)
    -> (tensor<*xf32>, tensor<*xf32>, tensor<600x600xf16>, tensor<70000xi1>, tensor<20000xf32>, i8) {
  %row = pleat.iota axis<1> : tensor<600x600xf16>
  %column = pleat.transpose %row permutation<1, 0> : tensor<600x600xf16>
  %ratio = pleat.div %row, %column : tensor<600x600xf16>
  %many = pleat.iota axis<0> : tensor<70000xf32>
  %sine = pleat.sin %many : tensor<70000xf32>
  %mask = pleat.lt %sine, %many : (tensor<70000xf32>, tensor<70000xf32>) -> tensor<70000xi1>
  %some = pleat.slice %sine stop<20000> : (tensor<70000xf32>) -> tensor<20000xf32>

  %step = pleat.constant 0.125 : f32
  %zero = pleat.constant 0 : i8
  %real = pleat.dequantize %q, %step, %zero : (tensor<?xi8>, f32, i8) -> tensor<?xf32>
  %tanh = pleat.tanh %real : tensor<?xf32>
  %sum = pleat.add %x, %tanh : (tensor<?x?xf32>, tensor<?xf32>) -> tensor<*xf32>
  %line = tensor.cast %tanh : tensor<?xf32> to tensor<*xf32>
  %a = call @scale(%sum) : (tensor<*xf32>) -> tensor<*xf32>
  %b = call @scale(%line) : (tensor<*xf32>) -> tensor<*xf32>
  %maybe = scf.if %c -> i8 {
    %fault = pleat.div %zero, %zero : i8
    scf.yield %fault : i8
  } else {
    scf.yield %zero : i8
  }
  return %a, %b, %ratio, %mask, %some, %maybe
      : tensor<*xf32>, tensor<*xf32>, tensor<600x600xf16>, tensor<70000xi1>, tensor<20000xf32>, i8
}
