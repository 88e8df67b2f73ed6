"""The sections of a report, each a function that adds it to the page."""

import json
import statistics

from ridgepoint.models.machine import Machine
from ridgepoint.models.points import Point, place
from ridgepoint.models.roofline_chart import roofline_figure
from ridgepoint.models.runs import read_run
from ridgepoint.reports import charts
from ridgepoint.reports.answers import Dissent, differences
from ridgepoint.reports.page import Page
from ridgepoint.reports.parallel_sections import add_nodes, add_ranks
from ridgepoint.reports.physics import physics_chart
from ridgepoint.reports.run_record import KINDS, Repeats, RunRecord
from ridgepoint.reports.sources import Sources
from ridgepoint.tables import Cell


def add_disturbances(page: Page, runs: list[RunRecord]) -> None:
    if not (rows := [[str(run.folder), run.disturbance] for run in runs if run.disturbance]):
        return
    page.warning(
        f"Some times are not reliable, and nor are the findings that rest on them, because "
        f"{rows[0][1]}. Disturbed runs: {len(rows)} of {len(runs)}."
    )
    with page.folded("The disturbed runs"):
        page.table("disturbed runs", ["run", "cause"], rows, names=2)


def add_checks(page: Page, sources: Sources, wrong: list[Dissent]) -> None:
    page.section("Checks")
    if sources.missing:
        page.table("points not done", ["point", "state", "reason"], sources.missing, names=3)
    rows: dict[tuple[str, str, bool], list[Cell]] = {}
    for run in sources.runs:
        for check in run.record["checks"].items():
            name, passed = check["name"].text(), check["passed"].flag()
            figures = [check[key].number() if check[key] else None for key in ("value", "limit")]
            row = rows.setdefault(
                (run.app, name, passed),
                [run.app, name, "passed" if passed else "FAILED", 0, *figures],
            )
            row[3] = int(row[3] or 0) + 1
            if (figures[0] or 0) > float(row[4] or 0):
                row[4:] = figures
    if rows:
        heading = ["app", "check", "", "runs", "largest value", "limit"]
        page.table("checks", heading, list(rows.values()), 3, {"": "result"})
    for dissent in wrong:
        page.text(f"{dissent}. Its times are not used.")
    for text in dict.fromkeys(
        w.text() for run in sources.runs for w in run.record["warnings"].items()
    ):
        page.text(f"Warning: {text}")
    for run in (run for run in sources.runs if run.status == 75):
        page.text(f"{run.folder} stopped early, and its times are not used.")


def add_speed(page: Page, groups: list[Repeats]) -> None:
    page.section("Speed")
    page.text(
        "The figure of merit is the miniapp's rate of work, so higher is better. The table gives "
        "its median, min and max over the repeats. Elsewhere, a label such as 'simd, 4 x 2' means "
        "the variant simd on 4 ranks of 2 threads each."
    )
    rows: list[list[Cell]] = []
    for each in groups:
        run, foms = each.typical, [run.fom for run in each.runs]
        rows.append([run.app, run.variant, run.unit, run.ranks, run.threads, len(foms)])
        rows[-1] += [statistics.median(foms), min(foms), max(foms), run.main.seconds]
        rows[-1].append(sum(bool(other.disturbance) for other in each.runs))
        if unlike := sorted({key for other in each.runs for key in differences(run, other)}):
            page.text(
                f"The runs of {run.label} are treated as repeats, although they differ in "
                f"{', '.join(unlike)}."
            )
    heading = [
        "app",
        "variant",
        "unit",
        "ranks",
        "threads",
        "runs",
        "median",
        "least",
        "most",
        "loop s",
        "disturbed",
    ]
    page.table(
        "speed", heading, rows, 3, {"least": "min", "most": "max", "loop s": "main loop (s)"}
    )
    runs = [each.typical for each in groups]
    if tuned := {r.variant for r in runs if r.record["variant_requested"].text("") == "tuned"}:
        page.text(f"In these runs, --variant tuned selected {' or '.join(sorted(tuned))}.")
    if unlike := sorted(
        {k for a in runs for b in runs if a.app == b.app for k in differences(a, b)}
    ):
        page.text(
            f"These runs differ in {', '.join(unlike)}. The report compares their rates per unit "
            "of work, which is fair only if the difference is the growth of a weak-scaling study."
        )
    if any(run.record["restarted"].flag() for each in groups for run in each.runs):
        page.text(
            "For a run that restarted from a checkpoint, the figures cover its last job only."
        )


