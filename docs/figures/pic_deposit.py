"""The figures of docs/pic_deposit.md."""

from itertools import combinations, product
from pathlib import Path

import h5py
import numpy as np
from drawing import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PALE,
    RED,
    Array,
    arrow,
    chart,
    dots,
    label,
    lattice,
    line,
    oblique,
    panel,
    polygon,
    rectangle,
    run,
    save,
    sheet,
    tint,
)
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from ridgepoint.reports.wake import wake

GROWTH_RATE = 2.7997e13  # 1/s, of the amplitude: see inputs/pic_two_stream.yaml
ELECTRON_MC = 9.1093837139e-31 * 299_792_458  # kg m/s


def draw_cycle(axes: Axes) -> None:
    stages = (
        (-1.25 + 1.4j, "1  Gather", "$E$ and $B$ from\ngrid to particles", GREEN),
        (1.25 + 1.4j, "2  Push", "momenta and\npositions (Boris)", GREEN),
        (1.25 - 1.4j, "3  Deposit", "current $J$ from\nparticles to grid", GREEN),
        (-1.25 - 1.4j, "4  Maxwell", "advance $E$ and $B$\n(Yee or PSATD)", BLUE),
    )
    for centre, name, text, colour in stages:
        rectangle(axes, centre - 1 - 0.7j, 2 + 1.4j, tint(colour, 0.15), ec=colour, lw=1.5)
        label(axes, centre + 0.38j, name, weight="bold")
        label(axes, centre - 0.2j, text, size=10)
    for start, step in ((-0.25 + 1.4j, 0.5), (1.25 + 0.7j, -1.4j)):
        arrow(axes, start, start + step, lw=2)
        arrow(axes, -start, -start - step, lw=2)
    label(axes, 0j, "one step $\\Delta t$", size=12)
    axes.set(xlim=(-2.3, 2.3), ylim=(-2.2, 2.2))


def draw_yee_cell(axes: Axes) -> None:
    corners = list(product((0, 1), repeat=3))
    for a, b in combinations(corners, 2):
        if np.abs(np.subtract(a, b)).sum() == 1:
            line(axes, [oblique(*a), oblique(*b)], GREY, ls=":" if (0, 1, 0) in (a, b) else "-")
    dots(axes, [oblique(*corner) for corner in corners])
    electric = ((0.5, 0, 0), -0.13j), ((1, 0.5, 0), 0.12 - 0.1j), ((0, 0, 0.5), -0.13)
    magnetic = ((1, 0.5, 0.5), 0.04 + 0.13j), ((0.5, 0, 0.5), 0.1 - 0.12j), ((0.5, 0.5, 1), 0.13)
    for field, places, colour in (("E", electric, RED), ("B", magnetic, BLUE)):
        for name, direction, (place, offset) in zip("xyz", np.eye(3), places, strict=True):
            at, step = oblique(*place), oblique(*direction)
            step *= 0.17 / abs(step)
            arrow(axes, at - 0.8 * step, at + 1.2 * step, colour, lw=2.2, shrinkA=0, shrinkB=0)
            dots(axes, [at], colour, ms=7)
            label(axes, at + offset, f"${field}_{name}$", colour, size=13)
    label(axes, -0.08 - 0.09j, r"$\rho$", size=13)
    axes.set(xlim=(-0.22, 1.48), ylim=(-0.22, 1.4))


def quadratic_shape(distance: Array) -> Array:
    """The B-spline of order 2, for a distance in cells."""
    d = np.abs(distance)
    return np.where(d < 0.5, 0.75 - d**2, np.maximum(1.5 - d, 0) ** 2 / 2)


def draw_shape(axes: Axes, particle: complex = 2.2 + 1.82j) -> None:
    nodes, fine = np.arange(5.0), np.linspace(0, 4, 161)
    rectangle(axes, particle - 1.5 - 1.5j, 3 + 3j, tint(GREEN, 0.12), lw=0)
    for n in nodes:
        line(axes, [n, n + 4j], PALE)
        line(axes, [n * 1j, 4 + n * 1j], PALE)
    grid = lattice(nodes, nodes)
    weights = quadratic_shape(grid.real - particle.real) * quadratic_shape(
        grid.imag - particle.imag
    )
    for node, weight in zip(grid[weights > 0], weights[weights > 0], strict=True):
        dots(axes, [node], GREEN, ms=36 * np.sqrt(weight))
    dots(axes, [particle], RED, ms=10, mec="white")
    label(axes, particle + 0.3 - 0.38j, "particle", RED, size=10)
    for base, along, out, centre in ((4.25j, 1, 1j, particle.real), (4.25, 1j, 1, particle.imag)):
        curve = base + along * fine + 1.3 * out * quadratic_shape(fine - centre)
        polygon(axes, curve, tint(GREEN, 0.12), ec=GREEN)
        for node, weight in zip(nodes, quadratic_shape(nodes - centre), strict=True):
            foot = base + along * node
            line(axes, [foot, foot + 1.3 * out * weight], GREEN, lw=2.5, solid_capstyle="butt")
    label(axes, 0.9 + 4.9j, "$S(x - x_p)$")
    label(axes, 4.9 + 3.4j, "$S(y - y_p)$", rotation=-90)
    axes.set(xlim=(-0.1, 5.3), ylim=(-0.1, 5.3))


