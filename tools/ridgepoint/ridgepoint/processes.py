"""Runs code that may never end, or print without end."""

import contextlib
import os
import re
import selectors
import signal
import subprocess
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

KEPT_BYTES = 1 << 16


@dataclass(frozen=True)
class Ending:
    status: int | None  # none if the time ran out; negative for a signal
    output: str  # its start and its end


def processor() -> str:
    """The name of the one that processes run on here."""
    found = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1].strip() if found else ""


def usable_cores() -> int:
    """Those that this process may run on, without counting hardware threads twice."""
    lists = (
        Path(f"/sys/devices/system/cpu/cpu{number}/topology/thread_siblings_list")
        for number in os.sched_getaffinity(0)
    )
    return len({file.read_text() if file.exists() else file for file in lists})


def stop_session(session: int) -> None:
    """MPI's launchers give each rank a process group of its own."""
    for entry in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            if os.getsid(int(entry)) == session:
                os.kill(int(entry), signal.SIGKILL)


def run_for(
    seconds: float,
    command: Sequence[object],
    folder: Path,
    environment: Mapping[str, str] | None = None,
    cores: Collection[int] = (),
) -> Ending:
    deadline = time.monotonic() + seconds
    head = tail = b""
    process = subprocess.Popen(
        list(map(str, command)),
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        preexec_fn=(lambda: os.sched_setaffinity(0, cores)) if cores else None,
    )
    with process, selectors.DefaultSelector() as selector:
        assert process.stdout
        selector.register(process.stdout, selectors.EVENT_READ)
        try:
            while (left := deadline - time.monotonic()) > 0 and selector.select(left):
                if not (data := os.read(process.stdout.fileno(), KEPT_BYTES)):
                    break
                if len(head) < KEPT_BYTES:
                    head += data
                else:
                    tail = (tail + data)[-KEPT_BYTES:]
            status: int | None = process.wait(max(deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            status = None
        finally:
            stop_session(process.pid)
    return Ending(status, (head + tail).decode(errors="replace"))
