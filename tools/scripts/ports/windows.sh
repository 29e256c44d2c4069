# shellcheck shell=bash disable=SC2034,SC2154 # The variables are shared with cross.sh.
# Windows x64: built with mingw-w64, and run under Wine.
port=windows
short_suites=(dsp capture scene)
# shellcheck source=tools/scripts/ports/cross.sh
source "$mixtide_root/tools/scripts/ports/cross.sh"
# shellcheck source=tools/scripts/ports/windows_libraries.sh
source "$mixtide_root/tools/scripts/ports/windows_libraries.sh"

# Wine reads arguments and file names in the locale's encoding.
export WINEPREFIX=$ports_cache/wine WINEDEBUG=${WINEDEBUG:--all} WINEDLLOVERRIDES=mscoree,mshtml= LC_ALL=C.UTF-8

need_sysroot() {
  need_packages build windows
  build_windows_libraries
  local dll
  for dll in libstdc++-6.dll libgcc_s_seh-1.dll libwinpthread-1.dll; do
    [[ -f $sysroot/bin/$dll ]] ||
      x86_64-w64-mingw32-strip -o "$sysroot/bin/$dll" "$(x86_64-w64-mingw32-g++-posix -print-file-name=$dll)"
  done
}

build_command() {
  cross_build mixtide_cli
  cp -pu "$sysroot"/bin/{libmpg123,libsndfile,libsoxr,libstdc++-6,libgcc_s_seh-1,libwinpthread-1}.dll "$build/bin"
}

# Wine's own services would otherwise start as children of the first program, and hold its output open.
start_wine() {
  [[ -d $WINEPREFIX ]] || echo "Setting up Wine in $WINEPREFIX" >&2
  mkdir -p "$WINEPREFIX"
  wineserver -p60 </dev/null &>/dev/null || true
  wine cmd /c exit </dev/null &>/dev/null
}

start_emulator() { locked wine start_wine; }

# Makes build/windows/mixtide-VERSION-windows-x64.zip.
pack() {
  local name stage package
  name=mixtide-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")-windows-x64
  stage=$build/package/$name
  rm -rf "$stage"
  cmake --install "$build" --prefix "$stage" --strip >/dev/null
  cp -n "$build"/bin/*.dll "$stage/bin"
  mkdir "$stage/licences"
  cp "$mixtide_root/LICENSE" "$stage/licences/mixtide.txt"
  cp "$mixtide_root/tools/hrtf/credit.txt" "$stage/licences/kemar.txt"
  for package in "${windows_sources[@]}"; do
    cp "$ports_cache/src/$package/debian/copyright" "$stage/licences/$package.txt"
  done
  for package in nlohmann-json3-dev libcli11-dev mingw-w64-common gcc-mingw-w64-base; do
    cp "/usr/share/doc/$package/copyright" "$stage/licences/$package.txt"
  done
  # The notices above refer to these texts.
  for package in Apache-2.0 GPL-3 LGPL-2 LGPL-2.1; do
    cp "/usr/share/common-licenses/$package" "$stage/licences/$package.txt"
  done
  for package in "${windows_sources[@]}"; do
    head -n 1 "$ports_cache/src/$package/debian/changelog" | cut -d ' ' -f 1,2
  done | sed '1i Built from these Debian source packages:' >"$stage/licences/SOURCES.txt"
  cmake -E chdir "$build/package" cmake -E tar cf "../$name.zip" --format=zip "$name"
  rm -rf "$stage"
  echo "Packed $build/$name.zip" >&2
}

port_build() {
  build_command
  pack
}

port_test() {
  port_build
  cross_test "$@"
}

port_run() {
  build_command
  start_emulator
  exec wine "$build/bin/mixtide.exe" "$@"
}
