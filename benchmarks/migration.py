"""The benchmarks of iwave_asg's gradient, migration and inversion."""

import argparse
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness import BUILD, ROOT, Layout, Record, in_turn, peer_process, ratio, run_app, spread

if TYPE_CHECKING:  # the other benchmarks run without NumPy
    from devito_agreement import Array

Deck = dict[str, Any]

LAYER = 20  # points


def run(deck: Deck, folder: Path, layout: Layout) -> Record:
    file = folder.with_suffix(".yaml")
    file.write_text(json.dumps(deck))
    return run_app("iwave_asg", file, layout, ["--overwrite"], keep_in=folder)


def ricker(frequency: float, **more: object) -> list[Deck]:
    return [{"wavelet": {"ricker": {"frequency": frequency}}, **more}]


def cube_deck(points: int, steps: int) -> Deck:
    """`points` counts the layers too."""
    side = 10 * (points - 2 * LAYER - 1)
    return {
        "grid": {"points": [points - 2 * LAYER] * 3, "spacing": [10] * 3},
        "model": {
            "velocity": {"formula": "2500 + 400 * sin(x / 150 + y / 210 + z / 90)"},
            "density": {"formula": "2000 + 300 * cos(x / 120 - y / 170 + z / 250)"},
        },
        "time": {"steps": steps},
        "tiles": {"tune": False},
        "sources": ricker(15, position=[side / 3, side / 2, 50]),
        "receivers": {
            "record": ["pressure"],
            "lines": [{"from": [0, side / 2, 50], "to": [side, side / 2, 50], "count": 100}],
        },
    }