def method() -> Figure:
    figure = sheet(485)
    cycle = (
        "Particles act on each other only through the grid. Stages 1 to 3 visit every particle, "
        "and stage 4 every cell."
    )
    cell = (
        "E and J lie on the edges, B on the faces and the charge density on the nodes, so that "
        "every curl is a centred difference."
    )
    shape = (
        "At order 2 a particle touches three nodes along each axis: 27 in 3-D. A node's weight "
        "(its disc's area) is the product of the shapes S along the axes."
    )
    draw_cycle(panel(figure, (15, 365), "(a) The cycle", cycle))
    draw_yee_cell(panel(figure, (395, 715), "(b) Yee's cell", cell))
    draw_shape(panel(figure, (745, 1090), "(c) A particle's shape", shape))
    return figure


def plot_growth(axes: Axes, file: Path) -> None:
    table = np.genfromtxt(file, delimiter=",", names=True)[1:]
    time, energy = table["time_s"], table["electric_J"]
    axes.semilogy(1e15 * time, table["kinetic_J"], color=GREEN, label="kinetic energy")
    axes.semilogy(1e15 * time, energy, color=BLUE, lw=2.5, label="electric energy")
    anchor = int(np.argmax(energy > 1e-4 * energy.max()))
    theory = energy[anchor] * np.exp(2 * GROWTH_RATE * (time - time[anchor]))
    shown = (theory < 3 * energy.max()) & (theory > energy.min())
    name = "growth rate of linear theory"
    axes.semilogy(1e15 * time[shown], theory[shown], "--", color=INK, lw=1.2, label=name)
    axes.set(xlabel="time (fs)", ylabel="energy (J)", title="(a) The two-stream instability grows")
    axes.legend(loc="lower right")


def plot_phase_space(axes: Axes, file: Path) -> None:
    with h5py.File(file) as source:
        (step,) = source["data"].values()
        for name, colour in (("forward", BLUE), ("backward", ORANGE)):
            beam = step["particles"][name]
            x, u = beam["position/x"][...], beam["momentum/x"][...] / ELECTRON_MC
            axes.plot(1e6 * x, u, ".", color=colour, ms=2, label=f"{name} beam")
        time = 1e15 * float(step.attrs["time"])
    axes.text(0.99, 0.96, f"t = {time:.0f} fs", transform=axes.transAxes, ha="right", va="top")
    axes.set(ylabel=r"$u_x = \gamma v_x / c$", ylim=(-0.29, 0.29))
    axes.margins(x=0)


def result() -> Figure:
    figure = chart(540)
    grid = figure.add_gridspec(3, 2)
    rows = [figure.add_subplot(grid[row, 1]) for row in range(3)]
    with run("pic_deposit", "pic_two_stream.yaml", "output.every=100") as folder:
        plot_growth(figure.add_subplot(grid[:, 0]), folder / "energy.csv")
        files = sorted(folder.glob("openpmd/step_*.h5"))
        for axes, share in zip(rows, (0.74, 0.85, 0.93), strict=True):
            plot_phase_space(axes, files[round(share * (len(files) - 1))])
            axes.tick_params(labelbottom=axes is rows[-1])
    rows[0].set_title("(b) The wave traps the beams")
    rows[0].legend(loc="lower center", ncols=2, markerscale=6, borderpad=0, handletextpad=0)
    rows[-1].set_xlabel("x (µm)")
    return figure


def wakefield() -> Figure:
    with run("pic_deposit", "pic_wakefield.yaml") as folder:
        return wake(max(folder.glob("reduced/step_*.h5")))


if __name__ == "__main__":
    save(__file__, method, result, wakefield)
