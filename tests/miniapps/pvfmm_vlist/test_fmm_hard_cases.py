"""Geometry that breaks tree codes."""

import numpy as np
import pytest
from direct_sums import direct, error, result, save


def cases():
    random = np.random.default_rng(4)
    cube = random.random((1500, 3))
    faces = cube.copy()
    faces[np.arange(1500), random.integers(0, 3, 1500)] = random.integers(0, 2, 1500)
    faces[:8] = list(np.ndindex(2, 2, 2))
    return {
        "faces": faces,
        "lattice": np.array(list(np.ndindex(9, 9, 17)), dtype=float),
        "far_away": cube + np.array([1e9, -3e7, 12345.678]),
        "huge": cube * 1e150,
        "tiny": cube * 1e-150,
        "coincident": np.r_[cube[:1200], [cube[5]] * 300],
        "coincident_in_a_far_corner": np.r_[cube[:1200], [[1, 1, 1]] * 300] + 1e6 / 3,
        "line": cube * [0, 1, 0],
        "diagonal": cube[:, :1] * [1, 1, 1],
        "plane": cube * [1, 1, 0] + 7,
        "clusters": np.r_[cube[:750], cube[750:] + np.array([1e9, 3e8, -7e8])],
        "clusters_beyond_the_tree": np.r_[cube[:750] * 1e-30, cube[750:] + 1],
        "two": cube[:2],
        "three": cube[:3],
    }


@pytest.mark.parametrize("name", cases())
@pytest.mark.parametrize("ranks", [1, 4])
def test_right_answers(fmm, tmp_path, name, ranks):
    positions = cases()[name]
    charges = np.random.default_rng(5).uniform(-1, 1, len(positions))
    particles = save(tmp_path / "in.h5", positions=positions, charges=charges)
    leaf = 20 if len(positions) > 3 else 1
    deck = {
        "particles": particles,
        "order": 8,
        "max_per_leaf": leaf,
        "gradient": True,
        "evaluations": 2,
    }
    run = fmm(deck, ranks=ranks)
    expected = direct(positions, charges, positions)
    errors = (
        error(result(run, "potential"), expected[:, 0]),
        error(result(run, "gradient"), expected[:, 1:]),
    )
    print(f"{name}: {errors[0]:.1e}, gradient {errors[1]:.1e}")
    assert errors[0] < 3e-7
    assert errors[1] < 3e-6
    if name == "clusters":  # and not by summing each directly
        assert run.record["results"]["depth"] > 30
        assert run.record["results"]["direct_pairs"] < 750**2


def test_the_gradient_at_a_tight_cluster_of_targets(fmm, tmp_path):
    random = np.random.default_rng(7)
    positions, charges = random.random((1000, 3)), random.random(1000)
    targets = 0.3 + 1e-10 * random.random((300, 3))
    file = save(tmp_path / "in.h5", positions=positions, charges=charges, targets=targets)
    deck = {"particles": file, "targets": file, "order": 8, "max_per_leaf": 20, "gradient": True}
    run = fmm(deck, ranks=3)
    assert run.record["results"]["depth"] > 30
    assert error(result(run, "gradient"), direct(positions, charges, targets)[:, 1:]) < 3e-6


@pytest.mark.parametrize("kernel", ["laplace", "stokes"])
def test_a_neutral_set_from_far_away(fmm, tmp_path, kernel):
    random = np.random.default_rng(8)
    positions, targets = random.random((1500, 3)), random.random((50, 3)) + 1e6
    densities = random.normal(size=(1500, 3) if kernel == "stokes" else 1500)
    densities -= densities.mean(axis=0)
    file = save(
        tmp_path / "in.h5",
        positions=positions,
        charges=densities,
        forces=densities,
        targets=targets,
    )
    run = fmm(
        {"particles": file, "targets": file, "max_per_leaf": 20, "kernel": kernel, "order": 8},
        ranks=2,
    )
    expected = direct(positions, densities, targets)
    if kernel == "stokes":
        assert error(result(run, "velocity"), expected) < 1e-3
    else:
        assert error(result(run, "potential"), expected[:, 0]) < 1e-4


@pytest.mark.parametrize("count", [1, 300])
@pytest.mark.parametrize("ranks", [1, 3])
def test_particles_in_one_place_give_nothing(fmm, tmp_path, count, ranks):
    particles = save(tmp_path / "in.h5", positions=[[3.0, -2, 1e8]] * count, charges=[1.0] * count)
    run = fmm({"particles": particles, "max_per_leaf": 32}, ranks=ranks)
    assert result(run, "potential").tolist() == [0] * count


@pytest.mark.parametrize("charge", [1.6e-60, 1e60])
def test_charges_beyond_a_float_in_single_precision(fmm, tmp_path, charge):
    positions, charges = cases()["faces"], charge * np.linspace(-1, 2, 1500)
    particles = save(tmp_path / "in.h5", positions=positions, charges=charges)
    run = fmm({"particles": particles, "max_per_leaf": 20, "vlist": {"precision": "single"}})
    assert error(result(run, "potential"), direct(positions, charges, positions)[:, 0]) < 1e-5


def test_sources_that_cancel_are_no_failure(fmm, tmp_path):
    """On the plane midway between opposite charges the potential is zero."""
    random = np.random.default_rng(6)
    half = random.random((500, 3)) + np.array([0, 0, 0.5])
    particles = save(
        tmp_path / "in.h5",
        positions=np.r_[half, half * [1, 1, -1]],
        charges=[1.0] * 500 + [-1.0] * 500,
        targets=np.r_[random.random((300, 3)) * [9, 9, 0]],
    )
    run = fmm({"particles": particles, "targets": particles, "max_per_leaf": 20})
    assert np.abs(result(run, "potential")).max() < 1e-3
    assert run.record["results"]["relative_error"] > 1
    assert "nearly cancel" in run.stderr
    fmm(
        {"particles": particles, "targets": particles, "max_per_leaf": 20, "accuracy": 1e-8},
        status=3,
    )
