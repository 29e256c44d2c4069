# shellcheck shell=bash disable=SC2154 # ports.sh and windows.sh set the folders.
# Builds Mixtide's dependencies for Windows from Debian's sources, into $sysroot. Those under the LGPL are DLLs,
# so that a player can replace them. The rest are static.

# The source packages of all that the .zip carries.
windows_sources=(highway kissfft fmtlib libogg libvorbis flac opus mpg123 lame libsndfile libsoxr libebur128
  portaudio19 cpp-httplib)

# windows_library NAME FOLDER OPTION...: builds and installs one CMake project, unless that is done.
windows_library() {
  local stamp=$sysroot/built/$1 work=$sysroot/work/$1 recipe
  recipe=$(cat "$2/CMakeLists.txt" - <<<"${*:3}" | sha256sum)
  [[ $(cat "$stamp" 2>/dev/null) != "$recipe" ]] || return 0
  echo "Building $1 for Windows" >&2
  rm -rf "$work"
  mkdir -p "$work" "$sysroot/built"
  if ! {
    cmake -S "$2" -B "$work" -G Ninja --toolchain "$mixtide_root/tools/cmake/toolchains/windows.cmake" \
      -DMIXTIDE_SYSROOT="$sysroot" -DCMAKE_INSTALL_PREFIX="$sysroot" -DCMAKE_BUILD_TYPE=Release \
      -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG" -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "${@:3}" &&
      cmake --build "$work" -j "$jobs" --target install
  } </dev/null >"$work/log" 2>&1; then
    tail -n 40 "$work/log" >&2
    return 1
  fi
  rm -rf "$work"
  echo "$recipe" >"$stamp"
}

build_windows_libraries() {
  local src=$ports_cache/src
  need_sources "${windows_sources[@]}" googletest
  windows_library others "$mixtide_root/tools/cmake/windows_libraries" -DSOURCES="$src"
  windows_library highway "$src/highway" -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF
  windows_library fmt "$src/fmtlib" -DFMT_{DOC,TEST,OS}=OFF -DCMAKE_CXX_FLAGS=-fno-ipa-ra # As Mixtide is.
  windows_library ogg "$src/libogg" -DINSTALL_DOCS=OFF
  windows_library vorbis "$src/libvorbis"
  windows_library flac "$src/flac" -DBUILD_{CXXLIBS,PROGRAMS,EXAMPLES,DOCS}=OFF -DINSTALL_MANPAGES=OFF \
    -DWITH_{FORTIFY_SOURCE,STACK_PROTECTOR}=OFF
  windows_library mpg123 "$src/mpg123/ports/cmake" -DBUILD_SHARED_LIBS=ON -DBUILD_{LIBOUT123,PROGRAMS}=OFF \
    -D{MPG123_LARGE_FILE_SUPPORT,LFS_SENSITIVE}=OFF
  # Mixtide reads and writes Xiph's formats without libsndfile.
  windows_library sndfile "$src/libsndfile" -DBUILD_SHARED_LIBS=ON -DBUILD_{PROGRAMS,EXAMPLES}=OFF \
    -DENABLE_{EXTERNAL_LIBS,CPACK}=OFF
  windows_library soxr "$src/libsoxr" -DBUILD_SHARED_LIBS=ON -DBUILD_TESTS=OFF -DWITH_{OPENMP,LSR_BINDINGS}=OFF
  windows_library googletest "$src/googletest" -DCMAKE_CXX_FLAGS_RELEASE=-O0
  # These are only headers. The compiler must not be shown the rest of /usr/include.
  mkdir -p "$sysroot/share/cmake"
  cp -rpu /usr/include/{nlohmann,CLI} "$sysroot/include"
  cp -rpu "$src/highway/hwy/contrib" "$sysroot/include/hwy"
  cp -rpu /usr/share/cmake/{nlohmann_json,CLI11} "$sysroot/share/cmake"
}
