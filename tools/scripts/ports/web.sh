# shellcheck shell=bash
# WebAssembly: the npm package, and the command and test suites under Node. Sourced by ports.sh.
# shellcheck disable=SC2154 # mixtide_root and ports_cache come from the files that ports.sh sources first.

web_tools=$ports_cache/web
web_source=$mixtide_root/io/web
web_build=$mixtide_root/build/web
web_prefix=$web_tools/prefix
web_jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# Runs a command with Emscripten's programs first on PATH. Its Node is not the one that the tests should use.
with_emscripten() {
  CONDA_PREFIX=$web_tools/emscripten EMSCRIPTEN=$web_tools/emscripten/lib/emscripten-4.0.9 \
    EM_BINARYEN_ROOT=$web_tools/binaryen PATH=$web_tools/emscripten/bin:$PATH "$@" </dev/null
}

# web_configure SOURCE BUILD ARGS...
web_configure() {
  with_emscripten cmake -S "$1" -B "$2" -G Ninja --toolchain "$web_source/toolchain.cmake" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$web_prefix" "${@:3}" >/dev/null
}

install_emscripten() {
  [[ ! -f $web_tools/installed ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "Emscripten comes from conda-forge, which needs micromamba on PATH." >&2
    return 1
  fi
  echo "Installing Emscripten in $web_tools" >&2
  rm -rf "$web_tools"/{emscripten,binaryen}
  micromamba create -y -q -p "$web_tools/emscripten" -c conda-forge emscripten=4.0.9 >&2
  # The binaryen that comes with it fails every optimised link.
  micromamba create -y -q -p "$web_tools/binaryen" -c conda-forge binaryen=121 >&2
  touch "$web_tools/installed"
}

build_web_dependencies() {
  local recipe
  recipe=$(cat "$web_source"/{toolchain.cmake,dependencies/*} | cksum)
  [[ $(cat "$web_prefix/built" 2>/dev/null) != "$recipe" ]] || return 0
  need_sources highway fmtlib googletest kissfft libebur128 libogg libvorbis mpg123
  echo "Building Mixtide's dependencies for WebAssembly" >&2
  rm -rf "$web_prefix"
  web_configure "$web_source/dependencies" "$web_prefix/build" -DSOURCES="$ports_cache/src"
  with_emscripten cmake --build "$web_prefix/build" -j "$web_jobs" --target install | sed '/^-- /d' >&2
  rm -rf "$web_prefix/build"
  echo "$recipe" >"$web_prefix/built"
}

# web_targets TARGET...: builds them, and whatever they need. With nothing to do, it prints nothing.
web_targets() {
  locked web install_emscripten
  locked web build_web_dependencies
  locked web build_web_targets "$@"
}

build_web_targets() {
  if [[ ! $web_build/build.ninja -nt $web_prefix/built ]]; then
    rm -rf "$web_build"
    web_configure "$mixtide_root" "$web_build" -DMIXTIDE_WERROR=ON -DMIXTIDE_INSTALL=OFF \
      -DMIXTIDE_BUILD_{EXAMPLES,PANEL}=OFF -DMIXTIDE_WITH_{SNDFILE,FLAC,OPUS,ENCODERS,SOFA,DEVICE}=OFF
  fi
  with_emscripten cmake --build "$web_build" -j "$web_jobs" --target "$@" 2>&1 |
    sed -u -e '/Re-checking globbed directories/d' -e '/^ninja: no work to do/d' >&2
}

# Makes build/web/mixtide-VERSION.tgz.
pack_web() (
  local package=$web_build/package sources=$web_build/package/commented library
  cd "$web_source" || return
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund >&2
  rm -rf "$package"
  mkdir -p "$package"/{src,licences}
  cp -r src "$sources"
  cp package.json "$mixtide_root/LICENSE" "$package"
  cp "$mixtide_root/docs/web.md" "$package/README.md"
  cp "$web_build/bin/module.wasm" "$package/src/mixtide.wasm"
  node "$web_build/bin/write_schema.js" >"$sources/schema.js"
  local tsc=(node_modules/.bin/tsc --allowJs --strict --target es2024 --module nodenext --types node)
  "${tsc[@]}" "$sources/index.js" --declaration --emitDeclarationOnly --outDir "$package/types" >&2
  node minify.js "$sources" "$package/src"
  for library in highway fmtlib kissfft libogg libvorbis mpg123; do
    cp "$ports_cache/src/$library/debian/copyright" "$package/licences/$library.txt"
  done
  cp "$ports_cache/src/mpg123/COPYING" "$package/licences/mpg123-lgpl.txt"
  cp "$mixtide_root/tools/hrtf/credit.txt" "$package/licences/kemar.txt"
  cp /usr/share/doc/nlohmann-json3-dev/copyright "$package/licences/nlohmann-json.txt"
  cp "$web_tools/emscripten/lib/emscripten-4.0.9/LICENSE" "$package/licences/emscripten.txt"
  cp "$web_tools/emscripten/lib/emscripten-4.0.9/system/lib/libc/musl/COPYRIGHT" "$package/licences/musl.txt"
  cd "$package" || return
  npm pkg delete devDependencies scripts prettier
  echo "Packed $web_build/$(npm pack --silent --pack-destination "$web_build")" >&2
)

port_build() {
  need_packages build node
  web_targets mixtide_web write_schema mixtide_cli
  pack_web
}

port_test() {
  if [[ ${1-} == --short ]]; then
    export MIXTIDE_SHORT=1
    shift
  fi
  need_packages build test
  web_targets node_tests mixtide_web write_schema mixtide_cli
  pack_web
  if ! diff -u "$web_source/src/schema.js" "$web_build/package/commented/schema.js" >&2; then
    echo "The package's types are behind the parameter tables: cp build/web/package/commented/schema.js io/web/src" >&2
    return 1
  fi
  node "$web_build/bin/node_tests.js" --gtest_brief=1 "$@"
  # The native command is what the renders are held against.
  if [[ -z ${MIXTIDE_NATIVE-} && -f $mixtide_root/build/release/build.ninja ]]; then
    cmake --build "$mixtide_root/build/release" --target mixtide_cli
    export MIXTIDE_NATIVE=$mixtide_root/build/release/bin/mixtide
  fi
  python3 -B "$mixtide_root/tests/ports/same_render.py" web
  node --test --test-concurrency=1 --test-timeout=900000 --test-reporter=spec "$mixtide_root"/tests/web/*_test.mjs
}

port_run() {
  need_packages build node
  web_targets mixtide_cli
  node "$web_build/bin/mixtide.js" "$@"
}
