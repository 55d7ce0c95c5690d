#!/usr/bin/env bash
# usage: scripts/python-env.sh FOLDER PACKAGE...
#
# Makes a Python environment with these packages, unless the folder has it already. Debian 12
# lacks most of those that Pleat's tests and tools need.
set -euo pipefail
folder=$(realpath -m "$1")
shift

listed=$folder/pleat-packages.txt
[[ $(cat "$listed" 2>/dev/null) != "$*" ]] || exit 0
echo "Installing Python packages into $folder: $*"
rm -rf "$folder"
if command -v micromamba >/dev/null; then
  # conda-forge has other names for these two.
  packages=("${@/#flatbuffers/python-flatbuffers}")
  micromamba create -q -y -p "$folder" -c conda-forge python=3.12 "${packages[@]/#matplotlib/matplotlib-base}"
else
  "$(dirname "$0")/../pleat.sh" install-packages python3-venv python3-dev
  /usr/bin/python3 -m venv "$folder"
  "$folder/bin/pip" install -q "$@"
fi
echo "$*" >"$listed"
