# shellcheck shell=bash
# Debian's sources and foreign packages, kept in a cache that every checkout shares. Source it after setup.sh.

ports_cache=${XDG_CACHE_HOME:-$HOME/.cache}/mixtide

# locked NAME COMMAND...: runs the command in a subshell, while no other caller runs one under that name.
locked() (
  mkdir -p "$ports_cache/locks"
  exec 8>"$ports_cache/locks/$1"
  flock 8
  "${@:2}" 8>&-
)

# private_apt KIND ARGS...: apt-get on a state of its own, where KIND is `source` or an architecture. It reads the
# Debian archives that the system reads, and changes nothing of the system's.
private_apt() {
  local state=$ports_cache/apt/$1 type=deb
  local options=(-o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/none"
    -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state/cache"
    -o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none)
  if [[ $1 == source ]]; then type=deb-src; else options+=(-o "APT::Architecture=$1" -o "APT::Architectures=$1"); fi
  # An archive drops a version once it is superseded, so old lists name files that are gone.
  if [[ -z $(find "$state/updated" -mtime -1 2>/dev/null) ]]; then
    mkdir -p "$state"/{none,lists/partial,cache/archives/partial}
    : >"$state/status"
    # shellcheck disable=SC2016 # The fields are apt's.
    apt-get indextargets --no-release-info --format "$type"' $(REPO_URI) $(RELEASE) $(COMPONENT)' \
      'Component: main' | grep -E " $(debian_codename)(-[a-z]+)? main$" | sort -u >"$state/sources.list"
    apt-get -qq "${options[@]}" update </dev/null >&2
    touch "$state/updated"
  fi
  apt-get -qq "${options[@]}" "${@:2}" </dev/null
}

debian_codename() { sed -n 's/^VERSION_CODENAME=//p' /etc/os-release; }

# need_sources PACKAGE...: unpacks each Debian source package, with Debian's patches, to $ports_cache/src/PACKAGE.
# Builds must write elsewhere, since every target reads these.
need_sources() {
  local package
  for package in "$@"; do
    [[ -d $ports_cache/src/$package ]] || locked sources fetch_source "$package"
  done
}

fetch_source() {
  local work=$ports_cache/src/.partial files uri name hash
  [[ ! -d $ports_cache/src/$1 ]] || return 0
  need_packages sources
  echo "Fetching the source of $1" >&2
  rm -rf "$work"
  mkdir -p "$work"
  cd "$work" || return
  # File by file, since some mirrors lack upstream's signatures. The archive's own checksums still apply.
  files=$(private_apt source source --only-source --print-uris "$1")
  while read -r uri name _ hash; do
    [[ $uri == \'* && $name != *.asc ]] || continue
    /usr/lib/apt/apt-helper -qq -o "APT::Sandbox::User=$(id -un)" download-file "${uri//\'/}" "$name" "$hash" >&2
  done <<<"$files"
  dpkg-source -q --no-check --no-copy -x ./*.dsc tree >&2
  mv tree "../$1"
  rm -rf "$work"
}