def add_shares(page: Page, groups: list[Repeats]) -> None:
    page.section("Shares")
    page.text(
        "This is how a rank spends its time, on average. Communication is the packing and sending "
        "of messages, except for packing that a kernel does as it computes. The time spent waiting "
        "for other ranks is shown separately."
    )
    page.figure("shares of the main loop", charts.shares_chart(groups))
    rows: list[list[Cell]] = [
        [each.typical.label, part, *each.typical.kinds(part == "whole run").values()]
        for each in groups
        for part in ("main loop", "whole run")
    ]
    labels = {"of the": "part"} | {f"{kind} s": f"{kind} (s)" for kind in KINDS}
    page.table("shares", ["run", *labels], rows, 2, labels)


def add_regions(page: Page, run: RunRecord) -> None:
    rows: list[list[Cell]] = []
    for r in run.regions:
        rows.append(
            [r.path, r.calls, r.least, r.mean, r.seconds, r.busy, r.most_busy, r.busiest_rank]
        )
        flops, sent = r.item["flops"].number(0), r.item["mpi_bytes"].number(0)
        rows[-1] += [flops / r.seconds / 1e9 if flops and r.seconds else None, sent / 1e6 or None]
    labels = {
        "least s": "min (s)",
        "mean s": "mean (s)",
        "most s": "max (s)",
        "own work s": "mean busy (s)",
        "most": "max busy (s)",
        "on rank": "busiest rank",
    }
    heading = ["region", "calls", *labels, "Gflop/s", "MB sent"]
    page.table(f"regions of {run.label}", heading, rows, labels=labels)


def placed(profile: RunRecord, machine: Machine | None) -> list[Point]:
    if not machine or not profile.record["kernels"].items():
        return []
    run = read_run(profile.record.file)
    return [place(run, kernel, machine) for kernel in run.kernels]


def add_rooflines(page: Page, groups: list[Repeats], machine: Machine | None) -> None:
    page.section("Rooflines")
    if not machine:
        page.text("To add rooflines, run machine_probe and give its file to report --machine.")
        return
    page.text(
        "A kernel's roofline bound is the highest speed that the machine's peak flop rate and "
        "bandwidths allow. The table names the resource that sets each bound."
    )
    points = [point for each in groups for point in placed(each.typical, machine)]
    teams = sorted({point.kernel.workers for point in points})
    if drawn := [p for p in points if p.gflops > 0 and p.kernel.workers in (teams[0], teams[-1])]:
        page.figure("rooflines", roofline_figure(drawn, machine))
    rows: list[list[Cell]] = [
        [
            p.run.variant,
            p.kernel.name,
            p.limit,
            p.kernel.workers,
            p.gflops,
            100 * p.bound / p.seconds,
        ]
        for p in points
    ]
    page.table(
        "bounds",
        ["variant", "kernel", "limit", "cores of a node", "Gflop/s", "% of modelled bound"],
        rows,
        3,
        {"limit": "limited by", "cores of a node": "cores per node"},
    )


def add_provenance(page: Page, runs: list[RunRecord], focus: RunRecord) -> None:
    page.section("Provenance")
    rows: dict[tuple[str, str], None] = {}
    for section, keys in (
        ("build", ("version", "commit", "compiler", "flags")),
        ("machine", ("processor", "host")),
    ):
        for key in keys:
            rows |= dict.fromkeys((key, run.record[section][key].text("unknown")) for run in runs)
    devices = (run.record["machine"]["device"].text("") for run in runs)
    rows |= dict.fromkeys(("device", device) for device in devices if device)
    page.table("provenance", ["", ""], list(rows), names=2)
    with page.folded("Commands"):
        commands = [
            [r.record["started"].text(""), str(r.folder), r.record["command"].text("")]
            for r in runs
        ]
        page.table("commands", ["started", "folder", "command"], commands, names=3)
    with page.folded(f"The deck of {focus.label}"):
        entries = focus.record["deck"].entries().items()
        page.table(
            "deck",
            ["key", "value"],
            [[k, json.dumps(v.value, ensure_ascii=False)[:5000]] for k, v in entries],
            2,
        )


def add_details(page: Page, sources: Sources, groups: list[Repeats], focus: RunRecord) -> None:
    add_ranks(page, sources.runs, focus)
    add_nodes(page, focus)
    page.section("Regions")
    page.text(
        f"These are the timed regions on {focus.label}. Min, mean and max are taken over the "
        "ranks, and include nested regions. Busy time excludes both nested regions and waiting."
    )
    add_regions(page, focus)
    for each in (each for each in groups if each.typical is not focus):
        with page.folded(f"{each.typical.app}, {each.typical.label}"):
            add_regions(page, each.typical)
    add_rooflines(page, groups, sources.machine)
    page.section("Physics")
    picture = physics_chart(focus.app, focus.folder)
    if isinstance(picture, str):
        page.text(picture)
    else:
        page.figure("physics", picture)
    add_provenance(page, sources.runs, focus)
