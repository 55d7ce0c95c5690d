// RUN: pleat-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i1) {
  // expected-error @+1 {{'pleat.add' op does not take i1; it takes i8, i16, i32, i64, ui8, ui16, ui32, ui64, f16, bf16, f32 or f64}}
  %r = pleat.add %a, %a : i1
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{'pleat.acosh' op does not take i32; it takes f16, bf16, f32 or f64}}
  %r = pleat.acosh %a : i32
  return
}

// -----

func.func @f(%a: ui8) {
  // expected-error @+1 {{'pleat.atan' op does not take ui8; it takes i8, i16, i32, i64, f16, bf16, f32 or f64}}
  %r = pleat.atan %a : ui8
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{'pleat.shl' op does not take f32}}
  %r = pleat.shl %a, %a : f32
  return
}

// -----

func.func @f(%a: i7) {
  // expected-error @+1 {{does not take i7; it takes scalars and plain tensors of i1, i8}}
  %r = pleat.neg %a : i7
  return
}

// -----

func.func @f(%a: tensor<2xf32, "sparse">) {
  // expected-error @+1 {{it takes scalars and plain tensors}}
  %r = pleat.neg %a : tensor<2xf32, "sparse">
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has a tensor of rank 65; the limit is 64}}
  %r = pleat.iota axis<0> : tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xi8>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{which is past the limit of 2^60 elements}}
  %r = pleat.iota axis<0> : tensor<4294967296x4294967296xi64>
  return
}

// -----

func.func @f(%a: tensor<4294967296x1xi8>, %b: tensor<4294967296xi8>) {
  // expected-error @+1 {{the shape [4294967296, 4294967296] is past the limit}}
  %r = pleat.add %a, %b : (tensor<4294967296x1xi8>, tensor<4294967296xi8>) -> tensor<*xi8>
  return
}

// -----

func.func @f(%a: ui64, %b: i8) {
  // expected-error @+1 {{has no common type for ui64 and i8; cast one of them}}
  %r = pleat.add %a, %b : (ui64, i8) -> i64
  return
}

// -----

func.func @f(%a: f16, %b: bf16) {
  // expected-error @+1 {{gives elements of f32, but is declared as f16}}
  %r = pleat.add %a, %b : (f16, bf16) -> f16
  return
}

// -----

func.func @f(%a: index) {
  // expected-error @+1 {{gives elements of index, but is declared as i64}}
  %r = pleat.add %a, %a : (index, index) -> i64
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{gives elements of i1, but is declared as f32}}
  %r = pleat.lt %a, %a : f32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{gives a bare scalar, but is declared as tensor<f32>}}
  %r = pleat.neg %a : (f32) -> tensor<f32>
  return
}

// -----

func.func @f(%a: tensor<f32>) {
  // expected-error @+1 {{gives a tensor, but is declared as f32}}
  %r = pleat.neg %a : (tensor<f32>) -> f32
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %b: tensor<2x4xf32>) {
  // expected-error @+1 {{cannot broadcast [2, 3] with [2, 4] at axis 1}}
  %r = pleat.add %a, %b : (tensor<2x3xf32>, tensor<2x4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @+1 {{the shape is [2], but [3] was declared}}
  %r = pleat.neg %a : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{expected 2 operands, but found 1}}
  %r = pleat.add %a : f32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{does not take i32 as its condition; it takes i1}}
  %r = pleat.select %a, %a, %a : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{needs types of one width, but got i32 and f64}}
  %r = pleat.bitcast %a : (i32) -> f64
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{does not take i1 as its result}}
  %r = pleat.bitcast %a : (i8) -> i1
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{'pleat.quantize' op does not take i8; it takes f16}}
  %r = pleat.quantize %a, %a, %a : i8
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{does not take i8 as its scale}}
  %r = pleat.dequantize %a, %a, %a : i8
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{does not take f32 as its zero point; it takes i8, i16, i32, ui8, ui16 or ui32}}
  %r = pleat.quantize %a, %a, %a : f32
  return
}

// -----

func.func @f(%t: tensor<255xf32>, %q: i8) {
  // expected-error @+1 {{a table must have the shape [256], but this one is a tensor<255xf32>}}
  %r = pleat.lookup %t, %q : (tensor<255xf32>, i8) -> f32
  return
}

// -----

func.func @f(%t: tensor<256xf32>, %q: i16) {
  // expected-error @+1 {{does not take i16 as its indices; it takes i8 or ui8}}
  %r = pleat.lookup %t, %q : (tensor<256xf32>, i16) -> f32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{unknown overflow mode 'clip'; the modes are check, wrap, saturate}}
  %r = pleat.neg %a overflow<clip> : i32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{takes no 'overflow'}}
  %r = pleat.exp %a overflow<wrap> : f32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{attribute 'overflow' failed to satisfy constraint}}
  %r = pleat.neg %a {overflow = 1} : i32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expected one axis}}
  %r = pleat.iota axis<0, 1> : tensor<2xi8>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{requires attribute 'axis'}}
  %r = pleat.iota : tensor<2xi8>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{axis 1 is out of range for rank 1}}
  %r = pleat.iota axis<1> : tensor<2xi8>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{does not give i1}}
  %r = pleat.iota axis<0> : tensor<2xi1>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @+1 {{needs a shape operand, because tensor<?xf32> is not static}}
  %r = pleat.reshape %a : (tensor<2xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @+1 {{needs a 1-D integer tensor as its shape, but got tensor<2xf32>}}
  %r = pleat.reshape %a, %a : tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<65xi64>) {
  // expected-error @+1 {{a list of 65 axes is past the limit of 64}}
  %r = pleat.reshape %a, %a : (tensor<65xi64>, tensor<65xi64>) -> tensor<*xi64>
  return
}

