#!/usr/bin/env bash
# Compares Mixtide with FAudio and OpenAL Soft, first installing what that needs and building.
#   tools/bench.sh                   runs everything, and rewrites the tables and the chart in docs/, and the README's headline
#   tools/bench.sh FILTER [FLAGS]    runs the benchmarks whose names match, and only prints their figures
#   tools/bench.sh --benchmark_list_tests
set -euo pipefail
# shellcheck source=tools/scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/scripts/setup.sh"

need_packages build bench
build_preset bench
out=$mixtide_root/build/bench
bench=("$out/bin/mixtide_bench")

newer_openal=$out/openal-soft/lib/libopenal.so.1
if [[ ! -e $newer_openal ]] && command -v micromamba >/dev/null; then
  echo "Installing OpenAL Soft 1.25 from conda-forge in $out/openal-soft" >&2
  micromamba create -q -y -p "$out/openal-soft" -c conda-forge openal-soft=1.25 </dev/null >&2 || true
fi
if [[ -e $newer_openal ]]; then
  bench+=("--openal=$newer_openal")
else
  echo "OpenAL Soft 1.25's rows are left out: it takes micromamba, on PATH, to install it." >&2
fi

if (($# > 0)); then
  [[ $1 == -* ]] || set -- "--benchmark_filter=$1" "${@:2}"
  exec "${bench[@]}" "$@"
fi

# Three races of each kind, scattered over the run, so that a busy spell cannot spoil all of one.
scattered=(--benchmark_repetitions=3 --benchmark_enable_random_interleaving --benchmark_display_aggregates_only)
once='^(quality|game|latency)/'
"${bench[@]}" "${scattered[@]}" --benchmark_filter="-$once" --benchmark_out="$out/races.json"
"${bench[@]}" "${scattered[@]}" --avx2 --benchmark_out="$out/avx2.json" \
  --benchmark_filter='^voices/(unpitched|native|linear|cubic|sinc|moving|filtered)/(256|1024)/'
"${bench[@]}" --benchmark_filter="$once" --benchmark_out="$out/once.json"

python3 -B "$mixtide_root/bench/report" --docs "$mixtide_root/docs" --avx2 "$out/avx2.json" \
  "$out/races.json" "$out/once.json"
