"""The answer depends on no partition, and holds in the cases that break other codes."""

import itertools

import numpy as np
import pytest
from pic_decks import (
    CELL,
    MASS,
    VARIANTS,
    C,
    apart,
    checks,
    electrons,
    energies,
    fields,
    grid,
    listed,
    read,
    warm_deck,
)
from programs import long_case, long_unless

PRECISIONS = {"double": 1e-12, "single": 1e-4}
LAYOUTS = [
    (1, 2, "tuned", {"tile": [3, 2, 4]}),
    (1, 3, "reference", {}),
    (2, 1, "tuned", {"tile": [1, 1, 1]}),
    (3, 2, "sorted", {"sort_every": 3}),
    (4, 1, "tiled", {"tile": [2, 5, 3]}),
    (7, 1, "tuned", {"ranks": [1, 1, 7]}),  # one cell thick, and so thinner than the guards
    (8, 1, "binned", {"ranks": [2, 2, 2]}),
]


@pytest.mark.parametrize(
    ("shape", "deposit", "solver"),
    [(1, "esirkepov", "yee"), long_case(2, "direct", "yee"), long_case(3, "esirkepov", "psatd")],
)
def test_ranks_threads_and_tiles_change_only_round_off(pic, shape, deposit, solver):
    deck = warm_deck(scheme={"shape": shape, "deposit": deposit, "solver": solver})
    plain = pic(deck, "--variant", "reference")
    for ranks, threads, variant, parallel in LAYOUTS:
        run = pic(deck | {"parallel": parallel}, "--variant", variant, ranks=ranks, threads=threads)
        print(f"{ranks} ranks, {variant}: {apart(fields(run), fields(plain)):.1e}")
        assert apart(fields(run), fields(plain)) < 1e-13
        assert apart(energies(run)["kinetic_J"], energies(plain)["kinetic_J"]) < 1e-13
        assert run.record["results"]["particles"] == 9 * 8 * 7 * 9


def checksum(run):
    return run.record["results"]["checksum"]


def test_the_start_depends_on_the_seed_alone(pic):
    deck = warm_deck(time={"steps": 0}, scheme={"shape": 2})
    assert checksum(pic(deck)) == checksum(pic(deck, ranks=3, threads=2))
    assert checksum(pic(deck)) != checksum(pic(deck | {"seed": 2}))


def test_threads_change_no_bit_if_the_tiles_are_the_same(pic):
    deck = warm_deck(parallel={"tile": [3, 3, 3]})
    assert checksum(pic(deck)) == checksum(pic(deck, threads=3))


@pytest.mark.parametrize("accuracy", [1e-4, 1e-8, 1e-11])
def test_spectral_guards_give_the_stated_accuracy(pic, accuracy):
    """Fields with all wavelengths in them are the worst case."""
    noise = [{"formula": f"sin({n}e4 * ((x + 3 * y + 7 * z) / {CELL})^2)"} for n in (1, 2, 3)]
    deck = warm_deck(
        grid=grid(180, 4, 6),
        time={"steps": 1},
        scheme={"solver": "psatd"},
        spectral={"accuracy": accuracy},
        species=[],
        fields={"electric": noise},
    )
    cut = pic(deck | {"parallel": {"ranks": [3, 1, 1]}}, ranks=3)
    error = apart(fields(cut), fields(pic(deck)))
    print(f"asked for {accuracy}: {error:.1e}")
    assert 1e-3 * accuracy < error < accuracy


def test_a_plasma_runs_on_local_transforms(pic):
    deck = warm_deck(grid=grid(120, 4, 3), scheme={"solver": "psatd", "shape": 2})
    cut = pic(deck, ranks=2)
    assert 0 < apart(fields(cut), fields(pic(deck))) < 20 * 1e-8


