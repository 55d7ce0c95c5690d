// Every op, type and attribute of version 1 of the dialect. Never edit it.
func.func @elementwise(%x: tensor<2xf32>, %n: tensor<2xi8>, %b: tensor<2xi1>) {
  %add = pleat.add %x, %x : tensor<2xf32>
  %sub = pleat.sub %x, %x : tensor<2xf32>
  %mul = pleat.mul %x, %x : tensor<2xf32>
  %div = pleat.div %x, %x : tensor<2xf32>
  %rem = pleat.rem %x, %x : tensor<2xf32>
  %floordiv = pleat.floordiv %x, %x : tensor<2xf32>
  %mod = pleat.mod %x, %x : tensor<2xf32>
  %pow = pleat.pow %x, %x : tensor<2xf32>
  %neg = pleat.neg %x : tensor<2xf32>
  %pos = pleat.pos %x : tensor<2xf32>
  %abs = pleat.abs %x : tensor<2xf32>
  %sign = pleat.sign %x : tensor<2xf32>
  %min = pleat.min %x, %x : tensor<2xf32>
  %max = pleat.max %x, %x : tensor<2xf32>
  %clamp = pleat.clamp %x, %x, %x : tensor<2xf32>
  %square = pleat.square %x : tensor<2xf32>
  %squared_diff = pleat.squared_diff %x, %x : tensor<2xf32>
  %floor = pleat.floor %x : tensor<2xf32>
  %ceil = pleat.ceil %x : tensor<2xf32>
  %trunc = pleat.trunc %x : tensor<2xf32>
  %round = pleat.round %x : tensor<2xf32>
  %round_away = pleat.round_away %x : tensor<2xf32>
  %eq = pleat.eq %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %ne = pleat.ne %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %lt = pleat.lt %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %le = pleat.le %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %gt = pleat.gt %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %ge = pleat.ge %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %and = pleat.and %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %or = pleat.or %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %xor = pleat.xor %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %not = pleat.not %x : (tensor<2xf32>) -> tensor<2xi1>
  %is_nan = pleat.is_nan %x : (tensor<2xf32>) -> tensor<2xi1>
  %is_inf = pleat.is_inf %x : (tensor<2xf32>) -> tensor<2xi1>
  %bit_and = pleat.bit_and %n, %n : tensor<2xi8>
  %bit_or = pleat.bit_or %n, %n : tensor<2xi8>
  %bit_xor = pleat.bit_xor %n, %n : tensor<2xi8>
  %bit_not = pleat.bit_not %n : tensor<2xi8>
  %shl = pleat.shl %n, %n : tensor<2xi8>
  %shr = pleat.shr %n, %n : tensor<2xi8>
  %select = pleat.select %b, %x, %x : (tensor<2xi1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %cast = pleat.cast %x overflow<saturate> : (tensor<2xf32>) -> tensor<2xi8>
  %bitcast = pleat.bitcast %x : (tensor<2xf32>) -> tensor<2xi32>
  %quantize = pleat.quantize %x, %x, %n rounding<half_away> : (tensor<2xf32>, tensor<2xf32>, tensor<2xi8>) -> tensor<2xi8>
  %dequantize = pleat.dequantize %n, %x, %n : (tensor<2xi8>, tensor<2xf32>, tensor<2xi8>) -> tensor<2xf32>
  %sqrt = pleat.sqrt %x : tensor<2xf32>
  %rsqrt = pleat.rsqrt %x : tensor<2xf32>
  %exp = pleat.exp %x : tensor<2xf32>
  %expm1 = pleat.expm1 %x : tensor<2xf32>
  %log = pleat.log %x : tensor<2xf32>
  %log1p = pleat.log1p %x : tensor<2xf32>
  %sin = pleat.sin %x : tensor<2xf32>
  %cos = pleat.cos %x : tensor<2xf32>
  %tan = pleat.tan %x : tensor<2xf32>
  %asin = pleat.asin %x : tensor<2xf32>
  %acos = pleat.acos %x : tensor<2xf32>
  %atan = pleat.atan %x : tensor<2xf32>
  %atan2 = pleat.atan2 %x, %x : tensor<2xf32>
  %sinh = pleat.sinh %x : tensor<2xf32>
  %cosh = pleat.cosh %x : tensor<2xf32>
  %tanh = pleat.tanh %x : tensor<2xf32>
  %asinh = pleat.asinh %x : tensor<2xf32>
  %acosh = pleat.acosh %x : tensor<2xf32>
  %atanh = pleat.atanh %x : tensor<2xf32>
  %erf = pleat.erf %x : tensor<2xf32>
  %erfc = pleat.erfc %x : tensor<2xf32>
  %sigmoid = pleat.sigmoid %x : tensor<2xf32>
  %elu = pleat.elu %x : tensor<2xf32>
  %hard_swish = pleat.hard_swish %x : tensor<2xf32>
  %check = pleat.add %n, %n overflow<check> : tensor<2xi8>
  %wrap = pleat.add %n, %n overflow<wrap> : tensor<2xi8>
  %even = pleat.quantize %x, %x, %n rounding<half_even> : (tensor<2xf32>, tensor<2xf32>, tensor<2xi8>) -> tensor<2xi8>
  return
}

func.func @others(%x: tensor<4x?xf32>, %u: tensor<*xui8>, %s: tensor<2xi64>, %t: tensor<256xbf16>) {
  %one = pleat.constant 1.0 : f16
  %bools = pleat.constant dense<[true, false, true]> : tensor<3xi1>
  %blob = pleat.constant dense_resource<weights> : tensor<2xsi32>
  %pair = pleat.constant dense<[1, -2]> : tensor<2xi32>
  %custom = pleat.custom "sums"(%pair) {start = 10} : (tensor<2xi32>) -> tensor<?xi32>
  pleat.keep %x : tensor<4x?xf32>
  %lookup = pleat.lookup %t, %u : (tensor<256xbf16>, tensor<*xui8>) -> tensor<*xbf16>
  %shape = pleat.shape_of %x : (tensor<4x?xf32>) -> tensor<2xi64>
  %iota = pleat.iota axis<1> : tensor<2x3xui16>
  %iota_by = pleat.iota %s axis<-1> overflow<wrap> : (tensor<2xi64>) -> tensor<?x?xi16>
  %broadcast = pleat.broadcast_to %one : (f16) -> tensor<2x3xf16>
  %broadcast_by = pleat.broadcast_to %x, %s : (tensor<4x?xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  %reshape = pleat.reshape %x : (tensor<4x?xf32>) -> tensor<8xf32>
  %reshape_by = pleat.reshape %x, %s : (tensor<4x?xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  %transpose = pleat.transpose %x permutation<1, 0> : (tensor<4x?xf32>) -> tensor<?x4xf32>
  %concat = pleat.concat %x, %x axis<0> : (tensor<4x?xf32>, tensor<4x?xf32>) -> tensor<8x?xf32>
  %slice = pleat.slice %x axes<0> start<-1> stop<0> step<-2> : (tensor<4x?xf32>) -> tensor<2x?xf32>
  %slice_by = pleat.slice %x, %s, %s, %s : (tensor<4x?xf32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<?x?xf32>
  %gather = pleat.gather %x, %s axis<1> : (tensor<4x?xf32>, tensor<2xi64>) -> tensor<4x2xf32>
  return
}

{-# dialect_resources: { builtin: { weights: "0x040000000100000002000000" } } #-}
