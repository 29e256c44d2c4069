# The main build, installed and then moved: programs link it through find_package and pkg-config.
# shellcheck shell=bash source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

cmake --install "$main_build" --prefix "$work/first" >/dev/null
mv first moved
if grep -rlF -e "$root" -e "$work" moved --include='*.cmake' --include='*.pc'; then
  fail "those files name a folder of the machine that built them"
fi
expect_links "$work/moved"
moved/bin/mixtide --version

echo "-- The core alone, where pkg-config knows of none of io's dependencies"
mkdir modules
cp "$(pkg-config --variable=pcfiledir kissfft-float)/kissfft-float.pc" modules
export PKG_CONFIG_LIBDIR=$work/modules
cmake -S user -B user/core "${settings[@]}" --no-warn-unused-cli -DCMAKE_PREFIX_PATH="$work/moved" -DUSE=core
cmake --build user/core
user/core/core_only >mix.f32
expect_tone mix.f32 0 440 0.5

if [[ -e moved/lib/libmixtide.a ]]; then
  echo "-- There, the whole library says what it lacks"
  cmake -S user -B user/lacking -GNinja -DCMAKE_PREFIX_PATH="$work/moved" -DUSE=c >lacking.log 2>&1 &&
    fail "the package was found without its dependencies"
  grep -q sndfile lacking.log || fail "$(cat lacking.log)"
fi
