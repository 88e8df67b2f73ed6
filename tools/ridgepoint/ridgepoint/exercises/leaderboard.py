"""One page from many teams' grades. Machines are never ranked against each other."""

from collections import Counter, defaultdict
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.exercises.definition import LEVELS
from ridgepoint.exercises.grades import NO_LEVEL, Grade, read_grade
from ridgepoint.reports.page import Page
from ridgepoint.tables import Cell, format_count, percent


def collect(folder: Path) -> tuple[list[Grade], list[str]]:
    """Each team's last grade for an exercise and a machine, and the files that are left out."""
    if not folder.is_dir():
        raise InputError(f"there is no folder {folder}")
    grades, problems = [], []
    for file in sorted(folder.rglob("grade-*.json")):
        try:
            grades.append(read_grade(file))
        except InputError as error:
            problems.append(str(error))
    if not grades:
        raise InputError(
            problems[0]
            if problems
            else f"there is no grade-*.json under {folder}; 'ridgepoint exercise grade' writes them"
        )
    in_order = sorted(grades, key=lambda grade: grade.time)
    last = {(g.processor, g.build, g.exercise, g.team): g for g in in_order}
    return list(last.values()), problems


def add_standings(page: Page, name: str, grades: list[Grade]) -> None:
    medals: dict[str, Counter[str]] = defaultdict(Counter)
    for grade in grades:
        medals[grade.team][grade.level] += 1
    points = {
        team: sum((LEVELS.index(level) + 1) * won[level] for level in LEVELS)
        for team, won in medals.items()
    }
    rows: list[list[Cell]] = [
        [team, points[team], *(medals[team][level] for level in reversed(LEVELS))]
        for team in sorted(points, key=lambda team: (-points[team], team))
    ]
    page.table(name, ["team", "points", *reversed(LEVELS)], rows)


def add_exercise(page: Page, name: str, grades: list[Grade]) -> None:
    rows: list[list[Cell]] = [
        [
            grade.team,
            "-" if grade.level == NO_LEVEL else grade.level,
            percent(grade.progress),
            grade.speed_up.ratio,
            f"{grade.speed_up.low:.2f} to {grade.speed_up.high:.2f}",
            percent(grade.bound_fraction),
            grade.time[:16].replace("T", " "),
        ]
        for grade in sorted(grades, key=lambda grade: -grade.progress)
    ]
    heading = ["team", "level", "way to tuned", "speed-up", "range", "of the bound", "graded (UTC)"]
    page.heading(grades[0].exercise)
    labels = {
        "way to tuned": "progress towards tuned",
        "range": "90 % confidence interval",
        "of the bound": "of roofline bound",
    }
    page.table(name, heading, rows, 2, labels)


def write_leaderboard(folder: Path, out: Path) -> str:
    grades, problems = collect(folder)
    machines: dict[tuple[str, str], list[Grade]] = defaultdict(list)
    for grade in grades:
        machines[grade.processor, grade.build].append(grade)
    page = Page(
        "Leaderboard",
        "Each team's latest grade counts. Gold earns 3 points, silver 2 and bronze 1. Speed-ups "
        "are relative to the starter kernel. Where two confidence intervals overlap, the order of "
        "those teams may be due to noise.",
    )
    for number, ((processor, build), own) in enumerate(sorted(machines.items()), 1):
        page.section(f"Machine {number}: {processor}")
        page.text(build)
        add_standings(page, f"machine {number}", own)
        for exercise in sorted({grade.exercise for grade in own}):
            entries = [grade for grade in own if grade.exercise == exercise]
            add_exercise(page, f"machine {number} {exercise}", entries)
    if problems:
        page.section("Left out")
        for problem in problems:
            page.text(problem)
    page.write(out)
    teams = len({grade.team for grade in grades})
    summary = f"{out}: {format_count(teams, 'team')} on {format_count(len(machines), 'machine')}"
    return "\n".join([*(f"left out: {problem}" for problem in problems), summary])
