"""Open boundaries: what they absorb, and the fields that charges have between them."""

import numpy as np
import pytest
from pic_decks import (
    CELL,
    CHARGE,
    EPS0,
    OPEN,
    PERIOD,
    C,
    apart,
    electrons,
    energies,
    fields,
    gauss_error,
    grid,
    laser,
    read,
    unexplained_energy,
    warm_deck,
)
from programs import long_case


def field_energy(table):
    return table["electric_J"] + table["magnetic_J"]


@pytest.mark.parametrize(
    ("cells", "waist", "solver"),
    [
        ([120, 1, 1], None, "ndfx"),
        ([120, 2, 2], None, "yee"),
        ([120, 40, 1], 1.6e-6, "ndfx"),
        long_case([120, 40, 40], 1.6e-6, "ndfx"),
    ],
)
def test_the_layers_absorb_a_laser(pic, cells, waist, solver):
    deck = {
        "grid": {"cells": cells, "size": [8e-6, *(n * 0.25e-6 for n in cells[1:])]},
        "boundaries": {axis: "open" for axis, n in zip("xyz", cells, strict=True) if n > 2},
        "lasers": [laser(duration=1.5 * PERIOD, delay=6 * PERIOD, waist=waist)],
        "scheme": {"solver": solver},
        "time": {"end": 24 * PERIOD},
        "species": [],
    }
    table = energies(pic(deck, ranks=2))
    share = field_energy(table)[-1] / table["entered_J"][-1]
    print(f"{cells}, {solver}: the layers return {share:.1e}")
    assert share < 1e-6
    assert table["left_J"][-1] == pytest.approx(table["entered_J"][-1], rel=0.02)


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_each_axis_absorbs_a_pulse_without_a_carrier(pic, axis):
    pulse = {"formula": f"exp(-(({'xyz'[axis]} - {50 * CELL}) / {6 * CELL})^2)"}
    deck = warm_deck(
        grid=grid(*np.roll([100, 2, 1], axis).tolist()),
        boundaries={"xyz"[axis]: "open"},
        fields={"electric": np.roll([0, pulse, 0], axis).tolist()},
        species=[],
        time={"end": 110 * CELL / C},
    )
    energy = field_energy(energies(pic(deck, ranks=2)))
    assert energy[-1] < 1e-6 * energy[0]


def test_the_layers_absorb_a_burst_from_all_angles(pic):
    square = "+".join(f"({a} - {16 * CELL})^2" for a in "xyz")
    blob = f"exp(-({square}) / {4 * CELL}^2)"
    swirl = [{"formula": f"{s} * ({a} - {16 * CELL}) * {blob}"} for s, a in ((1, "y"), (-1, "x"))]
    deck = warm_deck(grid=grid(32, 32, 32), boundaries=OPEN, species=[], time={"steps": 130})
    table = energies(pic(deck | {"fields": {"electric": [*swirl, 0]}}, ranks=2))
    print(f"a burst: the layers return {field_energy(table)[-1] / field_energy(table)[0]:.1e}")
    assert field_energy(table)[-1] < 1e-6 * field_energy(table)[0]
    assert abs(unexplained_energy(table)[-1]) < 0.03


RADIUS = 2.5 * CELL
BUNCH_CHARGE = -1e20 * CHARGE * np.pi**1.5 * RADIUS**3


def bunch_deck(centre=(16, 16, 16), gamma=1, **changes):
    """A ball in its own frame."""
    x, y, z = (n * CELL for n in centre)
    square = f"({gamma} * x - {x})^2 + (y - {y})^2 + (z - {z})^2"
    density = f"{square} < {3.5 * RADIUS}^2 ? {gamma}e20 * exp(-({square}) / {RADIUS**2}) : 0"
    return warm_deck(
        grid={"cells": [32] * 3, "size": [32 * CELL / gamma, 32 * CELL, 32 * CELL]},
        boundaries=OPEN,
        species=[electrons(density={"formula": density}, per_cell=[1, 1, 1], **changes)],
        time={"steps": 0},
    )


