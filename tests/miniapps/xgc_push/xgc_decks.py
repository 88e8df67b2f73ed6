"""Small decks, and the files of an analytic tokamak."""

from functools import cache

import numpy as np

R0, MINOR, B0, KAPPA, Q0 = 1.7, 0.5, 2.0, 1.5, 1.5
SHAPE = {"major_radius": R0, "minor_radius": MINOR, "field": B0, "elongation": KAPPA}
CHARGE_OVER_MASS = -1.75882000838e11
SPEED = np.sqrt(-2 * CHARGE_OVER_MASS * 1000)
LAUNCHES = [[1.9, 0, 0.1, 0.3], [2.0, 1, -0.2, -0.9], [1.5, 2, 0.3, 0.6]]


def deck(**changes):
    return {
        "equilibrium": {"solovev": SHAPE},
        "mesh": {"cells": 2400},
        "particles": {"count": 500},
        "time": {"dt": 5e-9, "subcycles": 20, "steps": 5},
        **changes,
    }


def result(run, name):
    return run.dataset(name, "tokamak.h5")


def flux(r, z):
    return KAPPA * B0 / (2 * R0**2 * Q0) * ((r * z / KAPPA) ** 2 + (r**2 - R0**2) ** 2 / 4)


EDGE = flux(R0 + MINOR, 0)


@cache
def current():
    """Along phi inside the plasma, from mu0 J = -(psi_RR - psi_R / R + psi_ZZ) / R."""
    r, z = np.meshgrid(np.linspace(0.8, 2.4, 801), np.linspace(-1.2, 1.2, 801))
    density = -KAPPA * B0 / (R0**2 * Q0) * (1 + KAPPA**-2) * r / (4e-7 * np.pi)
    return density[flux(r, z) < EDGE].sum() * 0.002 * 0.003


def geqdsk(scale=1.0, current_sign=1.0, form="{:16.9E}".format, size=(65, 33), **quirks):
    """The text of a G-EQDSK file of that tokamak, with its flux times `scale`.

    The `quirks` are the map's `box`, the normalised flux of a `plateau`, the `q` profile, and a
    `header` that replaces values by their places.
    """
    left, right, top = quirks.get("box", (0.6, 2.6, 1.4))
    r, z = np.meshgrid(np.linspace(left, right, size[0]), np.linspace(-top, top, size[1]))
    psi = scale * np.minimum(flux(r, z), quirks.get("plateau", np.inf) * EDGE)
    header = [right - left, 2 * top, R0, left, 0, R0, 0, 0, scale * EDGE, B0]
    header += [current_sign * current()] + [0] * 9
    header = [quirks.get("header", {}).get(n, value) for n, value in enumerate(header)]
    profile = np.ones(size[0])
    blocks = [
        header,
        R0 * B0 * profile,
        profile,
        -profile,
        -profile,
        psi,
        quirks.get("q", 1) * profile,
    ]
    lines = [f"{'  EFITD    01/01/2000    #000001  1000ms':48}{3:4}{size[0]:4}{size[1]:4}"]
    for values in map(np.ravel, blocks):
        lines += ["".join(map(form, values[n : n + 5])) for n in range(0, len(values), 5)]
    return "\n".join([*lines, "    1    1", form(2.2) + form(0.0), form(2.3) + form(0.0), ""])


def mesh_files(nodes, triangles, first=1):
    node = [f"{len(nodes)} 2 0 1"]
    node += [f"{n + first} {r:.17g} {z:.17g} 0" for n, (r, z) in enumerate(nodes)]
    ele = [f"{len(triangles)} 3 0"]
    ele += [" ".join(str(k + first) for k in (n, *row)) for n, row in enumerate(triangles)]
    return "\n".join(node) + "\n", "\n".join(ele) + "\n"
