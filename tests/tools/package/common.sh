# shellcheck shell=bash disable=SC2034
# What the package tests share. Each gets the main build's folder and then its CMake settings, and works in a
# temporary folder outside the checkout.
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=$(readlink -f "$here/../../..")
main_build=$1
settings=("${@:2}")
work=$(mktemp -d -t mixtide-XXXXXX)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Copies what a build needs, as it stands, so that a dirty tree or an unpacked tarball is tested as it is.
snapshot() {
  mkdir -p "$1"
  tar -c -C "$root" --exclude=node_modules CMakeLists.txt CMakePresets.json LICENSE docs dsp core io tools | tar -x -C "$1"
}

# Copies the project of a user who links Mixtide.
new_consumer() {
  cp -r "$here/consumer" "$1"
  cp "$root"/tools/examples/{mix_file.c,core_only.cpp} "$1"
}

# expect_tone FILE CHANNEL FREQUENCY AMPLITUDE: measures the start of raw 48 kHz stereo floats.
expect_tone() {
  python3 "$here/expect_tone.py" "$@"
}

# Runs a build of mix_file.c.
expect_mixes_file() {
  "$1" "$work/tone.wav" >"$work/mix.f32"
  expect_tone "$work/mix.f32" 0 1000 0.225
  expect_tone "$work/mix.f32" 1 2000 0.225
}

# expect_links FOLDER: a project that enables only C, and one in C++, build and run against that installed tree.
expect_links() {
  new_consumer "$work/user"
  cmake -S "$work/user" -B "$work/user/c" "${settings[@]}" --no-warn-unused-cli -DCMAKE_PREFIX_PATH="$1" -DUSE=c
  cmake --build "$work/user/c"
  expect_mixes_file "$work/user/c/mix_file"

  cmake -S "$work/user" -B "$work/user/cpp" "${settings[@]}" --no-warn-unused-cli -DCMAKE_PREFIX_PATH="$1" -DUSE=cpp
  cmake --build "$work/user/cpp"
  expect_cpp_programs "$work/user/cpp"
  [[ $("$work/user/cpp/panel") == http://127.0.0.1:*token=* ]] || fail "the installed panel did not open"

  local flags
  flags=$(PKG_CONFIG_PATH=$(dirname "$(find "$1" -name mixtide.pc)") pkg-config --cflags --libs mixtide)
  # shellcheck disable=SC2086 # The flags are several words.
  cc -std=c99 -pedantic -Wall -Wextra -Werror "$work/user/mix_file.c" $flags -o "$work/user/mix_file"
  LD_LIBRARY_PATH=$1/lib expect_mixes_file "$work/user/mix_file"
}

expect_cpp_programs() {
  "$1/game" "$work/tone.wav" >"$work/mix.f32"
  expect_tone "$work/mix.f32" 0 1000 0.25
}

sox -n -r 48000 -b 32 -e float tone.wav synth 0.2 sine 1000 vol 0.5
