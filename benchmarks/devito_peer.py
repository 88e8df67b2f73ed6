"""Devito at its best on iwave_asg's scheme: the peer that `scripts/benchmark devito` times.

Its best is `opt=advanced` with OpenMP and linearised indices, fields updated in place, buoyancy
averaged from one array, and the fastest of eleven block shapes. Only the generated loops are
timed. Threads come from OMP_NUM_THREADS.

It first proves against NumPy that it does the same work, and prints its block shape. Then it
answers each line on stdin with one timing, in points a second.
"""

import argparse
import math
import sys
from collections.abc import Callable

import devito as dv
import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.floating]

BLOCK_SHAPES = [
    (8, 8),
    (8, 16),
    (8, 32),
    (16, 8),
    (16, 16),
    (16, 32),
    (32, 8),
    (32, 16),
    (32, 32),
    (64, 16),
    (64, 64),
]
OPTIMISATION = ("advanced", {"openmp": True, "linearize": True})
SEARCH_ROUNDS = 4
CHECK_TOLERANCE = 1e-5


def staggered_weights(radius: int) -> list[float]:
    """Taylor weights c_1 .. c_radius of the staggered first derivative."""
    odd = range(1, 2 * radius, 2)
    return [math.prod(k * k / (k * k - m * m) for k in odd if k != m) / m for m in odd]


class Timed:
    operator: dv.Operator
    constants: dict[str, float]
    p: dv.TimeFunction

    def advance(self, steps: int, block: tuple[int, int]) -> float:
        """Take `steps` steps and return the seconds spent in the generated loops."""
        sizes = {
            p.name: block["xy".index(p.name[0])]
            for p in self.operator.parameters
            if p.name.endswith("_blk0_size")
        }
        summary = self.operator.apply(time_m=0, time_M=steps - 1, **self.constants, **sizes)
        return float(sum(section.time for section in summary.values()))


class Problem(Timed):
    """Fields and operator. Arrays are indexed [z, y, x], so that our x is the fastest axis.
    With one point in y it is 2-D."""

    def __init__(self, points: list[int], spacing: list[float], order: int) -> None:
        if points[1] == 1:
            points, spacing = points[::2], spacing[::2]
        shape = tuple(points[::-1])
        self.spacing = spacing[::-1]
        self.radius = order // 2
        extent = tuple((n - 1) * h for n, h in zip(shape, self.spacing, strict=True))
        grid = dv.Grid(shape=shape, extent=extent, dtype=np.float32)

        axes = np.ix_(*(h * np.arange(n) for n, h in zip(shape, self.spacing, strict=True)))
        z, y, x = axes[0], axes[1], axes[-1]
        # Any material that varies from point to point costs the same.
        velocity = 2500 + 400 * np.sin(x / 150 + y / 210 + z / 90)
        density = 2000 + 300 * np.cos(x / 120 - y / 170 + z / 250)
        gain = sum(map(abs, staggered_weights(self.radius)))
        self.dt = 0.8 / (float(velocity.max()) * gain * math.hypot(*(1 / h for h in spacing)))

        self.kappa = dv.Function(name="kappa", grid=grid, space_order=order)
        self.b = dv.Function(name="b", grid=grid, space_order=order)
        self.kappa.data[:] = density * velocity**2
        self.b.data[:] = 1 / density

        in_place = {"grid": grid, "space_order": order, "time_order": 1, "save": dv.Buffer(1)}
        self.p = dv.TimeFunction(name="p", staggered=dv.NODE, **in_place)
        self.v = [
            dv.TimeFunction(name=f"v{d.name}", staggered=d, **in_place) for d in grid.dimensions
        ]
        random = np.random.default_rng(1)
        self.p.data[0] = random.uniform(-1, 1, shape)
        for v in self.v:
            v.data[0] = random.uniform(-1, 1, shape) / (density * velocity)

        # Devito averages b onto each velocity's staggered points by itself.
        dt = grid.stepping_dim.spacing
        equations = [
            dv.Eq(v.forward, v - dt * self.b * getattr(self.p, f"d{d.name}"))
            for v, d in zip(self.v, grid.dimensions, strict=True)
        ]
        divergence = sum(
            getattr(v.forward, f"d{d.name}") for v, d in zip(self.v, grid.dimensions, strict=True)
        )
        equations.append(dv.Eq(self.p.forward, self.p - dt * self.kappa * divergence))
        self.operator = dv.Operator(equations, opt=OPTIMISATION)
        self.constants = {"dt": self.dt}


