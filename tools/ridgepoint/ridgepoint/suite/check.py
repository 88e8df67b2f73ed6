"""What an audit adds to a result's own: its claims in suite.json, and the sources of its build."""

import json
from dataclasses import dataclass
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import Item, read_json
from ridgepoint.programs import description, which
from ridgepoint.suite.audit import departures
from ridgepoint.suite.plan import FORMAT
from ridgepoint.suite.result import CaseResult, Result, read_result
from ridgepoint.suite.rules import FIXED_SOURCES
from ridgepoint.suite.summary import as_json

BEYOND_AN_AUDIT = (
    "An audit finds mistakes and careless edits. It cannot detect records that were forged "
    "consistently, times that were changed within the machine's roofs together with their hashes, "
    "a program that misreports its sources or its clock, work that was moved out of the timed loop "
    "or skipped because the copies are alike, slow repeats that were thrown away, or a run on "
    "other hardware than was offered. Repeat the run on the delivered machine to rule those out."
)

# Wording, and what depends on the auditor's machine file.
NOT_CLAIMS = ("problems", "notes", "reference", "roof")


@dataclass(frozen=True)
class Audit:
    result: Result
    false_claims: list[str]
    other_sources: list[str]  # than those of this installation, where the tier forbids that
    notes: list[str]

    @property
    def score(self) -> float | None:
        """Other sources may be those of another release, so they leave the score."""
        return None if self.false_claims else self.result.score


def false_claims(result: Result) -> list[str]:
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
    paths = [path.split(".") for path in departures(true, claimed.value)]
    names = [
        f"{'.'.join(path[2:])} of the case {listed[int(path[1])]}"
        if path[0] == "cases"
        else path[0]
        for path in paths
        if not set(path) & set(NOT_CLAIMS)
    ]
    return [f"suite.json has another {name} than the runs give" for name in dict.fromkeys(names)]


def other_sources(each: CaseResult, tier: str, own: Item) -> list[str]:
    build, found = each.typical.record["build"], []
    sources = build["sources"].value if isinstance(build["sources"].value, dict) else {}
    for part in FIXED_SOURCES[tier]:
        if sources.get(part) != own["build"]["sources"][part].text():
            what = "kernels" if part == "kernels" else "sources outside the kernels"
            found.append(
                f"its {what} (commit {build['commit'].value}) are not this installation's (commit "
                f"{own['build']['commit'].text()}), which the tier '{tier}' requires; if it is "
                "from another release, audit it with that one"
            )
    if tier == "base" and each.typical.variant not in [*own["variants"].entries(), "tuned"]:
        found.append(
            f"{each.case.name}: its variant {each.typical.variant} is not one of this "
            "installation's, which the tier 'base' requires"
        )
    return found


def audit(folder: Path, machine_file: Path | None = None) -> Audit:
    result = read_result(folder, machine_file)
    found, absent = [], set()
    for each in result.good if FIXED_SOURCES[result.plan.tier] else []:
        if program := which(each.case.app):
            found += other_sources(each, result.plan.tier, description(program))
        else:
            absent.add(each.case.app)
    notes = [f"The sources were not compared, because {min(absent)} is not here."] if absent else []
    return Audit(result, false_claims(result), list(dict.fromkeys(found)), notes)
