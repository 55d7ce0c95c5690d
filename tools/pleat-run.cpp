#include "tools/programs/Programs.h"

int main(int argc, char **argv) { return pleat::runMain(argc, argv); }
