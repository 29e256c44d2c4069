# A shared build's .deb and .tar.gz, unpacked where neither the source nor the build is left.
# shellcheck shell=bash source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

snapshot source
(cd source && cmake --preset shared "${settings[@]}" && cmake --build --preset shared && cpack --preset shared)
mkdir tar
tar -xzf source/build/shared/mixtide-*.tar.gz -C tar --strip-components=1
mv source/build/shared/mixtide_*.deb mixtide.deb
dpkg-deb -x mixtide.deb deb
rm -r source

echo "-- The .deb depends on the run-time packages of the libraries that it loads"
depends=$(dpkg-deb -f mixtide.deb Depends)
echo "$depends"
for package in libsndfile1 libportaudio2 libhwy1 libstdc++6; do
  [[ $depends == *"$package"* ]] || fail "the .deb does not depend on $package"
done
[[ $depends != *-dev* ]] || fail "the .deb depends on a development package"

echo "-- Both run the demo"
for prefix in tar deb/usr; do
  rm -f demo.wav
  $prefix/bin/mixtide demo -o demo.wav
  sox demo.wav -n stat 2>&1 | awk '/^RMS +amplitude/ { loud = $3 > 0.01 } END { exit !loud }' ||
    fail "the demo of $prefix is silent"
done

echo "-- The libraries have sonames and export only the public API"
for library in tar/lib/libmixtide*.so; do
  soname=$(objdump -p "$library" | awk '$1 == "SONAME" { print $2 }')
  [[ $soname == "$(basename "$library").2" ]] || fail "$library has the soname '$soname'"
  nm -D --defined-only --format=just-symbols "$library"
done >symbols
# Mixtide's own libraries and command also share what the internal headers mark.
shared=$(grep -rhoP 'class MIXTIDE_API \K\w+|MIXTIDE_API [^(]*\s\K\w+(?=\()' "$root"/{core,io}/src | paste -sd '|')
if c++filt -p <symbols | sed -E 's/^(vtable|typeinfo|typeinfo name) for //' |
  grep -vP "^mixtide::detail::(scene::)?($shared)\b" |
  grep -P '^(?!mixtide_|CocosDenshion::SimpleAudioEngine|mixtide::(?!detail::|dsp::))'; then
  fail "those symbols are not public"
fi
grep -hzoP 'MIXTIDE_API [^(]*\s\Kmixtide_\w+' tar/include/mixtide/c/*.h | tr '\0' '\n' >declared
if grep -vxFf symbols declared; then
  fail "those functions are declared and not exported"
fi

echo "-- Programs link it, with none of its dependencies' pkg-config files"
mkdir modules
PKG_CONFIG_LIBDIR=$work/modules expect_links "$work/deb/usr"

echo "-- Python's ctypes"
python3 tar/share/doc/mixtide/examples/mix_file.py "$work/tar/lib/libmixtide.so.2" tone.wav >mix.f32
expect_tone mix.f32 0 1000 0.25
expect_tone mix.f32 1 1000 0
