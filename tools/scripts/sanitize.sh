#!/usr/bin/env bash
# Builds and runs the tests under the named sanitizers (asan, tsan, rtsan), or under all three.
set -euo pipefail
# shellcheck source=tools/scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

need_packages build test lint
(($# > 0)) || set -- asan tsan rtsan
cd "$mixtide_root"
for preset in "$@"; do
  build_preset "$preset"
  ctest --preset "$preset" -j "$(nproc)"
done
