#!/usr/bin/env bash
# Makes N test hosts on this machine, runs a command on a login host that can reach them, and removes them.
#
#   hosts.sh [OPTION]... SLOTS COMMAND...
#
#   hosts.sh 2,1 mpirun -np 3 ./rankine -p 1 -dim 2 -rs 3 -ms 5      # Open MPI: 2 ranks on node1, 1 on node2
#   hosts.sh 1,1,1 $MPICH/bin/mpiexec -n 3 ./rankine -p 1 -ms 5      # MPICH (Hydra)
#   hosts.sh 1,1 bash script.sh                                      # several jobs on the same hosts
#
# SLOTS lists the ranks of each host: node1, node2, ... The environment tells both launchers the hosts and
# the launch agent, so the command needs no flags for that. Each host has its own network, host name,
# process numbers, IPC, /tmp and /dev/shm. As under ssh, a remote process starts in $HOME with a bare
# environment. The only network is a bridge inside the login host's namespace, with no route out of it.
#
#   -s DIR        keep DIR, which is under /tmp, on all hosts (the working folder always is)
#   -r DIR        make DIR read-only on all hosts
#   -p HOST:DIR   give HOST (or "all") an empty DIR of its own, in place of the shared one
#   -t SECONDS    end the command after so long (120); the exit status is then 124
#
# The command may call:  on HOST COMMAND...   link HOST up|down   crash HOST   (crash ends every process of HOST)
# Remote processes preload $HOSTS_NAP, which makes idle ranks sleep; list it too if you set LD_PRELOAD. Timings mean nothing.
# Needs root, iproute2 and util-linux; where hosts cannot be made, the exit status is 77.
# Every namespace dies with its first process, so nothing is left behind.
set -euo pipefail

shared=("$PWD") read_only=() private=() seconds=120
while getopts +s:r:p:t: option; do
  case $option in
    s) shared+=("$(realpath "$OPTARG")") ;;
    r) read_only+=("$(realpath "$OPTARG")") ;;
    p) private+=("$OPTARG") ;;
    t) seconds=$OPTARG ;;
    *) exit 2 ;;
  esac
