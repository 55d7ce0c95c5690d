#!/usr/bin/env bash
# usage: scripts/test-wheel.sh PYTHON
#
# Installs the wheel of dist/ for that Python, which must have the packages of the tests, and tries it.
set -euo pipefail
python=$(realpath -s "$(command -v "$1")")
cd "$(dirname "$0")/.."

fail() {
  echo "The wheel $1." >&2
  exit 1
}

tag=$("$python" -c 'import sys; print("cp%d%d" % sys.version_info[:2])')
wheel=$(echo dist/pleat_fold-*-"$tag"-*.whl)
(($(stat -c %s "$wheel") < 60000000)) || fail "has 60 MB or more"

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
"$python" -m venv --system-site-packages "$folder"
"$folder/bin/pip" install -q --no-index "$wheel"

system='/(ld-linux[^/]*|lib(c|dl|gcc_s|m|pthread|stdc\+\+|z))\.so'
outside=$(ldd "$folder"/lib/python*/site-packages/pleat/_native.*.so | grep -F '=>' |
  grep -vF "$folder/" | grep -vE "$system" || true)
[[ -z $outside ]] || fail "needs libraries from outside: $outside"

PATH=$folder/bin:$PATH
PYTHONPATH=python/tests python -B -m unittest test_programs
[[ $(pleat-opt examples/scale.mlir --pleat-fold | pleat-run - --input '[[2, 4]]') == '[[3.0, 3.0]]' ]] ||
  fail "has a pleat-opt or a pleat-run that gives a wrong result"
pleat-compile examples/scale.mlir --target wasm32 -o "$folder/scale.o"
pleat-onnx optimize test/onnx/Inputs/t5enc-script.onnx "$folder/small.onnx" --verify >/dev/null
