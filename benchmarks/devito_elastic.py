"""Devito at its best on iwave_asg's elastic scheme: the peer of `scripts/benchmark elastic`.

It has the options and the protocol of devito_peer.py. It takes the shear modulus as it is at each
node, without the mean that iwave_asg works out for each shear stress, and so does less work.
"""

import math
import sys

import devito as dv
import numpy as np
from devito_peer import (
    CHECK_TOLERANCE,
    OPTIMISATION,
    Timed,
    configure,
    parse_arguments,
    serve,
    shifted,
    staggered_derivative,
    staggered_weights,
)

PAIRS = [(a, b) for a in range(3) for b in range(a, 3)]


class Elastic(Timed):
    """Arrays are indexed [z, y, x], so that our x is the fastest axis."""

    def __init__(self, points: list[int], spacing: list[float], order: int) -> None:
        shape = tuple(points[::-1])
        self.spacing = spacing[::-1]
        extent = tuple((n - 1) * h for n, h in zip(shape, self.spacing, strict=True))
        grid = dv.Grid(shape=shape, extent=extent, dtype=np.float32)
        axes = grid.dimensions
        random = np.random.default_rng(1)
        self.b, self.lam, self.mu = (
            dv.Function(name=name, grid=grid, space_order=order) for name in ("b", "lam", "mu")
        )
        self.b.data[:] = 1 / random.uniform(1900, 2100, shape)
        self.lam.data[:] = random.uniform(5e9, 6e9, shape)
        self.mu.data[:] = random.uniform(3e9, 3.5e9, shape)
        gain = sum(map(abs, staggered_weights(order // 2)))
        self.dt = 0.8 / (2700 * gain * math.hypot(*(1 / h for h in spacing)))

        in_place = {"grid": grid, "space_order": order, "time_order": 1, "save": dv.Buffer(1)}
        self.v = v = [dv.TimeFunction(name=f"v{d.name}", staggered=d, **in_place) for d in axes]
        s: dict[tuple[int, int], dv.TimeFunction] = {}
        self.s = s
        for a, b in PAIRS:
            place = dv.NODE if a == b else (axes[a], axes[b])
            s[a, b] = s[b, a] = dv.TimeFunction(name=f"s{a}{b}", staggered=place, **in_place)
            s[a, b].data[0] = random.uniform(-1, 1, shape)
        for velocity in v:
            velocity.data[0] = random.uniform(-1, 1, shape) / 5e6
        self.p = s[0, 0]

        def d(field: dv.TimeFunction, axis: int) -> dv.Derivative:
            return getattr(field, f"d{axes[axis].name}")

        dt = grid.stepping_dim.spacing
        equations = [
            dv.Eq(v[a].forward, v[a] + dt * self.b * sum(d(s[a, b], b) for b in range(3)))
            for a in range(3)
        ]
        divergence = sum(d(v[a].forward, a) for a in range(3))
        for a, b in PAIRS:
            rate = self.mu[axes] * (d(v[a].forward, b) + d(v[b].forward, a))
            if a == b:
                rate += self.lam * divergence
            equations.append(dv.Eq(s[a, b].forward, s[a, b] + dt * rate))
        self.operator = dv.Operator(equations, opt=OPTIMISATION)
        self.constants = {"dt": self.dt}


def difference_from_numpy(order: int, steps: int = 4) -> float:
    problem = Elastic([37, 26, 21], [10.0, 12.0, 9.0], order)
    v = [np.array(f.data[0], dtype=float) for f in problem.v]
    s = {pair: np.array(problem.s[pair].data[0], dtype=float) for pair in PAIRS}
    s |= {(b, a): s[a, b] for a, b in PAIRS}
    buoyancy, lam, mu = (np.array(f.data) for f in (problem.b, problem.lam, problem.mu))
    d = staggered_derivative(order // 2, problem.spacing)
    for _ in range(steps):
        for a in range(3):
            force = sum(d(s[a, b], b, int(a == b)) for b in range(3))
            v[a] += problem.dt * (buoyancy + shifted(buoyancy, a, 1)) / 2 * force
        divergence = sum(d(v[a], a, 0) for a in range(3))
        for a, b in PAIRS:
            strain = d(v[a], b, int(a != b)) + d(v[b], a, int(a != b))
            s[a, b] += problem.dt * (mu * strain + (a == b) * lam * divergence)
    problem.advance(steps, (8, 8))
    pairs = [*zip(problem.v, v, strict=True), *((problem.s[pair], s[pair]) for pair in PAIRS)]
    return max(
        float(np.abs(np.array(f.data[0]) - expected).max() / np.abs(expected).max())
        for f, expected in pairs
    )


def main() -> None:
    arguments = parse_arguments(__doc__)
    configure()
    if not difference_from_numpy(arguments.order) < CHECK_TOLERANCE:
        sys.exit("Devito does not compute iwave_asg's elastic scheme")
    problem = Elastic(arguments.points, arguments.spacing, arguments.order)
    serve(problem, arguments.points, arguments.steps)


if __name__ == "__main__":
    main()
