"""The command `study`: plan, run, status and collect."""

import argparse
import json
import sys
from collections import Counter
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from ridgepoint.errors import CheckFailed, InputError
from ridgepoint.files import write_whole
from ridgepoint.programs import dry_run, find_program, planned_memory
from ridgepoint.reports.answers import dissents
from ridgepoint.reports.run_record import read_run_record
from ridgepoint.scheduling import jobs
from ridgepoint.scheduling.lock import LOCK_NAMES, locked
from ridgepoint.scheduling.site import Site, read_site
from ridgepoint.studies.definition import Study, read_study
from ridgepoint.studies.folder import FORMAT, folder_of, read_plan, states
from ridgepoint.studies.inputs import (
    Input,
    as_record,
    find_inputs,
    keep_inputs,
    require_same_inputs,
)
from ridgepoint.studies.script import job_script
from ridgepoint.tables import Cell, as_csv, format_count, table


def validate(study: Study, site: Site, program: Path) -> dict[tuple[str, int, int], str]:
    """Each layout's memory, from the miniapp's own dry run."""
    memory = {}
    for point in (point for point in study.points if point.repeat == 1):
        site.place(point.ranks, point.threads)
        try:
            text = dry_run([str(program), *study.options(point)], point.ranks, study.folder)
        except InputError as error:
            raise InputError(f"{point.name}: {error}") from error
        memory[point.variant, point.ranks, point.threads] = planned_memory(text)
    return memory


def require_study_folder(out: Path) -> None:
    if not out.exists() or (out / "study.json").exists():
        return
    if not out.is_dir() or any(file.name not in LOCK_NAMES for file in out.iterdir()):
        raise InputError(
            f"{out} is neither an empty folder nor a study's folder; choose another --out"
        )


def require_same_problem(out: Path, study: Study, inputs: list[Input], scheduler: str) -> None:
    if not (out / "study.json").exists():
        return
    old_scheduler, _ = read_plan(out)
    found = {state.name for state in states(old_scheduler, list(out.glob("points/*/")))}
    saved = [*out.glob("points/*/run/**/checkpoint.h5"), *out.glob("points/*/run/*/finished.h5")]
    if found & {"done", "active"} or saved:
        require_same_inputs(out, study, inputs)
    if "active" in found and scheduler != old_scheduler:
        raise InputError(
            f"{out} still has active jobs under the scheduler '{old_scheduler}'; give the same "
            "--site as before, or wait until they end"
        )


def plan(study: Study, site: Site, out: Path, held: ExitStack) -> str:
    """Adds the study's lock to what is `held`, before it changes anything."""
    program = find_program(study.app, site.programs)
    memory = validate(study, site, program)
    inputs = find_inputs(study, program)
    require_study_folder(out)
    out.mkdir(parents=True, exist_ok=True)
    held.enter_context(locked(out, "study"))
    require_same_problem(out, study, inputs, site.scheduler)
    record = {
        "format": FORMAT,
        "name": study.name,
        "scaling": "weak" if study.weak else "strong",
        "scheduler": site.scheduler,
        "machine": study.machine and str(study.machine),
        **as_record(study, inputs),
        "points": [asdict(point) for point in study.points],
    }
    write_whole(out / "study.json", json.dumps(record, indent=1).encode())
    keep_inputs(out, study, inputs)
    folders = [folder_of(out, point) for point in study.points]
    for point, folder, state in zip(
        study.points, folders, judged_states(site.scheduler, folders), strict=True
    ):
        if state.name not in ("done", "active"):
            folder.mkdir(parents=True, exist_ok=True)
            script = job_script(study, site, point, program, folder, str(record["problem"]))
            write_whole(folder / "job.sh", script.encode())
    rows: list[list[Cell]] = [
        [variant, ranks, threads, site.place(ranks, threads).nodes, needed]
        for (variant, ranks, threads), needed in memory.items()
    ]
    return (
        table(["variant", "ranks", "threads", "nodes", "memory"], rows)
        + f"\nThe job scripts of {format_count(len(folders), 'point')}, for the scheduler "
        f"'{site.scheduler}', "
        f"are {out}/points/*/job.sh"
    )


def judged_states(scheduler: str, folders: list[Path]) -> list[jobs.State]:
    """A point whose answer is not that of the others has failed."""
    found = states(scheduler, folders)
    runs = [folder / "run" for folder in folders]
    done = [
        read_run_record(r) for r, state in zip(runs, found, strict=True) if state.name == "done"
    ]
    wrong = {each.run.folder: jobs.State("failed", str(each)) for each in dissents(done)}
    return [wrong.get(run, state) for run, state in zip(runs, found, strict=True)]


def status(out: Path) -> str:
    scheduler, points = read_plan(out)
    found = judged_states(scheduler, [folder_of(out, point) for point in points])
    rows: list[list[Cell]] = [
        [point.name, state.name, state.reason] for point, state in zip(points, found, strict=True)
    ]
    counts = Counter(state.name for state in found)
    text = table(["point", "state", "details"], rows, names=3)
    text += "\n" + ", ".join(f"{count} {name}" for name, count in counts.items())
    if counts["failed"]:
        raise CheckFailed(text)
    return text


def run(study: Study, site: Site, out: Path, wait: bool) -> str:
    folders = [folder_of(out, point) for point in study.points]
    with ExitStack() as held:
        plan(study, site, out, held)
        for folder, state in zip(folders, judged_states(site.scheduler, folders), strict=True):
            if state.name not in ("done", "active"):
                print(f"starting {folder.name}", file=sys.stderr)
                jobs.start(site.scheduler, folder)
    if not wait and site.scheduler != "local":
        return status(out)
    jobs.wait(lambda: any(state.name == "active" for state in states(site.scheduler, folders)))
    return collect(out)


def collect(out: Path) -> str:
    from ridgepoint.reports.command import write_report  # which is slow to load

    scheduler, points = read_plan(out)
    folders = [folder_of(out, point) for point in points]
    rows: list[list[Cell]] = []
    for point, folder, state in zip(
        points, folders, judged_states(scheduler, folders), strict=True
    ):
        cells: list[Cell] = [state.name, None, None, None, state.reason]
        if state.name == "done":
            profile = read_run_record(folder / "run")
            cells[1:4] = profile.fom, profile.unit, profile.main.seconds
        rows.append([*asdict(point).values(), *cells])
    heading = [*asdict(points[0]), "state", "fom", "unit", "loop_seconds", "reason"]
    write_whole(out / "results.csv", as_csv(heading, rows).encode())
    write_report([out], out / "report.html", None)
    ending = f"\n{out}/results.csv\n{out}/report.html"
    try:
        return status(out) + ending
    except CheckFailed as failure:
        raise CheckFailed(f"{failure}{ending}") from None


def study(arguments: argparse.Namespace) -> str:
    given: Path = arguments.study
    if given.is_dir() and arguments.action in ("plan", "run"):
        raise InputError(
            f"{given} is a folder, but 'study {arguments.action}' needs the study's YAML file"
        )
    if given.is_dir() and arguments.out and arguments.out.resolve() != given.resolve():
        raise InputError(
            "STUDY and --out name different folders; give only the study's output folder"
        )
    out = (given if given.is_dir() else arguments.out or Path("runs", given.stem)).absolute()
    if arguments.action in ("status", "collect"):
        return status(out) if arguments.action == "status" else collect(out)
    definition, site = read_study(given), read_site(arguments.site)
    if arguments.action == "plan":
        with ExitStack() as held:
            return plan(definition, site, out, held)
    return run(definition, site, out, arguments.wait)
