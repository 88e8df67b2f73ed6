"""The fields at step 0, the quiet start, and the default time step."""

import math

import numpy as np
import pytest
from pic_decks import (
    CELL,
    CHARGE,
    EPS0,
    MASS,
    C,
    apart,
    checks,
    electrons,
    energies,
    fields,
    grid,
    listed,
    plasma_frequency,
    read,
    ringing_frequency,
    warm_deck,
)


def ripple_deck(**changes):
    density = {"formula": "1e24 * (1 + 0.01 * cos(2 * pi * x / 3.2e-5))"}
    return {
        "grid": {"cells": [64, 1, 1], "size": [3.2e-5, 5e-7, 5e-7]},
        "time": {"end": 3e-13},
        "species": [electrons(density=density, per_cell=8)],
        "diagnostics": {"energy_every": 1},
    } | changes


RIPPLE_FIELD = -0.01 * 1e24 * CHARGE / EPS0 * 3.2e-5 / (2 * np.pi)
RIPPLE_ENERGY = EPS0 * RIPPLE_FIELD**2 / 4 * 3.2e-5 * 5e-7**2


@pytest.mark.parametrize(
    "ions", [[], [electrons(name="ions", charge=1, density=1e24, immobile=True)]]
)
def test_a_ripple_rings_at_the_plasma_frequency(pic, ions):
    """The grid's errors are of order (k dx)^2 / 12 = 0.1 %. Ions as light as these would raise the
    frequency by 41 % if they moved."""
    deck = ripple_deck()
    run = pic(deck | {"species": deck["species"] + ions}, ranks=3)
    table = energies(run)
    print(f"a ripple's frequency: {ringing_frequency(table) / plasma_frequency(1e24) - 1:.2%}")
    assert table["electric_J"][0] == pytest.approx(RIPPLE_ENERGY, rel=3e-3)
    assert ringing_frequency(table) == pytest.approx(plasma_frequency(1e24), rel=3e-3)
    assert ("uniform background" in run.stderr) == (not ions)


def test_a_field_that_the_deck_gives_is_neither_doubled_nor_lost(pic):
    wave = {"formula": f"{RIPPLE_FIELD} * sin(2 * pi * x / 3.2e-5)"}
    deck = ripple_deck(time={"steps": 0}, fields={"electric": [wave, 0, 0]})
    assert energies(pic(deck))["electric_J"] == pytest.approx(RIPPLE_ENERGY, rel=3e-3)
    external = pic(deck | {"species": [electrons(density=1e24)]})
    assert energies(external)["electric_J"] == pytest.approx(RIPPLE_ENERGY, rel=1e-9)
    assert "fixed charges" in external.stderr


@pytest.mark.parametrize(("own", "total"), [(1, 1), (0.3, 1.3), (0, 1)])
def test_the_rest_of_a_given_field_is_kept(pic, own, total):
    k = 2 * np.pi / 3.2e-5
    wave = {"formula": f"{RIPPLE_FIELD} * ({own} * sin({k} * x) + 0.5 * sin(5 * {k} * x))"}
    run = pic(ripple_deck(time={"steps": 0}, fields={"electric": [wave, 0, 0]}), ranks=2)
    expected = (total**2 + 0.25) * RIPPLE_ENERGY
    assert energies(run)["electric_J"] == pytest.approx(expected, rel=3e-3)


def test_single_precision_keeps_a_small_ripple_or_refuses(pic, pic_refused):
    def deck(density):
        formula = f"{density} * (1 + 1e-4 * cos(2 * pi * x / 3.2e-5))"
        species = [electrons(density={"formula": formula}, per_cell=[2000, 1, 1])]
        return ripple_deck(time={"steps": 5}, scheme={"precision": "single"}, species=species)

    found = energies(pic(deck(1e24)))["electric_J"][0]
    assert found == pytest.approx(1e-4 * RIPPLE_ENERGY, rel=0.1, abs=0)
    assert "use double precision" in pic_refused(deck(1e14))


