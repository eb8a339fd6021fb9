#!/usr/bin/env bash
# The sparse core beside its yardsticks. Usage: scripts/bench-sparse.sh cpu [CORES] | cuda
set -euo pipefail
cd "$(dirname "$0")/.."

show() {
  printf '%-24s' "$1"
  "${@:2}" | grep -E '^(Time per|Rate|Check)' | paste -s -d ' '
}

case "${1:-}" in
  cpu)
    cores=${2:-2}
    for stencil in 27pt 7pt; do
      spmv=(./rankine spmv --stencil "$stencil" --size 2000000 --check)
      show "$stencil threads" "${spmv[@]}" --threads "$cores"
      show "$stencil ranks" mpirun -np "$cores" "${spmv[@]}" --threads 1
      show "$stencil ranks, HYPRE" mpirun -np "$cores" "${spmv[@]}" --threads 1 --backend hypre
    done
    ;;
  cuda)
    mkdir -p target
    nvcc -O2 -o target/bare-cusparse scripts/bare-cusparse.cu -lcusparse
    for points in 27 7; do
      target/bare-cusparse "$points" 16000000
      show "${points}pt" ./rankine spmv -d cuda --stencil "${points}pt" --size 16000000 --check
    done
    for precision in double single; do
      show "dslash $precision" ./rankine dslash -d cuda --xdim 32 --ydim 32 --zdim 32 --tdim 32 \
        --prec "$precision" --check
    done
    ;;
  *)
    echo "usage: $0 cpu [CORES] | cuda" >&2
    exit 2
    ;;
esac
