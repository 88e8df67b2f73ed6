"""Against closed forms and Devito's traces."""

import numpy as np
import pytest
from elastic_decks import velocities
from programs import long_case, relative_error

GATE = 0.015


def read_csv(file):
    table = np.loadtxt(file, delimiter=",", skiprows=1)
    return table[:, 0], table[:, 1:].T


@pytest.mark.parametrize("case", [long_case("full_space"), "half_space", "lens"])
def test_every_trace_is_within_the_gate(iwave, reference, case):
    run = iwave(reference / f"seismic/{case}.yaml", threads=2)
    time, pressure = read_csv(reference / f"seismic/{case}.csv")
    assert "warning" not in run.stderr
    np.testing.assert_allclose(run.dataset("time"), time, atol=1e-12)
    errors = relative_error(run.dataset("pressure"), pressure)
    print(f"{case}: pressure within {errors.max():.2%}")
    assert np.all(errors < GATE)
    if case == "half_space":
        _, velocity = read_csv(reference / "seismic/half_space_velocity.csv")
        found = np.stack([run.dataset(name) for name in ("vx", "vy", "vz")], axis=1)
        errors = relative_error(found.reshape(velocity.shape), velocity)
        print(f"{case}: velocity within {errors.max():.2%}")
        assert np.all(errors < GATE)


@pytest.mark.parametrize(
    ("case", "gate"),
    [
        long_case("elastic_force", GATE),
        ("elastic_moment", GATE),
        ("lossy", 0.02),
        long_case("lamb", 0.05),
        long_case("sea_floor", 0.05),
    ],
)
def test_elastic_and_lossy_cases(iwave, reference, case, gate):
    run = iwave(reference / f"seismic/{case}.yaml", threads=2)
    _, exact = read_csv(reference / f"seismic/{case}.csv")
    if case in ("lossy", "sea_floor"):
        errors = relative_error(run.dataset("pressure"), exact)
    else:
        errors = relative_error(velocities(run), np.hstack(np.split(exact, 3)))
    print(f"{case}: within {errors.max():.2%}")
    assert "warning" not in run.stderr
    assert np.all(errors < gate)


@pytest.mark.long
def test_marmousi_has_its_sea_floor_where_the_file_does(iwave, reference):
    """The first 0.95 s hold the sea-floor reflection at the shot."""
    run = iwave(reference / "seismic/marmousi.yaml", "--set", "time.end=0.95", threads=2)
    density = np.fromfile(reference / "seismic/files/marmousi_II_marine.rho", "<f4")
    column = density.reshape(500, 174)[250]
    sea_floor = 20 * (np.argmax(column != column[0]) - 0.5)
    time, trace = run.dataset("time"), run.dataset("pressure")[196]
    assert list(run.dataset("receivers")[196]) == [5000, 200, 30]

    # With its source and receiver ghosts the arrival is centred on the path from the surface.
    window = time > 0.55
    energy = trace[window] ** 2
    centre = np.sum(time[window] * energy) / np.sum(energy)
    assert centre == pytest.approx(0.2 + 2 * sea_floor / 1500, abs=0.02)
