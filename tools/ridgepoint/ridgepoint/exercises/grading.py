"""Checks a kernel on fresh cases, times it, and says what it has earned."""

import statistics
import sys
from datetime import datetime, timezone
from pathlib import Path
from random import Random

from ridgepoint.errors import CheckFailed, InputError
from ridgepoint.exercises.checking import check_case, check_cases
from ridgepoint.exercises.compiling import build_plugin
from ridgepoint.exercises.definition import LEVELS, Exercise
from ridgepoint.exercises.grades import NO_LEVEL, Grade, level_of, progress_of, write_grade
from ridgepoint.exercises.symptoms import fitting_hint, symptoms_in_code, symptoms_in_runs
from ridgepoint.exercises.timing import (
    Contest,
    Timings,
    kernels_of,
    machine_file,
    seconds_of,
    time_in_turn,
)
from ridgepoint.exercises.work import Work
from ridgepoint.files import Item, write_whole
from ridgepoint.uncertainty import Change, paired_change

LEAST_ROOM = 1.2  # between the starter and tuned


def bound_of(exercise: Exercise, records: list[Item]) -> tuple[float, str]:
    fractions = [
        sum(kernel["bound"]["seconds"].number() for kernel in kernels_of(exercise, record))
        / seconds_of(exercise, record)
        for record in records
    ]
    longest = max(kernels_of(exercise, records[-1]), key=lambda kernel: kernel["seconds"].number())
    return statistics.median(fractions), longest["bound"]["limit"].text()


def describe_build(record: Item) -> str:
    build = record["build"]
    caches = "/".join(
        f"{size.number() / 1024:.0f}" for size in record["machine"]["cache_bytes"].items()
    )
    flags = " ".join(
        flag for flag in build["flags"].text().split() if flag.startswith(("-m", "-O"))
    )
    compiler, version = build["compiler"].text(), build["version"].text()
    return f"caches of {caches} KiB; {compiler} {flags}; Ridgepoint {version}"


def grade_of(work: Work, timings: Timings, seed: int) -> Grade:
    exercise = work.exercise
    seconds = timings.seconds
    yours, tuned = (paired_change(seconds[name], seconds["starter"]) for name in ("yours", "tuned"))
    if tuned.ratio < LEAST_ROOM:
        raise InputError(
            f"tuned was only {tuned.ratio:.2f} times as fast as the starter, so no level can be "
            "set; grade again on idle cores"
        )
    progress = progress_of(yours, tuned)
    fraction, limit = bound_of(exercise, timings.records["yours"])
    record = timings.records["tuned"][-1]
    return Grade(
        exercise=exercise.name,
        team=work.team,
        time=datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
        seed=seed,
        rounds=len(seconds["yours"]),
        processor=record["machine"]["processor"].text("an unnamed processor"),
        build=describe_build(record),
        speed_up=yours,
        tuned_speed_up=tuned,
        progress=progress,
        level=level_of(exercise.levels, yours, progress),
        bound_fraction=fraction,
        bound_limit=limit,
    )


def times(change: Change) -> str:
    return f"{change.ratio:.2f} times the starter ({change.low:.2f} to {change.high:.2f})"


def describe(work: Work, grade: Grade, timings: Timings) -> str:
    exercise = work.exercise
    marks = {level: grade.tuned_speed_up.ratio ** exercise.levels[level] for level in LEVELS}
    lines = [
        ("right", f"on fresh cases (seed {grade.seed}), and in {grade.rounds} timed rounds"),
        ("speed-up", times(grade.speed_up) + ", nine times in ten"),
        ("tuned", times(grade.tuned_speed_up)),
        (
            "bound",
            f"{grade.bound_fraction:.0%} of the model's, which is set by {grade.bound_limit}",
        ),
        ("needed", ", ".join(f"{level} {mark:.2f}" for level, mark in marks.items())),
        ("level", grade.level),
    ]
    if timings.latency:
        lines.insert(
            3,
            (
                "network",
                f"modelled, with RIDGEPOINT_LATENCY={timings.latency:.2g} s; tuned has none",
            ),
        )
    if grade.level == NO_LEVEL and grade.speed_up.ratio >= marks["bronze"]:
        lines[-1] = ("level", "none, because the gain may be noise; try more --rounds")
    assembly = (work.build / "kernel.s").read_text(errors="replace")
    symptoms = symptoms_in_code(assembly) | symptoms_in_runs(timings)
    hint, evidence = fitting_hint(exercise, symptoms, grade.progress)
    if grade.level == "gold":
        hint, evidence = exercise.hints[-1], ""
    table = "\n".join(f"  {label:<10}{text}" for label, text in lines)
    because = f" ({evidence})" if evidence else ""
    return f"{exercise.name}, by {work.team}\n{table}\n\nHint {hint.title}{because}\n{hint.text}"


def grade_work(
    work: Work, seed: int, rounds: int | None, seconds: float, machine: Path | None
) -> str:
    source = work.kernel.read_bytes()
    plugins = {"yours": build_plugin(work, work.kernel)}
    random = Random(seed)
    print(f"checking, with seed {seed}", file=sys.stderr)
    try:
        check_cases(work, plugins["yours"], seed, seconds)
    except CheckFailed as failure:
        raise CheckFailed(f"{failure}\n  or: ridgepoint exercise check DIR --seed {seed}") from None
    check_case(work, plugins["yours"], work.exercise.full_size.drawn(random), 6 * seconds)

    plugins["starter"] = build_plugin(work, work.exercise.folder / "starter.cpp")
    machine = machine.absolute() if machine else machine_file(work)
    timings = time_in_turn(Contest(work, plugins, machine, random), rounds)
    grade = grade_of(work, timings, seed)

    write_whole(work.folder / "runs/machine.json", machine.read_bytes())
    folder = work.folder / "grades"
    folder.mkdir(exist_ok=True)
    name = "grade-" + grade.time.replace(":", "")
    write_whole(folder / f"{name}.cpp", source)
    write_grade(grade, folder / f"{name}.json")
    return describe(work, grade, timings)
