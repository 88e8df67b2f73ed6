"""Prepares the suite's folder, and takes its job to the end."""

import json
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import write_whole
from ridgepoint.processes import usable_cores
from ridgepoint.programs import complaint, dry_run, planned_memory
from ridgepoint.scheduling import jobs
from ridgepoint.scheduling.lock import LOCK_NAMES
from ridgepoint.suite.cases import CASES
from ridgepoint.suite.choices import Request
from ridgepoint.suite.plan import Plan, deck_of, hashes_of, plugin_of, read_plan
from ridgepoint.suite.script import job_script
from ridgepoint.tables import Cell, format_count, table

MOST_DRY_RUNS = 4  # at a time, on what may be a login node


def write_inputs(request: Request, folder: Path) -> None:
    """A case that has a finished run keeps the inputs which that run had."""
    for case in request.plan.choices:
        if any((folder / deck_of(case)).parent.glob("*.sha256")):
            continue
        (folder / deck_of(case)).parent.mkdir(parents=True, exist_ok=True)
        deck = CASES[case].deck(request.plan.size.copies)
        write_whole(folder / deck_of(case), json.dumps(deck, indent=1).encode())
        if case in request.plugins:
            shutil.copyfile(request.plugins[case], folder / plugin_of(case))


def dry_runs(request: Request) -> str:
    """Has each miniapp check its case on the planned ranks, and returns a table of their needs."""
    plan = request.plan
    if request.is_for_gpus and (request.site.scheduler != "local" or request.site.host):
        return "The dry runs were left out, because a GPU build starts only on a node with a GPU."

    def row(case: str) -> list[Cell]:
        choice, app = plan.choices[case], CASES[case].app
        try:
            text = dry_run([str(request.program(app)), *plan.options(case)], choice.ranks, folder)
        except InputError as error:
            raise InputError(
                f"the case {case} on {format_count(choice.ranks, 'rank')}: {error}"
            ) from error
        has_nodes = request.site.scheduler != "local"
        nodes = request.site.place(choice.ranks, choice.threads).nodes if has_nodes else None
        return [case, app, planned_memory(text), choice.ranks, choice.threads, nodes]

    with (
        tempfile.TemporaryDirectory() as scratch,
        ThreadPoolExecutor(min(usable_cores(), MOST_DRY_RUNS)) as pool,
    ):
        write_inputs(request, folder := Path(scratch))
        rows = list(pool.map(row, plan.choices))
    heading = ["case", "miniapp", "memory", "ranks", "threads", "nodes"]
    return table(heading, rows, names=3) + "\nEvery case has passed its dry run."


def require_memory(request: Request) -> None:
    """Refuses a size whose stated memory is more than the nodes are known to have."""
    site, size = request.site, request.plan.size
    node = site.memory_per_node * 2**30
    if not node and site.scheduler == "local" and not (site.launcher or site.host):
        node = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for case, choice in request.plan.choices.items():
        nodes = site.place(choice.ranks, choice.threads).nodes
        if 0 < node * nodes < (needed := CASES[case].memory(size)) and not site.launcher:
            raise InputError(
                f"at the size '{size.name}', the case {case} needs {needed / 1e9:.0f} GB, but the "
                f"memory on {format_count(nodes, 'node')} is {node * nodes / 1e9:.0f} GB; "
                "use a smaller size or more nodes"
            )


def recorded_state(folder: Path) -> jobs.State:
    """A job is done once its script has come to the end, even if runs have failed."""
    return jobs.State("done") if (folder / "status").exists() else jobs.unended_state(folder)


def active_jobs(scheduler: str, folders: list[Path]) -> set[Path]:
    folders = [folder for folder in folders if (folder / "plan.json").exists()]
    states = jobs.states(scheduler, folders, recorded_state)
    return {f for f, state in zip(folders, states, strict=True) if state.name == "active"}


