"""The page for a committee: one or more systems side by side, worked out from their runs."""

from collections.abc import Callable
from string import ascii_uppercase

import numpy as np
from matplotlib.figure import Figure

from ridgepoint.errors import InputError
from ridgepoint.reports.charts import canvas
from ridgepoint.reports.page import Page
from ridgepoint.suite import differences
from ridgepoint.suite.audit import BEYOND_AN_AUDIT, Audit
from ridgepoint.suite.cases import CASES, REFERENCE
from ridgepoint.suite.result import ENERGY_SOURCES, CaseResult, Result
from ridgepoint.suite.summary import notes
from ridgepoint.tables import Cell, format_count, percent, printable

MOST_SYSTEMS = 8
MOST_COLUMNS = 9
DOUBLE_BYTES = 8
COLOURS = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#555555"
ENERGY_NAMES = "processors (RAPL)", "GPUs (NVML)", "whole job step (Slurm)"
NOT_AUDITED = (
    "This page was written with the result, and is no audit. If someone has sent it to you, make "
    "your own with 'ridgepoint suite report'."
)

Systems = dict[str, Result]  # by their letters


def ratios_chart(systems: Systems) -> Figure:
    figure, (axes,) = canvas(1.2 + len(CASES) * (0.1 + 0.14 * len(systems)))
    height = 0.8 / len(systems)
    for number, (letter, result) in enumerate(systems.items()):
        rows = np.array([list(CASES).index(each.case.name) for each in result.verified_cases])
        ratios = np.array([each.ratio for each in result.verified_cases])
        low, high = (
            np.array([each.reference_seconds / end(each.times) for each in result.verified_cases])
            for end in (max, min)
        )
        places = rows + (number + 0.5) * height - 0.4
        whiskers = np.abs([ratios - low, high - ratios])
        axes.barh(places, ratios, height, xerr=whiskers, color=COLOURS[number], label=letter)
    axes.set_yticks(range(len(CASES)), list(CASES))
    axes.set(xlabel="times as fast as the reference", ylim=(len(CASES) - 0.5, -0.5))
    axes.set_xlim(left=0)
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def case_tables(
    page: Page, name: str, systems: Systems, columns: dict[str, Callable[[CaseResult], Cell]]
) -> None:
    """A row for each case, with these `columns` for each system. Many systems get many tables."""
    in_a_table = max(MOST_COLUMNS // len(columns), 1)
    for first in range(0, len(systems), in_a_table):
        some = dict(list(systems.items())[first : first + in_a_table])
        heading = ["case", *(f"{letter}: {column}" for letter in some for column in columns)]
        rows: list[list[Cell]] = []
        for case in CASES:
            rows.append([case])
            for each in (result.cases[case] for result in some.values()):
                absent: list[Cell] = ["missing" if each.is_missing else "FAILED"]
                absent += [None] * (len(columns) - 1)
                rows[-1] += [cell(each) for cell in columns.values()] if each.verified else absent
        page.table(f"{name} from {min(some)}" if first else name, heading, rows)


def add_scores(page: Page, audits: dict[str, Audit]) -> None:
    page.section("Score")
    first = audits["A"].score
    rows: list[list[Cell]] = []
    for letter, audit in audits.items():
        plan, scores = audit.result.plan, audit.result.repeat_scores
        rows.append([letter, plan.name, plan.tier, "INVALID", None, None])
        if score := audit.score:
            against = f"{score / first:.3f}" if first else None
            rows[-1][3:] = f"{score:.3f}", f"{min(scores):.3f} to {max(scores):.3f}", against
    page.table("scores", ["system", "name", "tier", "score", "single repeats", "times A"], rows, 3)
    page.text(
        "A case's ratio is the reference's time divided by the median of its own, and the score is "
        f"the geometric mean of the ratios. Higher is better. The reference is {REFERENCE}. It was "
        "measured at the size tiny, and is scaled with the work for the other sizes."
    )
    if len({audit.result.plan.tier for audit in audits.values()}) > 1:
        page.warning("The tiers differ, so the scores compare software as well as machines.")
    for letter, audit in audits.items():
        if audit.score is None or audit.other_sources:
            page.warning(f"{letter} does not pass the audit, which is at the end of this page.")
        for note in notes(audit.result):
            page.text(f"{letter}: {note}")


def add_cases(page: Page, systems: Systems) -> None:
    page.section("Cases")
    page.figure("ratios", ratios_chart(systems))
    page.text(
        "The bars are medians, and the lines run from the slowest repeat to the fastest. The time "
        "is that of the main loop. The spread is (max - min) / median."
    )
    columns: dict[str, Callable[[CaseResult], Cell]] = {
        "seconds": lambda each: each.seconds,
        "spread": lambda each: each.shown_spread,
        "ratio": lambda each: each.ratio,
    }
    case_tables(page, "times", systems, columns)
    with page.folded("What the cases solve, and how accurately"):
        rows: list[list[Cell]] = [
            [
                name,
                case.app,
                case.problem,
                case.limit,
                *(s.cases[name].error for s in systems.values()),
            ]
            for name, case in CASES.items()
        ]
        errors = [f"{letter}: error" for letter in systems]
        page.table("errors", ["case", "miniapp", "problem", "error limit", *errors], rows, 3)


def add_roofs(page: Page, systems: Systems) -> None:
    page.section("Roofs")
    page.text(
        "A node's roofs are its highest rates of arithmetic and of memory traffic, which the suite "
        "measures on the cores that it uses, with the same build. They give each case a shortest "
        "possible time. Its share is that time divided by the measured one."
    )
    rows: list[list[Cell]] = []
    for letter, result in systems.items():
        rows.append([letter, None, None, None])
        if (machine := result.machine) and result.verified_cases:
            workers = max(machine.compute[DOUBLE_BYTES])
            peak, bandwidth = machine.peak(DOUBLE_BYTES, workers), machine.levels[-1].roof(workers)
            rows[-1][1:] = workers, peak / 1e9, bandwidth / 1e9
    page.table("roofs", ["system", "cores or GPUs", "double Gflop/s", "memory GB/s"], rows)
    columns: dict[str, Callable[[CaseResult], Cell]] = {
        "share": lambda each: percent(each.roof_share),
        "limit": lambda each: printable(each.roof.limit) if each.roof else None,
    }
    case_tables(page, "shares", systems, columns)


def add_differences(page: Page, systems: Systems) -> None:
    page.section("Why they differ")
    for letter, other in list(systems.items())[1:]:
        page.heading(f"{letter} against A")
        facts = ", ".join(differences.different_facts(systems["A"], other))
        page.text(f"They differ in: {facts}." if facts else "Their descriptions are the same.")
        pairs = differences.common_cases(systems["A"], other)
        pairs.sort(key=lambda pair: -abs(np.log(pair[0].seconds / pair[1].seconds)))
        rows: list[list[Cell]] = [
            [
                a.case.name,
                f"{a.seconds / b.seconds:.2f}",
                differences.explanation(a, b, ("A", letter)),
            ]
            for a, b in pairs
        ]
        page.table(f"why {letter}", ["case", "times A's speed", "why"], rows, 3)


def add_energy(page: Page, systems: Systems) -> None:
    page.section("Energy")
    measured = {
        s for result in systems.values() for c in result.verified_cases for s, _ in c.joules
    }
    if not measured:
        page.text("Neither RAPL, NVML nor a scheduler has measured any, and none is estimated.")
    for source, title in zip(ENERGY_SOURCES, ENERGY_NAMES, strict=True):

        def joules(each: CaseResult, source: str = source) -> Cell:
            return dict(each.joules).get(source)

        if source in measured:
            page.heading(f"Energy to solution: {title}")
            case_tables(page, f"energy {source}", systems, {"joules": joules})


def add_systems(page: Page, systems: Systems) -> None:
    page.section("Systems")
    facts = list(map(differences.facts, systems.values()))
    names = dict.fromkeys(name for each in facts for name in each)
    rows: list[list[Cell]] = [[name, *(each.get(name) for each in facts)] for name in names]
    page.table("systems", ["", *systems], rows, 1 + len(systems))


def add_audits(page: Page, audits: dict[str, Audit], is_audited: bool) -> None:
    page.section("Audit")
    for letter, audit in audits.items():
        problems = audit.result.problems + audit.refusals + audit.other_sources
        for problem in problems:
            page.warning(f"{letter}: {printable(problem)}.")
        if is_audited and not problems:
            page.text(f"{letter}: its inputs, answers, rules and figures pass the audit.")
        for note in audit.notes:
            page.text(f"{letter}: {note}")
    page.text(BEYOND_AN_AUDIT if is_audited else NOT_AUDITED)


def committee_page(found: list[Audit], is_audited: bool = True) -> Page:
    if len(found) > MOST_SYSTEMS:
        raise InputError(f"a page has room for {MOST_SYSTEMS} results, and {len(found)} are given")
    if len(sizes := sorted({audit.result.plan.size.name for audit in found})) > 1:
        raise InputError(
            f"the results have the sizes {' and '.join(sizes)}; give those of one size"
        )
    audits = dict(zip(ascii_uppercase, found, strict=False))
    systems = {letter: audit.result for letter, audit in audits.items()}
    page = Page("Ridgepoint suite", f"{format_count(len(found), 'system')} at the size {sizes[0]}")
    add_scores(page, audits)
    add_cases(page, systems)
    add_roofs(page, systems)
    if len(systems) > 1:
        add_differences(page, systems)
    add_energy(page, systems)
    add_systems(page, systems)
    add_audits(page, audits, is_audited)
    return page
