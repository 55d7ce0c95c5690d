#!/usr/bin/env bash
# Builds Pleat, installs its peers into build/peers, and compares them.
# PEERS may name an environment that has them already. See compare.py --help.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(numpy jax onnx onnxruntime onnxscript onnxslim ml_dtypes)
peers=${PEERS:-$PWD/build/peers}

./pleat.sh build
[[ -x /usr/bin/time ]] || ./pleat.sh install-packages time
cmake --build --preset release --target pleat-time-fold
[[ -n ${PEERS:-} ]] || scripts/python-env.sh "$peers" matplotlib "${packages[@]}"
"$peers/bin/python" bench/compare.py "$@"
if [[ " $* " != *" --only"* ]]; then
  "$peers/bin/python" bench/whole_runs.py
  "$peers/bin/python" bench/onnx_fold.py test/onnx/Inputs/*.onnx
fi