def test_a_current_sheet_has_its_magnetic_field_once(pic):
    k, u = 2 * np.pi / (32 * CELL), 0.01
    sheet = electrons(
        momentum=[0, u, 0], density={"formula": f"1e24 * (1 + cos({k} * x))"}, per_cell=8
    )
    ions = sheet | {"name": "ions", "charge": 1, "momentum": None, "immobile": True}
    deck = warm_deck(grid=grid(32, 1, 1), time={"steps": 0}, species=[sheet, ions])
    peak = 1e24 * CHARGE * u / (EPS0 * C * k)
    expected = peak * np.sin(k * CELL * (np.arange(32) + 0.5))
    guide = {"formula": f"{2 * peak} * cos({k} * x)"}
    for share, total in [(0, 1), (1, 1), (0.08, 1.08)]:
        given = {"magnetic": [0, guide, {"formula": f"{share * peak} * sin({k} * x)"}]}
        run = pic(deck | {"fields": given})
        assert apart(read(run, "meshes/B")[2].ravel(), total * expected) < 0.01


def test_landau_damping_has_its_rate(pic):
    """At k lambda_D = 0.5, the plasma dispersion function gives 0.1534 omega_p."""
    k = 0.5 * plasma_frequency(1e24) / (0.05 * C)
    density = {"formula": f"1e24 * (1 + 0.05 * cos({k} * x))"}
    deck = ripple_deck(
        grid={"cells": [32, 1, 1], "size": [2 * np.pi / k, 1e-9, 1e-9]},
        time={"end": 12 / plasma_frequency(1e24)},
        species=[electrons(density=density, per_cell=4000, thermal=0.05)],
        diagnostics={"energy_every": 4},
    )
    table = energies(pic(deck, ranks=2))
    energy = table["electric_J"]
    peaks = 1 + np.flatnonzero((energy[1:-1] > energy[:-2]) & (energy[1:-1] > energy[2:]))
    rate = -np.polyfit(table["time_s"][peaks], np.log(energy[peaks]), 1)[0] / 2
    print(f"Landau damping: {rate / plasma_frequency(1e24):.4f} omega_p")
    assert len(peaks) == 5
    assert rate == pytest.approx(0.1534 * plasma_frequency(1e24), rel=0.05)


@pytest.mark.parametrize("gamma", [1, 3])
def test_a_bunch_has_the_field_of_a_moving_charge(pic, gamma):
    """A ball in its own frame. Its periodic images and the background add a few per cent."""
    n, radius, beta = 48, 2.5 * CELL, math.sqrt(1 - 1 / gamma**2)
    size = [n * CELL / gamma, n * CELL, n * CELL]
    square = f"({gamma} * x - {n * CELL / 2})^2 + (y - {n * CELL / 2})^2 + (z - {n * CELL / 2})^2"
    bunch = electrons(
        density={"formula": f"1e22 * exp(-({square}) / {radius**2})"},
        per_cell=[1, 1, 1],
        momentum=[gamma * beta, 0, 0],
    )
    run = pic(
        warm_deck(grid={"cells": [n] * 3, "size": size}, time={"steps": 0}, species=[bunch]),
        ranks=4,
    )
    coulomb = (
        -1e22 * CHARGE * np.pi**1.5 * radius**3 / gamma / (4 * np.pi * EPS0 * (8.5 * CELL) ** 2)
    )
    found, middle = fields(run), n // 2
    assert found[0, middle, middle, middle + 8] == pytest.approx(coulomb, rel=0.04)
    assert found[1, middle, middle + 8, middle] == pytest.approx(gamma * coulomb, rel=0.04)
    assert found[5, middle, middle + 8, middle] == pytest.approx(beta * gamma * coulomb, rel=0.04)


@pytest.mark.parametrize("ranks", [[1, 1, 1], [3, 1, 1], [1, 2, 2]])
def test_gauss_law_holds_in_the_first_file(pic, ranks):
    species = [
        electrons(start="random", momentum=[50, -20, 3]),
        electrons(name="ions", charge=2, start="random"),
    ]
    deck = warm_deck(species=species, time={"steps": 0}, parallel={"ranks": ranks})
    run = pic(deck, ranks=math.prod(ranks))
    field, rho = fields(run), read(run, "meshes/rho")
    divergence = sum(field[a] - np.roll(field[a], 1, axis=2 - a) for a in range(3)) / CELL
    assert apart(EPS0 * divergence, rho - rho.mean()) < 1e-12
    monopoles = sum(np.roll(field[3 + a], -1, axis=2 - a) - field[3 + a] for a in range(3))
    assert np.abs(monopoles).max() < 1e-13 * np.abs(field[3:]).max()


