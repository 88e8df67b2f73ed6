"""The capacitance of a metal spheroid, by a boundary integral equation and GMRES.

The charge on a conductor spreads out until the field inside is zero. With sigma the charge per area
and n the outward normal, that is the equation

    sigma / 2 + n . gradient(potential of sigma) = 0

on the surface. It fixes sigma up to a factor, so the total charge, which is to be 1, is added to
it. Each step of GMRES takes one evaluation of the same plan.
"""

import numpy as np
from numpy.typing import NDArray
from ridgepoint import fmm
from scipy.sparse.linalg import LinearOperator, gmres

Array = NDArray[np.float64]

EQUATOR, POLE = 1.0, 2.0  # the spheroid's half axes
POINTS = 20_000


def spheroid() -> tuple[Array, Array, Array]:
    """Points on a Fibonacci spiral, their normals, and the area that each stands for."""
    height = 1 - (2 * np.arange(POINTS) + 1) / POINTS
    angle = np.pi * (3 - np.sqrt(5)) * np.arange(POINTS)
    ring = np.sqrt(1 - height**2)
    sphere = np.column_stack([ring * np.cos(angle), ring * np.sin(angle), height])
    axes = np.array([EQUATOR, EQUATOR, POLE])
    stretch = np.linalg.norm(sphere / axes, axis=1)
    areas = 4 * np.pi / POINTS * axes.prod() * stretch
    return sphere * axes, sphere / axes / stretch[:, None], areas


def main() -> None:
    points, normals, areas = spheroid()
    plan = fmm.Plan(points, accuracy=1e-6, gradient=True)

    def gradient(charges: Array) -> Array:
        return np.asarray(plan.evaluate(charges).gradient)

    # A point's own patch is missing from the sum. Gauss's law makes up for it: on the surface, the
    # double layer of a uniform density is 1/2, so that sum takes the place of the 1/2.
    diagonal = sum(gradient(areas * normals[:, axis])[:, axis] for axis in range(3))

    def equation(sigma: Array) -> Array:
        along_normal = np.sum(normals * gradient(areas * sigma), axis=1)
        return np.asarray(diagonal * sigma + along_normal + areas @ sigma / areas.sum())

    operator = LinearOperator((POINTS, POINTS), matvec=equation, dtype=float)
    sigma, failed = gmres(operator, np.full(POINTS, 1 / areas.sum()))
    if failed:
        raise SystemExit("GMRES has not converged")

    # The potential is the same everywhere inside.
    inside = fmm.evaluate(points, areas * sigma, targets=[[0, 0, 0]]).potential
    focus = np.sqrt(POLE**2 - EQUATOR**2)
    exact = 4 * np.pi * focus / np.arccosh(POLE / EQUATOR)
    print(f"capacitance / permittivity: {1 / np.asarray(inside)[0]:.6f}, exactly {exact:.6f}")


if __name__ == "__main__":
    main()
