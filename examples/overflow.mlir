// The size in bytes of a batch of images, in an i32 that cannot hold it.
func.func @main() -> i32 {
  %images = pleat.constant 4096 : i32
  %side = pleat.constant 1024 : i32
  %pixels = pleat.square %side : i32
  %bytes = pleat.mul %images, %pixels : i32
  return %bytes : i32
}
