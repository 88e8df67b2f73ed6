"""A job: starting it, and finding out how far it has come.

Its folder holds all there is to know: `job.id` once it has been started, and `status` at its end.
"""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ridgepoint.files import write_whole
from ridgepoint.programs import complaint
from ridgepoint.scheduling.lock import is_fresh
from ridgepoint.scheduling.queue import LISTER, Queue, ask, read_queue
from ridgepoint.scheduling.script import SUBMIT

POLL_SECONDS = 1, 30


@dataclass(frozen=True)
class State:
    name: str  # new, active, done, stopped, failed; or unfinished, if no scheduler was asked
    reason: str = ""


def content(file: Path) -> str:
    try:
        return file.read_text(errors="replace").strip()
    except FileNotFoundError:
        return ""


def is_running_here(process: str, folder: Path) -> bool:
    place = Path("/proc", process)
    try:
        return b"job.sh" in (place / "cmdline").read_bytes() and (
            os.fsencode(folder / "job.sh") in (place / "cmdline").read_bytes()
            or (place / "cwd").samefile(folder)
        )
    except OSError:
        return False


def is_running_elsewhere(folder: Path) -> bool:
    """As a local job is, to someone on another login node."""
    return any(
        is_fresh(lock) and content(lock).split()[:1] != [socket.gethostname()]
        for lock in folder.rglob(".ridgepoint.lock")
    )


def unended_state(folder: Path) -> State:
    return State("unfinished" if (folder / "job.id").exists() else "new")


def states(
    scheduler: str, folders: list[Path], recorded_state: Callable[[Path], State]
) -> list[State]:
    """A job may end or hand over while the scheduler is asked, so its files are read twice."""
    before = {folder / "job.id": content(folder / "job.id") for folder in folders}
    recorded = {recorded_state(folder).name for folder in folders} - {"done"}
    queue = Queue({})
    if (
        scheduler != "local"
        and recorded
        and ("unfinished" in recorded or shutil.which(LISTER[scheduler]))
    ):
        queue = read_queue(scheduler, before)
    found = []
    for folder, job in zip(folders, before.values(), strict=True):
        alive = (
            job
            if scheduler == "local" and is_running_here(job, folder)
            else queue.find(job, folder)
        )
        state = recorded_state(folder)
        if alive and state.name != "done":  # a requeued job may have left a status
            state = State("active", f"job {alive}")
        elif state.name == "unfinished" and (
            content(folder / "job.id") != job or is_running_elsewhere(folder)
        ):
            state = State("active", f"job {job}")
        elif state.name == "unfinished":
            log = content(folder / "job.log") or content(folder / "run.log")
            state = State(
                "failed", f"job {job} ended without recording an exit status: {complaint(log)}"
            )
        if state.name == "failed" and (folder / "interrupted").exists():
            state = State("stopped", "it was interrupted; the next 'run' will start it again")
        found.append(state)
    return found


def wait(is_active: Callable[[], bool]) -> None:
    """It asks ever less often, to spare the scheduler."""
    pause: float = POLL_SECONDS[0]
    while is_active():
        time.sleep(pause := min(1.1 * pause, POLL_SECONDS[1]))


def start(scheduler: str, folder: Path, meanwhile: Callable[[], None] = lambda: None) -> None:
    """A local job is waited for, with a call of `meanwhile` every second."""
    for name in ("status", "job.id", "interrupted"):
        (folder / name).unlink(missing_ok=True)
    if (folder / "run.log").exists():
        (folder / "run.log").replace(folder / "run.log.old")
    if scheduler != "local":
        job = ask([*SUBMIT[scheduler], "job.sh"], folder)
        if not (folder / "job.id").exists():  # or it has been quick, and has handed over already
            write_whole(folder / "job.id", job.encode())
        return
    command: list[str | Path] = ["bash", folder / "job.sh"]
    with (
        (folder / "job.log").open("w") as log,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as process,
    ):
        try:
            write_whole(folder / "job.id", f"{process.pid}\n".encode())
            while process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(1)
                meanwhile()
        except KeyboardInterrupt:
            (folder / "interrupted").touch()
            raise