done 2>&1
shift $((OPTIND - 1))
[[ $# -ge 2 && $1 =~ ^[1-9][0-9]*(,[1-9][0-9]*)*$ ]] || { sed -n '2,/^set /s/^# \?//p' "$0" >&2 && exit 2; }
IFS=, read -r -a slots <<<"$1"
shift

PATH=$PATH:/usr/sbin:/sbin
obstacle=$(unshare --net --uts --ipc --mount --pid --mount-proc --fork \
  sh -c 'ip link add one type bridge && ip link add two type veth && mount -t tmpfs shm /dev/shm' 2>&1) ||
  { echo "hosts.sh: cannot make hosts here: $obstacle" >&2 && exit 77; }

net=10.77.0
state=$(mktemp -d /var/tmp/hosts.XXXXXX)
keepers=()
finish() {
  ((${#keepers[@]} == 0)) || kill -KILL "${keepers[@]}" 2>/dev/null || true
  rm -rf "$state"
}
trap finish EXIT
trap 'exit 130' INT TERM

# The keeper's only child is the host's first process.
start() {
  local host=$1 keeper first=
  unshare --net --uts --ipc --mount --pid --mount-proc --kill-child \
    bash -c ": >$state/$host.up; while :; do sleep 3600 & wait; done" </dev/null &>/dev/null &
  keeper=$! && keepers+=("$keeper") && disown
  for _ in {1..200}; do [[ -e $state/$host.up ]] && break || sleep 0.05; done
  read -r first _ <"/proc/$keeper/task/$keeper/children" || true
  [[ -n $first ]] || { echo "hosts.sh: $host did not start" >&2 && exit 1; }
  echo "$first" >"$state/$host.pid"
}
inside() { nsenter -t "$(<"$state/$1.pid")" -n -u -i -m -p -- "${@:2}"; }

furnish() {
  local host=$1 folder entry i=0
  inside "$host" hostname "$host"
  inside "$host" ip link set lo up
  inside "$host" mount --bind "$state/hosts" /etc/hosts
  inside "$host" mount -t tmpfs shm /dev/shm
  mkdir -m 1777 "$state/$host.tmp"
  for folder in "${shared[@]}"; do
    [[ $folder == /tmp/* ]] || continue
    mkdir -p "$state/$host.tmp/${folder#/tmp/}"
    inside "$host" mount --bind "$folder" "$state/$host.tmp/${folder#/tmp/}"
  done
  inside "$host" mount --rbind "$state/$host.tmp" /tmp
  for folder in "${read_only[@]}"; do inside "$host" mount --bind -o ro "$folder" "$folder"; done
  for entry in "${private[@]}"; do
    if [[ ${entry%%:*} == "$host" || (${entry%%:*} == all && $host != login) ]]; then
      inside "$host" mount -t tmpfs private "${entry#*:}"
    fi
  done
}

printf '127.0.0.1 localhost\n%s.254 login\n' $net >"$state/hosts"
for i in "${!slots[@]}"; do
  echo "$net.$((i + 1)) node$((i + 1))" >>"$state/hosts"
  echo "node$((i + 1)) slots=${slots[i]}" >>"$state/openmpi.hosts"
  echo "node$((i + 1)):${slots[i]}" >>"$state/mpich.hosts"
done

# The login host shares this machine's process numbers, so that it can enter the others.
unshare --net --uts --ipc --mount sleep infinity </dev/null &>/dev/null &
keepers+=($!) && disown && echo $! >"$state/login.pid"
until [[ $(</proc/$!/comm) == sleep ]]; do sleep 0.02; done
furnish login
inside login ip link add eth0 type bridge
inside login ip addr add $net.254/24 dev eth0
inside login ip link set eth0 up
for i in "${!slots[@]}"; do
  host=node$((i + 1))
  start "$host"
  furnish "$host"
  inside login ip link add "$host" type veth peer name eth0 netns "$(<"$state/$host.pid")"
  inside login ip link set "$host" master eth0 up
  inside "$host" ip addr add "$net.$((i + 1))/24" dev eth0
  inside "$host" ip link set eth0 up
done

# A waiting rank polls its sockets. On busy cores each message would then cost a time slice, so an empty poll naps.
nap=
cc -x c -shared -fPIC -o "$state/nap.so" - 2>/dev/null <<'C' && nap=$state/nap.so
#define _GNU_SOURCE
#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>
int sched_yield(void) { return usleep(100); }
int epoll_wait(int set, struct epoll_event *events, int most, int wait) {
  int ready = epoll_pwait(set, events, most, wait, 0);
  if (!ready && !wait) usleep(100);
  return ready;
}
C

mkdir "$state/bin"
cat >"$state/bin/on" <<AGENT
#!/bin/bash
while [[ \$1 == -* ]]; do shift; done
exec nsenter -t "\$(<"$state/\$1.pid")" -n -u -i -m -p --wdns="$HOME" -- \\
  env -i HOME="$HOME" PATH="$PATH" LANG=C.UTF-8 LD_PRELOAD="$nap" /bin/bash -c "\${*:2}"
AGENT
printf '#!/bin/bash\nexec ip link set "$1" "$2"\n' >"$state/bin/link"
printf '#!/bin/bash\nkill -KILL "$(<"%s/$1.pid")"\n' "$state" >"$state/bin/crash"
chmod +x "$state"/bin/*

export PATH=$state/bin:$PATH HOSTS_NAP=$nap
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_plm_rsh_agent=$state/bin/on OMPI_MCA_plm_rsh_no_tree_spawn=1 OMPI_MCA_orte_default_hostfile=$state/openmpi.hosts
export PRTE_MCA_plm_ssh_agent=$state/bin/on PRTE_MCA_plm_ssh_no_tree_spawn=1 PRTE_MCA_prte_default_hostfile=$state/openmpi.hosts
# All hosts see the same cores: binding would put every host's first rank on core 0, and spinning would starve the others.
export OMPI_MCA_hwloc_base_binding_policy=${OMPI_MCA_hwloc_base_binding_policy:-none} OMPI_MCA_mpi_yield_when_idle=1
export HYDRA_LAUNCHER=ssh HYDRA_LAUNCHER_EXEC=$state/bin/on HYDRA_HOST_FILE=$state/mpich.hosts
# UCX tells hosts apart by the kernel's boot id, which these share, and would then try shared memory.
export UCX_TLS=${UCX_TLS:-tcp,self}

nsenter -t "$(<"$state/login.pid")" -n -u -i -m --wdns="$PWD" -- timeout -k 5 "$seconds" "$@"
