#!/usr/bin/env bash
# Writes OUT/JAR/ with the licence texts of each jar: those inside it, and those from licenses/ that
# it lacks. Fails for a jar that would have none.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$root/scripts/toolchain.sh"
(($# > 1)) || die "usage: scripts/licenses.sh OUT JAR..."
find_jdk

lacking() {
  case $1 in
    EvalEx-* | error_prone_annotations-* | gson-* | hppc-* | jspecify-* | picocli-*) echo Apache-2.0 ;;
    tomlj-*) echo Apache-2.0 ANTLR ;;
    jcuda-*) echo JCuda ;;
    jcusparse-*) echo JCusparse ;;
    jfreechart-*) echo LGPL-2.1 ;;
    cdm-*) echo netCDF-Java ;;
    xz-*) echo 0BSD ;;
    mpi) echo Open-MPI Apache-2.0 ;;
  esac
}

out=$1
shift
for jar in "$@"; do
  name=$(basename "$jar" .jar)
  jar=$(readlink -f "$jar")
  mkdir -p "$out/$name"
  mapfile -t inside < <("$JAVA_HOME/bin/jar" --list --file "$jar" |
    grep -iE '(^|/)([^/]*(licen[sc]e|notice)[^/.]*(\.txt|\.md)?|AL2\.0|LGPL2\.1)$')
  if ((${#inside[@]})); then (cd "$out/$name" && "$JAVA_HOME/bin/jar" --extract --file "$jar" "${inside[@]}"); fi
  for text in $(lacking "$name"); do cp "$root/licenses/$text.txt" "$out/$name/"; done
  [[ -n $(find "$out/$name" -type f) ]] ||
    die "$name.jar has no licence text. Put its text in licenses/, and name it in scripts/licenses.sh."
done
