"""Bad decks get one error with its cure, and coarse ones a warning."""

import re

import h5py
import pytest
from pic_decks import CELL, electrons, energies, grid, listed, warm_deck
from programs import ROOT, execute


def one(**changes):
    return {"species": [electrons(**changes)]}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"scheme": {"shape": 4}}, "scheme.shape"),
        ({"scheme": {"deposit": "vay"}}, "esirkepov"),
        ({"spectral": {"order": 5}}, "an even number"),
        ({"time": {"cfl": 0.5}}, "give time.steps or time.end"),
        ({"time": {"steps": 1, "cfl": 1.01}}, "past the stability limit"),
        ({"grid": {"cells": [4, 0, 4], "size": [1, 1, 1]}}, "grid.cells"),
        ({"parallel": {"ranks": [3, 1, 1]}}, "3 ranks, but the job has 2"),
        ({"grid": grid(1, 1, 1)}, "use 1 rank"),
        ({"species": [electrons(), electrons()]}, "another species has this name"),
        ({"species": [listed([[1, 0, 0, 0, 0, 0, 1]])]}, "outside the box"),
        ({"species": [listed([[0, 0, 0, 1e200, 0, 0, 1]])]}, "particles"),
        ({"species": [listed([[0, 0, 0]])]}, "seven numbers"),
        (one(name="a/b"), "letters, digits and underscores"),
        (one(charge=0), "neutral"),
        (one(mass=-1), "mass"),
        (one(per_cell=0), "per_cell"),
        (one(termal=0.1), "thermal"),
        (one(thermal=-0.1), "has to be from 0"),
        (one(momentum=[1, 2]), "momentum"),
        (one(density={"formula": f"z > {6 * CELL} ? -1 : 1"}), "the value is -1 at ("),
        (one(density={"formula": "sqrt(-x)"}), "density"),
        (one(density={"file": "missing.h5"}), "missing.h5"),
        ({"grid": grid(400, 400, 400)} | one(per_cell=10**6), "memory"),
    ],
)
def test_a_bad_deck_is_refused(pic_refused, changes, words):
    assert words in pic_refused(warm_deck(**changes), ranks=2)


@pytest.mark.parametrize("solver", ["yee", "psatd"])
def test_the_cure_for_a_long_step_works(pic, pic_refused, solver):
    deck = warm_deck(scheme={"solver": solver})
    error = pic_refused(deck, "--set=time.dt=1e-15")
    dt, cfl = re.findall(r"at most ([\d.e-]+\d|\d)", error)
    pic(deck, f"--set=time.dt={dt}")
    pic(deck, f"--set=time.cfl={cfl}")
    pic_refused(deck, f"--set=time.dt={1.001 * float(dt)}")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (one(thermal=0.001), "Debye length of 'electrons', 1.68e-09 m"),
        (one(density=1e28) | {"time": {"dt": 1.5e-16, "steps": 9}}, "omega_p dt is 0.846"),
    ],
)
def test_an_unresolved_plasma_gets_a_warning(pic, changes, words):
    run = pic(warm_deck(**changes), ranks=2)
    assert run.stderr.count(words) == 1
    assert words in run.record["warnings"][0]


def test_a_run_ends_at_or_just_after_its_end(pic):
    table = energies(pic(warm_deck(time={"dt": 2e-16, "end": 2.5e-15})))
    assert list(table["step"]) == [0, 5, 10, 13]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (one(charge=-1.6e-19), "looks like SI"),
        ({"fields": {"magnetic": [0, 0, 1e5]}}, "omega_c dt is 3.52"),
        ({"species": [listed([[0, 0, 0, 0, 0, 0, 1e8]])]}, "plasma period"),
        (one(thermal=1e-7) | {"scheme": {"precision": "single"}}, "use double precision"),
        (one(thermal=0.1, immobile=True), "cannot have a momentum"),
    ],
)
def test_a_plasma_that_would_come_out_wrong_is_refused(pic_refused, changes, words):
    assert words in pic_refused(warm_deck(time={"dt": 2e-16, "steps": 1}, **changes), ranks=2)


def test_an_overflow_ends_the_run_with_a_failed_check(pic):
    changes = {"scheme": {"precision": "single"}, "fields": {"electric": [1e19, 0, 0]}}
    run = pic(warm_deck(**one(mass=1e-11, charge=-1e4, density=1e3), **changes), status=3, ranks=2)
    assert not run.record["checks"][0]["passed"]
    assert not (run.folder / "openpmd").exists()


@pytest.mark.parametrize("deck", sorted(ROOT.glob("inputs/pic_*.yaml")), ids=lambda path: path.stem)
def test_the_decks_plan_without_a_warning(deck):
    run = execute("pic_deposit", deck, "--dry-run", "--ranks", 16)
    assert (run.status, run.stderr) == (0, "")
    assert "per rank" in run.stdout


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (one(thermal=[0.001, 0.001, 0.1]), "Debye length"),
        ({"fields": {"magnetic": [0, 0, 2e4]}, "time": {"dt": 2e-16}}, "gyration"),
        (
            one(density=1e14)
            | {"scheme": {"precision": "single"}, "fields": {"electric": [1e9, 0, 0]}},
            "says little",
        ),
    ],
)
def test_other_doubtful_plasmas_get_a_warning(pic, changes, words):
    assert words in pic(warm_deck(**changes), "--set", "time.steps=1").stderr


def test_a_fast_beam_oscillates_more_slowly(pic):
    beam = one(density=1e29, thermal=0, momentum=[1000, 0, 0])
    assert "plasma period" not in pic(warm_deck(**beam), "--set", "time.steps=1").stderr


@pytest.mark.parametrize(
    ("name", "value"), [("unit", "1/cm^3"), ("spacing", [1, 1, 1]), ("origin", [1, 0, 0])]
)
def test_a_file_that_says_it_is_something_else(pic_refused, tmp_path, name, value):
    deck = warm_deck(**one(density={"file": "density.h5"}))
    with h5py.File(tmp_path / "density.h5", "w") as file:
        file.create_dataset("density", deck["grid"]["cells"][::-1], float, fillvalue=1e19).attrs[
            name
        ] = value
    assert name in pic_refused(deck, ranks=2)