def gradient(arguments: argparse.Namespace) -> None:
    """A 3-D gradient's time, from the first step to the summed image, in forward runs and beside
    Devito's with as many bytes of checkpoints. A forward run counts all its steps."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        deck = cube_deck(arguments.points, arguments.steps)
        run(deck | {"model": {"velocity": 2900, "density": 2000}}, folder / "data", Layout(1, 2))
        task = {
            "task": "gradient",
            "data": {"file": str(folder / "data")},
            "storage": {"states": arguments.states},
        }

        def forward_seconds(layout: Layout) -> float:
            regions = run(deck, folder / "forward", layout)["regions"]
            paths = ("lead_in", "step", "run_out")
            return sum(float(each["seconds"]["max"]) for each in regions if each["path"] in paths)

        def gradient_results(layout: Layout) -> Record:
            return dict(run(deck | task, folder / "gradient", layout)["results"])

        results = gradient_results(Layout(1, 2))
        steps = round(results["steps_taken"] / (1 + results["forward_runs"]))
        print(
            f"{steps} steps; {results['storage_bytes'] / 1e9:.2f} GB hold "
            f"{results['stored_states']} states and {results['stored_steps']} pressures; "
            f"the background is computed {results['forward_runs']:.2f} times"
        )
        command = [sys.executable, ROOT / "benchmarks/devito_gradient.py", "--order=10"]
        command += [f"--points={arguments.points}", f"--steps={steps}"]
        command += [f"--bytes={results['storage_bytes']}"]
        for cores in arguments.cores:
            layout = Layout(1, cores)
            with peer_process(command, cores) as (description, devito):
                print(f"{layout}; {description}", flush=True)
                contenders: dict[str, Callable[[], float]] = {
                    "forward": partial(forward_seconds, layout),
                    "gradient": partial(lambda on: gradient_results(on)["loop_seconds"], layout),
                    "Devito": devito,
                }
                seconds = in_turn(contenders, arguments.repeats)
            for key, values in seconds.items():
                print(f"  {key:<12}{spread(values, 1)} s")
            print(
                f"  a gradient costs {ratio(seconds['gradient'], seconds['forward'])} forward runs"
            )
            print(
                f"  it is {ratio(seconds['Devito'], seconds['gradient'])} times as fast as Devito's"
            )


def agreement(_: argparse.Namespace) -> None:
    """The L2 difference of a 2-D gradient from Devito's, without the 100 m next to the source, the
    receivers and the layers."""
    import devito_agreement
    import numpy as np
    from ridgepoint import seismic

    os.environ["RIDGEPOINT_BIN"] = str(BUILD / "bin")
    z, x = np.meshgrid(10.0 * np.arange(101), 10.0 * np.arange(161), indexing="ij")
    velocity, density = 2000 + 0.6 * z + 0.1 * x, 1700 + 0.4 * z + 150 * np.sin(x / 200)
    true = velocity + 150 * np.exp(-((x - 900) ** 2 + (z - 450) ** 2) / 90**2) + 100 * (z > 750)
    places = np.array([[depth, 20.0 * n] for depth in (20, 980) for n in range(81)])
    shot = devito_agreement.Shot(10, (20, 500), places, 10, 0.004, 301)
    deck = {
        "grid": {"dimensions": 2, "points": [161, 1, 101], "spacing": [10] * 3},
        "model": {"velocity": 1, "density": {"formula": "1700 + 0.4 * z + 150 * sin(x / 200)"}},
        "time": {"end": 1.2},
        "sources": ricker(10, position=[500, 0, 20]),
        "receivers": {"sample_interval": 0.004, "positions": [[at[1], 0, at[0]] for at in places]},
    }
    ours = seismic.gradient(deck, seismic.model(deck, velocity=true), velocity=velocity)[1]
    theirs = devito_agreement.gradient(shot, velocity, true, density)
    inner = np.s_[12:-12, 10:-10]
    difference = np.linalg.norm((ours - theirs)[inner]) / np.linalg.norm(theirs[inner])
    print(f"the gradients differ by {difference:.2%}")


def marmousi_deck(velocity: Path, density: Path) -> Deck:
    raw = {"format": "raw", "axes": "zx"}
    return {
        "grid": {"dimensions": 2, "points": [500, 1, 174], "spacing": [20] * 3},
        "model": {
            "velocity": {"file": str(velocity), **raw},
            "density": {"file": str(density), **raw},
        },
        "boundaries": {"free_surface": True},
        "time": {"end": 4},
        "sources": ricker(6),
        "survey": {
            "groups": 2,
            "shots": {"lines": [{"from": [400, 0, 40], "to": [9600, 0, 40], "count": 12}]},
        },
        "receivers": {
            "record": ["pressure"],
            "sample_interval": 0.016,
            "lines": [{"from": [0, 0, 40], "to": [9960, 0, 40], "count": 167}],
        },
    }


def print_depths(image: "Array", expected: "Array", water: int) -> None:
    """For each range of depths, the shift that makes the image most like the reflectivity."""
    import numpy as np

    for top in range(water + 8, 150, 30):
        rows, columns = np.s_[top : top + 30], np.s_[50:-50]
        likeness = {
            20 * shift: np.corrcoef(
                np.roll(image, -shift, 0)[rows, columns].ravel(),
                expected[rows, columns].ravel(),
            )[0, 1]
            for shift in range(-5, 6)
        }
        best = max(likeness, key=likeness.__getitem__)
        print(
            f"  from {20 * top} m down, the image is most like the reflectivity "
            f"({likeness[best]:.2f}) if that is moved by {best} m"
        )


def inversion(arguments: argparse.Namespace) -> None:
    """From the Marmousi model smoothed over 200 m: how far the migrated reflectors are from their
    depths, and what an inversion with the true density gains, on two ranks."""
    import h5py
    import numpy as np
    from scipy.ndimage import gaussian_filter, gaussian_laplace

    files = [arguments.folder.resolve() / f"marmousi_II_marine.{end}" for end in ("vp", "rho")]
    true, density = (np.fromfile(file, "f4").reshape(500, 174).T for file in files)
    water = int((true < 1501).all(axis=1).sum())

    def smoothed(values: "Array", file: Path) -> "Array":
        result = values.copy()
        result[water:] = 1 / gaussian_filter(1 / values[water:], 10, mode="nearest")
        result.T.tofile(file)
        return result

    def read(file: Path, name: str) -> "Array":
        with h5py.File(file) as source:
            return np.asarray(source[name][:, 0])

    with tempfile.TemporaryDirectory() as name:
        folder = (arguments.out or Path(name)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        start = smoothed(true, folder / "start.vp")
        smoothed(density, folder / "start.rho")
        data = {"file": str(folder / "data")}
        run(marmousi_deck(*files), folder / "data", Layout(2))

        begin = time.monotonic()
        deck = marmousi_deck(folder / "start.vp", folder / "start.rho")
        muted = data | {"offsets": [0, 2500], "mute": {"velocity": 1500, "delay": 0.55}}
        run(deck | {"task": "migrate", "data": muted}, folder / "image", Layout(2))
        image = read(folder / "image/image.h5", "filtered")
        expected = -gaussian_laplace(np.log(true * density), 2)
        print(f"migration takes {time.monotonic() - begin:.0f} s")
        print_depths(image, expected, water)

        begin = time.monotonic()
        settings = {
            "bands": [3, 5, 8, 20],
            "iterations": 12,
            "bounds": [1400, 4800],
            "mask": {"formula": f"z >= {20 * water}"},
        }
        deck = marmousi_deck(folder / "start.vp", files[1])
        task = {"task": "invert", "data": data, "inversion": settings}
        results = run(deck | task, folder / "inversion", Layout(2))["results"]
        found = read(folder / "inversion/model.h5", "velocity")
        errors = [np.sqrt(np.mean((each - true)[water:] ** 2)) for each in (start, found)]
        print(
            f"{results['iterations']} iterations take {time.monotonic() - begin:.0f} s, and cut "
            f"the misfit {results['initial_misfit'] / results['misfit']:.1f}-fold; the model's RMS "
            f"error falls from {errors[0]:.0f} to {errors[1]:.0f} m/s"
        )
