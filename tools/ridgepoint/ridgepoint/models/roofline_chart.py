"""Draws the classical and the cache-aware roofline, with each kernel as a point."""

from itertools import pairwise

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Annotation

from ridgepoint.models.machine import Machine
from ridgepoint.models.points import Point
from ridgepoint.tables import format_count

CEILINGS = {"scalar": "scalar", "fma": "FMA", "fma_and_add": "FMA + add"}
LABEL_OFFSETS = [(side * 10, rise) for rise in (0, 9, -9, 18, -18, 27, -27) for side in (1, -1)]


def draw_roofs(axes: Axes, machine: Machine, points: list[Point], cache_aware: bool) -> None:
    workers = min(points[0].kernel.workers, machine.cores)
    sizes = sorted({point.kernel.value_bytes for point in points})
    top = machine.peak(sizes[0], workers) / 1e9
    levels = machine.levels if cache_aware else machine.levels[-1:]
    slopes = [level.roof(workers) / 1e9 for level in levels]
    known = [x for point in points if (x := point.intensity(cache_aware))]
    left, right = min([*known, 0.1]) / 2, max([*known, top / slopes[-1]]) * 8
    bottom = min(min(point.gflops for point in points), slopes[-1] * left * 2) / 2
    axes.set(xscale="log", yscale="log", xlim=(left, right), ylim=(bottom, 2 * top))
    for slope in slopes:
        axes.plot([left, top / slope], [slope * left, top], color="0.25", linewidth=1)
    names = [f"{level.name} {slope:.0f} GB/s" for level, slope in zip(levels, slopes, strict=True)]
    axes.text(0.02, 0.98, "\n".join(names), fontsize=7, va="top", transform=axes.transAxes)
    ceilings = (
        CEILINGS
        if not machine.core or machine.core[-1].fma
        else {"scalar": "scalar", "simd": "SIMD"}
    )
    for size in sizes:
        for mix, name in ceilings.items():
            rate = (machine.flops(size, mix, workers) or 0) / 1e9
            if rate and (size == sizes[-1] or mix != "scalar"):
                style = "-" if size == sizes[0] else "--"
                axes.plot([rate / slopes[0], right], [rate] * 2, style, color="0.45", linewidth=0.8)
                label = (
                    f"{name}{'' if mix == 'scalar' else ', single' if size == 4 else ', double'}"
                )
                axes.text(
                    right / 1.5, rate, f"{label} {rate:.0f}", fontsize=7, ha="right", va="bottom"
                )


def rungs(points: list[Point]) -> list[tuple[Point, Point]]:
    """From each kernel to its namesake in the next variant, or else to that run's longest."""
    pairs = []
    for app in dict.fromkeys(point.run.app for point in points):
        runs = {point.run.file: point.run for point in points if point.run.app == app}.values()
        for before, after in pairwise(runs):
            starts, ends = ([p for p in points if p.run is run] for run in (before, after))
            for start in starts if before.variant != after.variant else []:
                namesakes = [end for end in ends if end.kernel.name == start.kernel.name]
                if namesakes or len(starts) > len(ends) > 0:  # kernels that have been fused
                    pairs.append((start, max(namesakes or ends, key=lambda end: end.seconds)))
    return pairs


def draw_points(
    axes: Axes, points: list[Point], colours: dict[str, str], cache_aware: bool
) -> None:
    def spot(point: Point) -> tuple[float, float]:
        return point.intensity(cache_aware) or axes.get_xlim()[1] / 1.15, point.gflops

    longest = max(point.seconds for point in points)
    arrows = rungs(points)
    for point in points:
        source = point.core_source if cache_aware else point.memory_source
        marker = {"counted": "s", "simulated": "s", "modelled": "o", "at least": "<"}[source]
        axes.scatter(
            *spot(point),
            s=15 + 260 * point.seconds / longest,
            color=colours[point.family],
            marker=marker if point.intensity(cache_aware) else ">",
            alpha=0.7,
            zorder=3,
        )
    for start, end in arrows:
        style = {"arrowstyle": "->", "color": colours[start.family], "linewidth": 0.8}
        axes.annotate("", spot(end), spot(start), arrowprops=style)
    # One label for each run on a ladder or with a namesake.
    named = [*sum(arrows, ()), *(point for point in points if point.run.folder)]
    for point in {p.run.file: p for p in sorted(named, key=lambda p: p.seconds)}.values():
        axes.annotate(
            point.run.label,
            spot(point),
            LABEL_OFFSETS[0],
            textcoords="offset points",
            va="center",
            fontsize=7,
            parse_math=False,
            in_layout=False,
        )


def spread_labels(axes: Axes) -> None:
    """Moves each point's label to the nearest place inside the axes that no other text has."""
    labels = [text for text in axes.texts if isinstance(text, Annotation) and text.get_text()]
    taken = [text.get_window_extent() for text in axes.texts if not isinstance(text, Annotation)]
    for label in labels:
        for offset in [*LABEL_OFFSETS, LABEL_OFFSETS[1]]:
            label.set(position=offset, horizontalalignment="left" if offset[0] > 0 else "right")
            box = label.get_window_extent()
            if axes.bbox.x0 < box.x0 and box.x1 < axes.bbox.x1 and not box.count_overlaps(taken):
                break
        taken.append(box)


def roofline_figure(points: list[Point], machine: Machine) -> Figure:
    """A row for each number of workers."""
    teams = sorted({point.kernel.workers for point in points})
    families = list(dict.fromkeys(point.family for point in points))
    palette = colormaps["tab10" if len(families) <= 10 else "tab20"]
    colours = {
        name: "#{:02x}{:02x}{:02x}".format(*palette(n % palette.N, bytes=True)[:3])
        for n, name in enumerate(families)
    }
    figure = Figure(figsize=(12, 1 + 4.8 * len(teams)), dpi=110, layout="constrained")
    for row, workers in zip(figure.subplots(len(teams), 2, squeeze=False), teams, strict=True):
        team = [point for point in points if point.kernel.workers == workers]
        for axes, cache_aware in zip(row, (False, True), strict=True):
            draw_roofs(axes, machine, team, cache_aware)
            draw_points(axes, team, colours, cache_aware)
            axes.set(
                title=(
                    f"{'Cache-aware' if cache_aware else 'Classical'}, "
                    f"{format_count(workers, 'core')}"
                ),
                xlabel="arithmetic intensity (flops per byte "
                + ("loaded or stored)" if cache_aware else "of memory traffic)"),
                ylabel="useful Gflop/s per node",
            )
    keys = [(name, "o", colour) for name, colour in colours.items()]
    keys += [("bytes modelled", "o", "0.5"), ("bytes counted or simulated", "s", "0.5")]
    keys += [
        ("bytes are a lower bound", "<", "0.5"),
        ("data in cache, or bytes unknown", ">", "0.5"),
    ]
    legend = figure.legend(
        handles=[Line2D([], [], ls="", label=n, marker=m, color=c) for n, m, c in keys],
        loc="outside lower center",
        ncols=4,
        fontsize=8,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    figure.suptitle(f"{machine}. The area of a point shows its time.", parse_math=False)
    figure.draw_without_rendering()
    for axes in figure.axes:
        spread_labels(axes)
    return figure