// -----

func.func @f(%a: tensor<6xf32>) {
  // expected-error @+1 {{cannot reshape [6] to [2, 2]}}
  %r = pleat.reshape %a : (tensor<6xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @+1 {{cannot broadcast [2] to [2, 1] at axis 1}}
  %r = pleat.broadcast_to %a : (tensor<2xf32>) -> tensor<2x1xf32>
  return
}

// -----

func.func @f(%a: tensor<1x2xf32>) {
  // expected-error @+1 {{cannot broadcast [1, 2] to [2], which has fewer axes}}
  %r = pleat.broadcast_to %a : (tensor<1x2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x2xf32>) {
  // expected-error @+1 {{[0, 0] is not a permutation of 2 axes}}
  %r = pleat.transpose %a permutation<0, 0> : tensor<2x2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs at least one operand}}
  %r = pleat.concat axis<0> : tensor<0xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %b: tensor<2x1xf32>) {
  // expected-error @+1 {{cannot concatenate [2] with [2, 1]: their ranks differ}}
  %r = pleat.concat %a, %b axis<0> : (tensor<2xf32>, tensor<2x1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @f(%a: tensor<2x2xf32>, %b: tensor<2x1xf32>) {
  // expected-error @+1 {{cannot concatenate [2, 2] with [2, 1]: they differ at axis 1}}
  %r = pleat.concat %a, %b axis<0> : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @f(%a: tensor<9223372036854775807x?xi8>) {
  // expected-error @+1 {{the extent overflows}}
  %r = pleat.concat %a, %a axis<0> : tensor<9223372036854775807x?xi8>
  return
}

// -----

func.func @f(%a: tensor<1xi64>) {
  // expected-error @+1 {{takes a start, a stop and perhaps a step, but got 1 operands after the source}}
  %r = pleat.slice %a, %a : tensor<1xi64>
  return
}

// -----

func.func @f(%a: tensor<1xi64>) {
  // expected-error @+1 {{has its bounds both as operands and as attributes}}
  %r = pleat.slice %a, %a, %a step<1> : tensor<1xi64>
  return
}

// -----

func.func @f(%a: tensor<1xf32>) {
  // expected-error @+1 {{needs a 1-D integer tensor as its bounds}}
  %r = pleat.slice %a, %a, %a : tensor<1xf32>
  return
}

// -----

func.func @f(%a: tensor<2x2xf32>) {
  // expected-error @+1 {{the bounds and axes of a slice have 1 and 2 entries}}
  %r = pleat.slice %a start<0> stop<2, 2> : tensor<2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x2xf32>) {
  // expected-error @+1 {{axis 1 is sliced twice}}
  %r = pleat.slice %a axes<1, -1> : tensor<2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @+1 {{the slice step is 0 on axis 0}}
  %r = pleat.slice %a step<0> : tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @+1 {{does not take f32 as its indices}}
  %r = pleat.gather %a, %a axis<0> : tensor<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{'pleat.constant' op does not take vector<2xf32>}}
  %r = pleat.constant dense<1.0> : vector<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs an integer, a float, or a dense or dense_resource tensor of static shape}}
  %r = pleat.constant sparse<[[0]], [1.0]> : tensor<2xf32>
  return
}

// -----

func.func @f(%a: i7) {
  // expected-error @+1 {{'pleat.keep' op does not take i7}}
  pleat.keep %a : i7
  return
}

// -----

func.func @f(%x: f32, %z: i8) {
  // expected-error @+1 {{unknown rounding mode 'up'; the modes are half_even, half_away}}
  %r = pleat.quantize %x, %x, %z rounding<up> : (f32, f32, i8) -> i8
  return
}

// -----

func.func @f(%a: i1) {
  // expected-error @+1 {{'pleat.bitcast' op does not take i1; it takes i8}}
  %r = pleat.bitcast %a : (i1) -> i8
  return
}

// -----

func.func @f(%a: tensor<1x2xi64>) {
  // expected-error @+1 {{needs a 1-D integer tensor as its shape, but got tensor<1x2xi64>}}
  %r = pleat.iota %a axis<0> : (tensor<1x2xi64>) -> tensor<*xi8>
  return
}

// -----

func.func @f(%a: tensor<2xui64>, %b: tensor<2xi8>) {
  // expected-error @+1 {{'pleat.concat' op has no common type for ui64 and i8}}
  %r = pleat.concat %a, %b axis<0> : (tensor<2xui64>, tensor<2xi8>) -> tensor<4xi64>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @+1 {{axis -2 is out of range for rank 1}}
  %r = pleat.concat %a axis<-2> : tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @+1 {{axis 1 is out of range for rank 1}}
  %r = pleat.slice %a axes<1> : tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xi32>) {
  // expected-error @+1 {{axis 1 is out of range for rank 1}}
  %r = pleat.gather %a, %a axis<1> : tensor<2xi32>
  return
}
