"""A picture of what a run computed, from whichever of its files is there."""

import csv
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
from matplotlib.figure import Figure
from matplotlib.tri import Triangulation
from numpy.typing import NDArray

from ridgepoint.files import read_text
from ridgepoint.gather import gather_figure, read_traces
from ridgepoint.reports.charts import canvas
from ridgepoint.reports.imaging import image, inversion
from ridgepoint.reports.wake import wake
from ridgepoint.tables import format_count

MOST_POINTS = 400_000


def shot(file: Path) -> Figure:
    with h5py.File(file) as source:
        component = next(name for name in ("pressure", "vz", "vx", "vy") if name in source)
    figure = gather_figure(read_traces(file, component), component, 1.5)
    figure.set_size_inches(9, 4.5)
    return figure


def energies(file: Path) -> Figure:
    figure, (axes,) = canvas(3.5)
    rows = list(csv.DictReader(read_text(file).splitlines()))
    for name in ("electric", "magnetic", "kinetic"):
        values = np.array([[float(row["time_s"]), float(row[f"{name}_J"])] for row in rows])
        axes.plot(*values[values[:, 1] > 0].T, marker=".", label=name)
    axes.set(xlabel="time (s)", ylabel="energy (J)", yscale="log")
    axes.legend(frameon=False)
    return figure


def cut(points: NDArray[np.float64], values: NDArray[np.float64], name: str) -> Figure:
    """The tenth of the points that lies nearest to the middle plane."""
    distance = np.abs(points[:, 2] - np.median(points[:, 2]))
    near = distance <= np.quantile(distance, 0.1 if len(points) > 5000 else 1)
    figure, (axes,) = canvas(5)
    size = np.clip(6e4 / near.sum(), 1, 40)
    dots = axes.scatter(
        points[near, 0], points[near, 1], size, values[near], linewidths=0, rasterized=True
    )
    axes.set(xlabel="x", ylabel="y", aspect="equal", title="Near the middle plane in z")
    figure.colorbar(dots, label=name)
    return figure


def potential(file: Path) -> Figure:
    with h5py.File(file) as source:
        points = source["targets" if "targets" in source else "positions"]
        every = slice(None, None, len(points) // MOST_POINTS + 1)
        if "potential" in source:
            return cut(points[every], source["potential"][every], "potential")
        return cut(points[every], np.linalg.norm(source["velocity"][every], axis=1), "speed")


def snapshot(file: Path) -> Figure:
    with h5py.File(file) as source:
        points, unknowns = source["VTKHDF/Points"], source["VTKHDF/PointData"]
        name = next(name for name in ("q", "p", "vx") if name in unknowns)
        every = slice(None, None, len(points) // MOST_POINTS + 1)
        return cut(points[every], unknowns[name][every], name)


def state(file: Path) -> Figure:
    with h5py.File(file) as source:
        name = "now" if "now" in source else "vx"
        nz, ny, nx = source[name].shape
        plane = source[name][nz // 2, :: ny // 1000 + 1, :: nx // 1000 + 1]
    figure, (axes,) = canvas(5)
    shades = axes.imshow(plane, origin="lower", aspect="auto", extent=(0, nx, 0, ny))
    axes.set(xlabel="x", ylabel="y", title="The middle plane in z")
    figure.colorbar(shades, label=name)
    return figure


def sweep(file: Path) -> Figure:
    curves = defaultdict(list)
    for row in csv.DictReader(read_text(file).splitlines()):
        point = float(row["working_set_bytes"]), float(row["updates_per_s"])
        curves[f"{row['kernel']}, {format_count(int(row['threads']), 'thread')}"].append(point)
    figure, (axes,) = canvas(5)
    for label, points in curves.items():
        axes.loglog(*zip(*sorted(points), strict=True), marker=".", label=label)
    axes.set(xlabel="working set per thread (bytes)", ylabel="updates/s")
    figure.legend(loc="outside right upper", frameon=False, fontsize=7)
    return figure


def orbits(file: Path) -> Figure:
    with h5py.File(file) as source:
        r, z = source["nodes"][...].T
        mesh = Triangulation(r, z, source["triangles"][...])
        flux = source["flux"][...]
        volts = source["potential"][0] if "potential" in source else np.zeros_like(r)
        paths = source["orbits"][:10] if "orbits" in source else []
    figure, (axes,) = canvas(6)
    most = np.abs(volts).max()
    if most > 0:
        shades = axes.tripcolor(mesh, volts, cmap="RdBu_r", clim=(-most, most), rasterized=True)
        figure.colorbar(shades, label="potential at phi = 0 (V)")
    else:
        axes.tripcolor(mesh, volts, cmap="Greys", clim=(-0.1, 1), rasterized=True)
    axes.tricontour(mesh, flux, np.linspace(0, 1, 6)[1:] ** 2, colors="grey", linewidths=0.5)
    for path in paths:
        axes.plot(path[:, 0], path[:, 2], linewidth=0.9, rasterized=True)
    axes.set(xlabel="R (m)", ylabel="Z (m)", aspect="equal", title="Orbits and flux surfaces")
    return figure


# For each miniapp: the deck key that makes a file, and the files that can be drawn.
SOURCES: dict[str, tuple[str, dict[str, Callable[[Path], Figure]]]] = {
    "iwave_asg": (
        "receivers",
        {"traces.h5": shot, "shot_*/traces.h5": shot, "image.h5": image, "misfit.csv": inversion},
    ),
    "pic_deposit": ("diagnostics", {"reduced/step_*.h5": wake, "energy.csv": energies}),
    "pvfmm_vlist": ("mode: fmm", {"potential.h5": potential}),
    "dg_octree": ("snapshots", {"snapshot_*.vtkhdf": snapshot}),
    "xgc_push": ("output", {"tokamak.h5": orbits}),
    "stencil_idioms": ("output.state", {"state.h5": state, "sweep.csv": sweep}),
}


def physics_chart(app: str, folder: Path) -> Figure | str:
    """Or the reason why there is none."""
    key, drawers = SOURCES.get(app, ("output", {}))
    for pattern, draw in drawers.items():
        if file := max(folder.glob(pattern), key=lambda each: (len(each.name), each), default=None):
            try:
                return draw(file)
            except (OSError, KeyError, ValueError, IndexError, StopIteration) as error:
                return f"{file} could not be drawn: {error}"
    return f"This run wrote no output that can be drawn. To get some, set '{key}' in the deck."
