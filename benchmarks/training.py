"""The benchmark of the exercises' levels."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT, TOOL, Record

EXERCISE = [str(TOOL), "exercise"]


def grade(name: str, kernel: str, folder: Path) -> Record:
    subprocess.run([*EXERCISE, "start", name, folder], check=True, stdout=subprocess.DEVNULL)
    shutil.copyfile(ROOT / "exercises" / name / f"{kernel}.cpp", next(folder.glob("*.cpp")))
    run = subprocess.run([*EXERCISE, "grade", folder], capture_output=True, text=True)
    if run.returncode:
        sys.exit(run.stdout + run.stderr)
    record: Record = json.loads(next(folder.glob("grades/*.json")).read_text())
    return record


def exercises(arguments: argparse.Namespace) -> None:
    """Grades each exercise's starter, which should earn no level, and its solution, for gold."""
    listing = subprocess.check_output([*EXERCISE, "list"], text=True)
    missed = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.names or [line.split()[0] for line in listing.splitlines()]:
            for kernel, level in (("starter", "none"), ("solution", "gold")):
                result = grade(name, kernel, Path(scratch, name, kernel))
                speed_up = "{ratio:.2f} ({low:.2f} to {high:.2f})".format(**result["speed_up"])
                print(
                    f"{name:<12}{kernel:<10}{result['level']:<8}{speed_up:<24}"
                    f"tuned {result['tuned_speed_up']['ratio']:<7.2f}"
                    f"{result['progress']:>5.0%} of the way, in {result['rounds']} rounds",
                    flush=True,
                )
                missed += [f"{name}'s {kernel}"] if result["level"] != level else []
    if missed:
        sys.exit(f"the wrong level for {', '.join(missed)}")
