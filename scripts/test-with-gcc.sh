#!/usr/bin/env bash
# Builds Pleat::Eval with g++ inside another project, and runs the formulas' tests on it.
# It needs the packages that `./pleat.sh test` installs.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake -S test/embedder -B build-embedder -G Ninja --log-level=WARNING \
  -DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++ -DCMAKE_BUILD_TYPE=Release -DCMAKE_UNITY_BUILD=ON \
  -DPLEAT_WERROR=ON
cmake --build build-embedder
ctest --test-dir build-embedder --output-on-failure --no-tests=error
