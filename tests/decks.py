"""A deck for each miniapp that runs in a blink, and writes its results."""

from programs import small_deck

DECKS = {
    "iwave_asg": small_deck(snapshots={"interval": 0.03}),
    "pvfmm_vlist": {"particles": {"distribution": "uniform", "count": 3000}, "max_per_leaf": 50},
    "dg_octree": {
        "mesh": {"forest": "periodic", "level": 2},
        "problem": "plane_wave",
        "degree": 2,
        "time": {"steps": 3},
    },
    "pic_deposit": {
        "grid": {"cells": [12, 10, 8], "size": [6e-7, 5e-7, 4e-7]},
        "species": [{"name": "e", "charge": -1, "mass": 1, "density": 1e24, "per_cell": 2}],
        "time": {"steps": 3},
        "output": {"every": 2},
    },
    "xgc_push": {
        "equilibrium": {
            "solovev": {"major_radius": 2, "minor_radius": 0.5, "field": 1, "points": 65}
        },
        "mesh": {"cells": 900},
        "particles": {"count": 300},
        "time": {"dt": 1e-9, "steps": 3},
    },
    "stencil_idioms": {
        "kernel": "heat3d",
        "grid": {"points": [30, 20, 24]},
        "time": {"steps": 3},
        "output": {"state": True},
    },
}
