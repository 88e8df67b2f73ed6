"""The sections of a report on scaling, efficiency, ranks and nodes."""

import statistics

from ridgepoint.errors import InputError
from ridgepoint.reports import charts
from ridgepoint.reports.efficiency import efficiency_of, nodes_of, working_cost
from ridgepoint.reports.page import Page
from ridgepoint.reports.run_record import KINDS, Repeats, RunRecord
from ridgepoint.reports.scaling import Series
from ridgepoint.tables import Cell


def add_scaling(page: Page, all_series: list[Series]) -> None:
    page.section("Scaling")
    page.text(
        "Speed-up is the main loop's rate of work divided by its rate on the fewest cores. "
        "Parallel efficiency is the speed-up divided by the factor by which the number of cores "
        "has grown. Points are medians, and bars span the min and max of the repeats."
    )
    page.figure("speed-up and efficiency", charts.scaling_chart(all_series))
    rows: list[list[Cell]] = []
    for series in all_series:
        for point in series.points:
            shares = [100 * each for each in series.efficiencies(point)]
            rows.append(
                [
                    point.typical.label,
                    point.typical.cores,
                    statistics.median(series.speed_ups(point)),
                ]
            )
            rows[-1] += [statistics.median(shares), min(shares), max(shares)]
    heading = ["run", "cores", "speed-up", "efficiency %", "least", "most"]
    labels = {"efficiency %": "parallel efficiency (%)", "least": "min (%)", "most": "max (%)"}
    page.table("scaling", heading, rows, labels=labels)
    page.section("Loss of scaling")
    for series in all_series:
        add_losses(page, series)


def add_losses(page: Page, series: Series) -> None:
    def table(name: str, field: str, keys: list[str], columns: list[dict[str, float]]) -> None:
        rows: list[list[Cell]] = [
            [key, *(round(100 * column.get(key, 0), 1) or 0 for column in columns)] for key in keys
        ]
        rows.append(["all", *(round(100 * sum(column.values()), 1) for column in columns)])
        page.table(name, [field, *(point.typical.label for point in series.points[1:])], rows)

    page.text(
        "A cost is a time multiplied by the number of cores and divided by the work done. With "
        f"perfect scaling every cost would stay as it is on {series.base.typical.label}. The table "
        "gives the excess for each kind of time, in % of the main loop's cost. A column adds up to "
        "100 % minus the parallel efficiency, computed from mean times."
    )
    page.figure("loss of scaling", charts.loss_chart(series))
    table("loss by kind", "kind", list(KINDS), list(map(series.losses_by_kind, series.points[1:])))
    with page.folded("The same by region"):
        page.text(
            "Work that moves between two regions shows as a loss in one and a gain in the other."
        )
        columns = list(map(series.losses, series.points[1:]))
        paths = sorted({path for c in columns for path in c}, key=lambda p: -columns[-1].get(p, 0))
        table("loss of scaling", "region", paths, columns)


def add_efficiency(page: Page, groups: list[Repeats], all_series: list[Series]) -> None:
    if all(each.typical.cores == 1 for each in groups):
        return
    page.section("Efficiency")
    page.text(
        "These are the POP metrics of the main loop, in %, and their product. Load balance is the "
        "mean time that a rank works divided by the longest. Serialisation is that longest time "
        "divided by the loop's time if messages took none, and transfer is the latter divided by "
        "the real time. Computation is the cost of the work on the fewest cores divided by its "
        "cost here, so it needs a run on fewer cores."
    )
    bases = {id(point): series.base for series in all_series for point in series.points}
    rows: list[list[Cell]] = []
    for each in sorted(groups, key=lambda each: (each.typical.variant, each.typical.cores)):
        times, base = efficiency_of(each.typical), bases.get(id(each))
        computation = working_cost(base.typical) / working_cost(each.typical) if base else None
        product = times.load_balance * times.communication * (computation or 1)
        shares = times.load_balance, times.serialisation, times.transfer, computation, product
        rows.append([each.typical.label, *(share and round(100 * share, 1) for share in shares)])
    heading = ["run", "load balance", "serialisation", "transfer", "computation", "product"]
    page.table("efficiency", heading, rows)


def add_nodes(page: Page, run: RunRecord) -> None:
    if len(nodes := nodes_of(run)) < 2:
        return
    page.section("Nodes")
    page.text(
        f"For each node of {run.label}, the table gives the time that its slowest rank works in "
        "the main loop, the mean time that its ranks wait, and the time that a short message takes "
        "to the node in the next row. A node with a slow link shows in two rows running."
    )
    rows: list[list[Cell]] = [[n.host, n.working, n.waiting, 1e6 * n.latency] for n in nodes]
    page.table("nodes", ["node", "working (s)", "waiting (s)", "latency (us)"], rows)


def add_ranks(page: Page, runs: list[RunRecord], focus: RunRecord) -> None:
    page.section("Ranks")
    if figure := charts.ranks_chart(focus):
        page.text(
            f"The chart shows how long each rank waits in the main loop on {focus.label}. Look "
            "first at the rank that waits least, because the others are waiting for it."
        )
        page.figure("imbalance over ranks", figure)
    traced = [run for run in [focus, *runs] if (run.folder / "trace.json").exists()]
    if not traced:
        page.text("For a timeline of the ranks, run with --trace.")
        return
    run = max(traced, key=lambda run: run.cores)
    try:
        figure, dropped = charts.timeline_chart(run)
    except InputError as error:
        page.text(f"The timeline could not be drawn: {error}")
        return
    gap = f" To limit its memory, the run dropped {dropped} events from the middle of the trace."
    page.text(
        f"The timeline of {run.label} has a row for each rank. To zoom in, open the run's "
        f"trace.json in Perfetto.{gap if dropped else ''}"
    )
    page.figure("timeline of ranks", figure)
