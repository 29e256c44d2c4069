#!/usr/bin/env bash
# Checks the format of all code, and lints it: clang-tidy with Clang's own warnings as errors, tsc and ESLint,
# mypy and ShellCheck. Given C or C++ files, it runs clang-tidy on just those.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

need_packages build test lint bench
cd "$mixtide_root"
listed() { git ls-files --cached --others --exclude-standard "$@"; }

if (($# == 0)); then
  listed '*.cpp' '*.hpp' '*.c' '*.h' | xargs clang-format-22 --dry-run --Werror
  listed '*.sh' .ci/run | xargs shellcheck -x
  listed '*.py' | xargs mypy --strict --cache-dir build/mypy
  (
    cd tools/panel
    [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
    npm run --silent lint
  )
  mapfile -t sources < <(listed '*.cpp' '*.c')
  set -- "${sources[@]}"
fi

cmake --preset lint >/dev/null
printf '%s\n' "$@" | xargs -P "$(nproc)" -n 4 clang-tidy-22 -p build/lint --quiet
echo "Linted $# files."
