#!/usr/bin/env bash
# The long forms of the soak, stress, model and fuzz tests. The argument is seconds for each fuzzer (600).
set -euo pipefail
# shellcheck source=tools/scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/scripts/setup.sh"

need_packages build test lint
export MIXTIDE_LONG=1
cd "$mixtide_root"

# run_engine_tests PRESET FILTER
run_engine_tests() {
  build_preset "$1"
  "build/$1/bin/engine_tests" --gtest_filter="$2"
}

run_engine_tests release 'Stress.*:Allocations.*:Model.*'
run_engine_tests asan 'Stress.*:Allocations.*:Model.*'
run_engine_tests tsan 'Stress.*'
run_engine_tests rtsan 'Stress.*:Allocations.*'
build/release/bin/endurance_tests

trap 'cmake --preset asan -U MIXTIDE_FUZZ_SECONDS >/dev/null' EXIT
cmake --preset asan -DMIXTIDE_FUZZ_SECONDS="${1:-600}" >/dev/null
ctest --test-dir build/asan -L fuzz -j 2 --output-on-failure
