"""Whether one run is what the plan says, is right, and has figures that agree with each other."""

import math
import shlex
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import read_json, read_text, sha256_of
from ridgepoint.models.kernel import Kernel
from ridgepoint.models.runs import read_run
from ridgepoint.programs import complaint
from ridgepoint.reports.profile import Profile, read_profile
from ridgepoint.scheduling.jobs import content
from ridgepoint.suite.accuracy import error_of
from ridgepoint.suite.cases import CASES
from ridgepoint.suite.plan import Plan, deck_of, plugin_of, run_of, seal_of
from ridgepoint.suite.rules import is_among

ROUND_OFF = 1e-6
RESULTS = ".h5", ".csv"


@dataclass(frozen=True)
class AuditedRun:
    repeat: int
    problems: tuple[str, ...]
    is_missing: bool = False
    profile: Profile | None = None  # none if it has no usable record
    kernels: tuple[Kernel, ...] = ()
    error: float = math.inf


def departures(expected: object, found: object, path: str = "") -> Iterator[str]:
    """The paths at which `found` lacks a value of `expected`. It may have more keys."""
    if isinstance(expected, dict) and isinstance(found, dict):
        for key, value in expected.items():
            yield from departures(value, found.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        for n, pair in enumerate(zip(expected, found, strict=True)):
            yield from departures(*pair, f"{path}.{n}")
    elif isinstance(expected, float) and isinstance(found, float):
        if not math.isclose(expected, found, rel_tol=ROUND_OFF):
            yield path
    elif expected != found:
        yield path


def changed_files(folder: Path, case: str, repeat: int) -> Iterator[str]:
    """Since the end of the run. Nothing outside the case's folder is opened."""
    lines = read_text(folder / seal_of(case, repeat), 10**6).splitlines()
    sealed = {name: digest for digest, _, name in (line.partition("  ") for line in lines)}
    present = {
        str(file.relative_to(folder))
        for file in (folder / deck_of(case)).parent.rglob("*")
        if not file.is_dir()
    }
    run = run_of(case, repeat)
    read = {name for name in present if name.startswith(f"{run}/") and name.endswith(RESULTS)}
    for name in sorted({*sealed, *read, str(deck_of(case)), str(run / "run.json")}):
        if name not in present or not stat.S_ISREG((folder / name).lstat().st_mode):
            yield f"{name} is missing"
        elif sealed.get(name) != sha256_of(folder / name):
            yield f"{name} has changed since the run"


def wrong_inputs(folder: Path, plan: Plan, case: str, repeat: int, run: Profile) -> Iterator[str]:
    choice, deck = plan.choices[case], CASES[case].deck(plan.size.copies)
    given = read_json(folder / deck_of(case)).value
    recorded = departures(deck, run.record["deck"].value)
    keys = [*departures(deck, given), *departures(given, deck)]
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


def failed_checks(run: Profile) -> Iterator[str]:
    checks = run.record["checks"].items()
    for check in checks:
        value, limit = check["value"].number(math.inf, -math.inf), check["limit"].number(math.inf)
        if not (check["passed"].flag() and value <= limit):
            yield f"it failed its own check '{check['name'].text()}'"
            return
    names = {check["name"].text() for check in checks}
    if run.status or "finite" not in names:
        yield f"it ended with status {run.status}, and with {len(names)} check(s)"


def loop_seconds(run: Profile) -> float:
    """As the miniapp's results have it, which is apart from its regions."""
    results = run.record["results"]
    if results["evaluation_seconds"]:
        return results["evaluation_seconds"].number() * run.record["deck"]["evaluations"].integer()
    return results["loop_seconds"].number()


def counted_work(run: Profile) -> float:
    """That which the miniapp's own figure of merit implies."""
    return run.fom * run.record["results"]["vlist_seconds"].number(loop_seconds(run))


def contradictions(run: Profile, kernels: tuple[Kernel, ...]) -> Iterator[str]:
    main, slack = run.main, 1 + ROUND_OFF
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


def audit_run(folder: Path, plan: Plan, case: str, repeat: int) -> AuditedRun:
    place = folder / run_of(case, repeat)
    if not (folder / seal_of(case, repeat)).is_file():
        log = place.with_suffix(".log")
        if not log.is_file() or (place / "run.json").exists():
            return AuditedRun(repeat, ("it is missing",), is_missing=True)
        cause = f"it has not finished: {complaint(content(log))} (see {log.relative_to(folder)})"
        return AuditedRun(repeat, (cause,), is_missing=True)
    problems: list[str] = []
    try:
        problems += changed_files(folder, case, repeat)
        if any(problem.endswith("is missing") for problem in problems):
            return AuditedRun(repeat, tuple(problems))
        run = read_profile(place)
        problems += wrong_inputs(folder, plan, case, repeat, run)
        if failed := list(failed_checks(run)):
            return AuditedRun(repeat, (*problems, *failed))
        kernels = read_run(place).kernels
        problems += contradictions(run, kernels)
        error, limit = (
            error_of(CASES[case].measure, case, place, plan.size.copies),
            CASES[case].limit,
        )
    except (InputError, OSError) as why:
        return AuditedRun(repeat, (*problems, str(why).replace(f"{folder}/", "")))
    if not error <= limit:
        problems.append(f"its answer is wrong: the error is {error:.3g}, and the limit {limit:g}")
    return AuditedRun(repeat, tuple(problems), False, run, kernels, error)
