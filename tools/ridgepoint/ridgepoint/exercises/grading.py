"""Checks a kernel on fresh cases, times it, and says what it has earned."""

import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path
from random import Random

from ridgepoint.binaries import optional_output
from ridgepoint.errors import CheckFailed, InputError
from ridgepoint.exercises.checking import check_case, check_cases
from ridgepoint.exercises.compiling import build_plugin, own_files
from ridgepoint.exercises.definition import Exercise
from ridgepoint.exercises.feedback import describe
from ridgepoint.exercises.grades import Grade, level_of, progress_of, write_grade
from ridgepoint.exercises.program import check_program, time_programs
from ridgepoint.exercises.timing import (
    LONGEST_RUN,
    Contest,
    Timings,
    kernels_of,
    machine_file,
    seconds_of,
    time_in_turn,
)
from ridgepoint.exercises.traffic import add_traffic
from ridgepoint.exercises.work import Work
from ridgepoint.files import Item, write_whole
from ridgepoint.processes import processor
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


def describe_host(work: Work, timings: Timings) -> tuple[str, str]:
    """The processor, and all else that makes timings incomparable."""
    if not timings.records:
        flags = " ".join(flag for flag in work.kit.flags if flag.startswith(("-m", "-O")))
        compiler = optional_output(work.kit.compiler, "--version").partition("\n")[0]
        return processor(), f"{compiler} {flags}; Ridgepoint {work.kit.version}"
    record = timings.records["tuned"][-1]
    build, machine = record["build"], record["machine"]
    caches = "/".join(f"{size.number() / 1024:.0f}" for size in machine["cache_bytes"].items())
    flags = " ".join(
        flag for flag in build["flags"].text().split() if flag.startswith(("-m", "-O"))
    )
    compiler, version = build["compiler"].text(), build["version"].text()
    return machine["processor"].text(
        ""
    ), f"caches of {caches} KiB; {compiler} {flags}; Ridgepoint {version}"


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
    fraction, limit = bound_of(exercise, timings.records["yours"]) if exercise.app else (None, "")
    name, build = describe_host(work, timings)
    return Grade(
        exercise=exercise.name,
        team=work.team,
        time=datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
        seed=seed,
        rounds=len(seconds["yours"]),
        processor=name or "an unnamed processor",
        build=build,
        speed_up=yours,
        tuned_speed_up=tuned,
        progress=progress,
        level=level_of(exercise.levels, yours, progress),
        bound_fraction=fraction,
        bound_limit=limit,
    )


def check_kernel(work: Work, seed: int, random: Random, seconds: float) -> None:
    print(f"checking the results on random cases (seed {seed})", file=sys.stderr)
    plugin = build_plugin(work, work.kernel) if work.exercise.app else None
    try:
        check_cases(work, plugin, seed, seconds) if plugin else check_program(work, seed, seconds)
    except CheckFailed as failure:
        raise CheckFailed(f"{failure}\n  or: ridgepoint exercise check DIR --seed {seed}") from None
    if plugin:
        check_case(work, plugin, work.exercise.full_size.drawn(random), 6 * seconds)


def time_kernels(work: Work, random: Random, rounds: int | None, machine: Path | None) -> Timings:
    plugins = {
        "yours": build_plugin(work, work.kernel),
        "starter": build_plugin(work, work.starter),
    }
    machine = machine.absolute() if machine else machine_file(work)
    contest = Contest(work, plugins, machine, random)
    timings = time_in_turn(contest, rounds)
    write_whole(work.folder / "runs/machine.json", machine.read_bytes())
    if not (work.exercise.own_traffic and work.kit.writes_assembly):
        return timings
    print("simulating the caches", file=sys.stderr)

    def traffic(name: str) -> float | None:
        launch = replace(contest.launch(name, contest.last_case), seconds=LONGEST_RUN, cores=())
        return add_traffic(work, name, launch, machine)

    with ThreadPoolExecutor() as pool:  # nothing here is timed
        return replace(timings, traffic=dict(zip(plugins, pool.map(traffic, plugins), strict=True)))


def grade_work(
    work: Work, seed: int, rounds: int | None, seconds: float, machine: Path | None
) -> str:
    random = Random(seed)
    check_kernel(work, seed, random, seconds)
    sources = {name: (work.folder / name).read_bytes() for name in own_files(work)}
    if work.exercise.app:
        timings = time_kernels(work, random, rounds, machine)
    else:
        timings = time_programs(work, random, rounds)
    grade = grade_of(work, timings, seed)
    kept = work.folder / "grades" / f"grade-{grade.time.replace(':', '')}"
    for name, data in sources.items():
        (kept / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(kept / name, data)
    write_grade(grade, kept.with_suffix(".json"))
    return describe(work, grade, timings)
