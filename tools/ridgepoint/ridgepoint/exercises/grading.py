"""Checks a kernel on fresh cases, times it, and says what it has earned."""

import statistics
import sys
from datetime import datetime, timezone
from pathlib import Path
from random import Random

from ridgepoint.errors import CheckFailed, InputError
from ridgepoint.exercises.checking import check_case, check_cases
from ridgepoint.exercises.compiling import build_plugin, own_files
from ridgepoint.exercises.definition import Exercise
from ridgepoint.exercises.feedback import describe
from ridgepoint.exercises.grades import Grade, level_of, progress_of, write_grade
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
from ridgepoint.uncertainty import paired_change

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
            f"tuned was only {tuned.ratio:.2f} times as fast as the starter, which is too little "
            "to set the levels; grade again when the cores are idle"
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


def grade_work(
    work: Work, seed: int, rounds: int | None, seconds: float, machine: Path | None
) -> str:
    plugins = {"yours": build_plugin(work, work.kernel)}
    sources = {name: (work.folder / name).read_bytes() for name in own_files(work)}
    random = Random(seed)
    print(f"checking the results on random cases (seed {seed})", file=sys.stderr)
    try:
        check_cases(work, plugins["yours"], seed, seconds)
    except CheckFailed as failure:
        raise CheckFailed(f"{failure}\n  or: ridgepoint exercise check DIR --seed {seed}") from None
    check_case(work, plugins["yours"], work.exercise.full_size.drawn(random), 6 * seconds)

    plugins["starter"] = build_plugin(work, work.starter)
    machine = machine.absolute() if machine else machine_file(work)
    timings = time_in_turn(Contest(work, plugins, machine, random), rounds)
    grade = grade_of(work, timings, seed)

    write_whole(work.folder / "runs/machine.json", machine.read_bytes())
    kept = work.folder / "grades" / f"grade-{grade.time.replace(':', '')}"
    for name, data in sources.items():
        (kept / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(kept / name, data)
    write_grade(grade, kept.with_suffix(".json"))
    return describe(work, grade, timings)
