"""A suite's result, worked out from its runs. Nothing here trusts the folder's suite.json."""

import math
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ridgepoint.errors import InputError
from ridgepoint.models.machine import Machine, read_machine
from ridgepoint.models.points import bound_of
from ridgepoint.reports.answers import disagreement
from ridgepoint.suite.accounting import step_joules
from ridgepoint.suite.cases import CASES, Case
from ridgepoint.suite.plan import Plan, deck_of, read_plan
from ridgepoint.suite.rules import LEAST_REPEATS, violations
from ridgepoint.suite.run_audit import (
    ROUND_OFF,
    AuditedRun,
    SuiteRun,
    audit_run,
    crash_cause,
    crash_logs,
)
from ridgepoint.tables import percent, printable

# How many times as fast as its bound a kernel may be. A short probe of a shared machine can miss
# its best moments, and one of a busy node misses them by more.
MAX_ROOF_RATIO = 1.5
MAX_BUSY_ROOF_RATIO = 4
ENERGY_SOURCES = ("rapl", "nvml", "scheduler")


@dataclass(frozen=True)
class Roof:
    """The bound of a case's kernels together, and the resource that sets most of it."""

    seconds: float
    limit: str


@dataclass(frozen=True)
class CaseResult:
    """A case has runs and times here only if it is verified."""

    case: Case
    copies: int
    problems: tuple[str, ...]
    is_missing: bool  # whether its only fault is that runs have not finished
    runs: tuple[SuiteRun, ...] = ()
    roof: Roof | None = None
    joules: tuple[tuple[str, float], ...] = ()

    @property
    def verified(self) -> bool:
        return not self.problems

    @property
    def times(self) -> list[float]:
        return [run.seconds for run in self.runs]

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)

    @property
    def spread(self) -> float:
        return (max(self.times) - min(self.times)) / self.seconds

    @property
    def shown_spread(self) -> str | None:
        """One repeat says nothing about how well a time repeats."""
        return percent(self.spread) if len(self.times) > 1 else None

    @property
    def median_run(self) -> SuiteRun:
        return min(self.runs, key=lambda run: abs(run.seconds - self.seconds))

    @property
    def error(self) -> float | None:
        return max((run.error for run in self.runs), default=None)

    @property
    def reference_seconds(self) -> float:
        return self.case.reference_seconds * self.copies

    @property
    def ratio(self) -> float:
        return self.reference_seconds / self.seconds

    @property
    def roof_share(self) -> float | None:
        return self.roof.seconds / self.seconds if self.roof else None

    @property
    def fom(self) -> float:
        return self.case.work * self.copies / self.seconds


@dataclass(frozen=True)
class Result:
    folder: Path
    plan: Plan
    cases: dict[str, CaseResult]
    machine: Machine | None
    no_machine: str  # why there is none

    @property
    def crashes(self) -> list[str]:
        logs = [(case, log) for case in self.plan.choices for log in crash_logs(self.folder, case)]
        return [f"{case}: {crash_cause(self.folder, log)}" for case, log in logs if log.is_file()]

    @property
    def verified_cases(self) -> list[CaseResult]:
        return [each for each in self.cases.values() if each.verified]

    @property
    def builds(self) -> list[dict[str, Any]]:
        builds = [each.median_run.build for each in self.verified_cases]
        return [build for n, build in enumerate(builds) if build not in builds[:n]]

    @property
    def problems(self) -> list[str]:
        planned = self.plan.choices
        found = [f"{name}: {text}" for name in planned for text in self.cases[name].problems]
        if left_out := [name for name in self.cases if name not in planned]:
            found.append(f"these cases are missing from its plan: {', '.join(left_out)}")
        if self.plan.repeats < LEAST_REPEATS:
            found.append(
                f"the rules ask for {LEAST_REPEATS} repeats, and it has {self.plan.repeats}"
            )
        if self.plan.tier == "base" and len(self.builds) > 1:
            found.append("its programs are from several builds, and the tier 'base' allows one")
        return found

    @property
    def score(self) -> float | None:
        return (
            None
            if self.problems
            else statistics.geometric_mean(c.ratio for c in self.verified_cases)
        )

    @property
    def repeat_scores(self) -> list[float]:
        """The score that each pass through the cases would have by itself."""
        ratios = [[c.reference_seconds / time for time in c.times] for c in self.verified_cases]
        passes = [] if self.problems else zip(*ratios, strict=True)
        return [statistics.geometric_mean(each) for each in passes]


