"""How far a run of a case is from its answer. Each function reads only the run's folder."""

import csv
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

from ridgepoint.errors import InputError
from ridgepoint.files import read_json, read_text
from ridgepoint.suite.decks import MOST_WATCHED, factors

Array = NDArray[np.float64]

ANSWERS = Path(__file__).with_name("answers")
SPEED_OF_LIGHT = 299_792_458.0
FEWEST_SAMPLES = 15  # evenly over an answer, or the error could hide between them
MOST_VALUES = 10**8  # of one dataset, so that a file which was sent cannot take all the memory


@dataclass(frozen=True)
class Signals:
    axis: Array  # the times or the places of the samples, from about 0
    values: Array  # [signal, copy, sample]


def dataset(file: h5py.Group, name: str) -> Array:
    if file[name].size > MOST_VALUES:
        raise ValueError(f"its dataset {name} is far too large")
    return np.asarray(file[name], dtype=float)


def traces(name: str, receivers: int) -> Callable[[Path, int], Signals]:
    """Those of the field `name`, at so many `receivers` in each copy that has some."""

    def read(run: Path, copies: int) -> Signals:
        watched = math.prod(min(count, MOST_WATCHED) for count in factors(copies))
        with h5py.File(run / "traces.h5") as file:
            times = dataset(file, "time")
            return Signals(times, dataset(file, name).reshape(receivers, watched, len(times)))

    return read


def electric_energy(run: Path, copies: int) -> Signals:
    """Its history, in the mean copy."""
    rows = list(csv.DictReader(read_text(run / "energy.csv").splitlines()))
    times, joules = (
        np.array([float(row[key]) for row in rows]) for key in ("time_s", "electric_J")
    )
    return Signals(times, joules[None, None] / copies)


def wake(run: Path, copies: int) -> Signals:
    """The last E_x along two lines of each copy in the slice, against x - c t."""
    with h5py.File(max(run.glob("reduced/step_*.h5"))) as file:
        (step,) = file["data"].values()
        mesh, field = step["meshes/E"].attrs, dataset(step, "meshes/E/x")
        first = mesh["gridGlobalOffset"][1] - SPEED_OF_LIGHT * step.attrs["time"]
        places = first + mesh["gridSpacing"][1] * (np.arange(field.shape[1]) + 0.5)
    halves = field.reshape(factors(copies, axes=2)[0], 2, -1, len(places))
    return Signals(places, halves[:, :, 0].swapaxes(0, 1))


@dataclass(frozen=True)
class StoredSignals:
    """The relative L2 error of the worst signal in the worst copy."""

    read: Callable[[Path, int], Signals]

    def answer(self, run: Path) -> Array:
        """A row for each sample, from a refined run of one copy."""
        signals = self.read(run, 1)
        return np.column_stack([signals.axis, signals.values[:, 0].T])

    def error(self, name: str, run: Path, copies: int) -> float:
        axis, *stored = np.loadtxt(ANSWERS / f"{name}.csv", delimiter=",").T
        found = self.read(run, copies)
        within = found.axis <= axis[-1] * (1 + 1e-9)
        if not np.diff([0, *found.axis[within], axis[-1]]).max() < axis[-1] / FEWEST_SAMPLES:
            raise ValueError("its samples do not cover the answer")
        exact = np.array([np.interp(found.axis[within], axis, each) for each in stored])[:, None]
        differences = np.linalg.norm(found.values[..., within] - exact, axis=-1)
        return float((differences / np.linalg.norm(exact, axis=-1)).max())


@dataclass(frozen=True)
class StoredOrbits:
    """The largest distance, in metres, between the ends of an electron's two orbits, if they are
    turned to start at the same toroidal angle."""

    def answer(self, run: Path) -> Array:
        with h5py.File(run / "tokamak.h5") as file:
            orbits = dataset(file, "orbits")
        radius, angle, height, _ = orbits[:, -1].T
        angle = angle - orbits[:, 0, 1]
        return np.column_stack([radius * np.cos(angle), radius * np.sin(angle), height])

    def error(self, name: str, run: Path, copies: int) -> float:
        stored = np.loadtxt(ANSWERS / f"{name}.csv", delimiter=",")
        ends = self.answer(run).reshape(stored.shape)
        return float(np.linalg.norm(ends - stored, axis=1).max())


@dataclass(frozen=True)
class OwnError:
    """The largest of some results, which the miniapp has measured against an exact answer."""

    results: tuple[str, ...]

    def error(self, name: str, run: Path, copies: int) -> float:
        record = read_json(run / "run.json")
        return max(record["results"][result].number() for result in self.results)


@dataclass(frozen=True)
class SameBits:
    """0 if the checksum is that of the first repeat, which --verify compares with `reference`."""

    def error(self, name: str, run: Path, copies: int) -> float:
        own, first = (read_json(each / "run.json") for each in (run, run.with_name("run_1")))
        passed = [c["name"].text() for c in first["checks"].items() if c["passed"].flag()]
        is_same = own["results"]["checksum"].text() == first["results"]["checksum"].text()
        return 0 if is_same and "matches_reference" in passed else 1


Measure = StoredSignals | StoredOrbits | OwnError | SameBits


def error_of(measure: Measure, name: str, run: Path, copies: int) -> float:
    """A NaN comes back as infinity, so that it passes no limit."""
    try:
        with np.errstate(all="ignore"):
            error = measure.error(name, run, copies)
    except (OSError, KeyError, ValueError, TypeError, IndexError, AttributeError, csv.Error) as why:
        raise InputError(f"its results cannot be compared with the answer: {why}") from why
    return math.inf if math.isnan(error) else error
