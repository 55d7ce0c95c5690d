// `pleat-onnx` with MLIR, to which that hands its command `import`.
#include "tools/programs/Programs.h"

int main(int argc, char **argv) {
  return pleat::onnxMain(argc, argv, pleat::onnx::importModel);
}
