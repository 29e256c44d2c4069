#!/usr/bin/env bash
# Runs the tests on all cores, first installing what they need and building. The arguments go to ctest.
set -euo pipefail
# shellcheck source=tools/scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/scripts/setup.sh"

need_packages build test
build_preset release
exec ctest --test-dir "$mixtide_root/build/release" -j "$(nproc)" --output-on-failure --no-tests=error "$@"
