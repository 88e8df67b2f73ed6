"""The command `selftest`: whether an installation works. It needs no files but the programs."""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from ridgepoint.errors import CheckFailed, InputError
from ridgepoint.launcher import AS_ROOT, SHARED_CORES, find_launcher
from ridgepoint.processes import run_for
from ridgepoint.programs import WHERE_TO_GET, complaint, description, miniapps
from ridgepoint.tables import format_count


class Failure(Exception):
    """Why one part of the installation does not work."""


def simulate(program: Path, ranks: int, threads: int, folder: Path, seconds: float) -> float | str:
    """Runs the program's case with all its checks, and returns the case's result."""
    case, out = description(program, seconds)["self_test"], folder / f"{program.name}_{ranks}"
    deck = folder / f"{program.name}.yaml"
    deck.write_text(case["deck"].text())
    launch = find_launcher(program).place(ranks, threads, bound=False)
    variables = SHARED_CORES | dict(os.environ) | {"OMP_NUM_THREADS": str(threads)}
    ending = run_for(seconds, [*launch, program, deck, "--verify", "--out", out], folder, variables)
    where = f"on {format_count(ranks, 'rank')} under {launch[0]}"
    if ending.status is None:
        raise Failure(f"{where}, it has not ended in {seconds:g} s")
    if ending.status and "as root" in ending.output:
        raise InputError(AS_ROOT)
    record = json.loads((out / "run.json").read_text()) if (out / "run.json").exists() else None
    if record and record["ranks"] != ranks:
        raise Failure(f"{launch[0]} started separate runs, so it belongs to another MPI library")
    if ending.status or not record:
        raise Failure(f"{where}, it ended with status {ending.status}: {complaint(ending.output)}")
    result = record["results"][case["result"].text()]
    return result if isinstance(result, str) else float(result)


def check_miniapp(program: Path, ranks: int, folder: Path, seconds: float) -> str:
    try:
        case = description(program, seconds)["self_test"]
    except InputError as error:
        raise Failure(str(error)) from None
    name, most = case["result"].text(), case["most"].number(math.inf)
    alone = simulate(program, 1, 2, folder, seconds)
    shared = simulate(program, ranks, 1, folder, seconds) if ranks > 1 else alone
    if isinstance(alone, str) or isinstance(shared, str):  # a checksum
        agree, shown = alone == shared, alone
    else:
        agree, shown = (
            math.isclose(alone, shared, rel_tol=case["tolerance"].number()),
            f"{alone:.4g}",
        )
    if not agree:
        raise Failure(f"its {name} is {alone} on one rank, but {shared} on {ranks}")
    if isinstance(alone, float) and not alone <= most:
        raise Failure(f"its {name} is {alone:.3g}, and should be at most {most:g}")
    return f"{name} {shown}"


def check_report(run: Path) -> str:
    """In a process of its own, because it needs every library that the tool depends on."""
    command = [sys.executable, "-m", "ridgepoint", "report", run, "--out", run / "report.html"]
    result = subprocess.run(list(map(str, command)), cwd=run, capture_output=True, text=True)
    if result.returncode:
        raise Failure(complaint(result.stderr))
    return f"made from the run of {run.name.rpartition('_')[0]}"


def selftest(arguments: argparse.Namespace) -> str:
    if not (programs := miniapps()):
        raise InputError(f"there is no miniapp on PATH; {WHERE_TO_GET}")
    print(f"Testing the programs in {programs[0].parent} on 1 and {arguments.ranks} ranks.")
    failed = 0
    # In the current folder, because on a cluster all nodes have to see it.
    with tempfile.TemporaryDirectory(prefix="ridgepoint-selftest-", dir=Path.cwd()) as scratch:
        folder = Path(scratch)
        for program in [*programs, None]:
            try:
                if program:
                    found = check_miniapp(program, arguments.ranks, folder, arguments.timeout)
                else:
                    found = check_report(first_run_in(folder))
                verdict = f"passed ({found})"
            except Failure as failure:
                verdict, failed = f"FAILED: {failure}", failed + 1
            print(f"  {program.name if program else 'report':<16}{verdict}", flush=True)
    total = f"{len(programs) + 1 - failed} passed, {failed} failed"
    if failed:
        raise CheckFailed(total)
    return total


def first_run_in(folder: Path) -> Path:
    for record in sorted(folder.glob("*/run.json")):
        return record.parent
    raise Failure("no miniapp has left a run to report on")
