"""A point's job: starting it, and finding out how far it has come.

Its folder holds all there is to know: `job.id` once it has been started, and `status` at its end.
"""

import os
import shutil
import socket
import subprocess
from dataclasses import dataclass
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import read_json, write_whole
from ridgepoint.programs import complaint
from ridgepoint.studies.lock import is_fresh
from ridgepoint.studies.queue import LISTER, Queue, ask, read_queue
from ridgepoint.studies.script import SUBMIT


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
    """As a local study is, to someone on another login node."""
    lock = folder / "run/.ridgepoint.lock"
    return is_fresh(lock) and content(lock).split()[:1] != [socket.gethostname()]


def finished_state(folder: Path) -> State:
    """A launcher that does not match the MPI library starts so many runs of one rank."""
    try:
        record = read_json(folder / "run/run.json")
        layout = f"{record['ranks'].integer()}x{record['threads'].integer()}"
        has_worked = record["fom"]["value"].number(0) > 0 or not record["restarted"].flag()
    except InputError as error:
        return State("failed", str(error))
    if not has_worked:
        return State("failed", "its last job found no work left, so it has no speed; run it again")
    if f"_{layout}_" in folder.name:
        return State("done")
    return State(
        "failed",
        f"it ran as {layout} (ranks x threads), which is not the layout asked for; check that the "
        "site file's launcher belongs to the miniapps' MPI library",
    )


def recorded_state(folder: Path) -> State:
    """From the files alone."""
    status = content(folder / "status")
    if not status:
        return State("unfinished" if (folder / "job.id").exists() else "new")
    if status == "0" and (folder / "run/run.json").exists():
        return finished_state(folder)
    if status == "75":
        return State("stopped", "it wrote a checkpoint, from which 'study run' will continue")
    reason = (
        complaint(content(folder / "run.log")) if status != "0" else "the run wrote no run.json"
    )
    if "in use by another job" in reason:
        reason = (
            f"{reason.partition(';')[0]}; the launcher may not belong to the miniapps' MPI library"
        )
    if "--overwrite" in reason:
        reason = f"{reason.partition(';')[0]}; delete {folder / 'run'} to start again"
    return State("failed", f"exit status {status}: {reason} (see the point's run.log)")


def states(scheduler: str, folders: list[Path]) -> list[State]:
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
            state = State("stopped", "it was interrupted; 'study run' will start it again")
        found.append(state)
    return found


def start(scheduler: str, folder: Path) -> None:
    """A local job is waited for."""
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
            process.wait()
        except KeyboardInterrupt:
            (folder / "interrupted").touch()
            raise
