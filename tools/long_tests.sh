#!/usr/bin/env bash
# The long forms of the soak, stress, model and fuzz tests. The argument is seconds for each fuzzer (600).
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

need_packages build test lint
export MIXTIDE_LONG=1
cd "$mixtide_root"
for preset in release asan tsan rtsan; do
  build_preset "$preset"
  "build/$preset/bin/engine_tests" --gtest_filter='Stress.*:Allocations.*:Model.*'
done
build/release/bin/endurance_tests

trap 'cmake --preset asan -U MIXTIDE_FUZZ_SECONDS >/dev/null' EXIT
cmake --preset asan -DMIXTIDE_FUZZ_SECONDS="${1:-600}" >/dev/null
ctest --test-dir build/asan -L fuzz -j 2 --output-on-failure
