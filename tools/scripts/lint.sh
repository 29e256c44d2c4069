#!/usr/bin/env bash
# Checks the format of all code, and lints it: clang-tidy with Clang's own warnings as errors, tsc and ESLint,
# mypy and ShellCheck.
set -euo pipefail
# shellcheck source=tools/scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

need_packages build test lint bench
cd "$mixtide_root"
listed() { git ls-files --cached --others --exclude-standard "$@"; }

listed '*.cpp' '*.hpp' '*.c' '*.h' | xargs clang-format-22 --dry-run --Werror
listed '*.sh' .ci/run | xargs shellcheck -x
listed '*.py' | xargs mypy --strict --cache-dir build/mypy
for folder in tools/panel io/web; do (
  cd "$folder"
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
  npm run --silent lint
); done

# The preset joins each target's sources into a few units, since parsing the standard headers is most of the
# work. The package tests' consumer is a project of its own.
cmake --preset lint >/dev/null
cmake --build build/lint --target tools/panel/assets.cpp >/dev/null
run-clang-tidy-22 -p build/lint -quiet -hide-progress -j "$(nproc)"
old_code=tests/tools/package/consumer/old_code.cpp
includes=(-Icore/include -Iio/include -Iio/include/mixtide/cocos -Itools/panel/include)
listed 'tests/tools/package/*.cpp' ":!$old_code" | xargs -I FILE clang-tidy-22 --quiet FILE -- -std=c++20 "${includes[@]}"
clang-tidy-22 --quiet "$old_code" -- -std=c++11 "${includes[@]}"

# tidy_together NAME FLAGS... <FILES: sources that the preset leaves out, as one unit.
tidy_together() {
  sed 's|.*|#include "&"  // NOLINT(bugprone-suspicious-include)|' >"build/lint/$1.cpp"
  local parts=(-DMIXTIDE_WITH_{SNDFILE,VORBIS,OPUS,FLAC,MP3,ENCODERS,SOXR,ANALYSIS,SOFA,DEVICE,JACK,PORTAUDIO}"=1")
  clang-tidy-22 --quiet "build/lint/$1.cpp" -- -std=c++20 -Wall -Wextra -I. "${includes[@]}" "${parts[@]}" "${@:2}"
}
listed '*/plain_alsa.cpp' 'io/web/*.cpp' 'tests/web/*.cpp' | tidy_together web_and_lean -Wno-unknown-attributes
need_packages windows
mingw=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)")/include/c++
listed '*/wasapi.cpp' '*/windows/*.cpp' ':!*/game.cpp' | tidy_together windows --target=x86_64-w64-mingw32 \
  -nostdinc++ -isystem "$mingw" -isystem "$mingw/x86_64-w64-mingw32" -idirafter /usr/include -DNOMINMAX \
  -D__CPUID_H # mingw declares what that header of Clang's would.
