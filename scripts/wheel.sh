#!/usr/bin/env bash
# Builds the wheel for $PYTHON, and puts the libraries that it needs inside it.
set -euo pipefail
cd "$(dirname "$0")/.."

python=${PYTHON:-python3}
if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
  echo "The wheel needs Python 3.10 or later. Set PYTHON to one; it is now '$python'." >&2
  exit 1
fi

tools=$PWD/build/wheel-tools
scripts/python-env.sh "$tools" pip nanobind scikit-build-core auditwheel patchelf
linked=$(mktemp -d)
trap 'rm -rf "$linked"' EXIT

# The build tools are plain Python, so $PYTHON runs them from their own environment, and gets
# nothing installed.
PYTHONPATH=$("$tools/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))') \
  "$python" -m pip wheel . --verbose --no-build-isolation --no-deps --wheel-dir "$linked" \
  --config-settings=build-dir=build-wheel "$@"
PATH=$tools/bin:$PATH auditwheel repair --wheel-dir dist "$linked"/*.whl
