#include "tools/programs/Programs.h"

int main(int argc, char **argv) {
  return pleat::onnxMain(argc, argv, /*importer=*/nullptr);
}
