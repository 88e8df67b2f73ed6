"""Whether one run is what the plan says, is right, and has figures that agree with each other."""

import math
import shlex
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ridgepoint.errors import InputError
from ridgepoint.files import read_json, read_text, sha256_of
from ridgepoint.models.kernel import Kernel
from ridgepoint.models.runs import read_run
from ridgepoint.programs import complaint
from ridgepoint.reports.run_record import RunRecord, read_run_record
from ridgepoint.scheduling.jobs import content
from ridgepoint.suite.accuracy import error_of
from ridgepoint.suite.cases import CASES
from ridgepoint.suite.plan import Plan, deck_of, hashes_of, plugin_of, run_of
from ridgepoint.suite.rules import is_among

ROUND_OFF = 1e-6
ANSWER_FILES = "traces.h5", "energy.csv", "tokamak.h5", "reduced/step_*.h5"


@dataclass(frozen=True)
class SuiteRun:
    """All that the suite uses of a run's record."""

    record: RunRecord
    seconds: float  # of the main loop
    counted_work: float  # that the miniapp's own figure of merit implies
    kernels: tuple[Kernel, ...]
    build: dict[str, Any]
    hardware: dict[str, Any]
    binding: Any
    joules: dict[str, float]  # 0 for a source that has not measured
    disturbance: str
    error: float


@dataclass(frozen=True)
class AuditedRun:
    repeat: int
    problems: tuple[str, ...]
    is_missing: bool = False
    run: SuiteRun | None = None  # none if it has no usable record


