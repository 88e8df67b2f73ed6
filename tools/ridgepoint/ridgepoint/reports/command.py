"""The command `report`: which sections a run, a ladder or a study gets."""

import argparse
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.models.machine import read_machine
from ridgepoint.profiling.profile_file import is_profile
from ridgepoint.reports.answers import dissents, without
from ridgepoint.reports.causes import Finding
from ridgepoint.reports.findings import different_answers, findings
from ridgepoint.reports.own_code import report_on_profiles
from ridgepoint.reports.page import Page, require_page_name
from ridgepoint.reports.parallel_sections import add_efficiency, add_scaling
from ridgepoint.reports.run_record import group
from ridgepoint.reports.scaling import scaling_series
from ridgepoint.reports.sections import (
    add_checks,
    add_details,
    add_disturbances,
    add_shares,
    add_speed,
    placed,
)
from ridgepoint.reports.sources import Sources
from ridgepoint.tables import format_count


def write_report(paths: list[Path], out: Path, machine: Path | None) -> None:
    sources = Sources()
    for path in dict.fromkeys(paths):
        sources.add(path)
    sources.machine = read_machine(machine, roofs_alone=True) if machine else sources.machine
    wrong = dissents(sources.runs)
    groups = group(without(sources.runs, wrong))
    series = scaling_series(groups)
    typical = [each.typical for each in groups] or sources.runs
    focus = max(typical, key=lambda run: (run.cores, run.ranks, run.fom), default=None)
    apps = ", ".join(dict.fromkeys(run.app for run in sources.runs)) or "nothing yet"
    page = Page(
        ", ".join(sources.names[:4]),
        f"A Ridgepoint report on {format_count(len(sources.runs), 'run')} of {apps}.",
    )
    found = findings(
        sources.runs, groups, series, focus, placed(focus, sources.machine) if focus else []
    )
    if sources.missing:
        name, state, reason = sources.missing[0]
        claim = f"The study has {format_count(len(sources.missing), 'point')} without a result."
        remedy = "running 'ridgepoint study run' again, which starts only those points"
        evidence = f"The first is {name}, in the state '{state}'{reason and ': '}{reason}."
        found.insert(0, Finding(0, claim, evidence, remedy))
    page.section("Findings")
    add_disturbances(page, sources.runs)
    page.findings([*different_answers(wrong), *found])
    add_checks(page, sources, wrong)
    if groups:
        add_speed(page, groups)
        if series:
            add_scaling(page, series)
        add_efficiency(page, groups, series)
        add_shares(page, groups)
    if focus:
        add_details(page, sources, groups, focus)
    page.write(out)


def report(arguments: argparse.Namespace) -> Path:
    out: Path = arguments.out
    require_page_name(out)
    if any(map(is_profile, arguments.runs)):
        report_on_profiles(arguments).write(out)
    elif arguments.to or arguments.weak or (arguments.rank, arguments.thread) != (None, None):
        raise InputError("--rank, --thread, --weak and --to are only for reports on profiles")
    else:
        write_report(arguments.runs, out, arguments.machine)
    return out
