# shellcheck shell=bash disable=SC2034,SC2154 # The variables are shared with cross.sh.
# Linux ARM64: built against Debian's arm64 packages, and run under qemu.
port=arm64
short_suites=(dsp)
# An arm64 client cannot share memory with this machine's JACK server, and the soak test would take too long.
left_out=(Jack CApiDevice Cocos.AColdEffect 'NoDeviceAtStart.(TakesOne|AFrozen)'
  'DevicePlayback.(Reaches|Suspend|EnginesAnd|CountsXruns|RefusesAMissing)' Soak)
# shellcheck source=tools/scripts/ports/cross.sh
source "$mixtide_root/tools/scripts/ports/cross.sh"

need_sysroot() {
  local packages link archives=$ports_cache/apt/arm64/cache/archives
  need_packages build arm64
  mapfile -t packages < <(group_packages build | tr ' ' '\n' | grep -e '-dev$')
  packages+=(libc6-dev libgtest-dev libgmock-dev librapidcheck-dev libasound2-plugins)
  [[ $(cat "$sysroot/packages" 2>/dev/null) != "${packages[*]}" ]] || return 0

  echo "Unpacking Debian's arm64 libraries into $sysroot" >&2
  rm -rf "$sysroot" "$archives"/*.deb
  mkdir -p "$sysroot"
  private_apt arm64 install -y --download-only --no-install-recommends "${packages[@]}" >&2
  find "$archives" -name '*.deb' -print0 | xargs -0 -P "$jobs" -I DEB dpkg -x DEB "$sysroot"
  rm "$archives"/*.deb
  # An absolute link would lead out of the sysroot.
  while IFS= read -r -d '' link; do
    ln -sfnr "$sysroot$(readlink "$link")" "$link"
  done < <(find "$sysroot" -type l -lname '/*' -print0)
  echo "${packages[*]}" >"$sysroot/packages"
}

start_emulator() { :; }

port_build() { cross_build mixtide_cli; }

port_test() {
  port_build
  cross_test "$@" -E "$(IFS="|" && echo "${left_out[*]}")"
}

port_run() {
  port_build
  exec qemu-aarch64 -cpu cortex-a53 -L "$sysroot" "$build/bin/mixtide" "$@"
}
