"""The command `roofline`: a picture and a table of runs' kernels under a machine's roofs."""

import argparse
import json

from ridgepoint.errors import note
from ridgepoint.files import picture_format, write_picture
from ridgepoint.models.machine import read_machine
from ridgepoint.models.points import Point, place
from ridgepoint.models.roofline_chart import roofline_figure
from ridgepoint.models.runs import read_run, tell_apart
from ridgepoint.tables import percent, table

__all__ = ["Point", "place", "roofline", "roofline_figure"]


def roofline(arguments: argparse.Namespace) -> str:
    picture_format(arguments.out)
    machine = read_machine(arguments.machine, roofs_alone=True)
    runs = tell_apart([read_run(path) for path in arguments.runs])
    points = [place(run, kernel, machine) for run in runs for kernel in run.kernels]
    drawn = [point for point in points if point.gflops > 0]
    for run in (run for run in runs if run.processor not in (machine.name, "")):
        note(f"{run.file} ran on {run.processor}, but the roofs are those of {machine.name}")
    if len(drawn) < len(points):
        note("kernels that do no flops have no place on a roofline, and appear only in the table")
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
    heading = ["app", "variant", "kernel", "cores", "time (s)", "Gflop/s", "flop/B memory"]
    heading += ["bytes are", "flop/B core", "bytes are", "bound set by", "of bound"]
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
