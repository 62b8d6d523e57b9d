#!/bin/bash
# Tries pqbench on an emulated Arm machine: Debian's arm64 kernel, QEMU's PMU, and no network.
#
#   scripts/arm_machine.sh DIR [STEP...]
#
# The steps are `measure`, `study` and `tests`, all by default; anything else is a shell command.
# DIR keeps the machine's system for the next time, and a log of each step. The machine has no disk,
# so the times that it takes, which mean nothing, are gone when it stops.
# Needs Debian 12 with qemu-system-arm and cpio, `make setup`, and 6 GB of memory.
set -euo pipefail

PYTHON=3.11 PLATFORM=aarch64-manylinux_2_36
PACKAGES=(linux-image-arm64 base-files bash dash coreutils findutils grep sed mawk tar mount libc-bin
    busybox git make gcc libc6-dev libssl-dev python3-venv)
CHECKOUT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

declare -A STEPS=(
    [measure]='pqbench measure o3 neon --op ntt --op encaps --processes 5 --json | tee /tmp/out &&
        grep -q "\"cycles_source\": \"counter\"" /tmp/out &&
        pytest -q -rs tests/experiments/test_counters.py -k "real_pmu or kernel_counts"'
    [study]='snakemake --cores 1 --config profile=quick processes=5 rounds=4 variants=o3,neon,neon-twin \
        operations=ntt,encaps'
    [tests]='make --old-file=setup test-quick'
)

fail() {
    echo "Error: $1" >&2
    exit 2
}

# Only unpacks the packages: their scripts would need an Arm CPU, and `start` does what matters.
make_system() {
    local root=$folder/system apt=$folder/apt package
    local options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::Cache="$apt"
        -o Dir::State="$apt" -o Dir::State::status="$apt/status" -o APT::Sandbox::User="$(id -un)")
    rm -rf "$root" && mkdir -p "$root" "$apt"/{lists,archives}/partial && touch "$apt/status"
    apt-get "${options[@]}" update
    apt-get "${options[@]}" install --yes --download-only --no-install-recommends "${PACKAGES[@]}"
    for package in "$apt"/archives/*.deb; do
        dpkg-deb --extract "$package" "$root"
    done
    mv "$root"/boot/vmlinuz-* "$folder/kernel"
    rm -rf "$root"/{boot,lib/modules,usr/lib/modules,usr/share/{doc,locale,man},var/cache/apt}
    pack "$root" "$folder/system.cpio"
    rm -rf "$root" "$apt"
}

# The work tree as it stands, with the Arm wheels of its locked dependencies.
make_project() {
    local root=$folder/project uv
    local copy=$root/pqbench
    uv=$(command -v uv || echo "$CHECKOUT/.tools/bin/uv")
    rm -rf "$root" && mkdir -p "$copy"
    (cd "$CHECKOUT" && git ls-files -z --cached --others --exclude-standard |
        cpio --quiet --null --pass-through --make-directories "$copy")
    "$uv" venv --quiet --relocatable --python "$PYTHON" "$copy/.venv"
    "$uv" sync --quiet --frozen --project "$copy" --python "$PYTHON" --python-platform "$PLATFORM" \
        --compile-bytecode --link-mode copy
    "$copy/.venv/bin/python" -m compileall -q "$copy/pqbench"
    echo /pqbench | tee "$copy"/.venv/lib/*/site-packages/*pqbench*.pth >/dev/null
    ln -sf /usr/bin/python3 "$copy/.venv/bin/python"
    printf 'home = /usr/bin\ninclude-system-site-packages = false\n' >"$copy/.venv/pyvenv.cfg"
    # It holds for any Linux, and spares the emulator many minutes.
    [[ ! -d $CHECKOUT/.mypy_cache ]] || cp -a "$CHECKOUT/.mypy_cache" "$copy"
    { echo '#!/bin/bash' && declare -f start && echo start; } >"$root/init"
    chmod +x "$root/init"
    pack "$root" "$folder/project.cpio"
    rm -rf "$root"
}

pack() {
    (cd "$1" && find . -print0 | cpio --quiet --null --owner=0:0 --create --format=newc) >"$2.new"
    mv "$2.new" "$2"
}

# The machine's first process.
start() {
    export PATH=/pqbench/.venv/bin:/usr/bin:/bin:/usr/sbin:/sbin HOME=/root LANG=C.UTF-8
    export _PQBENCH_ALLOW_EMULATOR=1
    mkdir -p /proc /sys /dev /tmp /root
    mount -t proc proc /proc && mount -t sysfs sysfs /sys && mount -t devtmpfs dev /dev
    mkdir -p /dev/shm && ln -s /proc/self/fd /dev/fd
    echo 'root:x:0:0::/root:/bin/bash' >/etc/passwd
    ln -s gcc /usr/bin/cc && ln -s mawk /usr/bin/awk && ldconfig
    busybox ip link set lo up
    busybox sysctl -q -w kernel.perf_user_access=1 kernel.perf_event_paranoid=2
    python3 -m compileall -q /usr/lib/python3.*/{*.py,asyncio,collections,email,encodings,importlib,json,logging,re}
    cd /pqbench && uname -srm
    bash -o pipefail /step </dev/null 2>&1 | cat
    echo "The step ended with status ${PIPESTATUS[0]}."
    busybox poweroff -f
}

run() {
    local command=${STEPS[$1]:-$1} log=$folder/${STEPS[$1]:+$1.}log clock=()
    # One instruction a nanosecond. It is slower, but only then does the PMU count instructions,
    # and is its cycle counter quick enough to read for pqbench to choose it.
    [[ -n ${STEPS[$1]:-} && $1 != measure ]] || clock=(-icount shift=0)
    mkdir -p "$folder/step" && echo "$command" >"$folder/step/step"
    pack "$folder/step" "$folder/step.cpio"
    cat "$folder"/{system,project,step}.cpio >"$folder/memory.cpio"
    qemu-system-aarch64 -machine virt -cpu max,pmu=on,sve=off,pauth-impdef=on "${clock[@]}" \
        -m 6G -nic none -display none -monitor none -serial stdio -no-reboot \
        -kernel "$folder/kernel" -initrd "$folder/memory.cpio" \
        -append 'console=ttyAMA0 quiet panic=-1 mitigations=off' </dev/null | tee "$log"
    grep -q '^The step ended with status 0\.' "$log" || fail "The step failed. See $log."
}

[[ $# -ge 1 && $1 != -* ]] || fail "Give a folder for the machine: $0 DIR [STEP...]"
for program in qemu-system-aarch64 cpio; do
    command -v "$program" >/dev/null || fail "$program was not found. On Debian:
  apt-get install --no-install-recommends qemu-system-arm cpio"
done
mkdir -p "$1" || fail "$1 cannot be made. Give another folder."
folder=$(realpath "$1") && shift
[[ $# -ge 1 ]] || set -- measure study tests

[[ -f $folder/system.cpio ]] || make_system
make_project
for step; do
    run "$step"
done
