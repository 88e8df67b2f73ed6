"""Lasers, the moving window and their solver, against theory."""

import re

import numpy as np
import pytest
from openpmd_viewer import OpenPMDTimeSeries
from pic_decks import (
    CHARGE,
    EPS0,
    MASS,
    OMEGA,
    OPEN,
    PERIOD,
    WAVELENGTH,
    C,
    apart,
    electrons,
    energies,
    fields,
    gauss_error,
    grid,
    ions_for,
    laser,
    plasma_frequency,
    read,
    unexplained_energy,
    wakefield_deck,
    warm_deck,
)
from programs import long_case

UNIT_FIELD = MASS * C * OMEGA / CHARGE


def line_deck(wavelengths, per_wavelength, **changes):
    return {
        "grid": {
            "cells": [wavelengths * per_wavelength, 1, 1],
            "size": [wavelengths * WAVELENGTH, 1e-6, 1e-6],
        },
        "boundaries": {"x": "open"},
        "lasers": [laser()],
        "species": [],
        "output": {},
    } | changes


def field_and_x(run, name, component):
    series = OpenPMDTimeSeries(str(run.folder / "openpmd"), backend="h5py")
    values, axes = series.get_field(name, component, iteration=series.iterations[-1])
    return values, axes.x, series.t[-1]


def pulse_field(late, duration):
    """Minus the time derivative of the vector potential, for an a0 of 1."""
    carrier = np.cos(OMEGA * late) - 2 * late / (OMEGA * duration**2) * np.sin(OMEGA * late)
    return UNIT_FIELD * np.exp(-((late / duration) ** 2)) * carrier


@pytest.mark.parametrize(("time", "limit"), [({}, 0.02), ({"cfl": 0.6}, 0.15)])
def test_a_pulse_keeps_its_place_and_phase_over_200_wavelengths(pic, time, limit):
    """Yee's solver would put it 0.8 wavelengths behind at the shorter step, and ndfx 0.02."""
    pulse = laser(position=2.01 * WAVELENGTH, delay=8 * PERIOD, polarisation=[0, 3, -4])
    deck = line_deck(
        20, 16, lasers=[pulse], window={"start": 16 * PERIOD}, time=time | {"end": 210 * PERIOD}
    )
    run = pic(deck, ranks=3)
    for axis, share in (("y", 0.6), ("z", -0.8)):
        found, x, t = field_and_x(run, "E", axis)
        late = t - 8 * PERIOD - (x - 2.01 * WAVELENGTH) / C
        assert apart(found.ravel(), 0.1 * share * pulse_field(late, 2 * PERIOD)) < limit
    assert x[0] == pytest.approx(C * (t - 16 * PERIOD), abs=WAVELENGTH / 30)


@pytest.mark.parametrize("scheme", [{}, {"solver": "yee"}])
def test_an_antenna_gives_the_pulses_energy_and_sends_none_back(pic, scheme):
    pulse = laser(position=15 * WAVELENGTH)
    deck = line_deck(30, 32, lasers=[pulse], time={"end": 13 * PERIOD, "cfl": 0.7}, scheme=scheme)
    run = pic(deck, ranks=2)
    squares, table = fields(run)[1].ravel() ** 2, energies(run)
    assert squares[: 15 * 32].sum() < 1e-7 * squares.sum()
    length = C * 2 * PERIOD * np.sqrt(np.pi / 2) * (1 + 1 / (4 * np.pi) ** 2)
    energy = EPS0 / 2 * (0.1 * UNIT_FIELD) ** 2 * length * 1e-12
    assert table["entered_J"][-1] == pytest.approx(energy, rel=0.01)
    assert abs(unexplained_energy(table)[-1]) < 0.005


