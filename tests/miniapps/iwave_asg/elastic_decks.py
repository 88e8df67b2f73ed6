"""Decks of rock under water or under a free surface."""

import numpy as np
from programs import shot

WATER = (1500, 0, 1000)
ROCK = (3000, 1700, 2200)


def beds(depths, *materials):
    """Each material is (velocity, shear velocity, density). A depth may be a formula."""
    names = ("velocity", "shear_velocity", "density")
    return {
        name: {
            "formula": "".join(
                f"z < {z} ? {m[n]} : " for z, m in zip(depths, materials, strict=False)
            )
            + str(materials[-1][n])
        }
        for n, name in enumerate(names)
    }


def elastic_deck(points, model, **changes):
    """It is 2-D if it has one point in y."""
    return {
        "equation": "elastic",
        "grid": {"points": points, "spacing": [10, 10, 10], "dimensions": 2 + (points[1] > 1)},
        "model": model,
        "boundaries": {"free_surface": True},
        **changes,
    }


def marine_deck(flat=False):
    """A little of everything, on a small grid."""
    model = beds(["74 + x / 15 - y / 20"], WATER, ROCK) | {"q": 60, "shear_q": 40}
    return elastic_deck(
        [90, 1, 30] if flat else [24, 18, 22],
        model,
        boundaries={"pml_points": 8, "free_surface": True},
        time={"steps": 60},
        sources=[
            shot([103, 84, 22], 12, delay=0.05),
            shot([61, 95, 83], 12, delay=0.04) | {"force": [2e7, 3e7, -1e7]},
            shot([150, 77, 123], 10, delay=0.04) | {"moment_rate": [1e9, 2e9, -3e9, 4e9, 5e9, 6e9]},
        ],
        receivers={"lines": [{"from": [0, 0, 3], "to": [230, 170, 200], "count": 11}]},
        snapshots={"interval": 0.06, "record": ["pressure", "velocity", "divergence", "curl"]},
    )


def velocities(run):
    """The three of a receiver count as one trace."""
    return np.hstack([run.dataset(name) for name in ("vx", "vy", "vz")])
