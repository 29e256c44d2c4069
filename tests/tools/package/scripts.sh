# tools/run.sh and tools/test.sh, on a pretended machine: the package tools and the build are stand-ins that
# write down how they were called.
# shellcheck shell=bash source-path=SCRIPTDIR disable=SC2016
source "$(dirname "$0")/common.sh"

mkdir -p stubs 'check out/tools' 'check out/build/tools/bin' elsewhere
cp -r "$root"/tools/{*.sh,scripts} 'check out/tools'
cp "$root/CMakePresets.json" 'check out'

stub() {
  printf '#!/bin/bash\n%s\n' "$2" >"$1"
  chmod +x "$1"
}
stub stubs/dpkg-query 'for name in "${@:4}"; do [[ " $MISSING " == *" $name "* ]] || echo "installed $name"; done'
stub stubs/apt-get 'echo "$DEBIAN_FRONTEND apt-get $*" >>"$CALLS"; echo noise; cat >/dev/null'
stub stubs/sudo 'echo -n "sudo " >>"$CALLS"; exec "$@"'
stub stubs/id 'echo "$USER_ID"'
stub stubs/cmake 'echo noise; cat >/dev/null; [[ $1 != --build || -z $BROKEN ]]'
stub stubs/ctest 'echo "ctest $*" >>"$CALLS"'
stub 'check out/build/tools/bin/mixtide' 'echo "$(basename "$PWD")|$1|$2|$(cat)"; exit 3'
export PATH=$work/stubs:$PATH CALLS=$work/calls MISSING='' USER_ID=0 BROKEN=''

# Runs a script from another folder, and leaves its status, output and calls in variables.
try() {
  : >calls
  status=0
  out=$(cd elsewhere && echo input | "../check out/tools/$1" "${@:2}" 2>../err) || status=$?
  calls=$(cat calls)
}

try run.sh play 'two words'
[[ $out == 'elsewhere|play|two words|input' ]] || fail "the command's folder, arguments or streams: $out"
[[ $status == 3 ]] || fail "the command's status became $status"
[[ -z $calls ]] || fail "with nothing missing, it called: $calls"

MISSING='libhwy-dev cmake sox' try run.sh demo
[[ $out == 'elsewhere|demo||input' ]] || fail "installing disturbed the command's streams: $out"
[[ $calls == noninteractive*update$'\n'noninteractive*install*' cmake libhwy-dev' ]] || fail "as root: $calls"
grep -q 'cmake libhwy-dev' err || fail "it did not say what it installs"

MISSING=sox USER_ID=1000 try test.sh -L package
[[ $calls == sudo*update$'\n'sudo*install*' sox'$'\n'ctest*' -L package' ]] || fail "as a user: $calls"

BROKEN=yes try run.sh demo
[[ $status != 0 && -z $out ]] || fail "an old command ran after a failed build"
