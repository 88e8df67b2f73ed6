"""Finds the miniapps, and asks them about a deck."""

import json
import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import Item
from ridgepoint.launcher import AS_ROOT, share_folder
from ridgepoint.processes import run_for

BANNER = r"^-{70,}\n(?!-)(.*?)\n-{70,}$"
WHERE_TO_GET = (
    "pip installs only this tool, and the miniapps are C++ programs: clone Ridgepoint's "
    "repository, run scripts/setup there, and put its build/bin on PATH (see docs/install.md)"
)


def places() -> list[str]:
    """Beside this tool, and then PATH."""
    return list(filter(None, [os.environ.get("RIDGEPOINT_BIN", ""), *os.get_exec_path()]))


def which(name: str, folder: Path | None = None) -> Path | None:
    found = shutil.which(name, path=os.pathsep.join([str(folder)] if folder else places()))
    return Path(found).absolute() if found else None


def miniapps() -> list[Path]:
    """Each build lists its own beside its programs."""
    lists = (Path(place).resolve().parent / "share/ridgepoint/miniapp_names" for place in places())
    names = [
        name for file in lists if os.access(file, os.R_OK) for name in file.read_text().split()
    ]
    return list(filter(None, map(which, dict.fromkeys(names))))


def find_program(name: str, folder: Path | None = None) -> Path:
    if found := which(name, folder):
        return found
    if folder:
        raise InputError(f"there is no program '{name}' in {folder}")
    built = ", ".join(program.name for program in miniapps())
    cure = f"the miniapps there are {built}" if built else WHERE_TO_GET
    raise InputError(f"there is no program '{name}' on PATH; {cure}")


def is_gpu_build(program: Path) -> bool:
    """Without running the program, which starts only on a node with a GPU."""
    mark = share_folder(program) / "gpu_build"
    return mark.exists() and mark.read_text().strip() == "ON"


@cache
def description(program: Path, seconds: float = 300) -> Item:
    """What a miniapp says of itself."""
    ending = run_for(seconds, [program, "--describe"], Path.cwd())
    if ending.status is None:
        raise InputError(f"{program.name} --describe has not ended in {seconds:g} s")
    if ending.status:
        raise InputError(complaint(ending.output))
    text = ending.output  # MPI may have added warnings of its own
    return Item(json.JSONDecoder().raw_decode(text, text.index('{\n "app"'))[0], program)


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


def planned_memory(plan: str) -> str:
    """A rank's, from the output of a dry run."""
    lines = (line.split(maxsplit=1) for line in plan.splitlines())
    return next((words[1] for words in lines if words[:1] == ["memory"]), "").partition(",")[0]


def complaint(log: str) -> str:
    if "attempt to run as root" in log:
        return AS_ROOT
    lines = [line for line in log.splitlines() if line.strip("- ")] or ["no message"]
    if own := [line.partition(": error: ")[2] for line in lines if ": error: " in line]:
        return own[0]
    # Open MPI explains itself in paragraphs between lines of dashes.
    paragraphs = [
        " ".join(text.split()) for text in re.findall(BANNER, log, re.MULTILINE | re.DOTALL)
    ]
    causes = [text for text in paragraphs if not text.startswith("Primary job")]
    return causes[0].split(". ")[0] if causes else lines[-1]
