"""The classical and the cache-aware roofline, with each kernel as a point."""

import argparse
import json
import math
from dataclasses import dataclass
from itertools import pairwise

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ridgepoint.errors import note
from ridgepoint.files import picture_format, write_picture
from ridgepoint.models.kernel import Kernel
from ridgepoint.models.machine import LINE, Machine, read_machine
from ridgepoint.models.runs import Run, read_run, tell_apart
from ridgepoint.tables import percent, table

CEILINGS = {"scalar": "scalar", "fma": "FMA", "fma_and_add": "FMA + add"}


@dataclass(frozen=True)
class Point:
    run: Run
    kernel: Kernel
    seconds: float
    memory_bytes: float
    memory_source: str
    core_bytes: float
    core_source: str
    bound: float  # seconds
    limit: str

    @property
    def gflops(self) -> float:
        return self.kernel.flops / self.seconds / 1e9

    @property
    def family(self) -> str:
        return f"{self.run.app}: {self.kernel.name.partition(' in ')[0]}"

    def intensity(self, cache_aware: bool) -> float | None:
        traffic = self.core_bytes if cache_aware else self.memory_bytes
        return self.kernel.flops / traffic if traffic else None


def place(run: Run, kernel: Kernel, machine: Machine) -> Point:
    """The bound is that of the miniapps' summaries."""
    workers = min(kernel.workers, machine.cores)
    peak = machine.peak(kernel.value_bytes, workers, kernel.fused_only)
    times = {"arithmetic": kernel.flops / peak}
    moved = [
        kernel.bytes * machine.misses(number, kernel.working_set, workers)
        for number in range(len(machine.levels))
    ]
    for level, amount in zip(machine.levels, moved, strict=True):
        times[level.name] = amount / level.roof(workers)
    memory = moved[-1], "modelled"
    if "PAPI_L3_TCM" in kernel.counters:
        memory = LINE * kernel.counters["PAPI_L3_TCM"], "counted"
    core = (kernel.operand_bytes, "modelled") if kernel.loops else (kernel.bytes, "at least")
    if {"PAPI_LD_INS", "PAPI_SR_INS"} <= kernel.counters.keys():
        width = machine.core[-1].bytes if kernel.vectorised else kernel.value_bytes
        core = width * (kernel.counters["PAPI_LD_INS"] + kernel.counters["PAPI_SR_INS"]), "counted"
    limit = max(times, key=times.__getitem__)
    return Point(run, kernel, kernel.seconds or math.nan, *memory, *core, times[limit], limit)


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
    for level, slope in zip(levels, slopes, strict=True):
        axes.plot([left, top / slope], [slope * left, top], color="0.25", linewidth=1)
        axes.text(
            1.1 * left,
            1.2 * slope * left,
            f"{level.name} {slope:.0f} GB/s",
            fontsize=7,
            rotation=math.degrees(math.atan(slope)),
            rotation_mode="anchor",
            transform_rotates_text=True,
        )
    ceilings = CEILINGS if machine.core[-1].fma else {"scalar": "scalar", "simd": "SIMD"}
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
                if namesakes or app == "iwave_asg":  # whose two half steps fuse into one kernel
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
        marker = {"counted": "s", "modelled": "o", "at least": "<"}[source]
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
    # One label for each run on a ladder or with a namesake, on alternate sides.
    named = [*sum(arrows, ()), *(point for point in points if point.run.folder)]
    on_ladder = {p.run.file: p for p in sorted(named, key=lambda p: p.seconds)}
    for number, point in enumerate(sorted(on_ladder.values(), key=lambda p: p.gflops)):
        left = number % 2 and spot(point)[0] > 8 * axes.get_xlim()[0]  # the roofs' names are there
        axes.annotate(
            point.run.label,
            spot(point),
            (-10 if left else 10, 0),
            textcoords="offset points",
            ha="right" if left else "left",
            va="center",
            fontsize=7,
            parse_math=False,
        )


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
                title=f"{'Cache-aware' if cache_aware else 'Classical'}, {workers} core(s)",
                xlabel="flops for each byte "
                + ("that the core moves" if cache_aware else "of memory"),
                ylabel="useful Gflop/s of a node",
            )
    keys = [(name, "o", colour) for name, colour in colours.items()]
    keys += [("bytes modelled", "o", "0.5"), ("bytes counted", "s", "0.5")]
    keys += [
        ("only a least number of bytes", "<", "0.5"),
        ("in cache, or no bytes known", ">", "0.5"),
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
    return figure


def roofline(arguments: argparse.Namespace) -> str:
    picture_format(arguments.out)
    machine = read_machine(arguments.machine)
    runs = tell_apart([read_run(path) for path in arguments.runs])
    points = [place(run, kernel, machine) for run in runs for kernel in run.kernels]
    drawn = [point for point in points if point.gflops > 0]
    for run in (run for run in runs if run.processor not in (machine.name, "")):
        note(f"{run.file} ran on {run.processor}, but the roofs are those of {machine.name}")
    if len(drawn) < len(points):
        note("kernels without flops are not drawn")
    if drawn:
        write_picture(roofline_figure(drawn, machine), arguments.out)
    results = [
        {
            "app": point.run.app,
            "variant": point.run.variant,
            "kernel": point.kernel.name,
            "workers": point.kernel.workers,
            "seconds": point.seconds,
            "gflops": point.gflops,
            "memory_intensity": point.intensity(False),
            "memory_bytes_are": point.memory_source,
            "core_intensity": point.intensity(True),
            "core_bytes_are": point.core_source,
            "limit": point.limit,
            "fraction": point.bound / point.seconds,
        }
        for point in points
    ]
    if arguments.json:
        return json.dumps(results, indent=1)
    heading = ["app", "variant", "kernel", "cores", "s", "Gflop/s", "flop/B of memory", "bytes"]
    heading += ["flop/B of core", "bytes", "limit", "reached"]
    rows = [
        [
            point.run.app,
            point.run.label,
            *list(result.values())[2:-1],
            percent(point.bound / point.seconds),
        ]
        for result, point in zip(results, points, strict=True)
    ]
    return table(heading, rows, 3) + (f"\n{arguments.out}" if drawn else "")
