# shellcheck shell=bash disable=SC2154 # ports.sh sets the folders.
# What the windows and arm64 targets share. Each sets $port and $short_suites, and defines need_sysroot and
# start_emulator.

sysroot=$ports_cache/$port
build=$mixtide_root/build/$port
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
all_suites=(dsp core capi capture device endurance engine files scene)

# cross_build TARGET...: with nothing to do, it prints nothing.
cross_build() {
  locked "$port" need_sysroot
  mkdir -p "$build"
  (
    exec 9>"$build/.lock"
    flock 9
    if [[ ! -f $build/build.ninja ]]; then
      echo "Building Mixtide in $build" >&2
      cmake -S "$mixtide_root" -B "$build" -G Ninja --toolchain "$mixtide_root/tools/cmake/toolchains/$port.cmake" \
        -DMIXTIDE_SYSROOT="$sysroot" -DBUILD_SHARED_LIBS=ON -DMIXTIDE_BUILD_EXAMPLES=OFF </dev/null >/dev/null
    fi
    cmake --build "$build" -j "$jobs" --target "$@" </dev/null 2>&1 |
      sed -u -e '/Re-checking globbed directories/d' -e '/^ninja: no work to do/d' >&2
  )
}

# cross_test [--short] [CTEST_ARGS]: the suites, and the checks in tests/ports, which ctest labels `ports`.
cross_test() {
  local suites=("${all_suites[@]}") IFS='|'
  if [[ ${1-} == --short ]]; then
    suites=("${short_suites[@]}")
    shift
  fi
  local labels="^(${suites[*]}|ports)\$"
  unset IFS
  need_packages build test
  cross_build "${suites[@]/%/_tests}"
  start_emulator
  ctest --test-dir "$build" -j "$jobs" --output-on-failure --no-tests=error -L "$labels" "$@"
}
