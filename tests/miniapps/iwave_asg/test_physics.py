"""Convergence, absorption, reciprocity and stability."""

import numpy as np
import pytest
from programs import relative_error, ricker, shot, small_deck

SPEED, DENSITY, FREQUENCY, DELAY = 2000, 1800, 10, 0.17


def point_source_pressure(distance, dt, samples, leapfrog):
    """p = rho w'(t - r / c) / (4 pi r), by Fourier transform.

    With `leapfrog`, the exact answer for continuous space and discrete time, in which each
    frequency behaves as (2 / dt) sin(omega dt / 2). What is left is the error in space alone.
    """
    length = 8 * samples
    omega = 2 * np.pi * np.fft.rfftfreq(length, dt)
    if leapfrog:
        omega = 2 / dt * np.sin(omega * dt / 2)
    spectrum = np.fft.rfft(ricker(dt * np.arange(length), FREQUENCY, DELAY))
    response = (
        1j * omega * DENSITY * np.exp(-1j * omega * distance / SPEED) / (4 * np.pi * distance)
    )
    return np.fft.irfft(spectrum * response, length)[:samples]


def full_space_error(iwave, order, refinement, dt, leapfrog):
    """Unequal spacings, and a box whose echoes come after the end."""
    spacing = np.array([24, 20, 16]) / refinement
    offset = np.array([72, 60, 48])
    half = np.ceil((250 + offset / 2) / spacing).astype(int)
    source = (half - offset / spacing // 2) * spacing
    run = iwave(
        {
            "grid": {"points": (2 * half + 1).tolist(), "spacing": spacing.tolist()},
            "model": {"velocity": SPEED, "density": DENSITY},
            "scheme": {"order": order, "precision": "double"},
            "time": {"dt": dt, "end": 0.26, "correction": False},
            "accuracy": {"tolerance": 0.2},
            "boundaries": {"pml_points": 0},
            "sources": [shot(source.tolist(), FREQUENCY, delay=DELAY)],
            "receivers": {"positions": [(source + offset).tolist()], "record": "pressure"},
        }
    )
    trace = run.dataset("pressure")[0]
    return relative_error(
        trace, point_source_pressure(np.linalg.norm(offset), dt, len(trace), leapfrog)
    )


@pytest.mark.parametrize("order", [2, 4, 6, 8, 10, 12])
def test_space_converges_at_the_stated_order(iwave, order):
    coarse, fine = (full_space_error(iwave, order, n, 0.0013, leapfrog=True) for n in (2, 3))
    observed = np.log(coarse / fine) / np.log(3 / 2)
    print(f"order {order}: errors {coarse:.2e} and {fine:.2e}, observed order {observed:.2f}")
    assert observed == pytest.approx(order, rel=0.08)


def test_plain_leapfrog_converges_at_second_order(iwave):
    coarse, fine = (full_space_error(iwave, 12, 2, dt, leapfrog=False) for dt in (0.002, 0.001))
    print(f"time: errors {coarse:.2e} and {fine:.2e}, observed order {np.log2(coarse / fine):.2f}")
    assert np.log2(coarse / fine) == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize("free_surface", [False, True])
def test_layers_reflect_under_a_thousandth(iwave, free_surface):
    """Against a grid so large that nothing returns. Receivers lie on faces, edges and corners."""

    def traces(margin, pml_points):
        top = 0 if free_surface else margin
        deck = small_deck(
            grid={
                "points": [41 + 2 * margin, 21 + 2 * margin, 21 + margin + top],
                "spacing": [10, 10, 10],
                "origin": [-10 * margin, -10 * margin, -10 * top],
            },
            time={"dt": 0.002, "end": 0.5},
            boundaries={"pml_points": pml_points, "free_surface": free_surface},
            sources=[shot([50, 30, 100], 15)],
            receivers={
                "record": "pressure",
                "positions": [
                    [0, 100, 100],
                    [400, 30, 100],
                    [400, 0, 200],
                    [200, 200, 20],
                    [0, 0, 200],
                ],
            },
        )
        return iwave(deck).dataset("pressure")

    unbounded = traces(50, 0)

    def echo(pml_points):
        difference = traces(0, pml_points) - unbounded
        return np.max(np.abs(difference).max(axis=1) / np.abs(unbounded).max(axis=1))

    echoes = {points: echo(points) for points in (20, 10, 0)}
    print(f"echoes, free surface {free_surface}: {echoes}")
    assert echoes[20] < 1e-3
    assert echoes[10] < 1e-3
    assert echoes[0] > 0.1


ROUGH_MODEL = {
    "velocity": {"formula": "2000 + 600 * sin(x / 37) * cos(y / 29) + (z > 95 + x / 5 ? 900 : 0)"},
    "density": {"formula": "1200 + 300 * cos(x / 23 + z / 41) + (y > 80 ? 1000 : 0)"},
}


def test_source_and_receiver_can_change_places(iwave):
    def trace(source, receiver):
        deck = small_deck(
            model=ROUGH_MODEL,
            scheme={"precision": "double"},
            time={"end": 0.4},
            boundaries={"pml_points": 10, "free_surface": True},
            sources=[shot(source, 12)],
            receivers={"positions": [receiver]},
        )
        return iwave(deck).dataset("pressure")[0]

    here, there = [43.3, 52.1, 7.7], [151.9, 128.4, 166.6]
    difference = relative_error(trace(here, there), trace(there, here))
    print(f"reciprocity: {difference:.1e}")
    assert difference < 1e-12


def long_run(iwave, **changes):
    deck = small_deck(
        grid={"points": [12, 12, 14], "spacing": [15, 15, 15]},
        model=ROUGH_MODEL,
        time={"steps": 20000},
        sources=[shot([73, 81, 52], 10)],
        receivers={"positions": [[0, 0, 195], [100, 100, 30]], "record": "pressure"},
    )
    trace = np.abs(iwave(deck | changes).dataset("pressure")).max(axis=0)
    return trace[1:].reshape(10, -1).max(axis=1)


def test_nothing_grows_in_20000_steps_with_layers(iwave):
    peaks = long_run(iwave, boundaries={"pml_points": 10, "free_surface": True})
    print(f"peaks of each 2000 steps: {peaks}")
    assert peaks[-1] < 1e-5 * peaks[0]
    assert peaks[-1] <= 1.01 * peaks[4]


def test_a_closed_box_neither_grows_nor_decays_in_20000_steps(iwave, tmp_path):
    """Corrected snapshots have the pressure and the velocity at one time, so their energy is
    constant but for round-off: 20000 steps of 20 roundings each, as a random walk, give 1e-4."""
    z, y, x = 10.0 * np.indices((24, 20, 22))
    density = 1200 + 300 * np.cos(x / 23 + z / 41) + 1000 * (y > 80)
    density[-1], density[:, -1], density[..., -1] = density[-2], density[:, -2], density[..., -2]
    density[:-1, :-1, :-1].astype("f4").tofile(tmp_path / "rho")
    deck = small_deck(
        model={"velocity": 2000, "density": {"file": "rho", "format": "raw", "axes": "xyz"}},
        boundaries={"pml_points": 0},
        time={"dt": 0.0018, "steps": 20000},
        sources=[shot([100, 90, 110], 10)],
        receivers={},
        snapshots={"interval": 9, "record": ["pressure", "velocity"]},
        accuracy={"tolerance": 1},
    )
    run, buoyancy = iwave(deck), 1 / density

    def energy(file):
        own = buoyancy[:-1, :-1, :-1]
        total = np.sum(run.dataset("pressure", file) ** 2 * own) / 2000**2
        for axis, name in enumerate(["vz", "vy", "vx"]):
            ahead = np.roll(buoyancy, -1, axis)[:-1, :-1, :-1]
            total += np.sum(run.dataset(name, file) ** 2 * 2 / (own + ahead))
        return total

    energies = np.array([energy(f"snapshot_{5000 * n:06}.h5") for n in (1, 2, 3, 4)])
    print(f"the energy over 20000 steps varies by {np.ptp(energies) / energies[0]:.1e}")
    assert energies == pytest.approx(energies[0], rel=1e-4)


AIR_OVER_WATER = {
    "velocity": {"formula": "z < 75 ? 340 : 1500"},
    "density": {"formula": "z < 75 ? 1.2 : 1000"},
}


def test_the_default_step_is_stable_where_density_lowers_the_limit(iwave, refused):
    deck = small_deck(model=AIR_OVER_WATER, time={"steps": 1000}, initial="noise", sources=[])
    results = iwave(deck).record["results"]
    assert results["dt"] < 0.5 * results["dt_limit"]

    too_long = f"--set=time.dt={0.9 * results['dt_limit']}"
    assert "may be unstable" in refused(small_deck(model=AIR_OVER_WATER), too_long)
    blown = iwave(deck, too_long, status=3, ranks=2)
    assert "may be unstable" in blown.stderr
    assert len(blown.errors) == 1
    assert "blew up" in blown.errors[0]
    assert blown.record["results"]["steps"] < 1000
    assert not all(check["passed"] for check in blown.record["checks"])
    assert not (blown.folder / "traces.h5").exists()
