# Sourced by the benchmarks. Contenders take turns, so that a drifting machine slows all alike.
shopt -s inherit_errexit
export LC_ALL=C

# Prints the first group of a sed pattern from standard input, and fails if there is none.
figure() { sed -n "s/$1/\1/p" | grep .; }

median() {
  printf '%s\n' "$@" | sort -g | awk '{ x[NR] = $1 } END { print (x[int((NR + 1) / 2)] + x[int(NR / 2) + 1]) / 2 }'
}

# Usage: take_turns ROUNDS COMMAND YARDSTICK OTHER...
# "COMMAND NAME" prints a contender's rate. Each is shown with its rate over the yardstick's in the
# same round.
take_turns() {
  local rounds=$1 command=$2 names=("${@:3}") round name rate yardstick
  local -A rates ratios
  ((rounds > 0)) || return 0
  for ((round = 0; round < rounds; round++)); do
    yardstick=
    for name in "${names[@]}"; do
      rate=$("$command" "$name")
      yardstick=${yardstick:-$rate}
      rates[$name]+=" $rate"
      ratios[$name]+=" $(awk "BEGIN { printf \"%.2f\", $rate / $yardstick }")"
    done
  done
  for name in "${names[@]}"; do
    # shellcheck disable=SC2086 # The lists are split on purpose.
    printf '  %-14s median %9.2f of%s; over %s %.2f of%s\n' "$name" "$(median ${rates[$name]})" \
      "${rates[$name]}" "${names[0]}" "$(median ${ratios[$name]})" "${ratios[$name]}"
  done
}
