"""Finds the miniapps, and asks them about a deck."""

import os
import shutil
import subprocess
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.launcher import AS_ROOT

MINIAPPS = ("iwave_asg", "pvfmm_vlist", "dg_octree", "pic_deposit", "xgc_push", "stencil_idioms")

WHERE_TO_GET = (
    "pip installs only this tool, and the miniapps are C++ programs: clone Ridgepoint's "
    "repository, run scripts/setup there, and put its build/bin on PATH (see docs/install.md)"
)


def which(name: str, folder: Path | None = None) -> Path | None:
    """In `folder`, or else beside this tool or on PATH."""
    places = (
        [str(folder)] if folder else [os.environ.get("RIDGEPOINT_BIN", ""), *os.get_exec_path()]
    )
    found = shutil.which(name, path=os.pathsep.join(filter(None, places)))
    return Path(found).absolute() if found else None


def find_program(name: str, folder: Path | None = None) -> Path:
    if found := which(name, folder):
        return found
    if folder:
        raise InputError(f"there is no program '{name}' in {folder}")
    if not any(map(which, (*MINIAPPS, "machine_probe"))):
        raise InputError(f"there is no program '{name}' on PATH; {WHERE_TO_GET}")
    built = ", ".join(filter(which, MINIAPPS))
    raise InputError(f"there is no program '{name}' on PATH; the miniapps there are {built}")


def dry_run(command: list[str], ranks: int, folder: Path | None = None) -> str:
    """Its output. A refusal becomes an error with the miniapp's own words."""
    result = subprocess.run(
        [*command, "--dry-run", f"--ranks={ranks}"],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if result.returncode:
        raise InputError(complaint(result.stderr.decode(errors="replace")))
    return os.fsdecode(result.stdout)


def complaint(log: str) -> str:
    if "attempt to run as root" in log:
        return AS_ROOT
    lines = [line for line in log.splitlines() if line.strip("- ")] or ["no message"]
    return next(
        (line.partition(": error: ")[2] for line in lines if ": error: " in line), lines[-1]
    )
