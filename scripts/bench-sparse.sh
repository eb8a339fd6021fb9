#!/usr/bin/env bash
# The sparse core beside its yardsticks. Usage: scripts/bench-sparse.sh cpu [CORES] | cuda
# The contenders run in turn, ROUNDS times.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/bench-turns.sh

gigaflops() { "$@" | figure '^Rate: \([0-9.]*\) .*'; }
gigabytes() { "$@" | figure '^Rate: .* and \([0-9.]*\) GB.s in total.*'; }

on_cpu() {
  local spmv=(./rankine spmv --stencil "${points}pt" --size 2000000 --check)
  local ranks=(mpirun --bind-to core -np "$cores" "${spmv[@]}" --threads 1)
  case $1 in
    hypre) gigaflops "${ranks[@]}" --backend hypre ;;
    ranks) gigaflops "${ranks[@]}" ;;
    threads) gigaflops "${spmv[@]}" --threads "$cores" ;;
  esac
}

on_gpu() {
  local dslash=(./rankine dslash -d cuda --xdim 32 --ydim 32 --zdim 32 --tdim 32 --check)
  case $1 in
    cusparse)
      target/bare-cusparse "$points" 16000000 |
        awk '/^Bare cuSPARSE/ { printf "%.2f\n", 2e-6 * $3 / $6 }' | grep .
      ;;
    spmv) gigaflops ./rankine spmv -d cuda --stencil "${points}pt" --size 16000000 --check ;;
    copy) target/bare-cusparse 7 1000 | figure '^Copy: \([0-9.]*\) .*' ;;
    double | single) gigabytes "${dslash[@]}" --prec "$1" ;;
  esac
}

case "${1:-}" in
  cpu)
    cores=${2:-2}
    for points in ${POINTS:-27 7}; do
      echo "${points}pt, 2 million rows, on $cores cores: GFLOP/s"
      take_turns "${ROUNDS:-5}" on_cpu hypre ranks threads
    done
    ;;
  cuda)
    mkdir -p target
    nvcc -O2 -o target/bare-cusparse scripts/bare-cusparse.cu -lcusparse
    for points in ${POINTS:-27 7}; do
      echo "${points}pt, 16 million rows, on one GPU: GFLOP/s"
      take_turns "${ROUNDS:-1}" on_gpu cusparse spmv
    done
    echo "dslash on 32^4 beside a copy: GB/s"
    take_turns "${ROUNDS:-1}" on_gpu copy double single
    ;;
  *)
    echo "usage: $0 cpu [CORES] | cuda" >&2
    exit 2
    ;;
esac