@pytest.mark.parametrize(("a0", "theory"), [(0.1, 0.3794), (0.3, 0.3735)])
def test_a_plane_pulses_wake_has_its_amplitude(pic, a0, theory):
    """For k_p L = 2, the quasi-static equation gives E = f a0^2 m c omega_p / e."""
    density = 4e24
    omega_p = plasma_frequency(density)
    ramp = f"{density} * min(max((x - 60e-6) / 20e-6, 0), 1)"
    plasma = electrons(density={"formula": ramp}, per_cell=[2, 1, 1])
    deck = line_deck(
        70,
        32,
        lasers=[laser(a0=a0, duration=2 / omega_p, position=55e-6)],
        window={"start": 0},
        time={"end": 85e-6 / C},
        species=[plasma, ions_for(plasma)],
    )
    run = pic(deck, ranks=2)
    wake = fields(run)[0].ravel()[:700]
    found = np.ptp(wake) / 2 / (a0**2 * MASS * C * omega_p / CHARGE)
    print(f"a0 = {a0}: the wake is {found / theory - 1:.2%} off")
    print(f"Gauss's law: {gauss_error(run):.1e}")
    assert found == pytest.approx(theory, rel=0.02)
    assert gauss_error(run) < 1e-12


@pytest.mark.parametrize("dimensions", [2, long_case(3)])
def test_a_gaussian_beam_has_its_waist_and_its_a0_at_its_focus(pic, dimensions):
    waist = 2.4e-6
    rayleigh = np.pi * waist**2 / WAVELENGTH
    cells = [240, 90, 90 if dimensions == 3 else 1]
    deck = {
        "grid": {"cells": cells, "size": [9.6e-6, 24e-6, 24e-6]},
        "boundaries": dict(list(OPEN.items())[:dimensions]),
        "lasers": [
            laser(position=9e-6, waist=waist, focus=9e-6 + rayleigh, polarisation=[0, 0, 1])
        ],
        "window": {"start": 0},
        "time": {"end": 6 * PERIOD + 2.2 * rayleigh / C},
        "species": [],
        "diagnostics": {"every": 275},
    }
    series = OpenPMDTimeSeries(str(pic(deck, ranks=2).folder / "reduced"), backend="h5py")
    for step, t in list(zip(series.iterations, series.t, strict=True))[1:]:
        field, axes = series.get_field("E", "z", iteration=step)
        fluence = (field**2).sum(axis=1)
        width = 2 * np.sqrt(np.average((axes.y - 12e-6) ** 2, weights=fluence))
        # A short pulse has many frequencies, and the higher ones diffract less.
        omega = np.linspace(0.4, 1.6, 121)  # over the laser's
        spreads = np.hypot(1, C * (t - 6 * PERIOD) / (rayleigh * omega) - 1)
        spectrum = omega**2 * np.exp(-((4 * np.pi * (omega - 1)) ** 2) / 2)
        spread = np.sqrt(np.average(spreads**2, weights=spectrum * spreads ** (2 - dimensions)))
        print(f"{dimensions}-D, step {step}: the width is {width / waist / spread - 1:.2%} off")
        assert width == pytest.approx(waist * spread, rel=0.02)
        peak = fluence.max() * axes.dx / (C * PERIOD * np.sqrt(np.pi / 2))
        assert peak == pytest.approx((0.1 * UNIT_FIELD) ** 2 / spread ** (dimensions - 1), rel=0.05)


@pytest.mark.parametrize(
    "scheme", [{}, {"shape": 1, "filter": 1}, {"shape": 3, "solver": "yee", "filter": [2, 0, 1]}]
)
def test_gauss_law_and_the_energy_hold_in_a_window(pic, scheme):
    for steps in (40, 150):  # while the antenna is on, and when the window has moved by a box
        run = pic(wakefield_deck(scheme=scheme, time={"steps": steps}), "--verify", ranks=2)
        print(f"{scheme}, {steps} steps: Gauss's law holds to {gauss_error(run):.1e}")
        assert gauss_error(run) < 1e-12
    assert abs(unexplained_energy(energies(run))[-1]) < 0.08


def test_a_window_that_starts_empty_verifies_when_it_is_full(pic):
    plasma = electrons(density={"formula": "x > 3.6e-6 ? 5e24 : 0"}, per_cell=[3, 3, 3])
    deck = wakefield_deck(species=[plasma], time={"steps": 110})
    for variant in ("tuned", "portable"):
        run = pic(deck, "--verify", "--variant", variant)
        assert run.record["results"]["particles"] > 100_000
        assert run.record["status"] == 0