def repeat_mismatches(runs: list[SuiteRun]) -> Iterator[str]:
    first = runs[0]
    if len({run.seconds for run in runs}) < len(runs):
        yield "two of its repeats are copies of one run"
    for number, run in enumerate(runs[1:], 2):
        if (run.build, run.record.variant) != (first.build, first.record.variant):
            yield f"repeats 1 and {number} are from different builds or variants"
        elif run.hardware != first.hardware:
            yield f"repeats 1 and {number} ran on different hardware"
        elif different := disagreement(first.record, run.record):
            yield f"repeat {number} has another answer than repeat 1: {different}"
        elif not math.isclose(run.counted_work, first.counted_work, rel_tol=ROUND_OFF):
            yield f"the speeds and times of repeats 1 and {number} imply different amounts of work"


def unreported_repeats(folder: Path, case: str, repeats: int) -> list[str]:
    names = (file.name for file in (folder / deck_of(case)).parent.glob("run_*"))
    numbers = [int(found[1]) for name in names if (found := re.match(r"run_(\d{1,9})", name))]
    last = max(numbers, default=0)
    return [f"it has a repeat {last}, which its plan leaves out"] if last > repeats else []


def above_roofs(runs: list[SuiteRun], machine: Machine) -> Iterator[str]:
    most = MAX_BUSY_ROOF_RATIO if machine.was_busy else MAX_ROOF_RATIO
    for repeat, run in enumerate(runs, 1):
        for kernel in run.kernels:
            bound, limit = bound_of(kernel, machine)
            if kernel.seconds and bound > most * kernel.seconds:
                yield (
                    f"in repeat {repeat}, its kernel {kernel.name} is "
                    f"{bound / kernel.seconds:.2g} times as fast as the machine's {limit} allows"
                )
                return


def roof_of(run: SuiteRun, machine: Machine) -> Roof | None:
    bounds: dict[str, float] = defaultdict(float)
    for kernel in run.kernels:
        seconds, limit = bound_of(kernel, machine)
        bounds[limit] += seconds
    total = sum(bounds.values())
    return Roof(total, max(bounds, key=bounds.__getitem__)) if total > 0 else None


def joules_of(case: str, runs: list[SuiteRun], steps: dict[str, float]) -> dict[str, float]:
    """The median of each source that has measured every repeat."""
    repeats = [
        run.joules | {"scheduler": steps.get(f"{case}_{repeat}", 0)}
        for repeat, run in enumerate(runs, 1)
    ]
    found = {source: [each.get(source, 0) for each in repeats] for source in ENERGY_SOURCES}
    return {source: statistics.median(joules) for source, joules in found.items() if all(joules)}


def problems_of(runs: list[AuditedRun]) -> list[str]:
    """A problem that several repeats have is listed once."""
    repeats: dict[str, list[str]] = defaultdict(list)
    for run in runs:
        for problem in run.problems:
            repeats[problem].append(str(run.repeat))
    return [
        text if len(where) == len(runs) else f"in repeat {', '.join(where)}, {text}"
        for text, where in repeats.items()
    ]


def judge_case(folder: Path, plan: Plan, case: Case, machine: Machine | None) -> CaseResult:
    name, copies = case.name, plan.size.copies
    if name not in plan.choices:
        return CaseResult(case, copies, ("it is missing",), is_missing=True)
    audited = [audit_run(folder, plan, name, repeat + 1) for repeat in range(plan.repeats)]
    broken = violations(plan.tier, name, plan.choices[name])
    broken += unreported_repeats(folder, name, plan.repeats)
    problems, runs = broken + problems_of(audited), [each.run for each in audited if each.run]
    is_missing = bool(problems) and not broken and all(a.is_missing for a in audited if a.problems)
    try:
        if not problems:
            problems += [*repeat_mismatches(runs), *(above_roofs(runs, machine) if machine else ())]
    except InputError as why:
        problems.append(str(why))
    if problems:
        return CaseResult(case, copies, tuple(map(printable, problems)), is_missing)
    steps = step_joules(folder) if plan.scheduler == "slurm" else {}
    roof = roof_of(runs[0], machine) if machine else None
    joules = tuple(joules_of(name, runs, steps).items())
    return CaseResult(case, copies, (), False, tuple(runs), roof, joules)


def roofs_for(folder: Path, given: Path | None) -> tuple[Machine | None, str]:
    if not given and not (folder / "machine.json").is_file():
        return None, "there is no machine.json"
    try:
        machine = read_machine(given or folder / "machine.json", roofs_alone=True)
    except InputError as error:
        if given:
            raise
        return None, printable(f"there is no usable machine file ({error})")
    return machine, ""


def read_result(folder: Path, machine_file: Path | None = None) -> Result:
    """`machine_file` replaces the one that the suite has measured."""
    folder = folder.parent if folder.name == "suite.json" else folder
    plan, (machine, note) = read_plan(folder), roofs_for(folder, machine_file)
    cases = {name: judge_case(folder, plan, case, machine) for name, case in CASES.items()}
    return Result(folder, plan, cases, machine, note)