def edge_particles():
    """On nodes and mid-points, or a rounding away; at rest, and moving by half a cell a step."""
    half_cell = 0.9 / (1 - 0.9**2) ** 0.5
    places = [0, 1e-12, 0.5 - 1e-12, 0.5, 1, 2 - 1e-9, 2, 3.5, 4 - 1e-15, 4]
    rows = [
        [*np.roll([a * CELL, b * CELL, a * CELL], n), *np.roll([u, 0, 0], n // 3), 1e-12]
        for n, (a, b, u) in enumerate(
            itertools.product(places, places, [0, 1e-30, -1e-9, half_cell, -half_cell])
        )
    ]
    return np.array(rows, dtype=float)


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("shape", [1, 2, 3])
def test_particles_on_edges_go_straight_on(pic, shape, precision):
    rows, steps, dt = edge_particles(), 12, CELL / C / 1.8
    rows[:, 6] *= 1 + np.arange(len(rows)) / len(rows)  # which tells them apart
    velocity = C * rows[:, 3:6] / np.sqrt(1 + (rows[:, 3:6] ** 2).sum(axis=1, keepdims=True))
    expected = (rows[:, :3] + velocity * steps * dt) / CELL
    for variant, ranks, deposit in [
        ("reference", 1, "esirkepov"),
        ("vectorised", 2, "direct"),
        ("binned", 4, "esirkepov"),
        ("tuned", 1, "esirkepov"),
    ]:
        deck = warm_deck(
            grid=grid(4, 4, 4),
            time={"dt": dt, "steps": steps},
            scheme={"shape": shape, "precision": precision, "deposit": deposit},
            species=[listed(rows.tolist())],
            parallel={"tile": [2, 1, 2]},
        )
        run = pic(deck, "--variant", variant, "--verify", ranks=ranks)
        order = read(run, "particles/electrons/weighting").argsort()
        found = read(run, "particles/electrons/position").T[order] / CELL
        assert ((found >= 0) & (found < 4)).all()
        assert np.abs((found - expected + 2) % 4 - 2).max() < PRECISIONS[precision]


HARD_CASES = {
    "near light speed": {
        "time": {"steps": 20, "cfl": 1},
        "species": [
            electrons(momentum=[1e6, 0, 0]),
            electrons(name="hot", thermal=1e3),
            electrons(name="back", momentum=[0, -1e8, -1e8], per_cell=[1, 1, 1]),
        ],
    },
    "nearly a cell a step": {
        "grid": {"cells": [9, 2, 2], "size": [9 * CELL, 2000 * CELL, 2000 * CELL]},
        "time": {"steps": 20, "cfl": 1},
        "species": [electrons(momentum=[-1e7, 0, 0], per_cell=[2, 1, 1]), electrons(name="rest")],
    },
    "two cells thick": {"grid": grid(2, 2, 2)},
    "one cell thick": {"grid": grid(1, 6, 1)},
    "empty tiles and ranks": {
        "species": [
            electrons(density={"formula": f"x + y + z < {3 * CELL} ? 1e25 : 0"}, thermal=0.5),
            electrons(name="none", density=0),
        ],
        "parallel": {"tile": [2, 2, 2]},
    },
    "2000 in one cell": {
        "species": [
            electrons(
                density={"formula": f"max(x, y, z) < {CELL} ? 1e25 : 0"}, per_cell=2000, thermal=0.3
            )
        ]
    },
}


@pytest.mark.parametrize("precision", long_unless(["double"], PRECISIONS))
@pytest.mark.parametrize("case", HARD_CASES)
def test_hard_cases(pic, case, precision):
    for shape, ranks in ((1, 4), (2, 1), (3, 2)):
        deck = warm_deck(**HARD_CASES[case], scheme={"shape": shape, "precision": precision})
        run, plain = pic(deck, "--verify", ranks=ranks), pic(deck, "--variant", "reference")
        assert set(checks(run)) == {*checks(plain), "kernel_sample", "matches_reference"}
        assert set(checks(plain)) == {"finite", "particle_count", "energy_growth", "gauss_law"}
        assert run.record["results"]["gauss_residual"] < PRECISIONS[precision]
        assert run.record["results"]["particles"] == plain.record["results"]["particles"] > 0
        assert apart(fields(run), fields(plain)) < PRECISIONS[precision]


def test_a_crowd_that_moves_takes_its_memory_along(pic):
    """All particles go from one tile and rank to the next at once."""
    beam = electrons(
        density={"formula": f"x < {CELL} ? 1e10 : 0"}, per_cell=3000, momentum=[10, 0, 0]
    )
    deck = warm_deck(grid=grid(8, 2, 2), species=[beam], parallel={"tile": [1, 2, 2]})
    run = pic(deck, ranks=2, threads=2)
    momentum = read(run, "particles/electrons/momentum")[0] / (MASS * C)
    assert momentum == pytest.approx(np.full(12000, 10), rel=1e-12)


@pytest.mark.parametrize("only", ["gather", "deposit", "charge"])
def test_a_kernel_runs_by_itself_on_particles_that_stay_put(pic, only):
    deck = warm_deck(only=only, time={"steps": 2})
    start = checksum(pic(deck | {"time": {"steps": 0}}))
    for variant in VARIANTS:
        run = pic(deck, "--variant", variant, "--verify")
        assert checksum(run) == start
        assert run.record["fom"]["value"] > 0
        assert (np.abs(read(run, "meshes/J")).max() > 0) == (only == "deposit")
