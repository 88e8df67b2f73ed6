"""Periodic boxes, against Madelung's constants and Ewald's sums in NumPy."""

import numpy as np
import pytest
from direct_sums import error, result, save
from ewald_sums import ewald

BRICK = [1.0, 1.37, 2.11]
ROCK_SALT, CAESIUM_CHLORIDE = 1.747564594633182, 1.762674773070988


def crystal(name, cells):
    """Ions at a nearest distance of 1, their charges and the box."""
    if name == "NaCl":
        at = np.array(list(np.ndindex(*(2 * n for n in cells))), dtype=float)
        return at, (-1.0) ** at.sum(axis=1), [2 * n for n in cells]
    side, at = 2 / np.sqrt(3), np.array(list(np.ndindex(*cells)))
    return side * np.r_[at, at + 0.5], np.repeat([1.0, -1], len(at)), (side * np.r_[cells]).tolist()


@pytest.mark.parametrize(("name", "madelung"), [("NaCl", ROCK_SALT), ("CsCl", CAESIUM_CHLORIDE)])
@pytest.mark.parametrize(("cells", "ranks"), [((1, 1, 1), 1), ((1, 1, 1), 3), ((5, 6, 9), 2)])
def test_madelungs_constants(fmm, tmp_path, name, madelung, cells, ranks):
    positions, charges, box = crystal(name, cells)
    particles = save(tmp_path / "in.h5", positions=positions, charges=charges)
    run = fmm({"particles": particles, "periodic": box, "accuracy": 1e-9}, ranks=ranks)
    worst = np.abs(-4 * np.pi * result(run, "potential") / charges - madelung).max()
    print(f"{name}, {len(charges)} ions: Madelung's constant is within {worst:.1e}")
    assert worst < 1e-8
    assert "background" not in run.stdout


def test_a_target_on_an_image_of_a_source(fmm, tmp_path):
    positions, charges, box = crystal("NaCl", (3, 3, 3))
    positions, box = 2.82 * positions, 2.82 * np.array(box)
    targets = positions + box * [1, -3, 0]
    file = save(tmp_path / "in.h5", positions=positions, charges=charges, targets=targets)
    run = fmm({"particles": file, "targets": file, "periodic": box.tolist()}, ranks=2)
    assert error(result(run, "potential"), -ROCK_SALT * charges / (4 * np.pi * 2.82)) < 1e-4


@pytest.mark.parametrize("stored_as", [np.float64, np.float32])
def test_a_crystal_feels_no_forces(fmm, tmp_path, stored_as):
    positions, charges, box = crystal("CsCl", (4, 4, 4))
    positions = positions.astype(stored_as)
    particles = save(tmp_path / "in.h5", positions=positions, charges=charges)
    run = fmm({"particles": particles, "periodic": box, "accuracy": 1e-6, "gradient": True})
    assert np.abs(result(run, "gradient")).max() < 1e-6
    assert "gradient is zero" in run.stderr


@pytest.mark.parametrize(("kernel", "accuracy"), [("laplace", 1e-8), ("stokes", 1e-5)])
def test_a_random_brick_on_any_ranks(fmm, tmp_path, kernel, accuracy):
    """The densities have a net sum, and the points lie in many copies of the box."""
    random = np.random.default_rng(1)
    positions = random.uniform(-2, 3, (1500, 3)) * BRICK
    densities = random.uniform(-1, 1.2, (1500, 3) if kernel == "stokes" else 1500)
    particles = save(tmp_path / "in.h5", positions=positions, charges=densities, forces=densities)
    deck = {"particles": particles, "periodic": BRICK, "kernel": kernel, "accuracy": accuracy}
    expected = ewald(positions, densities, positions[::5], BRICK)
    outputs = {"velocity": expected}
    if kernel == "laplace":
        deck["gradient"] = True
        outputs = {"potential": expected[:, 0], "gradient": expected[:, 1:]}
    for ranks in (1, 2, 3, 4):
        run = fmm(deck, ranks=ranks)
        errors = [error(result(run, name)[::5], exact) for name, exact in outputs.items()]
        print(f"{kernel} at {accuracy}, {ranks} ranks:", *(f"{e:.1e}" for e in errors))
        assert max(errors) < accuracy
        assert errors[0] / 2 < run.record["results"]["relative_error"] < 2 * errors[0]
        assert "balanced by a uniform background" in run.stdout
        assert np.array_equal(result(run, "positions"), positions)


@pytest.mark.parametrize("box", [[1, 1, 1], [1e-9, 1.1e-9, 9e-9], [6, 0.5, 5]])
@pytest.mark.parametrize("variant", ["tuned", "portable"])
def test_a_cluster_round_a_corner_in_any_box(fmm, tmp_path, box, variant):
    """Its tree is deep, and every kind of list crosses the faces."""
    random = np.random.default_rng(2)
    positions = min(box) * random.normal(size=(1200, 3)) * random.random((1200, 1)) ** 3 / 2
    positions += np.array(box) * random.choice([0, -1 / 3], (1200, 1))
    charges, targets = random.uniform(-1, 1, 1200), positions[::6] * 1.01
    file = save(tmp_path / "in.h5", positions=positions, charges=charges, targets=targets)
    deck = {"particles": file, "periodic": box, "order": 5, "max_per_leaf": 110}
    for more, at in ({}, positions[::6]), ({"targets": file}, targets):
        run = fmm(deck | more, "--variant", variant, ranks=2)
        found = result(run, "potential")[:: 1 if more else 6]
        assert error(found, ewald(positions, charges, at, box)[:, 0]) < 3e-5


def test_the_defaults(fmm):
    run = fmm({"particles": {"distribution": "uniform", "count": 4000}, "periodic": BRICK})
    positions, charges = result(run, "positions"), result(run, "charges")
    assert positions.max(axis=0) == pytest.approx(BRICK, rel=0.01)
    expected = ewald(positions, charges, positions[::40], BRICK)[:, 0]
    assert error(result(run, "potential")[::40], expected) < 1e-5
    assert run.record["results"]["net_charge"] == pytest.approx(charges.sum())


def test_hasimotos_drag_of_a_cubic_array(fmm, tmp_path):
    """A point force's images slow it by 2.837297 / (6 pi viscosity side)."""
    particles = save(tmp_path / "in.h5", positions=[[0.3, 0.1, 0.9]], forces=[[0, 1.0, 0]])
    deck = {"particles": particles, "periodic": [2, 2, 2], "kernel": "stokes", "viscosity": 3}
    velocity = result(fmm(deck | {"accuracy": 1e-6}), "velocity")[0]
    assert 36 * np.pi * velocity == pytest.approx([0, -2.8372975, 0], abs=3e-6)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"periodic": [1, 0, 1]}, "periodic"),
        ({"periodic": [1, 1]}, "periodic"),
        ({"periodic": [1, 1e3, 1e3]}, "too long or too flat"),
        ({"periodic": [1, 1, 1], "mode": "vlist"}, "open space"),
    ],
)
def test_bad_boxes(fmm_refused, changes, message):
    assert message in fmm_refused({"particles": {"distribution": "uniform", "count": 9}, **changes})
