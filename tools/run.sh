#!/usr/bin/env bash
# Runs `mixtide ARGS` in the caller's folder, first installing what the build needs and building.
set -euo pipefail
# shellcheck source=tools/scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/scripts/setup.sh"

need_packages build
build_preset tools
exec "$mixtide_root/build/tools/bin/mixtide" "$@"
