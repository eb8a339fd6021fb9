#!/usr/bin/env bash
# The dense core beside its yardsticks, in GFLOP/s. Usage: scripts/bench-dense.sh cpu [RANKS] | cuda
# On the CPU it finds pdgemm's best block size and grid, and then runs the contenders in turn.
# SHAPES, BLOCKS and GRIDS narrow the search; ROUNDS sets the turns, and 0 only searches.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/bench-turns.sh

rate() { "$@" | figure '^Rate: \([0-9.]*\) .*'; }

gemm() { # ranks, then flags
  rate mpirun --bind-to core -np "$1" ./rankine gemm -m "$m" -n "$n" -k "$k" --threads 1 "${@:2}"
}

pdgemm() { # block, grid, repetitions
  gemm "$ranks" --backend scalapack --block-cyclic "$1" --grid "$2" -r "$3"
}

all_grids() {
  for ((rows = 1; rows <= ranks; rows++)); do
    if ((ranks % rows == 0)); then echo "${rows}x$((ranks / rows))"; fi
  done
}

# Sets block and grid.
tune_pdgemm() {
  local settings=() results=() setting result
  for block in ${BLOCKS:-32 64 128 256 512 1024 2048}; do
    for grid in ${GRIDS:-$(all_grids)}; do settings+=("$block $grid"); done
  done
  if ((${#settings[@]} > 1)); then
    for setting in "${settings[@]}"; do
      read -r block grid <<<"$setting"
      result=$(pdgemm "$block" "$grid" 1)
      echo "  pdgemm, blocks of $block on $grid: $result"
      results+=("$result $setting")
    done
    read -r _ block grid <<<"$(printf '%s\n' "${results[@]}" | sort -g | tail -n 1)"
  fi
}

on_cpu() {
  case $1 in
    pdgemm) pdgemm "$block" "$grid" 2 ;;
    rankine) gemm "$ranks" -r 2 ;;
    block-cyclic) gemm "$ranks" -r 2 --block-cyclic "$block" --grid "$grid" ;;
    vector-kernel) gemm "$ranks" -r 2 --kernel vector ;;
    one-rank) gemm 1 -r 1 ;;
  esac
}

on_gpu() {
  local line=(./rankine gemm -m 16384 -n 16384 -k 16384 -d cuda)
  case $1 in
    cublas) rate "${line[@]}" --backend cublas ;;
    resident) rate "${line[@]}" ;;
    streamed) rate "${line[@]}" --max-device-memory 1G ;;
  esac
}

case "${1:-}" in
  cpu)
    ranks=${2:-2}
    for shape in ${SHAPES:-4096x4096x4096 512x512x262144}; do
      IFS=x read -r m n k <<<"$shape"
      echo "$m x $n x $k on $ranks ranks"
      tune_pdgemm
      echo "  pdgemm runs with blocks of $block on $grid"
      take_turns "${ROUNDS:-3}" on_cpu pdgemm rankine block-cyclic
      take_turns $((${ROUNDS:-3} > 0)) on_cpu one-rank rankine vector-kernel
    done
    ;;
  cuda)
    echo "16384 x 16384 x 16384 on one GPU"
    take_turns "${ROUNDS:-3}" on_gpu cublas resident streamed
    ;;
  *)
    echo "usage: $0 cpu [RANKS] | cuda" >&2
    exit 2
    ;;
esac
