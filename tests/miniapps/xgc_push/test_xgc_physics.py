import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.special import ellipk
from xgc_decks import (
    B0,
    CHARGE_OVER_MASS,
    KAPPA,
    LAUNCHES,
    MINOR,
    Q0,
    R0,
    SHAPE,
    SPEED,
    deck,
    flux,
    result,
)


def field(r, z):
    scale = KAPPA * B0 / (2 * R0**2 * Q0)
    psi_r = scale * (2 * r * (z / KAPPA) ** 2 + r * (r**2 - R0**2))
    return np.array([-scale * 2 * r**2 * z / KAPPA**2, R0 * B0, psi_r]) / r


def exact_end(launch, time):
    """The equations in rho, on the closed form of the field, by scipy's integrator."""
    r, phi, z, pitch = launch
    size = np.linalg.norm(field(r, z))
    mu = -1000 * (1 - pitch**2) / size

    def rates(_, state):
        r, _, z, rho = state
        b, by_r, by_z = field(r, z), field(r + 1e-20j, z).imag, field(r, z + 1e-20j).imag
        by_r, by_z, square = 1e20 * by_r, 1e20 * by_z, b @ b
        star = b + rho * np.array([0, by_z[0] - by_r[2], 0])
        force = -(mu / square**0.5 + CHARGE_OVER_MASS * rho**2) * np.array([b @ by_r, 0, b @ by_z])
        move = CHARGE_OVER_MASS * rho * square * star + np.cross(force, b)
        return np.append(move / [1, r, 1], star @ force) / (b @ star)

    start = [r, phi, z, pitch * SPEED / (CHARGE_OVER_MASS * size)]
    tight = {"rtol": 1e-13, "atol": [1e-13, 1e-13, 1e-13, 1e-18]}
    return solve_ivp(rates, (0, time), start, "DOP853", **tight).y[:3, -1]


def test_orbits_converge_at_fourth_order_to_an_independent_answer(xgc):
    exact = np.array([exact_end(launch, 2e-6) for launch in LAUNCHES])
    errors = []
    for subcycles in (200, 400, 800):
        time = {"dt": 2e-6 / subcycles, "subcycles": subcycles, "steps": 1}
        run = xgc(deck(particles={"list": LAUNCHES}, time=time))
        errors.append(np.linalg.norm(result(run, "orbits")[:, -1, :3] - exact))
    orders = -np.diff(np.log2(errors))
    print("errors", errors, "orders", orders)
    assert orders == pytest.approx(4, abs=0.25)


@pytest.mark.parametrize("trapping", [0.3, 0.8])
def test_bounce_time_and_banana_width_are_those_of_a_thin_torus(xgc, trapping):
    major, r = 10, 0.1
    epsilon = r / major  # the theory is good to about this
    across = SPEED / np.sqrt(1 + 2 * epsilon * trapping**2)
    along = across * np.sqrt(2 * epsilon) * trapping
    shape = {"major_radius": major, "minor_radius": 0.3, "field": 5}
    run = xgc(
        deck(
            equilibrium={"solovev": shape},
            particles={"list": [[major + r, 0, 0, along / SPEED]]},
            time={"dt": 2e-8, "subcycles": 100, "steps": 150},
        )
    )
    radius, _, z, v = result(run, "orbits")[0].T
    turns = np.flatnonzero(v[:-1] * v[1:] < 0)
    period = 8 * Q0 * major * ellipk(trapping**2) / (across * np.sqrt(2 * epsilon))
    at = np.flatnonzero(z[:-1] * z[1:] < 0)
    middle = radius[at] + (radius[at + 1] - radius[at]) * z[at] / (z[at] - z[at + 1])
    width = 2 * along * Q0 / (-CHARGE_OVER_MASS * epsilon * 5)
    ratios = [2e-8 * (turns[2] - turns[0]) / period, np.ptp(middle) / width]
    print("bounce time and banana width over theory", ratios)
    assert ratios == pytest.approx([1, 1], abs=3 * epsilon)


def test_energy_is_kept_in_a_static_potential_that_does_work(xgc):
    volts = {"potential": {"amplitude": 50}, "output": {"particles": True}}
    errors = []
    for planes, dt in ((32, 5e-9), (128, 1.25e-9)):
        time = {"dt": dt, "subcycles": 50, "steps": round(4e-8 / dt)}
        run = xgc(deck(planes=planes, time=time, mesh={"cells": 100_000}, **volts))
        errors.append(run.record["results"]["energy_error"])
    _, r, _, z, v, mu = result(run, "particles").T
    kinetic = v**2 / (-2 * CHARGE_OVER_MASS) + mu / 1.602176634e-19 * np.linalg.norm(
        [field(*at) for at in zip(r, z, strict=True)], axis=1
    )
    print("energy errors", errors, "work", np.abs(kinetic / 1000 - 1).max())
    assert np.abs(kinetic - 1000).max() > 50
    assert errors[0] < 2e-3
    assert errors[1] < errors[0] / 4


