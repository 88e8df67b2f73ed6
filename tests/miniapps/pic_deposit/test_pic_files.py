"""What pic_deposit writes, and how it goes on from a checkpoint."""

import h5py
import numpy as np
import pytest
from openpmd_validator.check_h5 import check_file
from openpmd_viewer import OpenPMDTimeSeries
from pic_decks import (
    CELL,
    CHARGE,
    EPS0,
    MASS,
    C,
    apart,
    electrons,
    energies,
    fields,
    last_file,
    warm_deck,
)

STOP = "--set=checkpoint.wall_limit=1e-9"


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"scheme": {"precision": "single"}},
        {"output": {"particles": False}},
        {"species": []},
        {"species": [electrons(density=0), electrons(name="some")]},
    ],
)
def test_the_validator_accepts_the_files(pic, changes):
    errors, warnings = check_file(str(last_file(pic(warm_deck(**changes), ranks=3))))
    assert (errors, warnings) == (0, 0)


def test_the_viewer_finds_fields_and_particles_where_they_are(pic):
    deck = warm_deck(
        fields={"electric": [{"formula": "1e15 * x"}, 0, 0], "magnetic": [0, {"formula": "z"}, 0]},
        output={"every": 8},
    )
    run = pic(deck, ranks=4)
    series = OpenPMDTimeSeries(str(run.folder / "openpmd"), backend="h5py")
    assert list(series.iterations) == [0, 8, 16, 20]
    assert series.t == pytest.approx(series.iterations * run.record["results"]["dt"], abs=0)
    assert set(series.avail_fields) == {"E", "B", "J", "rho"}

    field, axes = series.get_field("E", "x", iteration=0)
    assert axes.x / CELL == pytest.approx(np.arange(9) + 0.5)
    assert field == pytest.approx(1e15 * axes.x * np.ones((7, 8, 1)))
    field, axes = series.get_field("B", "y", iteration=0)
    assert field == pytest.approx(axes.z[:, None, None] * np.ones((8, 9)))

    squares = sum((series.get_field("E", a, iteration=20)[0] ** 2).sum() for a in "xyz")
    assert EPS0 / 2 * squares * CELL**3 / energies(run)["electric_J"][-1] == pytest.approx(1)
    weight, charge, mass, ux, x = series.get_particle(
        ["w", "charge", "mass", "ux", "x"], species="ions", iteration=20
    )
    assert weight.sum() == pytest.approx(5e24 * 9 * 8 * 7 * CELL**3)
    assert (charge[0] / CHARGE, mass[0] / MASS) == pytest.approx((2, 50))
    assert ux.std() == pytest.approx(0.05, rel=0.1)
    assert 0 <= x.min() < 8.9 * CELL < x.max() < 9 * CELL


@pytest.mark.parametrize(
    ("scheme", "limit"),
    [({"shape": 2}, 1e-12), ({"precision": "single"}, 1e-4), ({"solver": "psatd"}, 1e-12)],
)
def test_a_chain_of_restarts_on_other_ranks_repeats_and_misses_no_row(pic, scheme, limit):
    deck = warm_deck(scheme=scheme, time={"steps": 40}, diagnostics={"energy_every": 1})
    run = pic(deck, STOP, status=75, ranks=3)
    for ranks, variant in ((1, "reference"), (7, "tuned"), (2, "sorted")):
        step = run.record["results"]["steps"]
        pic(deck, "--restart", STOP, "--variant", variant, out=run.folder, status=75, ranks=ranks)
        assert run.record["results"]["steps"] > step
    with (run.folder / "energy.csv").open("a") as table:
        table.write("99,0,0,0,0\n100,0")  # as from a job that ran on and was killed
    pic(deck, "--restart", out=run.folder, ranks=4)
    whole = pic(deck)
    assert list(energies(run)["step"]) == list(range(41))
    assert apart(energies(run)["electric_J"], energies(whole)["electric_J"]) < limit
    assert apart(fields(run), fields(whole)) < limit
    assert run.record["results"]["gauss_residual"] < limit


def test_a_checkpoint_holds_more_particles_than_one_table(pic):
    deck = warm_deck(species=[electrons(per_cell=600, thermal=0.1)], time={"steps": 6})
    run = pic(deck, STOP, status=75)
    with h5py.File(run.folder / "checkpoint.h5") as file:
        assert "particles_1" in file
    pic(deck, "--restart", out=run.folder, ranks=3)
    assert apart(fields(run), fields(pic(deck))) < 1e-12


def test_a_checkpoint_of_another_plasma_is_refused_and_kept(pic):
    run = pic(warm_deck(), STOP, status=75)
    before = (run.folder / "checkpoint.h5").read_bytes()
    (error,) = pic(warm_deck(seed=5), "--restart", out=run.folder, status=2).errors
    assert "seed" in error
    assert (run.folder / "checkpoint.h5").read_bytes() == before


def test_quantities_come_from_files(pic, tmp_path):
    values = np.random.default_rng(1).uniform(size=(7, 8, 9))
    with h5py.File(tmp_path / "start.h5", "w") as file:
        file["n"], file["b"] = 1e24 * values, values
    deck = warm_deck(
        time={"steps": 0},
        species=[electrons(density={"file": "start.h5", "dataset": "n"})],
        fields={"magnetic": [0, {"file": "start.h5", "dataset": "b"}, 0]},
    )
    run = pic(deck, ranks=4)
    assert apart(fields(run)[4] / C, values) < 1e-15
    with h5py.File(last_file(run)) as file:
        species = file["data/0/particles/electrons"]
        cells = tuple((species["position"][axis][...] / CELL).astype(int) for axis in "zyx")
        assert apart(species["weighting"][...], 1e24 * values[cells] * CELL**3 / 6) < 1e-14
