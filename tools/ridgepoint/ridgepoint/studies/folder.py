"""A study's folder: its plan, and the state of each point."""

from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import read_json
from ridgepoint.programs import complaint
from ridgepoint.scheduling import jobs
from ridgepoint.scheduling.jobs import State, content
from ridgepoint.studies.definition import Point

FORMAT = 1


def folder_of(out: Path, point: Point) -> Path:
    return out / "points" / point.name


def read_plan(out: Path) -> tuple[str, list[Point]]:
    """The scheduler and the points."""
    if not (out / "study.json").exists():
        raise InputError(
            f"{out} has no study.json; create the study with 'ridgepoint study plan' or "
            "'ridgepoint study run', or check --out"
        )
    plan = read_json(out / "study.json")
    plan.require_format(FORMAT)
    numbers = ("ranks", "threads", "repeat")
    points = [
        Point(item["variant"].text(), *(item[key].integer() for key in numbers))
        for item in plan["points"].items(1)
    ]
    return plan["scheduler"].text(), points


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
        return jobs.unended_state(folder)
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
    return jobs.states(scheduler, folders, recorded_state)


def point_states(out: Path) -> dict[Path, State]:
    """Also for a study that has been copied off its cluster."""
    scheduler, points = read_plan(out)
    folders = [folder_of(out.absolute(), point) for point in points]
    try:
        found = states(scheduler, folders)
    except InputError:
        found = list(map(recorded_state, folders))
    return dict(zip(folders, found, strict=True))
