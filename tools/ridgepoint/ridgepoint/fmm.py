"""The fast multipole method on NumPy arrays, in this process and on its threads.

    from ridgepoint import fmm

    potential = fmm.evaluate(positions, charges, accuracy=1e-8).potential

docs/fmm_library.md is the manual. Bad input raises ValueError.
"""

import importlib
import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

try:
    _fmm = importlib.import_module("ridgepoint._fmm")
except ModuleNotFoundError as error:
    raise ImportError(
        "ridgepoint.fmm has not been compiled for this Python; run scripts/setup in the checkout "
        "before installing the package (see docs/fmm_library.md)"
    ) from error

Array = NDArray[np.float64]

AccuracyError: type[ArithmeticError] = _fmm.AccuracyError
"""Raised if even the most exact method does not reach the accuracy."""


@dataclass(frozen=True)
class Fields:
    """The results at the targets, in their order. Those that were not asked for are None."""

    potential: Array | None  # [M]
    gradient: Array | None  # [M, 3]
    velocity: Array | None  # [M, 3]
    order: int
    error: float  # of the worst output, when it was last measured; NaN if it never was
    net_density: float | Array  # in a periodic box, a uniform background has balanced it


def _numbers(values: ArrayLike, name: str) -> Array:
    if np.iscomplexobj(values) or np.ma.is_masked(values):
        raise ValueError(f"the {name} must be real numbers, and none may be masked")
    return np.ascontiguousarray(values, dtype=np.float64)


def _points(values: ArrayLike, name: str) -> Array:
    points = _numbers(values, name)
    if points.ndim != 2 or points.shape[1] != 3:
        raise ValueError(f"the {name} must have the shape (N, 3), but have {points.shape}")
    return points


class Plan:
    """A tree and operators for some points, to be evaluated for any number of densities.

    `positions` and `targets` have the shape (N, 3), and are copied. By default the targets are the
    sources. `accuracy` is the relative error of each output, in the L2 norm. `periodic` holds the
    three sides of a periodic box. With `verify`, the error is measured against exact sums, and the
    order is raised if it is too large.
    """

    def __init__(
        self,
        positions: ArrayLike,
        accuracy: float = 1e-6,
        *,
        targets: ArrayLike | None = None,
        kernel: str = "laplace",
        gradient: bool = False,
        viscosity: float = 1.0,
        periodic: Sequence[float] | Array | None = None,
        verify: bool = True,
    ) -> None:
        if kernel not in ("laplace", "stokes"):
            raise ValueError(f"the kernel must be 'laplace' or 'stokes', but is {kernel!r}")
        if periodic is not None and (
            np.shape(periodic) != (3,) or np.asarray(periodic).dtype == bool
        ):
            raise ValueError("periodic must hold the lengths of the three sides of the box")
        self._stokes, self._gradient = kernel == "stokes", bool(gradient)
        self._lock = threading.Lock()
        sources = _points(positions, "positions")
        self._sources, self._has_targets = len(sources), targets is not None
        self._plan = _fmm.Plan(
            sources,
            None if targets is None else _points(targets, "targets"),
            self._stokes,
            self._gradient,
            float(accuracy),
            float(viscosity),
            None if periodic is None else _numbers(periodic, "sides").tolist(),
            bool(verify),
        )

    def move(self, positions: ArrayLike, targets: ArrayLike | None = None) -> None:
        """Takes new points, of any number. The order and the operators are kept."""
        if self._has_targets and targets is None:
            raise ValueError("this plan has targets of its own, so move() needs them too")
        sources = _points(positions, "positions")
        with self._lock:
            self._plan.move(sources, None if targets is None else _points(targets, "targets"))
            self._sources, self._has_targets = len(sources), targets is not None

    def evaluate(self, charges: ArrayLike) -> Fields:
        """For charges of the shape (N,), or for Stokes, forces of the shape (N, 3)."""
        name = "forces" if self._stokes else "charges"
        shape = (self._sources, 3) if self._stokes else (self._sources,)
        densities = _numbers(charges, name)
        if densities.shape != shape:
            raise ValueError(f"the {name} must have the shape {shape}, but have {densities.shape}")
        with self._lock:
            *buffers, order, error, net = self._plan.evaluate(densities)
        potential, gradient, velocity = (np.frombuffer(buffer) for buffer in buffers)
        return Fields(
            potential=None if self._stokes else potential,
            gradient=gradient.reshape(-1, 3) if self._gradient else None,
            velocity=velocity.reshape(-1, 3) if self._stokes else None,
            order=order,
            error=error,
            net_density=np.array(net) if self._stokes else net[0],
        )


def evaluate(
    positions: ArrayLike,
    charges: ArrayLike,
    accuracy: float = 1e-6,
    *,
    targets: ArrayLike | None = None,
    kernel: str = "laplace",
    gradient: bool = False,
    viscosity: float = 1.0,
    periodic: Sequence[float] | Array | None = None,
    verify: bool = True,
) -> Fields:
    """One evaluation, with a Plan that is made for it."""
    plan = Plan(
        positions,
        accuracy,
        targets=targets,
        kernel=kernel,
        gradient=gradient,
        viscosity=viscosity,
        periodic=periodic,
        verify=verify,
    )
    return plan.evaluate(charges)
