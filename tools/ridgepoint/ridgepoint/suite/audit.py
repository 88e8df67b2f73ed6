"""The audit of a result that was sent: its runs, its claims in suite.json, and its sources."""

import json
from dataclasses import dataclass
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import Item, read_json
from ridgepoint.programs import description, find_program
from ridgepoint.suite.plan import FORMAT
from ridgepoint.suite.result import Result, read_result
from ridgepoint.suite.rules import FIXED_SOURCES
from ridgepoint.suite.run_audit import SuiteRun, differing_paths
from ridgepoint.suite.summary import as_json

BEYOND_AN_AUDIT = (
    "An audit finds mistakes and careless edits. It cannot detect records that were forged "
    "consistently, times that were changed within the machine's roofs together with their hashes, "
    "a program that misreports its sources or its clock, work that was moved out of the timed loop "
    "or skipped because the copies are alike, slow repeats that were thrown away, or a run on "
    "other hardware than was offered. Repeat the run on the delivered machine to rule those out."
)

PROSE = "problems", "notes"  # keys of suite.json whose wording may change with the release


@dataclass(frozen=True)
class Audit:
    result: Result
    refusals: list[str]  # beyond the problems of the result itself
    other_sources: list[str]  # than those of this installation, where the tier forbids that
    notes: list[str]

    @property
    def score(self) -> float | None:
        """Other sources may be those of another release, so they leave the score."""
        return None if self.refusals else self.result.score


def false_claims(result: Result, ignored: tuple[str, ...]) -> list[str]:
    try:
        claimed = read_json(result.folder / "suite.json")
        claimed.require_format(FORMAT)
        listed = [entry["name"].text() for entry in claimed["cases"].items()]
    except InputError as error:
        return [str(error)]
    if listed != list(result.cases):
        lacking = [name for name in result.cases if name not in listed]
        what = f"lacks the case {lacking[0]}" if lacking else "has other cases than the suite"
        return [f"suite.json {what}"]
    if result.problems:
        return ["suite.json says that it is valid"] if claimed["valid"].value else []
    true = json.loads(json.dumps(as_json(result)))
    both_ways = [*differing_paths(true, claimed.value), *differing_paths(claimed.value, true)]
    paths = [path.split(".") for path in both_ways]
    names = [
        f"{'.'.join(path[2:])} of the case {listed[int(path[1])]}"
        if path[0] == "cases"
        else path[0]
        for path in paths
        if not set(path) & set(ignored)
    ]
    return [f"suite.json differs from the runs in {name}" for name in dict.fromkeys(names)]


def other_sources(run: SuiteRun, tier: str, own: Item) -> list[str]:
    """`own` is what this installation's program says of itself."""
    commit, found = own["build"]["commit"].text(), []
    for part in FIXED_SOURCES[tier]:
        if run.build["sources"].get(part) != own["build"]["sources"][part].text():
            what = "kernels" if part == "kernels" else "sources outside the kernels"
            cause = f"they were edited after the commit {commit}"
            if run.build.get("commit") != commit:
                cause = f"it has the commit {run.build.get('commit')}, and this release {commit}"
            found.append(
                f"its {what} are not this installation's, as the tier '{tier}' needs: {cause}"
            )
    if tier == "base" and run.record.variant not in own["variants"].entries():
        found.append(
            f"the variant {run.record.variant} of {run.record.app} is not one of this "
            "installation's, as the tier 'base' needs"
        )
    return found


def audit(folder: Path, machine_file: Path | None = None) -> Audit:
    result = read_result(folder, machine_file)
    refusals = false_claims(result, (*PROSE, "roof") if machine_file else PROSE)
    if result.no_machine and not result.problems:
        refusals.append(f"{result.no_machine}; give the machine's roofs with --machine")
    sources, notes = [], []
    for each in result.verified_cases if FIXED_SOURCES[result.plan.tier] else []:
        try:
            own = description(find_program(each.case.app))
        except InputError as error:
            notes.append(f"The sources were not compared, because no miniapp runs here: {error}.")
            break
        sources += other_sources(each.median_run, result.plan.tier, own)
    if not any(result.folder.glob("jobs/*.sh")):
        notes.append("The scripts of its jobs are missing from jobs/.")
    return Audit(result, refusals, list(dict.fromkeys(sources)), notes)
