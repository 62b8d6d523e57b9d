#!/bin/bash
# Starts a real one-node Slurm, runs the quick study through it to a paper, and stops it.
#
#   scripts/local_slurm.sh DIR [COMMAND...]
#
# DIR gets the results, and a cluster.yaml unless it has one. COMMAND runs in place of the study.
# Needs root, and Debian's slurmctld, slurmd, slurm-client, munge, iproute2 and procps.
#
# It all runs in namespaces of its own. Its network has only a loopback device, so it can neither
# be reached nor reach a real Slurm; and when its first process ends, the kernel ends the rest.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

fail() {
    echo "Error: $1" >&2
    exit 2
}

outside() {
    [[ $# -ge 1 && $1 != -* ]] || fail "Give a folder for the results: $0 DIR [COMMAND...]"
    for program in slurmctld slurmd sbatch munged mungekey unshare ip ss pgrep; do
        command -v "$program" >/dev/null || fail "$program was not found. On Debian:
  apt-get install --no-install-recommends slurmctld slurmd slurm-client munge iproute2 procps"
    done
    [[ $EUID -eq 0 ]] || fail "slurmd needs root. Run this with sudo."
    local apart=(unshare --net --uts --pid --fork --kill-child --mount-proc)
    "${apart[@]}" true || fail "This system allows no namespaces. Use a virtual machine."
    mkdir -p "$1" || fail "$1 cannot be made. Give another folder."

    # Not under $TMPDIR: the path of a socket must be short, and slurm.conf takes no spaces.
    state=$(mktemp -d /tmp/pqbench-slurm.XXXXXX)
    trap finish EXIT
    trap 'exit 130' INT
    trap 'exit 143' TERM HUP
    # In the background, so that a signal is handled at once. Its errors go by descriptor 3, since
    # unshare complains of its own when `finish` kills its child.
    "${apart[@]}" bash "${BASH_SOURCE[0]}" --inside "$state" "$@" <&0 3>&2 2>/dev/null &
    child=$!
    wait "$child"
}

finish() {
    local status=$? first
    trap '' INT TERM HUP
    # unshare returns once the first process of the namespace, and so every other, has ended.
    if first=$(pgrep -P "${child:-$$}" -x bash); then
        kill -KILL "$first" 2>/dev/null || true
    elif [[ -n $(jobs -rp) ]]; then
        kill -KILL "$child" 2>/dev/null || true
    fi
    wait 2>/dev/null
    rm -rf "$state"
    exit "$status"
}

write_slurm_conf() {
    cat <<CONF
ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
PlugStackConfig=/dev/null
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
KillWait=5
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=4000 Features=one,two
PartitionName=first Nodes=localhost Default=YES
PartitionName=second Nodes=localhost
CONF
}

write_cluster_yaml() {
    cat <<YAML
# Two kinds of node, which are both this machine.
cpus: $(nproc)
kinds:
  one: {partition: first, constraint: one}
  two: {partition: second, constraint: two}
YAML
}

await() {
    local what=$1 deadline=$((SECONDS + 60))
    shift
    until "$@"; do
        if ((SECONDS > deadline)); then
            tail -n 10 "$state"/*.log >&2
            fail "$what did not start within a minute. The ends of the logs are above."
        fi
        sleep 0.5
    done
}

node_is_idle() {
    [[ $(sinfo --noheader --partition=first --format=%T 2>/dev/null) == idle ]]
}

inside() {
    [[ $$ -eq 1 ]] || fail "--inside is for this script's own use."
    exec 2>&3 3>&-
    state=$1
    local folder=$2
    shift 2
    hostname localhost
    ip link set lo up
    # With no address but 127.0.0.1, getaddrinfo tells Slurm that there is no IPv4.
    ip address add 127.0.0.2/8 dev lo
    unset "${!SLURM_@}" "${!SBATCH_@}" "${!SRUN_@}"
    export SLURM_CONF=$state/slurm.conf
    write_slurm_conf >"$SLURM_CONF"

    chmod 755 "$state"
    mkdir "$state/controller" "$state/node"
    mungekey --create --keyfile="$state/munge.key"
    munged --foreground --key-file="$state/munge.key" --socket="$state/munge.socket" \
        --pid-file="$state/munged.pid" --seed-file="$state/munged.seed" &>"$state/munged.log" &
    await munged test -S "$state/munge.socket"
    slurmctld -D &>"$state/slurmctld.log" &
    slurmd -D &>"$state/slurmd.log" &
    await Slurm node_is_idle
    echo "Slurm is up, in a network of its own:" >&2
    ss -ltnp >&2

    [[ -e $folder/cluster.yaml ]] || write_cluster_yaml >"$folder/cluster.yaml"
    if [[ $# -eq 0 ]]; then
        local own
        own=$(dirname "${BASH_SOURCE[0]}")/../.venv/bin/python
        [[ -x $own ]] || own=python3
        set -- "$own" -m pqbench cluster --profile quick --dir "$folder"
    fi
    # Not exec: a shell collects the orphans that Slurm leaves, and waits for.
    # A background process is born deaf to Ctrl-C.
    env --default-signal=INT "$@" || exit
}

if [[ ${1:-} == --inside ]]; then
    inside "${@:2}"
else
    outside "$@"
fi