def differing_paths(expected: object, found: object, path: str = "") -> Iterator[str]:
    """The paths at which `found` lacks a value of `expected`. It may have more keys."""
    if isinstance(expected, dict) and isinstance(found, dict):
        for key, value in expected.items():
            yield from differing_paths(value, found.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        for n, pair in enumerate(zip(expected, found, strict=True)):
            yield from differing_paths(*pair, f"{path}.{n}")
    elif isinstance(expected, float) and isinstance(found, float):
        if not math.isclose(expected, found, rel_tol=ROUND_OFF):
            yield path
    elif expected != found:
        yield path


def changed_files(folder: Path, case: str, repeat: int) -> Iterator[str]:
    """The files that differ from the run's hashes. Only those in the case's folder are opened."""
    lines = read_text(folder / hashes_of(case, repeat), 10**6).splitlines()
    sealed = {name: digest for digest, _, name in (line.partition("  ") for line in lines)}
    present = {
        str(file.relative_to(folder))
        for file in (folder / deck_of(case)).parent.rglob("*")
        if not file.is_dir()
    }
    run = run_of(case, repeat)
    answers = (file for pattern in ANSWER_FILES for file in (folder / run).glob(pattern))
    needed = [deck_of(case), run / "run.json", *(file.relative_to(folder) for file in answers)]
    for name in sorted({*sealed, *map(str, needed)}):
        if name not in present or not stat.S_ISREG((folder / name).lstat().st_mode):
            yield f"{name} is missing"
        elif name not in sealed:
            yield f"{name} was added after the run"
        elif sealed[name] != sha256_of(folder / name):
            yield f"{name} has changed since the run"


def wrong_inputs(folder: Path, plan: Plan, case: str, repeat: int, run: RunRecord) -> Iterator[str]:
    choice, deck = plan.choices[case], CASES[case].deck(plan.size.copies)
    given = read_json(folder / deck_of(case)).value
    recorded = differing_paths(deck, run.record["deck"].value)
    keys = [*differing_paths(deck, given), *differing_paths(given, deck)]
    keys += [key for key in recorded if not is_among(key, tuple(choice.settings))]
    if keys or given != deck:
        yield f"its deck is not the suite's: it differs in {(keys or ['a value'])[0] or 'all'}"
    try:
        words = shlex.split(run.record["command"].text())[1:]
    except ValueError:
        words = []
    planned = plan.arguments(case, repeat)
    if words != planned or run.record["restarted"].flag():
        odd = " ".join(sorted(set(words) ^ set(planned))) or "the order of its words, or a restart"
        yield f"its command is not the plan's: it differs in {odd[:300]}"
    if run.app != CASES[case].app or choice.variant.lower() not in ("tuned", run.variant.lower()):
        yield f"it ran the variant {run.variant} of {run.app}, and the plan has {choice.variant}"
    if (run.ranks, run.threads) != (choice.ranks, choice.threads):
        yield (
            f"it ran as {run.ranks} x {run.threads} (ranks x threads), and the plan has "
            f"{choice.ranks} x {choice.threads}; the launcher may not belong to the miniapps' MPI"
        )
    if choice.plugin and sha256_of(folder / plugin_of(case)) != choice.plugin_sha256:
        yield "its plug-in is not the one in the plan"


def failed_checks(run: RunRecord) -> Iterator[str]:
    checks = run.record["checks"].items()
    for check in checks:
        value, limit = check["value"].number(math.inf, -math.inf), check["limit"].number(math.inf)
        if not (check["passed"].flag() and value <= limit):
            yield f"it failed its own check '{check['name'].text()}'"
            return
    names = {check["name"].text() for check in checks}
    has_sample = names & {"kernel_sample", "small_grid"} or run.variant == "reference"
    if run.status:
        yield f"it ended with status {run.status}"
    elif "finite" not in names or not has_sample:
        yield "it lacks checks that every run makes"


def loop_seconds(run: RunRecord) -> float:
    """The main loop's time in the miniapp's results, which is measured apart from its regions."""
    results = run.record["results"]
    if results["evaluation_seconds"]:
        return results["evaluation_seconds"].number() * run.record["deck"]["evaluations"].integer()
    return results["loop_seconds"].number()


def contradictions(run: RunRecord, kernels: tuple[Kernel, ...]) -> Iterator[str]:
    main, slack = run.main, 1 + ROUND_OFF
    # The region ends a moment later, which can be long if ranks share cores.
    if not (main.is_loop and 0 < loop_seconds(run) <= slack * main.seconds < 2 * loop_seconds(run)):
        yield (
            f"its main loop took {main.seconds:.4g} s by its regions, but "
            f"{loop_seconds(run):.4g} s by its results"
        )
    for region in run.loop:
        inside = sum(each.mean for each in run.loop if each.parent == region.path)
        if inside > slack * region.mean or region.mean > slack * region.seconds:
            yield f"its region {region.path} took less time than its parts"
            break
    if any(kernel.seconds > slack * main.seconds for kernel in kernels if kernel.seconds):
        yield "one of its kernels took longer than the whole main loop"


def suite_run(record: RunRecord, error: float) -> SuiteRun:
    top = record.record
    build = {key: item.value for key, item in top["build"].entries().items() if key != "program"}
    for key in ("sources", "libraries"):
        build[key] = {name: item.value for name, item in top["build"][key].entries().items()}
    return SuiteRun(
        record=record,
        seconds=record.main.seconds,
        counted_work=record.fom * top["results"]["vlist_seconds"].number(loop_seconds(record)),
        kernels=read_run(record.folder).kernels,
        build=build,
        hardware={key: top["machine"][key].value for key in ("processor", "device", "nodes")},
        binding=top["machine"]["binding"].value,
        joules={source: item.number(0) for source, item in top["joules"].entries().items()},
        disturbance=record.disturbance,
        error=error,
    )


def crash_logs(folder: Path, case: str, repeat: int | str = "*") -> list[Path]:
    """The logs of the attempts that ended without a verdict, although nobody stopped the job."""
    return sorted((folder / deck_of(case)).parent.glob(f"run_{repeat}.crash_*.log"))


def crash_cause(folder: Path, log: Path) -> str:
    return f"{complaint(content(log))[:300]} (see {log.relative_to(folder)})"


def audit_run(folder: Path, plan: Plan, case: str, repeat: int) -> AuditedRun:
    if not (folder / hashes_of(case, repeat)).is_file():
        logs = [log for log in crash_logs(folder, case, repeat) if log.is_file()]
        cause = f"it has crashed: {crash_cause(folder, logs[-1])}" if logs else "it is missing"
        return AuditedRun(repeat, (cause,), is_missing=True)
    place, limit = folder / run_of(case, repeat), CASES[case].limit
    problems: list[str] = []
    try:
        problems += changed_files(folder, case, repeat)
        if any(problem.endswith("is missing") for problem in problems):
            return AuditedRun(repeat, tuple(problems))
        record = read_run_record(place)
        problems += wrong_inputs(folder, plan, case, repeat, record)
        if failed := list(failed_checks(record)):
            return AuditedRun(repeat, (*problems, *failed))
        run = suite_run(record, error_of(CASES[case].measure, case, place, plan.size.copies))
        problems += contradictions(record, run.kernels)
    except (InputError, OSError) as why:
        return AuditedRun(repeat, (*problems, str(why).replace(f"{folder}/", "")))
    if not run.error <= limit:
        problems.append(
            f"its answer is wrong: the error is {run.error:.3g}, and the limit {limit:g}"
        )
    return AuditedRun(repeat, tuple(problems), run=run)
