"""ridgepoint.fmm, in a process that mpirun has not started."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from direct_sums import direct, error
from ewald_sums import ewald

fmm = pytest.importorskip("ridgepoint.fmm", exc_type=ImportError)

RANDOM = np.random.default_rng(3)
POSITIONS, CHARGES = RANDOM.random((6000, 3)), RANDOM.normal(size=6000)


def test_the_defaults(capfd):
    fields = fmm.evaluate(POSITIONS, CHARGES)
    found = error(fields.potential[::10], direct(POSITIONS, CHARGES, POSITIONS[::10])[:, 0])
    assert 0 < found < 1e-6
    assert found / 2 < fields.error < 2 * found
    assert (fields.gradient, fields.velocity) == (None, None)
    assert capfd.readouterr() == ("", "")


def test_a_plan_serves_many_densities_and_moves():
    plan = fmm.Plan(POSITIONS, 1e-7, gradient=True)
    for positions in (POSITIONS, 3 * POSITIONS[:4000] ** 2):
        plan.move(positions)
        for charges in (np.zeros(len(positions)), CHARGES[: len(positions)]):
            fields, expected = plan.evaluate(charges), direct(positions, charges, positions[::20])
            found = np.c_[fields.potential, fields.gradient][::20]
            for part in (slice(0, 1), slice(1, 4)):
                missed = np.linalg.norm(found[:, part] - expected[:, part])
                assert missed <= 1e-7 * np.linalg.norm(expected[:, part])


def test_a_later_density_that_cancels_is_noticed():
    positions = np.r_[POSITIONS[:3000], POSITIONS[:3000] + RANDOM.normal(size=(3000, 3)) * 1e-3]
    targets = RANDOM.normal(size=(3000, 3))
    targets *= 3 / np.linalg.norm(targets, axis=1)[:, None]
    plan = fmm.Plan(positions, 1e-6, targets=targets, gradient=True)
    first = plan.evaluate(np.ones(6000))
    dipoles = np.repeat([1.0, -1.0], 3000)
    second = plan.evaluate(dipoles)
    assert second.order > first.order
    assert error(second.gradient[::5], direct(positions, dipoles, targets[::5])[:, 1:]) < 1e-6


@pytest.mark.parametrize("box", [None, (40, 40, 40)])
def test_a_later_density_that_is_stronger_but_cancels_is_noticed(box):
    """First a distant body is charged, and then dipoles near the targets."""
    near = np.r_[POSITIONS[:1500], POSITIONS[:1500] + RANDOM.normal(size=(1500, 3)) * 1e-3]
    positions, targets = np.r_[near, POSITIONS[:500] + 20], 3 * POSITIONS[:300] + [1.5, -1, -1]
    plan = fmm.Plan(positions, 1e-5, targets=targets, gradient=True, periodic=box)
    plan.evaluate(np.r_[np.zeros(3000), CHARGES[:500]])
    charges = np.r_[np.repeat([1.0, -1.0], 1500), np.zeros(500)]
    exact = ewald(positions, charges, targets, box) if box else direct(positions, charges, targets)
    assert error(plan.evaluate(charges).gradient, exact[:, 1:]) < 1e-5


def test_a_gas_that_moves_into_a_crystal_is_noticed():
    lattice = np.array(list(np.ndindex(18, 18, 18)), dtype=float)
    charges = (-1.0) ** lattice.sum(axis=1)
    plan = fmm.Plan(18 * POSITIONS[: len(lattice)], 1e-5, gradient=True)
    plan.evaluate(charges)
    plan.move(lattice)
    expected = direct(lattice, charges, lattice[::7])[:, 1:]
    assert error(plan.evaluate(charges).gradient[::7], expected) < 1e-5


def test_single_precision_is_given_up_in_a_direct_sum_too():
    """The charge in the middle of a ring leaves the others nearly in equilibrium."""
    angles = 2 * np.pi * np.arange(40) / 40
    positions = np.r_[np.c_[np.cos(angles), np.sin(angles), 0 * angles], [[0, 0, 0]]]
    charges = np.r_[np.ones(40), -0.999 * np.sum(1 / np.sin(angles[1:] / 2)) / 4]
    found = fmm.evaluate(positions, charges, 1e-5, gradient=True).gradient
    assert error(found, direct(positions, charges, positions)[:, 1:]) < 1e-5


def test_periodic_stokes_flow():
    forces, box = RANDOM.normal(size=(500, 3)), (1, 2, 1.5)
    fields = fmm.evaluate(POSITIONS[:500], forces, 1e-4, kernel="stokes", viscosity=2, periodic=box)
    assert error(fields.velocity, ewald(POSITIONS[:500], forces, POSITIONS[:500], box) / 2) < 1e-4
    assert fields.net_density == pytest.approx(forces.sum(axis=0))


def test_arrays_of_any_layout_and_type():
    whole = np.asfortranarray(RANDOM.integers(0, 999, (400, 5)))
    fields = fmm.evaluate(whole[::2, 1:4], whole[::2, 0].tolist(), 1e-9)
    points = whole[::2, 1:4].astype(float)
    assert error(fields.potential, direct(points, whole[::2, 0], points)[:, 0]) < 1e-9
    assert fmm.evaluate(points, whole[::2, 0], targets=np.empty((0, 3))).potential.shape == (0,)


def potential(scale):
    return fmm.evaluate(POSITIONS, scale * CHARGES).potential / scale


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_other_threads_and_forked_processes():
    expected = potential(1)
    with ThreadPoolExecutor(2) as threads:
        found = list(threads.map(potential, [2, 4, 8]))
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found.append(pool.apply_async(potential, [2]).get(timeout=300))
    assert all(np.array_equal(values, expected) for values in found)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"positions": POSITIONS.T}, r"shape \(N, 3\)"),
        ({"charges": CHARGES[1:]}, r"shape \(6000,\)"),
        ({"charges": 1j * CHARGES}, "real"),
        ({"charges": np.r_[CHARGES[1:], np.nan]}, "nan at index 5999"),
        ({"targets": [[0, np.inf, 0]]}, "targets have inf"),
        ({"positions": np.empty((0, 3))}, "no sources"),
        ({"accuracy": 0}, "positive"),
        ({"accuracy": 1e-15}, "out of reach"),
        ({"periodic": [1, -1, 1]}, "positive"),
        ({"periodic": [True] * 3}, "lengths"),
        ({"kernel": "helmholtz"}, "kernel"),
        ({"kernel": "stokes", "gradient": True}, "gradient"),
    ],
)
def test_bad_input(changes, message):
    with pytest.raises(ValueError, match=message):
        fmm.evaluate(**{"positions": POSITIONS, "charges": CHARGES} | changes)


def test_a_field_that_is_zero_has_no_relative_accuracy():
    half = POSITIONS[:200] + np.array([0, 0, 1])
    problem = np.r_[half, half * [1, 1, -1]], np.repeat([1, -1], 200)
    plane = POSITIONS[:50] * [1, 1, 0]
    with pytest.raises(fmm.AccuracyError, match="cancel"):
        fmm.evaluate(*problem, targets=plane)
    gradient = fmm.evaluate(*problem, targets=plane, gradient=True).gradient
    assert error(gradient, direct(*problem, plane)[:, 1:]) < 1e-6
    unchecked = fmm.evaluate(*problem, targets=plane, verify=False).potential
    of_both_halves = 2 * direct(half, np.ones(200), plane)[:, 0]
    assert np.linalg.norm(unchecked) < 1e-6 * np.linalg.norm(of_both_halves)
