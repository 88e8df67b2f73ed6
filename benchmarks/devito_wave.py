"""Devito at its best on the 25-point wave stencil: the peer that `scripts/benchmark wave25` times.

It has the options and the protocol of devito_peer.py. Two time levels take turns, so that the new
one overwrites the oldest in place.
"""

import argparse
import sys

import devito as dv
import numpy as np
from devito_peer import CHECK_TOLERANCE, OPTIMISATION, Timed, configure, serve, shifted

WEIGHTS = [-205 / 72, 8 / 5, -1 / 5, 8 / 315, -1 / 560]


class Wave(Timed):
    def __init__(self, points: list[int]) -> None:
        shape = tuple(points[::-1])
        grid = dv.Grid(shape=shape, extent=tuple(n - 1.0 for n in shape), dtype=np.float32)
        random = np.random.default_rng(1)
        self.speed_squared = dv.Function(name="c2", grid=grid, space_order=0)
        self.speed_squared.data[:] = random.uniform(0.05, 0.15, shape)
        self.p = dv.TimeFunction(
            name="p", grid=grid, space_order=8, time_order=2, save=dv.Buffer(2)
        )
        self.p.data[:] = random.uniform(-1, 1, (2, *shape))
        update = 2 * self.p - self.p.backward + self.speed_squared * self.p.laplace
        self.operator = dv.Operator(
            [dv.Eq(self.p.forward, update)], subs=grid.spacing_map, opt=OPTIMISATION
        )
        self.constants = {}


def difference_from_numpy(steps: int = 4) -> float:
    problem = Wave([37, 26, 21])
    now, before = np.array(problem.p.data, dtype=float)
    for _ in range(steps):
        laplacian = sum(
            WEIGHTS[abs(by)] * shifted(now, axis, by) for axis in range(3) for by in range(-4, 5)
        )
        now, before = 2 * now - before + np.array(problem.speed_squared.data) * laplacian, now
    problem.advance(steps, (8, 8))
    return float(np.abs(np.array(problem.p.data[steps % 2]) - now).max() / np.abs(now).max())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, nargs=3, required=True)
    parser.add_argument("--steps", type=int, required=True)
    arguments = parser.parse_args()
    configure()
    if not difference_from_numpy() < CHECK_TOLERANCE:
        sys.exit("Devito does not compute wave25")
    serve(Wave(arguments.points), arguments.points, arguments.steps)


if __name__ == "__main__":
    main()
