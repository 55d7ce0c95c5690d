#!/usr/bin/env bash
# Installs what is missing, builds into build/, and runs the demo or the tests, or builds the wheel.
set -euo pipefail
cd "$(dirname "$0")"

build_packages=(
  cmake ninja-build ccache clang-22 lld-22 libmlir-22-dev mlir-22-tools llvm-22-dev
  libabsl-dev libfmt-dev libsleef-dev libtbb-dev opencl-c-headers
  libonnx-dev libprotobuf-dev protobuf-compiler
)
test_packages=(
  llvm-22-tools libgtest-dev libgmock-dev libmpfr-dev libgmp-dev python3-numpy
  python3-onnx libonnx-testdata libclang-rt-22-dev gcc
  ocl-icd-opencl-dev pocl-opencl-icd
)
python_test_packages=(nanobind numpy ml_dtypes jax flatbuffers onnx onnxruntime)

usage() {
  cat <<END
usage: ./pleat.sh COMMAND

  demo    fold, compile and run a JAX program, and catch an overflow
  test    build everything and run the tests
  build   build the programs, into build/bin/
  wheel   build the Python package for \$PYTHON (default: python3), into dist/

On Debian 12 it first installs the packages that are missing. Elsewhere, set
MLIR_DIR to the folder of MLIR 22's MLIRConfig.cmake.
END
}

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

install_missing() {
  local missing=() package as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing Debian packages: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# set_up BUILD_TESTS PACKAGE...
set_up() {
  local options=("-DPLEAT_BUILD_TESTS=$1" "-DPLEAT_BUILD_PYTHON=$1") builds_tests=$1 log
  shift
  if is_debian_12; then
    install_missing "$@"
  fi
  if [[ $builds_tests == ON ]]; then
    scripts/python-env.sh build/python-env "${python_test_packages[@]}"
    options+=("-DPython_EXECUTABLE=$PWD/build/python-env/bin/python")
  fi
  if [[ -n ${MLIR_DIR:-} ]]; then
    options+=("-DMLIR_DIR=$MLIR_DIR")
  fi
  if [[ -n ${CI:-} ]]; then
    options+=(-DPLEAT_WERROR=ON)
  fi
  if ! log=$(cmake --preset release "${options[@]}" 2>&1); then
    printf '%s\n\n' "$log" >&2
    echo "Pleat needs CMake 3.25, Ninja, a C++20 compiler, MLIR 22, Abseil, fmt, SLEEF and oneTBB." >&2
    echo "Set MLIR_DIR if MLIR is in an unusual place. Debian calls the packages: $*" >&2
    exit 1
  fi
}

case "${1:-}" in
demo)
  set_up OFF "${build_packages[@]}"
  cmake --build --preset release --target pleat-opt pleat-run
  scripts/demo.sh build/bin
  ;;
test)
  set_up ON "${build_packages[@]}" "${test_packages[@]}"
  cmake --build --preset release
  ctest --preset release --parallel "$(getconf _NPROCESSORS_ONLN)"
  ;;
build)
  set_up OFF "${build_packages[@]}"
  cmake --build --preset release
  ;;
wheel)
  if is_debian_12; then
    install_missing "${build_packages[@]}" python3-dev
  fi
  scripts/wheel.sh ${CI:+--config-settings=cmake.define.PLEAT_WERROR=ON}
  ;;
install-packages)
  shift
  install_missing "$@"
  ;;
-h | --help)
  usage
  ;;
*)
  usage >&2
  exit 1
  ;;
esac
