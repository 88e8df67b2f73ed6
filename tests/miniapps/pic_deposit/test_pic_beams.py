"""Particle beams in a moving window."""

import numpy as np
import pytest
from pic_decks import CHARGE, EPS0, C, apart, electrons, fields, plasma_frequency

SIGMA = 4e-6


def driven_deck(centre=95e-6):
    ramp = "1e24 * min(max((x - 125e-6) / 20e-6, 0), 1)"
    bunch = f"1e22 * exp(-(x - {centre})^2 / (2 * {SIGMA}^2))"
    return {
        "grid": {"cells": [600, 1, 1], "size": [120e-6, 1e-6, 1e-6]},
        "boundaries": {"x": "open"},
        "time": {"end": 6e-13},
        "window": {"start": 0},
        "species": [
            electrons(density={"formula": ramp}, per_cell=[4, 1, 1], thermal=0),
            beam(bunch, per_cell=[4, 1, 1]),
        ],
        "output": {},
    }


def beam(density, **changes):
    shape = {"density": {"formula": density}, "per_cell": [1, 1, 1], "thermal": 0}
    return electrons(name="beam", momentum=[2000, 0, 0], **shape | changes)


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_beam_drives_the_wake_of_linear_theory_and_nothing_ahead(pic, ranks):
    field = fields(pic(driven_deck(), ranks=ranks))[0, 0, 0]
    sheet = 1e22 * CHARGE * np.sqrt(2 * np.pi) * SIGMA / EPS0
    expected = sheet * np.exp(-((plasma_frequency(1e24) / C * SIGMA) ** 2) / 2)
    print(f"a beam's wake is {np.ptp(field[:380]) / 2 / expected - 1:.2%} off")
    assert np.ptp(field[:380]) / 2 == pytest.approx(expected, rel=0.01)
    assert np.abs(field[-10:]).max() < 1e-6 * expected


@pytest.mark.parametrize("solver", ["ndfx", "yee"])
def test_a_beam_between_open_sides_keeps_its_field(pic, solver):
    deck = {
        "grid": {"cells": [60, 32, 1], "size": [60e-6, 64e-6, 1e-6]},
        "boundaries": {"x": "open", "y": "open"},
        "scheme": {"solver": solver},
        "window": {"start": 0},
        "species": [beam("1e20 * max(1 - ((x - 30e-6)^2 + (y - 32e-6)^2) / 14e-6^2, 0)^2")],
        "output": {},
    }
    first, last = (fields(pic(deck | {"time": {"steps": n}}, ranks=2))[1, 0] for n in (0, 500))
    assert apart(last, -last[::-1]) < 1e-9
    assert apart(last.sum(axis=1), first.sum(axis=1)) < 0.01


def test_a_window_loads_no_more_of_a_beam(pic):
    run = pic(driven_deck(108e-6) | {"diagnostics": {"every": 1000}})
    table = np.genfromtxt(run.folder / "beams.csv", delimiter=",", names=True)
    assert table["step"][1] == 0 < table["step"][-1]
    assert table["particles"][1] == table["particles"][-1] > 0


def test_a_beam_ahead_of_the_window_is_refused(pic_refused):
    assert "has to start inside the window" in pic_refused(driven_deck(150e-6), ranks=2)
