#!/usr/bin/env bash
# Runs the linters and mypy. clang-tidy needs the build that `./pleat.sh test` makes.
set -euo pipefail
cd "$(dirname "$0")/.."

files() {
  git ls-files -z -- "$@"
}

files '*.h' '*.c' '*.cpp' | xargs -0 clang-format-22 --dry-run -Werror
files '*.sh' .ci/run | xargs -0 shellcheck
ruff check .
ruff format --check .
files '*.py' '*.pyi' ':!test/' ':!python/tests/' | xargs -0 mypy
run-clang-tidy-22 -quiet -hide-progress -p build -j "$(getconf _NPROCESSORS_ONLN)"
