"""Pretend hosts on one machine: a network namespace each, joined by a bridge. See scripts/hosts."""

import argparse
import contextlib
import fcntl
import os
import select
import shlex
import struct
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from pathlib import Path

SUBNET = "10.77.0"
MTU = 65000  # Large frames keep the relay from taking much of a core.

# See the kernel's Documentation/networking/tuntap.rst.
TUNSETIFF, IFF_TAP, IFF_NO_PI = 0x400454CA, 0x0002, 0x1000

# Stands in for ssh. Each host has its own name and /dev/shm, and a core if there are enough.
AGENT = """#!/bin/sh
host=$1
shift
exec nsenter --net="{folder}/$host" taskset -c "$(cat "{folder}/$host.cores")" \\
  unshare --uts --mount sh -c "hostname $host && mount -t tmpfs none /dev/shm && $*"
"""


def run(command: str) -> None:
    subprocess.run(command, shell=True, check=True)


def open_tap(name: str) -> int:
    tap = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(tap, TUNSETIFF, struct.pack("16sH22x", name.encode(), IFF_TAP | IFF_NO_PI))
    return tap


def relay(first: int, second: int, delay: float) -> None:
    """Passes each frame from one tap to the other, so many seconds later."""
    os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), -20)
    queue: deque[tuple[float, int, bytes]] = deque()
    with contextlib.suppress(OSError):  # which comes at the end, when the taps go
        while True:
            timeout = max(queue[0][0] - time.monotonic(), 0) if queue else None
            for tap in select.select([first, second], [], [], timeout)[0]:
                queue.append(
                    (time.monotonic() + delay, first + second - tap, os.read(tap, 2 * MTU))
                )
            while queue and queue[0][0] <= time.monotonic():
                os.write(*queue.popleft()[1:])


def add_host(folder: Path, number: int, cores: list[int], delay: float) -> None:
    host, inner, outer = folder / f"host{number}", f"eth{number}", f"port{number}"
    host.touch()
    host.with_suffix(".cores").write_text(",".join(map(str, cores)))
    run(f"unshare --net={host} true")
    taps = [open_tap(inner), open_tap(outer)] if delay else []
    if not taps:
        run(f"ip link add name {inner} type veth peer name {outer}")
    run(f"ip link set dev {outer} mtu {MTU} master switch up && ip link set {inner} netns {host}")
    run(
        f"nsenter --net={host} sh -c 'ip link set lo up && ip link set dev {inner} mtu {MTU} up && "
        f"ip address add {SUBNET}.{number}/24 dev {inner} && cd /proc/sys/net/ipv4 && "
        "echo 0 >tcp_slow_start_after_idle && echo 4096 4000000 16000000 | tee tcp_rmem >tcp_wmem'"
    )
    if taps:
        threading.Thread(target=relay, args=(*taps, delay), daemon=True).start()


def mpi_settings(folder: Path) -> dict[str, str]:
    settings = {
        "orte_default_hostfile": folder / "hosts",
        "plm_rsh_agent": folder / "agent",
        "plm_rsh_no_tree_spawn": 1,
        "rmaps_base_mapping_policy": "node",
        "hwloc_base_binding_policy": "none",
        "pml": "ob1",
        "btl": "self,vader,tcp",
        "btl_tcp_if_include": f"{SUBNET}.0/24",
        "oob_tcp_if_include": f"{SUBNET}.0/24",
        "mpi_yield_when_idle": 1,
    }
    as_root = dict.fromkeys(("OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"), "1")
    return as_root | {f"OMPI_MCA_{key}": str(value) for key, value in settings.items()}


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/hosts")
    parser.add_argument("--hosts", type=int, default=3, choices=range(2, 65), metavar="N")
    parser.add_argument("--delay", type=float, default=0, metavar="MS")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    if not arguments.command or not arguments.delay >= 0:
        parser.error("give a command, and a delay of 0 or more")
    count, cores = arguments.hosts, sorted(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(f"mount -t tmpfs none {folder} && ip link add name switch up type bridge")
        for number in range(1, count + 1):
            own = cores[number - 1 :: count] if count <= len(cores) else cores
            add_host(folder, number, own, arguments.delay / 1000 if number == count else 0)
        (folder / "hosts").write_text("".join(f"host{n + 1} slots=256\n" for n in range(count)))
        (folder / "agent").write_text(AGENT.format(folder=folder))
        (folder / "agent").chmod(0o755)
        command = [str(folder / "agent"), "host1", shlex.join(arguments.command)]
        status = subprocess.run(command, env=os.environ | mpi_settings(folder)).returncode
        run(f"umount --lazy {folder}")
    return status


if __name__ == "__main__":
    sys.exit(main())