def test_the_potential_is_the_modes_and_an_axisymmetric_one_keeps_momentum(xgc):
    potential = {"amplitude": 30, "modes": [{"m": 2, "n": 0, "phase": 0.5}]}
    run = xgc(deck(potential=potential, mesh={"cells": 24_000}))
    r, z = result(run, "nodes").T
    x = np.minimum(flux(r, z) / flux(R0 + MINOR, 0), 1)
    expected = 30 * (4 * x * (1 - x)) ** 2 * np.cos(2 * np.arctan2(z, r - R0) + 0.5)
    assert np.abs(result(run, "potential") - expected).max() < 1e-6
    assert run.record["results"]["momentum_error"] < 1e-5


def test_loading_is_uniform_and_isotropic_and_the_charge_is_where_the_particles_are(xgc):
    count = 100_000
    time = {"dt": 5e-9, "steps": 0}
    run = xgc(deck(particles={"count": count}, time=time, output={"particles": True}), ranks=2)
    _, r, phi, z, v, _ = result(run, "particles").T
    grid = np.meshgrid(np.linspace(0.8, 2.4, 900), np.linspace(-1.2, 1.2, 900))
    volume = grid[0] * (flux(*grid) < flux(R0 + MINOR, 0))
    noise = 4 / np.sqrt(count)
    assert flux(r, z).max() < 1.001 * flux(R0 + MINOR, 0)
    assert r.mean() == pytest.approx(np.average(grid[0], weights=volume), abs=noise * r.std())
    assert np.mean(z**2) == pytest.approx(np.average(grid[1] ** 2, weights=volume), rel=noise)
    assert np.quantile(v / SPEED, [0.1, 0.5, 0.75]) == pytest.approx([-0.8, 0, 0.5], abs=noise)
    assert phi.mean() == pytest.approx(np.pi, abs=noise)
    charge = result(run, "charge")
    assert charge.sum() == count
    assert charge.sum(axis=1) == pytest.approx(count / 32, rel=1e-2)
    centre = charge.sum(axis=0) @ result(run, "nodes") / count
    assert centre == pytest.approx([r.mean(), z.mean()], abs=2e-3)


def test_a_particle_is_lost_where_its_orbit_meets_the_wall(xgc):
    weak = {"solovev": SHAPE | {"field": 0.01}}
    launches = [[2.19, 0, 0, 0.5], [2.19, 0, 0, -0.5], [1.8, 0, 0, 0.9]]
    time = {"dt": 5e-9, "steps": 20}
    wide, tight = (
        xgc(
            deck(
                equilibrium=weak,
                mesh={"cells": 2400, "wall": wall},
                particles={"list": launches},
                time=time,
            )
        )
        for wall in (1.25, 1.02)
    )
    assert [run.record["results"]["lost"] for run in (wide, tight)] == [0, 1]
    whole, cut = result(wide, "orbits"), result(tight, "orbits")
    ended = np.isnan(cut[..., 0])
    assert np.array_equal(cut[~ended], whole[~ended])
    assert ended[:, -1].sum() == 1
    assert result(tight, "charge").sum() == 2


def test_diii_d_keeps_energy_and_momentum(xgc, reference):
    run = xgc(reference / "xgc/diii_d.yaml", "--verify", ranks=2)
    results = run.record["results"]
    print(results)
    assert max(results["energy_error"], results["momentum_error"]) < 1e-4
    assert results["lost"] < 20
    assert "12060 nodes, 23754 triangles and an area of 3.03019611 m^2" in run.stdout


def test_generated_nodes_lie_on_flux_surfaces_of_a_real_equilibrium(xgc, reference):
    equilibrium = {"file": str(reference / "xgc/g145419.02100")}
    run = xgc(deck(equilibrium=equilibrium, mesh={"cells": 100_000}, potential={"amplitude": 20}))
    assert len(result(run, "triangles")) == pytest.approx(100_000, rel=0.01)
    levels = result(run, "flux")
    rings = [levels[1 + 3 * k * (k - 1) : 1 + 3 * k * (k + 1)] for k in range(1, 115)]
    assert max(map(np.ptp, rings)) < 1e-6


@pytest.mark.parametrize(
    ("cells", "volts", "energy"), [(100, 20, 1000), (2400, 0, 10), (2400, 0, 9000)]
)
def test_the_default_step_keeps_the_invariants(xgc, cells, volts, energy):
    """In a potential, the planes leave an error that no step removes; the step may double it."""
    end = 1e-4 / energy**0.5
    case = deck(
        mesh={"cells": cells},
        potential={"amplitude": volts},
        particles={"count": 200, "energy_ev": energy},
        time={"end": end},
    )
    found = xgc(case, ranks=2).record["results"]
    assert found["steps"] * 50 * found["dt"] == pytest.approx(end, rel=1e-12, abs=0)
    if volts == 0:
        assert max(found["energy_error"], found["momentum_error"]) < 1e-6
    else:
        floor = xgc(case, f"--set=time.dt={found['dt'] / 8}").record["results"]["energy_error"]
        assert found["energy_error"] < 2 * floor
