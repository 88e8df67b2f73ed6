"""The picture of a small file of pic_deposit: the wake, and the particles that it accelerates."""

from pathlib import Path

import h5py
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

MICRON = 1e-6


def draw_slice(axes: Axes, meshes: h5py.Group, path: str, scale: float, label: str) -> None:
    """The colours span all but the highest hundredth of the values."""
    record, values = meshes[path.split("/")[0]], meshes[path][...] / scale
    if path == "rho" and "rho_fixed" in meshes:
        values += meshes["rho_fixed"][...] / scale
    first, spacing = (record.attrs[name] / MICRON for name in ("gridGlobalOffset", "gridSpacing"))
    last = first + spacing * values.shape
    if len(values) == 1:
        axes.plot(first[1] + spacing[1] * np.arange(values.size), values[0], linewidth=0.8)
        axes.set(xlabel="x (µm)", ylabel=label)
        return
    most = np.quantile(np.abs(values), 0.99) or np.abs(values).max() or 1
    extent = first[1], last[1], first[0], last[0]
    shades = axes.imshow(
        values, "RdBu_r", clim=(-most, most), origin="lower", aspect="auto", extent=extent
    )
    axes.set(xlabel="x (µm)", ylabel=f"{record.attrs['axisLabels'][0].decode()} (µm)")
    axes.figure.colorbar(shades, label=label)


def draw_particles(left: Axes, right: Axes, name: str, histograms: h5py.Group) -> None:
    counts = histograms["x_ux"][...]
    shades = left.pcolormesh(
        histograms["x_edges"][...] / MICRON,
        histograms["ux_edges"][...],
        np.ma.masked_less(counts, 1e-6 * counts.max()),
        norm=LogNorm(max(counts[counts > 0].min(), 1e-6 * counts.max()), counts.max()),
        rasterized=True,
    )
    left.set(xlabel="x (µm)", ylabel="$u_x$", title=f"Phase space of {name}")
    left.figure.colorbar(shades, label="particles in a bin")
    edges = histograms["energy_edges"][...] / 1e6
    right.stairs(histograms["energy"][...] / np.diff(edges), edges, fill=True)
    right.set(xlabel="kinetic energy (MeV)", ylabel="particles / MeV", yscale="log")
    right.set_ylim(bottom=max(right.get_ylim()[0], 1e-8 * right.get_ylim()[1]))
    right.set_title(f"Spectrum of {name}")


def wake(file: Path) -> Figure:
    with h5py.File(file) as source:
        (step,) = source["data"].values()
        meshes = step["meshes"]
        species = {
            name: each for name, each in step["histograms"].items() if np.any(each["energy"])
        }
        figure = Figure(figsize=(9, 8 if species else 5.5), dpi=110, layout="constrained")
        grid = figure.subplots(3 if species else 2, 2)
        figure.suptitle(f"The middle of the box at {step.attrs['time']:.3g} s")
        across = max("yz", key=lambda axis: np.abs(meshes[f"E/{axis}"]).max())
        draw_slice(grid[0, 0], meshes, f"E/{across}", 1e9, f"$E_{across}$ (GV/m)")
        draw_slice(grid[0, 1], meshes, "rho", 1, "net charge density (C/m³)")
        draw_slice(grid[1, 0], meshes, "E/x", 1e9, "$E_x$ (GV/m)")
        field, attributes = meshes["E/x"], meshes["E"].attrs
        x = (np.arange(field.shape[1]) + 0.5) * attributes["gridSpacing"][1]
        grid[1, 1].plot(
            (attributes["gridGlobalOffset"][1] + x) / MICRON, field[len(field) // 2] / 1e9
        )
        grid[1, 1].set(xlabel="x (µm)", ylabel="$E_x$ on the axis (GV/m)")
        if len(field) == 1:  # the panel to its left shows the same
            grid[1, 1].remove()
        if species:
            fastest = max(species, key=lambda name: np.abs(species[name]["ux_edges"]).max())
            draw_particles(grid[2, 0], grid[2, 1], fastest, species[fastest])
    return figure
