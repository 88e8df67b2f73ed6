"""A result as suite.json, and as text."""

import statistics
from typing import Any

from ridgepoint.suite.cases import CASES, EDITION, REFERENCE
from ridgepoint.suite.plan import FORMAT
from ridgepoint.suite.result import CaseResult, Result
from ridgepoint.tables import Cell, format_count, percent, printable, table

STEADY = 0.05  # the most that the scores of the repeats should differ by


def case_as_json(result: Result, each: CaseResult) -> dict[str, Any]:
    case, choice = each.case, result.plan.choices.get(each.case.name)
    entry: dict[str, Any] = {"name": case.name, "app": case.app, "verified": each.verified}
    entry |= {"fom": each.fom if each.verified else None, "unit": case.unit}
    if not (each.verified and choice):
        return entry | {"problems": each.problems}
    run, times = each.median_run, each.times
    return entry | {
        "seconds": {"min": min(times), "median": each.seconds, "max": max(times), "repeats": times},
        "spread": each.spread,
        "reference_seconds": each.reference_seconds,
        "ratio": each.ratio,
        "error": each.error,
        "error_limit": case.limit,
        **({"joules": dict(each.joules)} if each.joules else {}),
        "roof": each.roof and {"share": each.roof_share, "limit": each.roof.limit},
        "variant": run.record.variant,
        "plugin": {"name": choice.plugin, "sha256": choice.plugin_sha256}
        if choice.plugin
        else None,
        "settings": choice.settings,
        "build": run.build,
        "placement": {
            "ranks": choice.ranks,
            "threads": choice.threads,
            **run.hardware,
            "binding": run.binding,
        },
    }


def score_spread(result: Result) -> float:
    scores = result.repeat_scores
    return (max(scores) - min(scores)) / statistics.median(scores) if scores else 0


def notes(result: Result) -> list[str]:
    """What a reader should know, although it does not make the result invalid."""
    found = []
    disturbed = [
        run.disturbance for each in result.verified_cases for run in each.runs if run.disturbance
    ]
    if score_spread(result) > STEADY:
        widest = sorted(result.verified_cases, key=lambda each: -each.spread)[:3]
        cases = ", ".join(f"{each.case.name} ({percent(each.spread)})" for each in widest)
        cause = (
            ""
            if disturbed
            else (
                " The runs saw no other programs, so the speed of the cores or the memory changed. "
                "That is usual on a virtual machine, and where clocks follow the temperature."
            )
        )
        found.append(
            f"The scores of the repeats differ by {100 * score_spread(result):.1f} %, which is "
            f"more than {percent(STEADY)}. The cases that vary most are {cases}.{cause}"
        )
    if disturbed:
        found.append(
            f"Something disturbed {format_count(len(disturbed), 'run')}; in the first, "
            f"{disturbed[0]}."
        )
    if crashes := result.crashes:
        found.append(
            f"{format_count(len(crashes), 'attempt')} crashed. The first was {crashes[0]}."
        )
    if result.no_machine and not result.problems:
        found.append(f"The times were not checked against the roofs: {result.no_machine}.")
    if not result.machine and len(result.plan.choices) < len(CASES):
        found.append("The machine's roofs are measured only when all the cases are run.")
    if result.machine and result.machine.was_busy:
        found.append("The roofs were measured on a busy node, so they may be too low.")
    return found


def as_json(result: Result) -> dict[str, Any]:
    plan = result.plan
    return {
        "kind": "ridgepoint suite",
        "format": FORMAT,
        "edition": EDITION,
        "name": plan.name,
        "size": plan.size.name,
        "tier": plan.tier,
        "repeats": plan.repeats,
        "reference": REFERENCE,
        "site": plan.site,
        "valid": not result.problems,
        "score": result.score,
        "repeat_scores": result.repeat_scores,
        "problems": result.problems,
        "notes": notes(result),
        "cases": [case_as_json(result, each) for each in result.cases.values()],
    }


CASE_COLUMNS = ["case", "state", "seconds", "spread", "ratio", "error", "limit", "of its roof"]


def case_row(each: CaseResult) -> list[Cell]:
    if not each.verified:
        return [each.case.name, "missing" if each.is_missing else "FAILED", *[None] * 6]
    times: list[Cell] = [each.seconds, each.shown_spread, each.ratio]
    return [
        each.case.name,
        "verified",
        *times,
        each.error,
        each.case.limit,
        percent(each.roof_share),
    ]


def as_text(result: Result, more_problems: list[str], more_notes: list[str]) -> str:
    plan, problems = result.plan, result.problems + more_problems
    lines = [
        f"{plan.name}: size {plan.size.name}, tier {plan.tier}, "
        f"{format_count(plan.repeats, 'repeat')}"
    ]
    lines.append(
        table(CASE_COLUMNS, [case_row(result.cases[name]) for name in plan.choices], names=2)
    )
    lines += [f"note: {printable(note)}" for note in notes(result) + more_notes]
    if problems:
        lines += ["INVALID, so there is no score:", *(f"  {printable(p)}" for p in problems)]
    else:
        low, high = min(result.repeat_scores), max(result.repeat_scores)
        lines.append(f"valid; score {result.score:.3f} ({low:.3f} to {high:.3f} in single repeats)")
    return "\n".join(lines)
