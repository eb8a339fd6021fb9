#!/usr/bin/env bash
# Times Noh's implosion without gauges and with a hundred fixed ones, past which all zones stream.
# Usage: scripts/gauge-cost.sh DIMENSION [flags of rankine], as in: 3 -rs 3 -ms 200 -d cuda
# TURNS is the number of runs of each (5), and LAUNCHER goes before them, as in "mpirun -np 2".
set -euo pipefail
rankine=${RANKINE:-${BASH_SOURCE[0]%/*}/../rankine}
read -r -a launcher <<<"${LAUNCHER:-}"
dimension=$1
shift
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

# The first values, one for each axis, as a list.
list() { (IFS=, && echo "[${*:1:dimension}]"); }
squares=("x^2" "x^2 + y^2" "x^2 + y^2 + z^2")
radius="max(sqrt(${squares[dimension - 1]}), 1e-30)"
cat >"$folder/without.toml" <<END
version = 1
mesh = { box = { low = $(list 0 0 0), high = $(list 1 1 1), zones = $(list 2 2 2) } }
run = { final_time = 0.6 }
material.gas = { eos = "ideal_gas", gamma = "5/3" }
[[region]]
material = "gas"
density = 1
pressure = 0
velocity = $(list "'-x / $radius'" "'-y / $radius'" "'-z / $radius'")
[[boundary]]
attribute = $(list "'x_low'" "'y_low'" "'z_low'")
type = "slip"
[[boundary]]
attribute = $(list "'x_high'" "'y_high'" "'z_high'")
type = "free"
END
cp "$folder/without.toml" "$folder/with.toml"
for k in {1..100}; do
  printf '[[gauge]]\nname = "g%d"\nposition = %s\n' "$k" \
    "$(list "$((7 * k))e-3" "$((7 * (37 * k % 101)))e-3" "$((7 * (59 * k % 101)))e-3")"
done >>"$folder/with.toml"

# The two take turns, so that a change in the machine's speed meets both.
for ((turn = 0; turn < ${TURNS:-5}; turn++)); do
  for run in without with; do
    "${launcher[@]}" "$rankine" --case "$folder/$run.toml" -k "$folder/run" "$@" |
      awk '/^Major kernels total time/ { kernels = $NF } /^Set-up took/ { print $9, kernels }' >>"$folder/$run.times"
  done
done

# Of an expression in a turn's seconds: the loop and its major kernels without gauges, and with them.
summary() {
  paste "$folder"/with{out,}.times | awk "{ loop0 = \$1; tt0 = \$2; loop = \$3; tt = \$4; print $2 }" | sort -g |
    awk -v name="$1" '{ v[NR] = $1 } END { printf "%s: %.1f (%.1f to %.1f)\n", name, v[int((NR + 1) / 2)], v[1], v[NR] }'
}
echo "The median of the turns, and their range"
summary "The time loop without gauges, s" "loop0"
summary "What the gauges add to it, %" "100 * (loop / loop0 - 1)"
summary "The same with each loop measured by its own major kernels, %" "100 * (loop / tt / (loop0 / tt0) - 1)"
