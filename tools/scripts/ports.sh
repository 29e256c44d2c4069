#!/usr/bin/env bash
# Builds, tests and runs Mixtide for another platform, first installing that platform's toolchain and dependencies.
# Each target is a file in ports/ that defines port_build, port_test and port_run. docs/platforms.md has the rest.
set -euo pipefail
scripts=$(dirname "$(readlink -f "$0")")
# shellcheck source=tools/scripts/setup.sh
source "$scripts/setup.sh"
# shellcheck source=tools/scripts/ports/sources.sh
source "$scripts/ports/sources.sh"

if [[ ! ${1-} =~ ^(build|test|run)$ || ! ${2-} =~ ^(windows|arm64|web|lean)$ ]]; then
  cat >&2 <<'USAGE'
usage: ports.sh build TARGET                    builds the libraries and the command
       ports.sh test TARGET [--short] [ARGS]    runs the tests, or their short form; ARGS go to ctest
       ports.sh run TARGET [ARGS]               runs `mixtide ARGS` in this folder
TARGET is windows, arm64, web, or lean for a static build of that preset on this machine.
USAGE
  exit 2
fi
# shellcheck source=/dev/null
source "$scripts/ports/$2.sh"
"port_$1" "${@:3}"
