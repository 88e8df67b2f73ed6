import h5py
import numpy as np
import pytest
from xgc_decks import SHAPE, deck, result

STOP = "--set=checkpoint.wall_limit=1e-9"
LOSSY = deck(
    equilibrium={"solovev": SHAPE | {"field": 0.02}},
    mesh={"cells": 2400, "wall": 1.01},
    potential={"amplitude": 20},
    time={"dt": 5e-9, "subcycles": 20, "steps": 12},
    output={"particles": True},
)


def assert_same(run, expected):
    for key in ("checksum", "lost", "energy_error", "momentum_error"):
        assert run.record["results"][key] == expected.record["results"][key]
    for name in ("charge", "potential", "orbits"):
        assert np.array_equal(result(run, name), result(expected, name), equal_nan=True)
    assert sorted(map(tuple, result(run, "particles"))) == sorted(
        map(tuple, result(expected, "particles"))
    )


@pytest.mark.parametrize(
    ("ranks", "threads", "domains"), [(1, 3, 1), (2, 2, 2), (3, 1, 3), (4, 1, 2), (7, 1, 7)]
)
def test_results_depend_on_neither_ranks_threads_nor_domains(xgc, ranks, threads, domains):
    expected = xgc(LOSSY, "--variant=reference")
    assert expected.record["results"]["lost"] > 0
    option = f"--set=parallel.domains={domains}"
    assert_same(xgc(LOSSY, option, ranks=ranks, threads=threads), expected)


def test_the_orbits_are_those_of_the_particles(xgc):
    run = xgc(deck(potential={"amplitude": 20}, output={"particles": True}), ranks=2)
    ends = np.array(sorted(map(tuple, result(run, "particles"))))[:6]
    assert np.array_equal(result(run, "orbits")[:, -1][:, [0, 2, 3]], ends[:, [1, 3, 4]])


def test_a_chain_of_restarts_on_other_ranks_gives_the_same_bits(xgc):
    run = xgc(LOSSY, STOP, status=75, ranks=3)
    xgc(LOSSY, "--restart", STOP, "--variant=simd", out=run.folder, status=75)
    assert 0 < run.record["results"]["steps"] < 12
    xgc(LOSSY, "--restart", out=run.folder, ranks=4)
    assert_same(run, xgc(LOSSY))


def test_a_checkpoint_of_another_problem_or_a_damaged_one_is_refused(xgc):
    folder = xgc(LOSSY, STOP, status=75).folder
    assert "mesh" in xgc(LOSSY, "--restart", "--set=mesh.cells=600", out=folder, status=2).stderr
    with h5py.File(folder / "checkpoint.h5", "r+") as file:
        file[next(name for name in file if name.startswith("particles"))][3, 0] += 1e-9
    assert "damaged" in xgc(LOSSY, "--restart", out=folder, status=2).stderr
