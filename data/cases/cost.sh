#!/usr/bin/env bash
# The least time of 60 steps in 3 runs under the limited viscosity, a symmetry and a formula, each beside its plain twin.
# From the project's root: data/cases/cost.sh LEVELS_2D LEVELS_3D [FLAGS], as in `cost.sh 5 2 --threads 1`.
set -euo pipefail
levels=([2]=$1 [3]=$2)
flags=("${@:3}")
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

cube='s/\[0, 0\]/[0, 0, 0]/; s/\[1, 1\]/[1, 1, 1]/; s/\[2, 2\]/[2, 2, 2]/; s/y)"\]/y)", "0.1 * sin(pi * z)"]/; s/y^2/y^2 + z^2/'
declare -A edits=(
  [standard]='s/"limited"/"standard"/'
  [limited]=''
  [axisymmetric]='s/"planar"/"axisymmetric"/'
  [formula]='s/"stiffened_gas"/"formula"/; s/^gamma.*/pressure = "(1.4 - 1) * rho * e - 1.4 * 0.1"/; /^p_inf/d'
)
for dimension in 2 3; do
  for variant in standard limited axisymmetric formula; do
    [[ $dimension$variant != 3axisymmetric ]] || continue
    sed "${edits[$variant]}; $([[ $dimension == 2 ]] || echo "$cube")" data/cases/cost.toml >"$folder/case.toml"
    best=$(for _ in 1 2 3; do
      ${RANKINE:-./rankine} --case "$folder/case.toml" -rs "${levels[$dimension]}" -ms 59 -vs 1000 \
        --warmup 30 "${flags[@]}" | sed -n 's/^Major kernels total time.*: //p'
    done | sort -g | sed -n 1p)
    echo "${dimension}D $variant: $best s"
  done
done