def test_a_window_loads_the_particles_that_a_long_box_has(pic):
    plasma = electrons(density={"formula": "1e4 * (1 + sin(x * 3e6))"}, per_cell=3)
    deck = warm_deck(boundaries={"x": "open"}, species=[plasma], scheme={"shape": 2})
    moved = pic(deck | {"window": {"start": 1e-15}, "time": {"steps": 50}}, ranks=4)
    long = pic(deck | {"grid": grid(60, 8, 7), "time": {"steps": 0}})

    def particles(run):
        rows = np.vstack(
            [
                read(run, "particles/electrons/position"),
                [read(run, "particles/electrons/weighting")],
            ]
        )
        return rows[:, np.lexsort(np.round(rows[:3] * 1e12))]

    found, expected = particles(moved), particles(long)
    first = field_and_x(moved, "rho", None)[1][0]
    assert first > 2 * deck["grid"]["size"][0]
    expected = expected[:, (expected[0] >= first) & (expected[0] < first + deck["grid"]["size"][0])]
    np.testing.assert_allclose(found, expected, rtol=1e-9)
    assert "immobile ions" in moved.stderr
    assert apart(read(moved, "meshes/rho_fixed"), -read(moved, "meshes/rho")) < 1e-9


def test_a_window_comes_to_the_decks_fields(pic):
    """Both fields are static in a vacuum."""
    magnetic = [{"formula": "2 + 1e3 * z"}, 0, {"formula": "1e3 * x"}]
    deck = warm_deck(
        grid={"cells": [20, 2, 24], "size": [2e-6, 1e-5, 1.2e-4]},
        boundaries={"x": "open", "z": "open"},
        window={"start": 0},
        species=[],
        fields={"electric": [3e5, 2e5, 0], "magnetic": magnetic},
    )
    run = pic(deck | {"time": {"steps": 90}}, ranks=2)
    for found, value in zip(fields(run)[:3], (3e5, 2e5, 0), strict=True):
        assert found == pytest.approx(value, abs=100)
    found, x, _ = field_and_x(run, "B", "z")
    assert apart(found, 1e3 * x) < 1e-3


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"scheme": {"solver": "psatd"}}, "psatd does not work with a moving window"),
        ({"scheme": {"solver": "psatd"}, "window": None}, "psatd does not work with open"),
        ({"boundaries": {"y": "open"}}, "set boundaries.x to open"),
        ({"boundaries": {"x": "closed"}}, "periodic"),
        ({"only": "gather"}, "does not work with a moving window"),
        ({"window": {"start": -1}}, "window.start"),
        ({"window": {"start": 0}}, "leaves the antenna behind"),
        ({"species": [electrons(density={"file": "n.h5"})]}, "a file does not work"),
        ({"species": [electrons(density={"formula": "x > 6e-6 ? 1e28 : 0"})]}, "plasma wavelength"),
        (
            {"species": [electrons(density={"formula": "1e24 * (1 - x / 6e-6)"})]},
            "has to be from 0",
        ),
        ({"lasers": [laser(polarisation=[1, 1, 0])]}, "across x"),
        ({"lasers": [laser(position=1)]}, "outside the box"),
        ({"lasers": [laser(focus=0)]}, "give a waist"),
        ({"lasers": [laser(a0=1e12)]}, "not a field"),
        ({"lasers": [laser(wavelength=0.8)]}, "the wavelength in metres"),
        ({"grid": grid(40, 1, 9)}, "cannot be open"),
    ],
)
def test_what_cannot_work_is_refused_by_name(pic_refused, changes, words):
    assert words in pic_refused(wakefield_deck(**changes), ranks=2)


def test_the_cells_that_a_refusal_names_will_do(pic, pic_refused):
    deck = wakefield_deck(time={"steps": 1})
    error = pic_refused(deck, "--set=grid.cells=[20,4,4]")
    assert "the laser's wavelength" in error
    good, least = re.findall(r"\[[\d, ]+\]", error)
    assert "cells along" not in pic(deck, f"--set=grid.cells={good}").stderr
    assert "cells along" in pic(deck, f"--set=grid.cells={least}").stderr
