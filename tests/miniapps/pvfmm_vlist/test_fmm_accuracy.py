"""Against other people's answers and direct sums in NumPy."""

import itertools

import numpy as np
import pytest
from direct_sums import direct, error, result, save
from programs import long_case

PVFMM_ERRORS = {
    "actin_dimer.pqr": {4: 2.2e-4, 6: 2.9e-6, 8: 6.1e-8, 10: 3.3e-9},
    "spot_surface.xyzq": {4: 6.1e-5, 6: 3.6e-7, 8: 3.2e-9, 10: 5.0e-11},
}
ENERGIES = {"actin_dimer.pqr": -47.0385168052019, "spot_surface.xyzq": 1.93584659302549}


def answer(file):
    return np.loadtxt(file, delimiter=",", skiprows=1)[:, 1:].squeeze()


def cloud(distribution, count, **more):
    return {"particles": {"distribution": distribution, "count": count}, "max_per_leaf": 30, **more}


@pytest.mark.parametrize("name", ENERGIES)
@pytest.mark.parametrize("order", [4, 6, 8, 10])
def test_errors_are_within_twice_pvfmms(fmm, reference, name, order):
    file = reference / "fmm" / name
    run = fmm({"particles": {"file": str(file)}, "order": order, "max_per_leaf": 32})
    found = error(result(run, "potential"), answer(file.with_suffix(".phi.csv")))
    allowed = 2 * PVFMM_ERRORS[name][order]
    print(f"{name}, order {order}: {found:.1e}")
    assert found < allowed
    results = run.record["results"]
    assert results["energy"] == pytest.approx(ENERGIES[name], rel=allowed)
    assert found / 2 < results["relative_error"] < 2 * found


def test_the_protein_deck_and_its_gradient(fmm, reference):
    run = fmm(reference / "fmm/actin.yaml", "--verify", ranks=3)
    found = error(result(run, "gradient"), answer(reference / "fmm/actin_dimer.grad.csv"))
    print(f"the protein's gradient at order 6: {found:.1e}")
    assert found < 10 * PVFMM_ERRORS["actin_dimer.pqr"][6]  # a derivative costs up to one digit
    assert "matches_reference" in [check["name"] for check in run.record["checks"]]


def test_the_full_tree_has_the_known_number_of_pairs(fmm, reference):
    run = fmm(reference / "fmm/speed_vlist.yaml", "--set", "evaluations=1", ranks=2)
    assert run.record["results"]["m2l_pairs"] == 640_584
    assert run.record["results"]["relative_error"] < 1e-14


@pytest.mark.parametrize(
    ("more", "density", "field", "last"),
    [
        ({"gradient": True}, "charges", "gradient", 1e-8),
        long_case({"kernel": "stokes"}, "forces", "velocity", 1e-7),
    ],
)
def test_errors_fall_with_the_order(fmm, more, density, field, last):
    errors = []
    for order in range(4, 11):
        run = fmm(cloud("uniform", 4000, order=order, **more))
        positions = result(run, "positions")
        expected = direct(positions, result(run, density), positions[::8])[:, -3:]
        errors.append(error(result(run, field)[::8], expected))
    print(f"{field} at orders 4 to 10:", *(f"{e:.1e}" for e in errors))
    assert all(fine < coarse / 3 for coarse, fine in itertools.pairwise(errors))
    assert errors[-1] < last


@pytest.mark.parametrize(
    ("deck", "field"),
    [
        (cloud("plummer", 6000, max_per_leaf=200, gradient=True), "gradient"),
        (cloud("ellipsoid", 6000), "potential"),
        (cloud("sphere", 2000, targets={"distribution": "plummer", "count": 900}), "potential"),
        (cloud("ellipsoid", 2000, kernel="stokes"), "velocity"),
    ],
)
def test_ranks_and_threads_agree(fmm, deck, field):
    runs = [fmm(deck, ranks=n) for n in (1, 2, 3, 4, 7)] + [fmm(deck, threads=2)]
    differences = [error(result(run, field), result(runs[0], field)) for run in runs]
    print(f"{field}: ranks and threads differ by {max(differences):.1e}")
    assert all(difference < 1e-10 for difference in differences)
    assert len({run.record["results"]["m2l_pairs"] for run in runs}) == 1


def test_other_targets_and_the_viscosity(fmm):
    targets = {"distribution": "plummer", "count": 700}
    run = fmm(cloud("sphere", 3000, kernel="stokes", viscosity=4, targets=targets), ranks=2)
    expected = direct(result(run, "positions"), result(run, "forces"), result(run, "targets")) / 4
    assert error(result(run, "velocity"), expected) < 2e-4
    assert "energy" not in run.record["results"]


