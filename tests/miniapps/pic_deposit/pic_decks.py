"""Decks for pic_deposit, and readers of what it leaves."""

import h5py
import numpy as np

C = 299792458.0
CHARGE = 1.602176634e-19
MASS = 9.1093837139e-31
EPS0 = 8.8541878188e-12
CELL = 2.0**-23  # in m; a power of two, so that positions on edges are exact

VARIANTS = [
    "reference",
    "tiled",
    "vectorised",
    "sorted",
    "binned",
    "prefetched",
    "adaptive",
    "portable",
]


def grid(*cells):
    return {"cells": cells, "size": [n * CELL for n in cells]}


def electrons(**changes):
    return {"name": "electrons", "charge": -1, "mass": 1, "density": 1e25, "per_cell": 6} | changes


def listed(rows, **changes):
    return {"name": "electrons", "charge": -1, "mass": 1, "particles": rows} | changes


def warm_deck(**changes):
    ions = electrons(name="ions", charge=2, mass=50, density=5e24, per_cell=3, thermal=0.05)
    return {
        "grid": grid(9, 8, 7),
        "time": {"steps": 20},
        "species": [electrons(thermal=0.4), ions],
        "diagnostics": {"energy_every": 5},
        "output": {},
    } | changes


def energies(run):
    return np.genfromtxt(run.folder / "energy.csv", delimiter=",", names=True)


def plasma_frequency(density):
    return np.sqrt(density * CHARGE**2 / (EPS0 * MASS))


def ringing_frequency(table):
    """The electric and the kinetic energy are equal four times in a period."""
    excess = table["electric_J"] - table["kinetic_J"]
    n = np.flatnonzero(excess[:-1] * excess[1:] < 0)
    times = table["time_s"][1] * (n + excess[n] / (excess[n] - excess[n + 1]))
    return np.pi / 2 / np.polyfit(np.arange(len(times)), times, 1)[0]


def last_file(run):
    return max((run.folder / "openpmd").glob("step_*.h5"))


def read(run, path):
    """A record of the last step, with its components stacked."""
    with h5py.File(last_file(run)) as file:
        (step,) = file["data"].values()
        record = step[path]
        if isinstance(record, h5py.Dataset):
            return record[...]
        return np.array([record[axis][...] for axis in "xyz"])


def fields(run):
    return np.concatenate([read(run, "meshes/E"), C * read(run, "meshes/B")])


def apart(found, expected):
    return np.abs(found - expected).max() / np.abs(expected).max()


def checks(run):
    return {check["name"]: check for check in run.record["checks"]}


WAVELENGTH = 0.8e-6
OMEGA = 2 * np.pi * C / WAVELENGTH
PERIOD = WAVELENGTH / C
OPEN = {"x": "open", "y": "open", "z": "open"}


def laser(**changes):
    return {"wavelength": WAVELENGTH, "a0": 0.1, "duration": 2 * PERIOD} | changes


def ions_for(species):
    kept = {key: species[key] for key in ("density", "per_cell")}
    return {"name": "ions", "charge": 1, "mass": 1836, "immobile": True} | kept


def wakefield_deck(**changes):
    """Small and coarse. Its warm plasma touches all faces, and its window starts late."""
    plasma = electrons(density={"formula": "x > 1e-6 ? 5e25 : 0"}, per_cell=2, thermal=0.05)
    pulse = laser(a0=2, duration=PERIOD, position=0.4e-6, waist=1e-6, polarisation=[0, 1, 2])
    return {
        "grid": {"cells": [60, 12, 11], "size": [3.6e-6, 4.4e-6, 4.2e-6]},
        "boundaries": OPEN,
        "time": {"steps": 150},
        "lasers": [pulse],
        "window": {"start": 5 * PERIOD},
        "species": [plasma, ions_for(plasma)],
        "diagnostics": {"energy_every": 10, "check_every": 25, "beam_energy": 1e4},
        "output": {},
    } | changes


def gauss_error(run):
    """From the files alone, and relative to the largest charge density."""
    grid = run.record["deck"]["grid"]
    field, rho = read(run, "meshes/E"), read(run, "meshes/rho")
    divergence = sum(
        (field[a] - np.roll(field[a], 1, axis=2 - a)) * grid["cells"][a] / grid["size"][a]
        for a in range(3)
    )
    inside = tuple(slice(1 if n > 1 else 0, None) for n in rho.shape)
    return np.abs(EPS0 * divergence - rho)[inside].max() / np.abs(rho).max()


def unexplained_energy(table):
    total = table["electric_J"] + table["magnetic_J"] + table["kinetic_J"]
    return (total - total[0] - table["entered_J"] + table["left_J"]) / total.max()
