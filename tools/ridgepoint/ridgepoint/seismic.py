"""iwave_asg's modelling, Born modelling, migration and gradient, on NumPy arrays.

Each call runs the program once, in a temporary folder. A deck is the path of one whose task is
`model`, or a dictionary with the same keys. Models and images are [nz, ny, nx], or in 2-D also
[nz, nx]. Traces are the pressure, as [receiver, sample], or in a survey [shot, receiver, sample].

Every function takes these too:
  velocity   in m/s, in place of the deck's
  settings   more deck keys by their dotted paths, such as {"data.offsets": [0, 3000]}
  ranks      the number of MPI ranks

Bad input raises ValueError, and any other failure RuntimeError, with the program's message.
"""

import json
import os
import subprocess
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ridgepoint.errors import InputError
from ridgepoint.launcher import find_launcher
from ridgepoint.programs import complaint, find_program
from ridgepoint.tables import format_count

__all__ = ["born", "gradient", "migrate", "model"]

Deck = str | os.PathLike[str] | Mapping[str, Any]
Settings = Mapping[str, Any] | None
Array = NDArray[np.floating]

BAD_INPUT = 2


def _as_yaml(value: object) -> str:
    """JSON is YAML. Paths and NumPy's types become plain ones."""
    return json.dumps(
        value,
        ensure_ascii=False,
        default=lambda item: item.tolist() if hasattr(item, "tolist") else os.fspath(item),
    )


def _numbers(values: ArrayLike) -> Array:
    if np.ma.is_masked(values):
        raise ValueError("masks are not used; fill a dead trace with zeros")
    return np.asarray(values, dtype=float)


def _volume(file: Path, values: ArrayLike) -> dict[str, str]:
    array = _numbers(values)
    if array.ndim not in (2, 3):
        raise ValueError(f"a model has the shape [nz, ny, nx] or [nz, nx], not {array.shape}")
    with h5py.File(file, "w") as out:
        out["velocity"] = array if array.ndim == 3 else array[:, np.newaxis]
    return {"file": str(file), "unit": "m/s"}


def _table(file: Path, traces: ArrayLike) -> str:
    array = np.atleast_2d(_numbers(traces))
    with h5py.File(file, "w") as out:
        out["pressure"] = array.reshape(-1, array.shape[-1])
    return str(file)


def _execute(arguments: list[str], ranks: int) -> None:
    try:
        program = find_program("iwave_asg")
    except InputError as error:
        raise RuntimeError(str(error)) from None
    launcher = find_launcher(program).start(ranks) if ranks > 1 else []
    result = subprocess.run(
        [*launcher, str(program), *arguments, "--quiet"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
    )
    if result.returncode:
        kind = ValueError if result.returncode == BAD_INPUT else RuntimeError
        raise kind(complaint(result.stderr))
    for line in result.stderr.splitlines():
        if line.startswith("warning: "):
            warnings.warn(line.removeprefix("warning: "), stacklevel=5)


@contextmanager
def _run(
    task: str,
    deck: Deck,
    given: ArrayLike | None,
    velocity: ArrayLike | None,
    settings: Settings,
    ranks: int,
) -> Iterator[Path]:
    """Yields the folder of the results. `given` is the perturbation or the data."""
    with tempfile.TemporaryDirectory(prefix="ridgepoint-") as name:
        folder = Path(name)
        keys = {"task": task, "receivers.record": ["pressure"]}
        if isinstance(deck, Mapping):  # as settings, so that its paths start in the current folder
            keys = {**deck, **keys}
            deck = folder / "deck.yaml"
            deck.write_text("app: iwave_asg\n")
        changes: dict[str, Any] = {**keys, **(settings or {})}
        if velocity is not None:
            changes["model.velocity"] = _volume(folder / "velocity.h5", velocity)
            changes["model.averaging"] = False  # which would move the nodes' velocities
        if given is not None and task == "born":
            changes["perturbation.velocity"] = _volume(folder / "perturbation.h5", given)
        elif given is not None:
            changes["data.file"] = _table(folder / "data.h5", given)
        options = [f"--set={key}={_as_yaml(value)}" for key, value in changes.items()]
        _execute([os.path.abspath(deck), f"--out={folder / 'run'}", *options], ranks)
        shots = _results(folder / "run")["shots"]
        if given is not None and task != "born" and np.shape(given)[:-2] not in ((), (shots,)):
            raise ValueError(
                f"the data must be [shot, receiver, sample], with {format_count(shots, 'shot')}"
            )
        yield folder / "run"


def _results(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / "run.json").read_text())["results"])


def _read(file: Path, name: str) -> Array:
    with h5py.File(file) as source:
        return np.asarray(source[name])


def _traces(folder: Path) -> Array:
    """Shots with different numbers of receivers follow each other, as [trace, sample]."""
    shots = [_read(file, "pressure") for file in sorted(folder.glob("shot_*/traces.h5"))]
    if shots:
        return np.stack(shots) if len(set(map(len, shots))) == 1 else np.concatenate(shots)
    if not (folder / "traces.h5").exists():
        raise ValueError("the deck has no receivers")
    return _read(folder / "traces.h5", "pressure")


def _image(folder: Path, velocity: ArrayLike | None) -> Array:
    """In the velocity's shape, if one was given."""
    image = _read(folder / "image.h5", "velocity")
    if velocity is None:
        return image
    if np.size(velocity) != image.size:
        raise ValueError(f"the velocity must have the grid's shape, {image.shape}")
    return image.reshape(np.shape(velocity))


def model(
    deck: Deck, *, velocity: ArrayLike | None = None, settings: Settings = None, ranks: int = 1
) -> Array:
    """The traces."""
    with _run("model", deck, None, velocity, settings, ranks) as folder:
        return _traces(folder)


def born(
    deck: Deck,
    perturbation: ArrayLike,
    *,
    velocity: ArrayLike | None = None,
    settings: Settings = None,
    ranks: int = 1,
) -> Array:
    """The derivative of the traces, in the direction of a perturbation of the velocity in m/s."""
    with _run("born", deck, perturbation, velocity, settings, ranks) as folder:
        return _traces(folder)


def migrate(
    deck: Deck,
    data: ArrayLike,
    *,
    velocity: ArrayLike | None = None,
    settings: Settings = None,
    ranks: int = 1,
) -> Array:
    """The transpose of `born`, applied to traces."""
    with _run("migrate", deck, data, velocity, settings, ranks) as folder:
        return _image(folder, velocity)


def gradient(
    deck: Deck,
    data: ArrayLike,
    *,
    velocity: ArrayLike | None = None,
    settings: Settings = None,
    ranks: int = 1,
) -> tuple[float, Array]:
    """The misfit against recorded traces, and its gradient by the velocity."""
    with _run("gradient", deck, data, velocity, settings, ranks) as folder:
        return _results(folder)["misfit"], _image(folder, velocity)
