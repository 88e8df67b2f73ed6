"""The deck of each case, for any number of copies of its problem.

A larger size sets copies of one periodic cell side by side, and solves them as one coupled problem.
Every copy has the answer of the cell, so one stored answer serves at every size.
"""

import math
from typing import Any

Deck = dict[str, Any]

MOST_WATCHED = 8  # copies along an axis that have receivers


def factors(copies: int, axes: int = 3) -> list[int]:
    """The copies along each axis, as equal as powers of two can be. The last axes have most."""
    doublings = copies.bit_length() - 1
    return [2 ** ((doublings + axis) // axes) for axis in range(axes)]


def in_each_copy(point: list[float], cell: float, counts: list[int], most: int) -> Deck:
    """A patch with the same point of every copy, or of `most` copies spread along each axis."""
    used = [min(count, most) for count in counts]
    last = [x + cell * (n - n // m) for x, n, m in zip(point, counts, used, strict=True)]
    return {"from": point, "to": last, "count": used if used[2] > 1 else used[:2]}


def simultaneous_shots(copies: int, points: int, end: float, offsets: list[list[float]]) -> Deck:
    """A source in the middle of each copy. The record ends before the waves of one copy reach
    the receivers of another."""
    counts, cell = factors(copies), 20.0 * points
    middle = [cell / 2] * 3
    receivers = [[cell / 2 + x for x in offset] for offset in offsets]
    return {
        "app": "iwave_asg",
        "define": {
            "k": f"2 * pi / {cell}",
            "beds": "sin(3 * k * z + sin(k * x)) * cos(k * y)",
        },
        "grid": {"points": [points * n for n in counts], "spacing": [20, 20, 20]},
        "model": {
            "velocity": {"formula": "3000 + 200 * beds"},
            "density": {"formula": "2200 + 300 * beds"},
            "averaging": False,
        },
        "time": {"end": end},
        "boundaries": {"pml_points": 10},
        "sources": [{"patches": [in_each_copy(middle, cell, counts, copies)]}],
        "receivers": {
            "sample_interval": 0.004,
            "patches": [in_each_copy(point, cell, counts, MOST_WATCHED) for point in receivers],
        },
    }


def acoustic(copies: int) -> Deck:
    deck = simultaneous_shots(copies, 160, 0.56, [[1000, 200, 100], [-500, 600, -700]])
    deck["sources"][0]["wavelet"] = {"ricker": {"frequency": 15}}
    return deck


def elastic(copies: int) -> Deck:
    deck = simultaneous_shots(copies, 96, 0.48, [[300, 100, 60], [-160, 180, -220]])
    deck["equation"] = "elastic"
    deck["model"] |= {"shear_velocity": {"formula": "1750 + 150 * beds"}, "q": 60, "shear_q": 40}
    deck["sources"][0] |= {"force": [1e9, 2e9, 3e9], "wavelet": {"ricker": {"frequency": 9}}}
    deck["receivers"]["record"] = ["vz"]
    return deck


def charges(copies: int) -> Deck:
    return {
        "app": "pvfmm_vlist",
        "particles": {"distribution": "uniform", "count": 300_000 * copies},
        "periodic": [1, 1, 1],
        "order": 7,
        "evaluations": 8,
        "error_samples": 200,
        "output": {"fields": False},
    }


def galaxy(copies: int) -> Deck:
    return {
        "app": "pvfmm_vlist",
        "particles": {"distribution": "plummer", "count": 300_000 * copies},
        "gradient": True,
        "order": 7,
        "evaluations": 5,
        "error_samples": 200,
        "output": {"fields": False},
    }


def periodic_forest(copies: int, cell: float, level: int) -> Deck:
    """Every rank holds all the trees, so a large mesh has deeper trees and not more of them."""
    counts = factors(copies)
    return {
        "forest": "brick",
        "periodic": [True, True, True],
        "size": [cell * n for n in counts],
        "trees": [n // counts[0] for n in counts],
        "level": level + int(math.log2(counts[0])),
    }


def sound(copies: int) -> Deck:
    return {
        "app": "dg_octree",
        "mesh": periodic_forest(copies, 1.0, 4) | {"warp": 0.03},
        "degree": 5,
        "problem": "plane_wave",
        "time": {"end": 0.1},
        "snapshots": {"final": False},
    }


def seabed(copies: int) -> Deck:
    mesh = periodic_forest(copies, 1000.0, 3)
    receivers = [[410.0, 590.0, 440.0], [560.0, 430.0, 610.0]]
    return {
        "app": "dg_octree",
        "equation": "elastic",
        "define": {
            "k": "2 * pi / 1000",
            "rock": "sin(k * z) < 0",
            "pulse": "exp(-12 * (3 + cos(k * x) + cos(k * y) + cos(k * (z + 180))))",
            "near_floor": "cos(k * x) < 0 && cos(k * y) < 0 && cos(k * z) < 0",
        },
        "mesh": mesh | {"refine": {"level": {"formula": f"{mesh['level']} + near_floor"}}},
        "degree": 5,
        "material": {
            "density": {"formula": "rock ? 2200 : 1000"},
            "speed": {"formula": "rock ? 3000 : 1500"},
            "shear_speed": {"formula": "rock ? 1700 : 0"},
        },
        "initial": {name: {"formula": "rock ? 0 : -1e5 * pulse"} for name in ("sxx", "syy", "szz")},
        "receivers": {
            "patches": [
                in_each_copy(point, 1000.0, factors(copies), MOST_WATCHED) for point in receivers
            ]
        },
        "time": {"end": 0.3, "local": True},
        "snapshots": {"final": False},
    }


def plasma(copies: int) -> Deck:
    counts, cell = factors(copies), 6.72e-6
    common = {"density": 1e25, "per_cell": 20}
    wave = {"formula": f"0.05 * sin(2 * pi * (x + y + z) / {cell})"}
    electrons = {"name": "electrons", "charge": -1, "mass": 1, "thermal": 0.1}
    protons = {"name": "protons", "charge": 1, "mass": 1836.15267, "thermal": 0.00233}
    return {
        "app": "pic_deposit",
        "grid": {"cells": [40 * n for n in counts], "size": [cell * n for n in counts]},
        "time": {"end": 3.6e-14},
        "species": [electrons | common | {"momentum": [wave, wave, wave]}, protons | common],
        "diagnostics": {"energy_every": 5},
    }


def wakefield(copies: int) -> Deck:
    """The copies lie across the laser, each with a channel in its plasma. The slice through the
    middle of the box cuts them at the same place at every size."""
    across, cell = factors(copies, axes=2), 6.0e-6
    return {
        "app": "pic_deposit",
        "define": {
            "k": f"2 * pi / {cell}",
            "ramp": "min(max((x - 8.5e-6) / 2e-6, 0), 1)",
            "channel": f"1 + 0.2 * (cos(k * y) + cos(k * (z - {cell * across[1] / 2})))",
        },
        "grid": {
            "cells": [304, *(20 * n for n in across)],
            "size": [8.0e-6, *(cell * n for n in across)],
        },
        "boundaries": {"x": "open"},
        "time": {"end": 4.4e-14},
        "lasers": [{"wavelength": 0.8e-6, "a0": 1, "duration": 4.0e-15, "position": 7.75e-6}],
        "window": {"start": 0},
        "species": [
            {
                "name": "electrons",
                "charge": -1,
                "mass": 1,
                "density": {"formula": "3e25 * ramp * channel"},
                "per_cell": [1, 1, 1],
            }
        ],
    }


def tokamak(copies: int) -> Deck:
    """More electrons start at other toroidal angles. The potential is the same at all of them, so
    the first electrons keep their orbits."""
    shape = {"major_radius": 1.7, "minor_radius": 0.55, "field": 2.0, "elongation": 1.7}
    return {
        "app": "xgc_push",
        "equilibrium": {"solovev": shape},
        "mesh": {"cells": 24000},
        "potential": {"amplitude": 20, "modes": [{"m": m, "n": 0, "phase": m} for m in (2, 3, 5)]},
        "particles": {"count": 400_000 * copies},
        "time": {"dt": 5.0e-9, "end": 1.0e-6},
        "output": {"orbits": 16, "fields": False},
    }


def stencil(copies: int) -> Deck:
    return {
        "app": "stencil_idioms",
        "kernel": "wave25",
        "precision": "single",
        "grid": {"points": [256 * n for n in factors(copies)]},
        "time": {"steps": 240},
    }