def job_troubles(scheduler: str, folders: list[Path]) -> dict[Path, str]:
    """Why jobs have not come to their ends."""
    try:
        active = active_jobs(scheduler, folders)
    except InputError:  # the folder has been copied off its cluster
        active = set()
    troubles = {}
    for folder in (folder for folder in folders if not (folder / "status").exists()):
        if folder in active:
            troubles[folder] = f"its job {jobs.content(folder / 'job.id')} is queued or running"
        elif log := jobs.content(folder / "job.log"):
            troubles[folder] = f"its job has not come to the end: {complaint(log)} (see job.log)"
    return troubles


def finished_runs(plan: Plan, folder: Path) -> list[tuple[str, int]]:
    return [run for run in plan.runs if (folder / hashes_of(*run)).exists()]


def require_own_folder(folder: Path, mark: str) -> None:
    """`mark` is the file by which such a folder is known."""
    if not folder.exists() or (folder / mark).exists():
        return
    if not folder.is_dir() or any(file.name not in LOCK_NAMES for file in folder.iterdir()):
        raise InputError(
            f"{folder} is neither an empty folder nor one that this command has written; choose "
            "another --out"
        )


def first_change(old: Plan, new: Plan) -> str:
    """Empty if `new` only adds cases or repeats to `old`, or gives it another name."""
    for what in ("size", "tier", "scheduler"):
        if getattr(old, what) != getattr(new, what):
            return f"the {what}"
    for key in old.site | new.site:
        if old.site.get(key) != new.site.get(key):
            return f"the site file's key '{key}'"
    for case in (case for case in old.choices if case in new.choices):
        for what, value in vars(old.choices[case]).items():
            if getattr(new.choices[case], what) != value:
                return f"the {what.removesuffix('_sha256')} of the case {case}"
    return ""


def plan_to_continue(plan: Plan, folder: Path, is_active: bool) -> Plan | None:
    """The folder's plan, if runs of it have ended or are under way. It has to agree with `plan`."""
    if not (folder / "plan.json").exists():
        return None
    if not (finished_runs(old := read_plan(folder), folder) or is_active):
        return None
    if changed := first_change(old, plan):
        raise InputError(
            f"{folder} holds runs of another plan, which differs in {changed}; give the same "
            "options as before, or choose another --out"
        )
    return old


def prepare(request: Request, folder: Path, is_active: bool) -> Plan:
    """Returns the folder's plan, which keeps the cases and repeats that it had."""
    plan = request.plan
    if old := plan_to_continue(plan, folder, is_active):
        if is_active and not set(plan.runs) <= set(old.runs):
            raise InputError(f"{folder} has an active job; add cases or repeats when it has ended")
        if is_active:
            return old
        both = old.choices | plan.choices
        choices = {case: both[case] for case in CASES if case in both}
        plan = replace(plan, choices=choices, repeats=max(old.repeats, plan.repeats))
    script = job_script(request, folder, measures_roofs=len(plan.choices) == len(CASES))
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(folder / "plan.json", json.dumps(plan.as_json(), indent=1).encode())
    write_inputs(request, folder)
    write_whole(folder / "job.sh", os.fsencode(script))
    return plan


def has_work(plan: Plan, folder: Path) -> bool:
    lacks_roofs = len(plan.choices) == len(CASES) and not (folder / "machine.json").exists()
    return lacks_roofs or len(finished_runs(plan, folder)) < len(plan.runs)


class Progress:
    """Prints each run of a folder once it has ended."""

    def __init__(self, plan: Plan, folder: Path) -> None:
        self.plan, self.folder = plan, folder
        self.seen = set(finished_runs(plan, folder))

    def __call__(self) -> None:
        for case, repeat in finished_runs(self.plan, self.folder):
            if (case, repeat) not in self.seen:
                self.seen.add((case, repeat))
                count = f"{len(self.seen)}/{len(self.plan.runs)}"
                print(f"{count:>7}  {case}, repeat {repeat}", file=sys.stderr, flush=True)
