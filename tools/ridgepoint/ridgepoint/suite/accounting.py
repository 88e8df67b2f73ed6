"""The energy that Slurm's accounting has for each run. It covers the run's whole job step."""

import re
import shutil
from pathlib import Path

from ridgepoint.files import write_whole
from ridgepoint.scheduling.jobs import content
from ridgepoint.scheduling.queue import ask
from ridgepoint.suite.plan import Plan

# Without a sensor Slurm gives 0, nothing, or a huge number that stands for "no value".
STEP = re.compile(r"^(\w+_\d+)\|COMPLETED\|([1-9]\d{0,14})$", re.MULTILINE)


def step_joules(folder: Path) -> dict[str, float]:
    """By the steps' names. Of a run that was repeated, the last step counts."""
    return {name: float(joules) for name, joules in STEP.findall(content(folder / "sacct.txt"))}


def save_step_joules(plan: Plan, folder: Path) -> None:
    """What Slurm has forgotten since an earlier call is kept."""
    numbers = [file.stem for file in folder.glob("jobs/*.sh") if file.stem.isdigit()]
    if plan.scheduler != "slurm" or not numbers or not shutil.which("sacct"):
        return
    command = ["sacct", f"--jobs={','.join(numbers)}", "--noheader", "--parsable2"]
    text = ask([*command, "--format=JobName,State,ConsumedEnergyRaw"], may_fail=True)
    known = content(folder / "sacct.txt").splitlines()
    if lines := dict.fromkeys([*known, *(found[0] for found in STEP.finditer(text))]):
        write_whole(folder / "sacct.txt", "".join(f"{line}\n" for line in lines).encode())