@pytest.mark.parametrize("accuracy", [1e-3, 1e-6, 1e-8])
def test_an_accuracy_is_reached(fmm, accuracy):
    run = fmm(cloud("uniform", 5000, accuracy=accuracy))
    positions = result(run, "positions")
    expected = direct(positions, result(run, "charges"), positions[3::10])[:, 0]
    assert accuracy / 100 < error(result(run, "potential")[3::10], expected) < accuracy


ACCURACIES = [1e-3, long_case(1e-4), 1e-5, *map(long_case, [1e-6, 1e-7, 1e-8]), 1e-9]


@pytest.mark.parametrize("name", ENERGIES)
@pytest.mark.parametrize("accuracy", ACCURACIES)
def test_the_reference_files_meet_an_accuracy(fmm, reference, name, accuracy):
    file = reference / "fmm" / name
    run = fmm({"particles": {"file": str(file)}, "accuracy": accuracy, "gradient": True})
    positions, stored = result(run, "positions"), file.with_suffix(".grad.csv")
    every = 1 if stored.exists() else 9
    gradient = (
        answer(stored)
        if stored.exists()
        else direct(positions, result(run, "charges"), positions[::every])[:, 1:]
    )
    errors = (
        error(result(run, "potential"), answer(file.with_suffix(".phi.csv"))),
        error(result(run, "gradient")[::every], gradient),
    )
    print(f"{name} at {accuracy}: {errors[0]:.1e}, gradient {errors[1]:.1e}")
    assert max(errors) < accuracy


@pytest.mark.parametrize("accuracy", ACCURACIES)
def test_dipoles_seen_from_afar_meet_an_accuracy(fmm, tmp_path, accuracy):
    random = np.random.default_rng(9)
    centres, half = random.random((4000, 3)), 5e-4 * random.normal(size=(4000, 3))
    positions, charges = np.r_[centres + half, centres - half], np.repeat([1.0, -1], 4000)
    targets = random.normal(size=(4000, 3))
    targets = 0.5 + 3 * targets / np.linalg.norm(targets, axis=1)[:, None]
    file = save(tmp_path / "in.h5", positions=positions, charges=charges, targets=targets)
    run = fmm({"particles": file, "targets": file, "accuracy": accuracy, "gradient": True})
    expected = direct(positions, charges, targets[::4])
    assert error(result(run, "potential")[::4], expected[:, 0]) < accuracy
    assert error(result(run, "gradient")[::4], expected[:, 1:]) < accuracy


def test_only_a_loose_accuracy_chooses_single_precision(fmm):
    def is_single(**keys):
        return "single precision" in fmm(cloud("uniform", 500, **keys), "--dry-run").stdout

    assert is_single(accuracy=1e-4)
    assert not is_single()
    assert not is_single(accuracy=1e-6)
    assert not is_single(accuracy=1e-4, precision="double")


def test_single_precision_reaches_its_least_error(fmm):
    run = fmm(cloud("uniform", 5000, accuracy=1e-6, vlist={"precision": "single"}))
    assert run.record["deck"]["order"] <= 8


def test_single_precision_costs_little_at_order_6(fmm):
    double, single = (
        fmm(cloud("uniform", 20000, vlist={"precision": precision})).record["results"]
        for precision in ("double", "single")
    )
    assert single["checksum"] != double["checksum"]
    assert single["relative_error"] < 1.2 * double["relative_error"]


def test_generators_have_their_shapes(fmm):
    def points(distribution):
        run = fmm(cloud(distribution, 8000, order=4))
        assert np.std(result(run, "charges")) == pytest.approx(12**-0.5, rel=0.03)
        return result(run, "positions")

    assert np.std(points("uniform"), axis=0) == pytest.approx([12**-0.5] * 3, rel=0.03)
    sphere = (points("sphere") - 0.5) / 0.5
    ellipsoid = (points("ellipsoid") - 0.5) / [0.125, 0.125, 0.5]
    assert np.linalg.norm([sphere, ellipsoid], axis=2) == pytest.approx(1)
    assert np.mean(sphere**2, axis=0) == pytest.approx([1 / 3] * 3, rel=0.04)
    assert np.mean(ellipsoid**2, axis=0) == pytest.approx([1 / 4, 1 / 4, 1 / 2], rel=0.04)
    assert np.median(np.linalg.norm(points("plummer"), axis=1)) == pytest.approx(1.305, rel=0.03)
