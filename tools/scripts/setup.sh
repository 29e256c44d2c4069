# shellcheck shell=bash
# The set-up that the scripts share. Source it, then call need_packages and build_preset. They write only to
# standard error, and leave standard input for the caller.

mixtide_root=$(readlink -f "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../..")

# Prints the Debian packages of one group.
group_packages() {
  case $1 in
    build)
      echo g++ cmake ninja-build pkgconf libhwy-dev libkissfft-dev libfmt-dev \
        nlohmann-json3-dev libcli11-dev libcpp-httplib-dev libsndfile1-dev libvorbis-dev libmpg123-dev \
        libogg-dev libopus-dev libflac-dev libsoxr-dev libebur128-dev portaudio19-dev libasound2-dev \
        libjack-jackd2-dev libmysofa-dev
      ;;
    test)
      echo libgtest-dev libgmock-dev librapidcheck-dev jackd2 pulseaudio pulseaudio-utils libasound2-plugins \
        lame vorbis-tools opus-tools flac sox libsdl2-dev python3 git file dpkg-dev binutils ccache chromium \
        librsvg2-bin netcdf-bin
      command -v node >/dev/null || echo nodejs npm
      ;;
    node) command -v node >/dev/null || echo nodejs npm ;;
    lint) echo clang-22 clang-tidy-22 clang-format-22 libclang-rt-22-dev llvm-22 shellcheck mypy ;;
    sources) echo dpkg-dev ;;
    windows) echo g++-mingw-w64-x86-64-posix wine wine64 make ;;
    arm64) echo g++-aarch64-linux-gnu qemu-user ;;
    bench) echo libbenchmark-dev libopenal-dev libfaudio-dev libgtest-dev jackd2 python3 ;;
    *)
      echo "no package group is named '$1'" >&2
      return 1
      ;;
  esac
}

# need_packages GROUP...: installs those of the groups' packages that are missing.
need_packages() {
  local group listed package installed wanted=() missing=()
  for group in "$@"; do
    listed=$(group_packages "$group") || return
    for package in $listed; do wanted+=("$package"); done
  done
  # Elsewhere than on Debian, CMake names whatever is missing.
  command -v dpkg-query >/dev/null || return 0

  # shellcheck disable=SC2016 # The fields are dpkg's.
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null || true)
  for package in "${wanted[@]}"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing Debian packages: ${missing[*]}" >&2
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if [[ $(id -u) != 0 ]]; then
    if ! command -v sudo >/dev/null; then
      echo "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    apt=(sudo "${apt[@]}")
  fi
  # One unreachable source fails the update, though the install may not need it.
  "${apt[@]}" update </dev/null >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >&2
}

# build_preset NAME: configures it if need be, and builds it. With nothing to do, it prints nothing.
build_preset() (
  cd "$mixtide_root" || return
  mkdir -p "build/$1"
  # Two scripts at once, as in a pipeline, would write the same files.
  exec 9>"build/$1/.lock"
  flock 9
  if [[ ! -f build/$1/build.ninja || CMakePresets.json -nt build/$1/build.ninja ]]; then
    echo "Building Mixtide in $mixtide_root/build/$1" >&2
    cmake --preset "$1" </dev/null >/dev/null || return
    touch "build/$1/build.ninja"
  fi
  set -o pipefail
  cmake --build --preset "$1" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" </dev/null 2>&1 |
    sed -u -e '/Re-checking globbed directories/d' -e '/^ninja: no work to do/d' >&2
)