def test_opposite_charges_attract_by_coulombs_law(pic):
    rows = [[[x * CELL, 16 * CELL, 16 * CELL, 0, 0, 0, 1]] for x in (13, 19)]
    species = [listed(rows[0]), listed(rows[1], name="ion", charge=1, immobile=True)]
    run = pic(warm_deck(grid=grid(32, 32, 32), species=species, scheme={"shape": 2}))
    impulse = CHARGE**2 / (4 * np.pi * EPS0 * (6 * CELL) ** 2) * 19.5 * run.record["results"]["dt"]
    assert read(run, "particles/electrons/momentum")[0, 0] == pytest.approx(
        impulse, rel=0.05, abs=0
    )
    assert read(run, "particles/ion/position")[0, 0] == 19 * CELL


def test_a_quiet_start_leaves_a_cold_plasma_cold(pic):
    deck = warm_deck(species=[electrons(thermal=1e-4)])
    quiet, noisy = energies(pic(deck)), energies(pic(deck, "--set=species.0.start=random"))
    assert quiet["kinetic_J"].max() < 1.01 * quiet["kinetic_J"][0]
    assert noisy["kinetic_J"].max() > 100 * noisy["kinetic_J"][0]


def test_the_default_step_follows_a_dense_plasma_and_growth_fails(pic, pic_refused):
    deck = warm_deck(
        grid={"cells": [8, 8, 8], "size": [8e-6] * 3},
        species=[electrons(density=1e27, thermal=0.01)],
        time={"steps": 100},
    )
    run = pic(deck, ranks=2)
    assert 0.2 < plasma_frequency(1e27) * run.record["results"]["dt"] < 0.25
    assert checks(run)["energy_growth"]["value"] < 0.05
    assert "which is unstable" in pic_refused(deck, "--set=time.dt=1.8e-15")
    grown = pic(deck, "--set=time.dt=1.8e-15", "--set=time.largest_phase=4", status=3)
    assert "'energy_growth' failed" in grown.errors[0]


def test_the_default_step_follows_a_strong_magnetic_field(pic):
    deck = warm_deck(species=[electrons(density=1e20)], fields={"magnetic": [0, 0, 1e5]})
    assert 0.2 < CHARGE * 1e5 / MASS * pic(deck).record["results"]["dt"] < 0.25


def test_the_field_of_a_light_wave_does_not_shorten_the_step(pic):
    wave = f"1e5 * sin(2 * pi * x / {16 * CELL})"
    light = {
        "electric": [0, {"formula": f"{C} * {wave}"}, 0],
        "magnetic": [0, 0, {"formula": wave}],
    }
    run = pic(warm_deck(grid=grid(16, 1, 1), species=[electrons(density=1e20)], fields=light))
    assert run.record["results"]["dt"] == pytest.approx(0.95 * CELL / C, rel=1e-4, abs=0)


@pytest.mark.parametrize(
    "setting", ["fields.magnetic=[300, 0, 0]", "species.0.momentum=[0, 0.1, 0]"]
)
def test_a_uniform_field_or_a_drift_does_not_hide_heating(pic, setting):
    """The direct deposit heats cells of 30 Debye lengths quickly."""
    plasma = {"density": 1e25, "per_cell": 2, "start": "random"}
    ions = electrons(name="ions", charge=1, mass=1836, momentum=[0, 0.1 * ("mom" in setting), 0])
    deck = warm_deck(
        grid={"cells": [64, 1, 1], "size": [6.4e-5, 1e-6, 1e-6]},
        time={"steps": 20000},
        species=[electrons(thermal=0.02) | plasma, ions | plasma | {"start": "quiet"}],
        scheme={"deposit": "direct"},
    )
    assert "'energy_growth' failed" in pic(deck, f"--set={setting}", status=3).errors[0]


def test_axes_of_one_cell_change_nothing(pic):
    """Not even when a particle crosses such an axis many times in a step."""

    def run(width):
        species = [electrons(per_cell=[6, 1, 1], momentum=[0.1, {"formula": "sin(x * 3e6)"}, 0.5])]
        return pic(
            warm_deck(
                grid={"cells": [16, 1, 1], "size": [16 * CELL, width, width]}, species=species
            )
        )

    thin, wide = run(CELL / 1000), run(3 * CELL)
    assert thin.record["results"]["dt"] == pytest.approx(0.95 * CELL / C, rel=1e-4, abs=0)
    assert apart(fields(thin), fields(wide)) < 1e-12
    assert apart(read(thin, "meshes/J"), read(wide, "meshes/J")) < 1e-12