@pytest.mark.parametrize(
    ("centre", "gamma"), [((16, 16, 16), 1), ((10, 11, 20), 1), ((16, 16, 16), 5)]
)
def test_a_bunch_has_its_field_in_free_space(pic, centre, gamma):
    run = pic(bunch_deck(centre, gamma, momentum=[(gamma**2 - 1) ** 0.5, 0, 0]), ranks=3)
    z, y, x = np.indices((32, 32, 32)) - np.reshape(centre[::-1], (3, 1, 1, 1))
    r = np.sqrt(x**2 + (y + 0.5) ** 2 + z**2)
    coulomb = gamma * BUNCH_CHARGE * (y + 0.5) / (4 * np.pi * EPS0 * r**3 * CELL**2)
    error = (np.abs(fields(run)[1] - coulomb) / np.abs(coulomb / (y + 0.5) * r))[r > 9].max()
    print(f"{centre}, gamma {gamma}: at most {error:.1%} off Coulomb's field")
    assert error < 0.02
    assert gauss_error(run) < 1e-12
    assert "uniform background" not in run.stderr


def test_a_sheet_has_the_same_field_on_both_sides(pic):
    sheet = electrons(density={"formula": f"abs(y - {5 * CELL}) < {CELL} ? 1e20 : 0"})
    deck = warm_deck(grid=grid(3, 30, 2), boundaries={"y": "open"}, species=[sheet])
    field = fields(pic(deck | {"time": {"steps": 0}}, ranks=2))[1, 0, :, 0]
    assert field[[0, -1]] == pytest.approx(np.array([1, -1]) * 1e20 * CHARGE * CELL / EPS0)


@pytest.mark.parametrize(("solver", "limit"), [("yee", 1e-6), ("ndfx", 2e-3)])
def test_the_field_of_a_charge_at_rest_stays(pic, solver, limit):
    """The layers across x do not stretch the wider parts of ndfx's stencil."""
    deck = bunch_deck((10, 11, 20), immobile=True) | {"scheme": {"solver": solver}}
    assert apart(fields(pic(deck | {"time": {"steps": 150}}, ranks=2)), fields(pic(deck))) < limit


@pytest.mark.parametrize(
    ("momentum", "shape"),
    [([3, 0, 0], 1), ([0, -0.4, 0], 2), ([1, 1, 1], 1), long_case([1, -1, 0.7], 3)],
)
def test_a_bunch_leaves_no_charge_behind(pic, momentum, shape):
    deck = bunch_deck(momentum=momentum) | {"time": {"steps": 450}, "scheme": {"shape": shape}}
    run = pic(deck, ranks=2)
    table = energies(run)
    print(f"u = {momentum}: {field_energy(table)[-1] / field_energy(table)[0]:.1e} stays")
    assert field_energy(table)[-1] < 2e-3 * field_energy(table)[0]
    assert run.record["results"]["particles"] == 0 == table["kinetic_J"][-1]
    assert run.record["results"]["gauss_residual"] < 1e-12
    assert table["left_J"][-1] == pytest.approx(table["kinetic_J"][0], rel=1e-4)


def test_the_layers_depend_on_neither_ranks_nor_variants(pic, separate):
    deck = bunch_deck((24, 22, 9), momentum=[1, 1, -1]) | {"time": {"steps": 60}}
    plain = fields(pic(deck, "--variant=reference"))
    assert apart(fields(pic(deck, ranks=4)), plain) < 1e-10
    assert apart(fields(pic(deck | {"scheme": {"precision": "single"}}, threads=2)), plain) < 1e-4
    separate()
    assert apart(fields(pic(deck, ranks=2)), plain) < 1e-10


def test_the_filter_is_binomial(pic):
    deck = warm_deck(time={"steps": 0}, species=[electrons(start="random")])
    expected = read(pic(deck), "meshes/rho")
    for axis in (2, 2, 0):
        expected = (np.roll(expected, 1, axis) + 2 * expected + np.roll(expected, -1, axis)) / 4
    found = read(pic(deck | {"scheme": {"filter": [2, 0, 1]}}, ranks=4), "meshes/rho")
    assert np.abs(found - expected).max() < 1e-13 * 1e25 * CHARGE
