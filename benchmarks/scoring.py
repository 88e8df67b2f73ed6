"""The suite's stored answers, and how well its score repeats."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from harness import Layout, run_app, settings, spread

# Half the spacing, a higher degree or a shorter step, for each case that has a stored answer.
REFINED: dict[str, dict[str, object]] = {
    "acoustic": {"grid.points": [320] * 3, "grid.spacing": [10] * 3, "boundaries.pml_points": 20},
    "elastic": {"grid.points": [192] * 3, "grid.spacing": [10] * 3, "boundaries.pml_points": 20},
    "seabed": {"degree": 8},
    "plasma": {"grid.cells": [80] * 3, "diagnostics.energy_every": 2},
    "wakefield": {"grid.cells": [608, 40, 40]},
    "tokamak": {"time.dt": 1e-9},
}


def answers(arguments: argparse.Namespace) -> None:
    """Writes the suite's stored answers from refined runs, and prints each case's error."""
    import numpy as np  # which the other benchmarks do without
    from ridgepoint.suite.accuracy import ANSWERS, StoredOrbits, StoredSignals, error_of
    from ridgepoint.suite.cases import CASES

    for name in arguments.names or REFINED:
        case = CASES[name]
        assert isinstance(case.measure, StoredSignals | StoredOrbits)
        with tempfile.TemporaryDirectory() as scratch:
            deck, fine, usual = (Path(scratch, each) for each in ("deck.yaml", "fine", "usual"))
            deck.write_text(json.dumps(case.deck(1)))
            run_app(case.app, deck, Layout(2), settings(REFINED[name]), keep_in=fine)
            origin = f"{name} with {' '.join(settings(REFINED[name]))}"
            np.savetxt(
                ANSWERS / f"{name}.csv", case.measure.answer(fine), "%.9g", ",", header=origin
            )
            run_app(case.app, deck, Layout(2), keep_in=usual)
            error = error_of(case.measure, name, usual, 1)
        print(f"{name:<12}error {error:.3g}, limit {case.limit:g}", flush=True)


def score(arguments: argparse.Namespace) -> None:
    """The suite's size `tiny`, several times over: its scores, and each case's seconds."""
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(arguments.repeats):
            out = (arguments.out or Path(scratch)) / f"tiny_{number + 1}"
            command = [arguments.programs / "ridgepoint", "suite", "run", "--size=tiny"]
            subprocess.run([*command, "--out", out], check=True, capture_output=True)
            results.append(json.loads((out / "suite.json").read_text()))
            print(f"score {results[-1]['score']:.3f}", flush=True)
    scores = [result["score"] for result in results]
    print(f"(max - min) / median: {(max(scores) - min(scores)) / statistics.median(scores):.1%}")
    for cases in zip(*(result["cases"] for result in results), strict=True):
        print(f"{cases[0]['name']:<12}{spread([case['seconds']['median'] for case in cases])} s")
