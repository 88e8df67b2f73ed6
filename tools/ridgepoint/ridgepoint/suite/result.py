"""A suite's result, worked out from its runs. Nothing here trusts the folder's suite.json."""

import math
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
from ridgepoint.reports.profile import Profile
from ridgepoint.suite.accounting import step_joules
from ridgepoint.suite.audit import ROUND_OFF, AuditedRun, audit_run, counted_work
from ridgepoint.suite.cases import CASES, Case
from ridgepoint.suite.plan import Plan, read_plan
from ridgepoint.suite.rules import LEAST_REPEATS, violations
from ridgepoint.tables import printable

# A short probe of a shared machine can miss its best moments, so a roof is passed only beyond this.
MOST_OF_A_ROOF = 1.5
ENERGY_SOURCES = ("rapl", "nvml", "scheduler")


@dataclass(frozen=True)
class Roof:
    """The bound of a case's kernels together, and the resource that sets most of it."""

    seconds: float
    limit: str


@dataclass(frozen=True)
class CaseResult:
    """Its times are there only if it is verified."""

    case: Case
    copies: int
    problems: tuple[str, ...]
    is_missing: bool  # whether its only fault is that runs have not finished
    runs: tuple[Profile, ...] = ()
    error: float | None = None
    roof: Roof | None = None
    joules: tuple[tuple[str, float], ...] = ()

    @property
    def verified(self) -> bool:
        return not self.problems

    @property
    def times(self) -> list[float]:
        return [run.main.seconds for run in self.runs]

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)

    @property
    def spread(self) -> float:
        return (max(self.times) - min(self.times)) / self.seconds

    @property
    def typical(self) -> Profile:
        return min(self.runs, key=lambda run: abs(run.main.seconds - self.seconds))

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
    machine_note: str  # why the times have not been checked against its roofs

    @property
    def good(self) -> list[CaseResult]:
        return [each for each in self.cases.values() if each.verified]

    @property
    def builds(self) -> list[dict[str, Any]]:
        builds = [build_of(each.typical) for each in self.good]
        return [build for n, build in enumerate(builds) if build not in builds[:n]]

    @property
    def problems(self) -> list[str]:
        found = [f"{name}: {text}" for name, each in self.cases.items() for text in each.problems]
        if self.plan.repeats < LEAST_REPEATS:
            found.append(
                f"the rules ask for {LEAST_REPEATS} repeats, and it has {self.plan.repeats}"
            )
        if self.plan.tier == "base" and len(self.builds) > 1:
            found.append("its programs are from several builds, and the tier 'base' allows one")
        return found

    @property
    def score(self) -> float | None:
        return None if self.problems else statistics.geometric_mean(c.ratio for c in self.good)

    @property
    def repeat_scores(self) -> list[float]:
        """The score that each pass through the cases would have by itself."""
        ratios = [[c.reference_seconds / time for time in c.times] for c in self.good]
        passes = [] if self.problems else zip(*ratios, strict=True)
        return [statistics.geometric_mean(each) for each in passes]


def build_of(run: Profile) -> dict[str, Any]:
    return {
        key: item.value for key, item in run.record["build"].entries().items() if key != "program"
    }


def unlike_repeats(runs: list[Profile]) -> Iterator[str]:
    first = runs[0]
    for number, run in enumerate(runs[1:], 2):
        if build_of(run) != build_of(first) or run.variant != first.variant:
            yield f"repeats 1 and {number} are from different builds or variants"
        elif different := disagreement(first, run):
            yield f"repeat {number} has another answer than repeat 1: {different}"
        elif not math.isclose(counted_work(run), counted_work(first), rel_tol=ROUND_OFF):
            yield f"the speeds and times of repeats 1 and {number} imply different amounts of work"


def above_roofs(runs: list[AuditedRun], machine: Machine) -> Iterator[str]:
    for run in runs:
        for kernel in run.kernels:
            bound, limit = bound_of(kernel, machine)
            if kernel.seconds and bound > MOST_OF_A_ROOF * kernel.seconds:
                yield (
                    f"in repeat {run.repeat}, its kernel {kernel.name} is "
                    f"{bound / kernel.seconds:.2g} times as fast as the machine's {limit} allows"
                )
                return


def roof_of(run: AuditedRun, machine: Machine) -> Roof | None:
    bounds: dict[str, float] = defaultdict(float)
    for kernel in run.kernels:
        seconds, limit = bound_of(kernel, machine)
        bounds[limit] += seconds
    total = sum(bounds.values())
    return Roof(total, max(bounds, key=bounds.__getitem__)) if total > 0 else None


def joules_of(name: str, runs: list[Profile], steps: dict[str, float]) -> dict[str, float]:
    """The median of each source that has measured every repeat."""
    found: dict[str, list[float]] = defaultdict(list)
    for repeat, run in enumerate(runs, 1):
        for source, item in run.record["joules"].entries().items():
            found[source].append(item.number(0))
        found["scheduler"].append(steps.get(f"{name}_{repeat}", 0))
    measured = (s for s in ENERGY_SOURCES if len(found[s]) == len(runs) and all(found[s]))
    return {source: statistics.median(found[source]) for source in measured}


def problems_of(runs: list[AuditedRun]) -> list[str]:
    """One that several repeats have is said once."""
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
    problems, runs = broken + problems_of(audited), [a.profile for a in audited if a.profile]
    is_missing = bool(problems) and not broken and all(a.is_missing for a in audited if a.problems)
    try:
        if not problems:
            problems += unlike_repeats(runs)
            problems += above_roofs(audited, machine) if machine and not machine.was_busy else []
        if not problems:
            joules = tuple(joules_of(name, runs, step_joules(folder)).items())
            roof = roof_of(audited[0], machine) if machine else None
            for run in runs:  # the page reads these too
                build_of(run), run.disturbance, run.record["machine"]["processor"].text("")
            error = max(run.error for run in audited)
            return CaseResult(case, copies, (), False, tuple(runs), error, roof, joules)
    except InputError as why:
        problems.append(str(why))
    return CaseResult(case, copies, tuple(map(printable, problems)), is_missing)


def roofs_for(folder: Path, given: Path | None) -> tuple[Machine | None, str]:
    if not given and not (folder / "machine.json").is_file():
        return None, "it has no machine.json, which a run of all the cases measures"
    try:
        machine = read_machine(given or folder / "machine.json", roofs_alone=True)
    except InputError as error:
        if given:
            raise
        return None, printable(f"there is no usable machine file ({error})")
    return machine, "the machine file was measured on a busy node" if machine.was_busy else ""


def read_result(folder: Path, machine_file: Path | None = None) -> Result:
    """`machine_file` replaces the one that the suite has measured."""
    folder = folder.parent if folder.name == "suite.json" else folder
    plan, (machine, note) = read_plan(folder), roofs_for(folder, machine_file)
    cases = {name: judge_case(folder, plan, case, machine) for name, case in CASES.items()}
    return Result(folder, plan, cases, machine, note)
