# A project that takes Mixtide in through FetchContent, from a git URL.
# shellcheck shell=bash source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
snapshot origin
git -C origin init -q -b main
git -C origin add -A
git -C origin -c user.name=test -c user.email= commit -qm Snapshot

new_consumer user
# Unoptimised, since no cache can serve a build from another folder.
settings+=(-DUSE=embedded -DURL="file://$work/origin" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-O0)
cmake -S user -B user/build "${settings[@]}"

echo "-- Nothing is forced on the project"
targets=$(ninja -C user/build -t targets all)
if grep -E '^(mixtide_cli|mixtide_panel|example_\w+|\w+_tests|\w*bench\w*|test|install|package):' <<<"$targets"; then
  fail "those targets came with the library"
fi
if grep -E '^(BUILD_TESTING|CPACK_\w+|CMAKE_CXX_COMPILER_LAUNCHER):' user/build/CMakeCache.txt; then
  fail "those settings came with the library"
fi

cmake --build user/build
expect_mixes_file user/build/mix_file
expect_cpp_programs user/build
