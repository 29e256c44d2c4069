# shellcheck shell=bash disable=SC2154 # ports.sh sets the folders.
# This machine, with the lean preset. It builds the static libraries that Debian lacks.

prefix=$ports_cache/lean
command=$mixtide_root/build/lean/bin/mixtide

# static_library PACKAGE OPTION...
static_library() {
  local work=$prefix/work/$1
  [[ ! -f $prefix/built/$1 ]] || return 0
  need_sources "$1"
  echo "Building a static $1" >&2
  cmake -S "$ports_cache/src/$1" -B "$work" -G Ninja -Wno-dev -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_POSITION_INDEPENDENT_CODE=ON "${@:2}" \
    </dev/null >/dev/null
  cmake --build "$work" --target install </dev/null >/dev/null
  mkdir -p "$prefix/built"
  touch "$prefix/built/$1"
  rm -rf "$work"
}

port_build() {
  need_packages build
  locked lean static_library highway -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF
  locked lean static_library kissfft -DKISSFFT_STATIC=ON -DKISSFFT_{TEST,TOOLS}=OFF
  locked lean static_library fmtlib -DFMT_{DOC,TEST,OS}=OFF
  # `cmake --preset lean` by itself may have found the shared ones.
  grep -qs "^fmt_DIR.*=$prefix/" "$mixtide_root/build/lean/CMakeCache.txt" || rm -rf "$mixtide_root/build/lean"
  CMAKE_PREFIX_PATH=$prefix build_preset lean
}

port_test() {
  port_build
  need_packages test
  python3 -B "$mixtide_root/tests/ports/lean.py" "$command"
}

port_run() {
  port_build
  exec "$command" "$@"
}
