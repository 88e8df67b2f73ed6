"""The report's charts of time."""

import statistics

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ridgepoint.files import read_json
from ridgepoint.reports.run_record import KINDS, Repeats, RunRecord
from ridgepoint.reports.scaling import Series
from ridgepoint.tables import format_count

COLOURS = dict(zip(KINDS, ("#0072b2", "#009e73", "#e69f00", "#cc79a7"), strict=True))
TIMELINE_PIXELS = 1200
TIMELINE_ROWS = 512


def canvas(height: float, columns: int = 1) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(9, height), dpi=110, layout="constrained")
    row = list(figure.subplots(1, columns, squeeze=False)[0])
    for axes in row:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, row


def plain(text: str) -> str:
    """Between dollar signs, matplotlib would look for a formula."""
    return text.replace("$", r"\$")


def legend_of_kinds(figure: Figure) -> None:
    handles = [Patch(color=colour, label=kind) for kind, colour in COLOURS.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(KINDS), frameon=False)


def scaling_chart(all_series: list[Series]) -> Figure:
    figure, (left, right) = canvas(3.6, 2)
    for series in all_series:
        for threads in sorted({point.typical.threads for point in series.points}):
            points = [point for point in series.points if point.typical.threads == threads]
            for axes, figures in ((left, series.speed_ups), (right, series.efficiencies)):
                values = [figures(point) for point in points]
                middle = np.array([statistics.median(each) for each in values])
                axes.errorbar(
                    [point.typical.cores for point in points],
                    middle,
                    [middle - list(map(min, values)), list(map(max, values)) - middle],
                    marker="o",
                    capsize=3,
                    label=plain(
                        f"{series.base.typical.variant}, {format_count(threads, 'thread')}"
                    ),
                )
    cores = sorted({point.typical.cores for series in all_series for point in series.points})
    left.plot(cores, np.divide(cores, cores[0]), ":", color="0.5", label="ideal")
    right.axhline(1, linestyle=":", color="0.5")
    for axes, label in ((left, "speed-up"), (right, "parallel efficiency")):
        axes.set(xscale="log", xlabel="cores", ylabel=label)
        axes.set_xticks(cores, map(str, cores))
        axes.set_xticks([], minor=True)
    if cores[-1] > 8 * cores[0]:
        left.set_yscale("log")
    right.set_ylim(bottom=0)
    left.legend(frameon=False, fontsize=8)
    return figure


def loss_chart(series: Series) -> Figure:
    point = series.points[-1]
    losses = series.losses_by_kind(point)
    figure, (axes,) = canvas(2.2)
    axes.barh(KINDS, [100 * losses[kind] for kind in KINDS], color=list(COLOURS.values()))
    axes.invert_yaxis()
    axes.set_xlabel(plain(f"excess cost, in % of the main loop on {point.typical.label}"))
    return figure


def shares_chart(groups: list[Repeats]) -> Figure:
    figure, (axes,) = canvas(1.3 + 0.3 * len(groups))
    for row, each in enumerate(groups):
        seconds, start = each.typical.kinds(), 0.0
        for kind in KINDS:
            share = 100 * seconds[kind] / sum(seconds.values())
            axes.barh(row, share, left=start, color=COLOURS[kind])
            start += share
    axes.set_yticks(range(len(groups)), [plain(each.typical.label) for each in groups])
    axes.set(xlabel="% of the main loop", xlim=(0, 100), ylim=(len(groups) - 0.5, -0.5))
    legend_of_kinds(figure)
    return figure


def ranks_chart(run: RunRecord) -> Figure | None:
    seconds = [item.number() for item in run.main.item["working_by_rank"].items()]
    if len(seconds) < 2:
        return None
    figure, (axes,) = canvas(2.6)
    edges = np.linspace(0, run.ranks, len(seconds) + 1) - 0.5
    axes.fill_between(edges[[0, -1]], run.main.seconds, color=COLOURS["waiting"], label="waiting")
    axes.stairs(seconds, edges, fill=True, color=COLOURS["compute"], label="not waiting")
    label = "rank" if len(seconds) == run.ranks else "rank (the busiest of each group)"
    axes.set(
        xlabel=label, ylabel="main loop time (s)", xlim=edges[[0, -1]], ylim=(0, run.main.seconds)
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure


def timeline_chart(run: RunRecord) -> tuple[Figure, int]:
    """Each pixel mixes the colours of what happened in it. Also returns the events dropped."""
    trace = read_json(run.folder / "trace.json")
    ranks = trace["otherData"]["ranks"].integer()
    rows = min(ranks, TIMELINE_ROWS)
    try:
        events = [
            (event["pid"] - 1, float(event["ts"]), float(event["dur"]), event["cat"])
            for event in trace["traceEvents"].value
            if event["ph"] == "X"
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise trace.error("this is not a trace that a miniapp wrote with --trace") from error
    end = max((start + length for _, start, length, _ in events), default=1)
    fine = 8 * TIMELINE_PIXELS
    palette = np.array([(1, 1, 1), *map(to_rgb, COLOURS.values())], np.float32)
    numbers = {path: 1 + KINDS.index(run.kind_of(path)) for path in {event[3] for event in events}}
    cells = np.zeros((rows, fine), np.uint8)
    for rank, start, length, path in sorted(events, key=lambda event: event[3].count("/")):
        first, last = (round(fine * time / end) for time in (start, start + length))
        cells[min(rank * rows // ranks, rows - 1), first:last] = numbers[path]
    figure, (axes,) = canvas(min(1.8 + 0.2 * rows, 5))
    image = palette[cells].reshape(rows, TIMELINE_PIXELS, -1, 3).mean(axis=2).clip(0, 1)
    axes.imshow(
        image, aspect="auto", interpolation="nearest", extent=(0, end / 1e6, ranks - 0.5, -0.5)
    )
    axes.set(xlabel="time (s)", ylabel="rank")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    legend_of_kinds(figure)
    return figure, trace["otherData"]["dropped_events"].integer(least=0)
