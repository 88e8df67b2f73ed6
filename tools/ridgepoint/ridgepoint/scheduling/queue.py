"""Asks a scheduler which jobs it still has."""

import getpass
import hashlib
import os
import re
import shutil
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.programs import complaint

LISTER = {"slurm": "squeue", "pbs": "qselect"}

# Slurm's other states include those of held, suspended and requeued jobs, which will run again.
ENDED = (
    *("BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL"),
    *("OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"),
)


def ask(command: list[str], folder: Path | None = None, may_fail: bool = False) -> str:
    if not shutil.which(command[0]):
        raise InputError(
            f"the program {command[0]} is not on PATH; check the key 'scheduler' in the site file"
        )
    # Variables such as SQUEUE_PARTITION would hide jobs.
    variables = {k: v for k, v in os.environ.items() if not k.startswith("SQUEUE_")}
    result = subprocess.run(
        command, cwd=folder, env=variables, stdin=subprocess.DEVNULL, capture_output=True
    )
    if result.returncode and not may_fail:
        raise InputError(f"{command[0]} failed: {complaint(os.fsdecode(result.stderr))}")
    return os.fsdecode(result.stdout)


def job_number(text: str) -> str:
    """Without the name of a cluster or a server."""
    return re.split(r"[.;]", text)[0]


def tag_of(folder: Path) -> str:
    """Ends the name of a folder's PBS job."""
    return hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:8]


@dataclass(frozen=True)
class Queue:
    folders: dict[str, str]  # that the jobs work in, or their tags, by the jobs' numbers

    def find(self, job: str, folder: Path) -> str:
        """The job of a folder, if it has one. The folder shows one whose number was not kept."""
        if job_number(job) in self.folders:
            return job
        places = str(folder.resolve()), tag_of(folder)
        return next((number for number, there in self.folders.items() if there in places), "")


def read_queue(scheduler: str, jobs: dict[Path, str]) -> Queue:
    """`jobs` has the contents of each job.id. A colleague may have submitted some of them."""
    owners = {getpass.getuser()}
    for file in jobs:
        with suppress(OSError, KeyError):
            owners.add(file.owner())
    users = ",".join(sorted(owners))
    if scheduler == "pbs":
        listed = ask(["qselect", "-u", users]).split()
        # qstat fails if one of them has ended meanwhile, but still describes the others.
        text = (
            ask(["qstat", "-f", *listed], may_fail=True) if listed and shutil.which("qstat") else ""
        )
        names = re.findall(r"^Job Id: (\S+)\s+Job_Name = (\S+)", text, re.MULTILINE)
        tags = {job_number(job): name[-8:] for job, name in names}
        return Queue(dict.fromkeys(map(job_number, listed), "") | tags)
    # Without --all, squeue leaves out the jobs in hidden partitions.
    command = [
        "squeue",
        "--all",
        "--states=all",
        "--noheader",
        "--format=%A %T %Z",
        "--user",
        users,
    ]
    clusters = {job.partition(";")[2] for job in jobs.values()} | {""}
    text = "".join(ask(command + [f"--clusters={name}"] * bool(name)) for name in clusters)
    found = re.findall(r"^(\d+) (\w+) ?(.*)$", text, re.MULTILINE)
    return Queue({number: folder for number, state, folder in found if state not in ENDED})