def shifted(f: Field, axis: int, by: int) -> Field:
    """f[i + by] along `axis`, zero outside the grid."""
    padding = [(abs(by), abs(by)) if a == axis else (0, 0) for a in range(f.ndim)]
    return np.pad(f, padding).take(np.arange(f.shape[axis]) + abs(by) + by, axis)


def staggered_derivative(radius: int, spacing: list[float]) -> Callable[[Field, int, int], Field]:
    def derivative(f: Field, axis: int, ahead: int) -> Field:
        """At i + 1/2 from whole points (ahead = 1), or at i from half points (ahead = 0)."""
        terms = [
            c * (shifted(f, axis, m + ahead) - shifted(f, axis, ahead - 1 - m))
            for m, c in enumerate(staggered_weights(radius))
        ]
        return np.asarray(np.sum(terms, axis=0) / spacing[axis])

    return derivative


def difference_from_numpy(order: int, rows: int, steps: int = 5) -> float:
    """Largest relative difference of any field from a NumPy version of the scheme."""
    problem = Problem([37, rows, 21], [10.0, 12.0, 9.0], order)
    fields = [problem.p, *problem.v]
    p, *v = (np.array(f.data[0], dtype=float) for f in fields)
    kappa, b = np.array(problem.kappa.data), np.array(problem.b.data)
    derivative = staggered_derivative(problem.radius, problem.spacing)
    for _ in range(steps):
        for a in range(len(v)):
            v[a] -= problem.dt * (b + shifted(b, a, 1)) / 2 * derivative(p, a, 1)
        p -= problem.dt * kappa * sum(derivative(v[a], a, 0) for a in range(len(v)))
    problem.advance(steps, (8, 8))
    return max(
        float(np.abs(np.array(f.data[0]) - expected).max() / np.abs(expected).max())
        for f, expected in zip(fields, [p, *v], strict=True)
    )


def fastest_block(problem: Timed) -> tuple[int, int]:
    """In rounds, so that a noisy spell does not decide against one shape."""
    problem.advance(2, BLOCK_SHAPES[0])
    seconds = dict.fromkeys(BLOCK_SHAPES, math.inf)
    for _ in range(SEARCH_ROUNDS):
        for shape in BLOCK_SHAPES:
            seconds[shape] = min(seconds[shape], problem.advance(2, shape))
    return min(seconds, key=seconds.__getitem__)


def configure() -> None:
    dv.configuration["log-level"] = "ERROR"
    dv.configuration["language"] = "openmp"


def serve(problem: Timed, points: list[int], steps: int) -> None:
    block = fastest_block(problem)
    print(f"Devito {dv.__version__}, blocks of {block[0]} x {block[1]}", flush=True)
    for _ in sys.stdin:
        seconds = problem.advance(steps, block)
        if not np.isfinite(problem.p.data).all():
            sys.exit("Devito's pressure is not finite")
        print(math.prod(points) * steps / seconds, flush=True)


def parse_arguments(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--points", type=int, nargs=3, required=True)
    parser.add_argument("--spacing", type=float, nargs=3, required=True)
    parser.add_argument("--order", type=int, required=True)
    parser.add_argument("--steps", type=int, required=True)
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments(__doc__)
    configure()

    if not difference_from_numpy(arguments.order, min(arguments.points[1], 26)) < CHECK_TOLERANCE:
        sys.exit("Devito does not compute iwave_asg's scheme")
    problem = Problem(arguments.points, arguments.spacing, arguments.order)
    serve(problem, arguments.points, arguments.steps)


if __name__ == "__main__":
    main()
