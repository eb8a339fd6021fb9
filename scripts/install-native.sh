#!/usr/bin/env bash
# Installs the native libraries, and builds mpi.jar, on Debian and Ubuntu. Does nothing for a part
# that is already there. On a cluster, name the site's own instead (docs/guide/clusters.md).
# With --tests it also installs what only the tests use: a second MPI, and the tools of hosts.sh.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$root/scripts/toolchain.sh"
jar=$rankine_cache/mpi.jar

has_library() { PATH=$PATH:/sbin:/usr/sbin ldconfig -p | grep "$1" >/dev/null; }

install_packages() {
  local missing=() as_root=()
  command -v mpirun >/dev/null || missing+=(openmpi-bin)
  [[ -n ${RANKINE_MPI_LIB:-} ]] || has_library 'libmpi_java\.so ' || missing+=(libopenmpi-dev)
  [[ -n ${RANKINE_METIS:-} ]] || has_library 'libmetis\.so' || missing+=(libmetis5)
  has_library 'libHYPRE' || missing+=(libhypre-dev)
  has_library 'libopenblas\.so' || missing+=(libopenblas0-pthread)
  has_library 'libscalapack' || missing+=(libscalapack-openmpi-dev)
  /usr/bin/python3 -c 'import importlib.util as u; exit(not u.find_spec("vtk"))' 2>/dev/null || missing+=(python3-vtk9)
  /usr/bin/python3 -c 'import importlib.util as u; exit(not u.find_spec("meshio"))' 2>/dev/null || missing+=(python3-meshio)
  command -v xz >/dev/null || missing+=(xz-utils)
  if (($#)); then
    PATH=$PATH:/sbin:/usr/sbin command -v ip >/dev/null || missing+=(iproute2)
    command -v cc >/dev/null || missing+=(gcc libc6-dev)
  fi
  ((${#missing[@]})) || return 0
  command -v apt-get >/dev/null ||
    die "install the equivalents of Debian's ${missing[*]}, or name your own (docs/guide/clusters.md)"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "run as root: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq || say "some package lists did not update"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >/dev/null
}

# The distribution ships the bindings' native half only; the Java half is in its source package.
# A private source list fetches that without changing any file of the system.
build_mpi_jar() {
  [[ -n ${RANKINE_MPI_JAR:-} || -f $jar ]] && return 0
  find_jdk
  say "building $jar"
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  mkdir -p "$work/lists/partial" "$work/parts" "$work/classes" "$rankine_cache"
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' |
    grep -E " $(. /etc/os-release && echo "$VERSION_CODENAME") (main|universe)$" | sort -u |
    sed 's/^/deb-src /' >"$work/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/parts"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o APT::Sandbox::User="$(id -un)")
  "${apt[@]}" update || say "some source lists did not update"
  (cd "$work" && "${apt[@]}" source --download-only openmpi >/dev/null) ||
    die "could not fetch Open MPI's source; set RANKINE_MPI_JAR to an mpi.jar of your Open MPI"
  tar -xf "$work"/openmpi_*.orig.tar.* -C "$work" --wildcards '*/ompi/mpi/java/java/*.java'
  "$JAVA_HOME/bin/javac" -nowarn -d "$work/classes" "$work"/*/ompi/mpi/java/java/*.java 2>"$work/javac.log" ||
    die "the bindings did not compile: $(cat "$work/javac.log")"
  "$JAVA_HOME/bin/jar" --create --file "$jar.$$" -C "$work/classes" .
  mv "$jar.$$" "$jar"
}

# conda-forge's MPICH has the standard ABI too, and in a folder of its own it leaves the system's
# mpirun alone.
install_mpich() {
  if ! conda_program >/dev/null; then
    say "the tests under MPICH will be skipped: they need micromamba, mamba or conda to install it"
    return 0
  fi
  mkdir -p "$rankine_cache"
  with_lock "$rankine_cache/mpich.lock" conda_install "$rankine_cache/mpich" lib/libHYPRE.so 'mpich=5' 'hypre=3.2' ||
    die "could not install MPICH from conda-forge in $rankine_cache/mpich"
}

[[ $# == 0 || $* == --tests ]] || die "usage: scripts/install-native.sh [--tests]"
install_packages "$@"
build_mpi_jar
if (($#)); then install_mpich; fi
