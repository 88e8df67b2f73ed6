"""What is left to the program comes out right: the time step, the filters and the model."""

import re

import h5py
import numpy as np
import pytest
from programs import execute, long_case, relative_error, ricker, shot, small_deck
from seismic_files import write_rsf

SPEED, DENSITY = 1500, 1000

# The tenth-order stencil leaves 0.13 % for each kilometre at 12 Hz, and the sincs of a point
# between nodes 0.1 %. Leapfrog's own error would be 27 % for each kilometre.
GATE = 0.003


def pressure(time, distance, wavelet):
    """p = rho w'(t - r / c) / (4 pi r)"""
    late = time - distance / SPEED
    return DENSITY * (wavelet(late + 1e-6) - wavelet(late - 1e-6)) / 2e-6 / (4 * np.pi * distance)


def velocity(time, distance, wavelet):
    near_field = wavelet(time - distance / SPEED) / (4 * np.pi * distance**2)
    return pressure(time, distance, wavelet) / (DENSITY * SPEED) + near_field


def pulse(frequency=12, delay=0.125):
    return lambda time: ricker(time, frequency, delay)


def line_deck(offsets, end, **changes):
    """A thin strip along x, with the source at x = 0."""
    return {
        "grid": {
            "points": [max(offsets) // 10 + 11, 3, 3],
            "spacing": [10, 10, 10],
            "origin": [-50, -10, -10],
        },
        "model": {"velocity": SPEED, "density": DENSITY},
        "time": {"end": end},
        "boundaries": {"pml_points": 16},
        "sources": [shot([0, 0, 0], 12)],
        "receivers": {"sample_interval": 0.004, "positions": [[x, 0, 0] for x in offsets]},
    } | changes


@pytest.mark.parametrize("delay", [0.125, 0])
def test_traces_and_snapshots_have_no_error_in_time(iwave, delay):
    """The record ends in the middle of the farthest arrival. With no delay, half of the wavelet
    lies before t = 0."""
    snapshots = {"interval": 0.05, "record": ["pressure", "vx"]}
    deck = line_deck(
        [200, 700], 0.48 + delay, sources=[shot([0, 0, 0], 12, delay=delay)], snapshots=snapshots
    )
    run, wavelet = iwave(deck, ranks=2), pulse(delay=delay)
    assert run.stderr == ""
    offsets, time = np.array([[200], [700]]), run.dataset("time")
    assert relative_error(run.dataset("pressure"), pressure(time, offsets, wavelet)).max() < GATE
    assert relative_error(run.dataset("vx"), velocity(time, offsets, wavelet)).max() < GATE

    files = sorted(run.folder.glob("snapshot_*.h5"))
    assert len(files) == int((0.48 + delay) / 0.05)
    x = 10.0 * np.arange(10, 75)
    for file in files[3:]:
        with h5py.File(file) as snapshot:
            time = snapshot.attrs["time"]
            assert (
                relative_error(snapshot["pressure"][1, 1, 15:80], pressure(time, x, wavelet)) < GATE
            )
            assert (
                relative_error(snapshot["vx"][1, 1, 15:80], velocity(time, x + 5, wavelet)) < GATE
            )


@pytest.mark.long
def test_far_offsets_are_within_the_estimate(iwave):
    offsets = [500, 1000, 3000]
    run = iwave(line_deck(offsets, 2.4, boundaries={"pml_points": 30}), threads=2)
    exact = pressure(run.dataset("time"), np.array(offsets)[:, None], pulse())
    errors = relative_error(run.dataset("pressure"), exact)
    print(f"errors at {offsets} m: {errors}")
    assert errors.max() < 0.01
    assert run.record["results"]["phase_error"] == pytest.approx(errors[-1], rel=0.2)


def test_a_restart_changes_no_trace_and_no_snapshot(iwave):
    deck = small_deck(
        time={"steps": 90},
        snapshots={"interval": 0.02},
        sources=[shot([100, 90, 110], 15, delay=0.02)],
    )
    whole = iwave(deck)
    stop = "--set=checkpoint.wall_limit=1e-9"
    run = iwave(deck, stop, status=75, ranks=2)
    iwave(deck, stop, "--restart", out=run.folder, status=75, ranks=3)
    assert iwave(deck, "--restart", out=run.folder).record["warnings"] == []
    names = sorted(file.name for file in whole.folder.glob("*.h5"))
    assert len(names) == 10
    for name in names:
        np.testing.assert_array_equal(
            run.dataset("pressure", name), whole.dataset("pressure", name)
        )


def spectrum(run, receiver=0):
    time = run.dataset("time")
    return np.fft.rfftfreq(len(time), time[1]), np.fft.rfft(run.dataset("pressure")[receiver])


def test_a_spike_is_low_passed_to_what_travels_accurately(iwave, tmp_path):
    np.savetxt(tmp_path / "spike.txt", np.arange(300) == 250)
    source = {"position": [0, 0, 0], "wavelet": {"file": "spike.txt", "sample_interval": 0.001}}
    run = iwave(line_deck([300], 0.8, sources=[source]))
    cut_off = float(re.search(r"low-passed at (\S+) Hz", run.stderr)[1])
    frequency, found = spectrum(run)
    omega = 2 * np.pi * frequency
    exact = 1j * omega * DENSITY / (4 * np.pi * 300) * np.exp(-1j * omega * 0.45) * 0.001 / 0.004
    assert 30 < cut_off < SPEED / 20
    kept = frequency < 0.6 * cut_off
    assert relative_error(found[kept], exact[kept]) < GATE
    assert np.abs(found[frequency > 1.2 * cut_off]).max() < GATE * np.abs(found).max()


def file_source(tmp_path, values, interval=0.001):
    np.savetxt(tmp_path / "wavelet.txt", values)
    return [
        {"position": [0, 0, 0], "wavelet": {"file": "wavelet.txt", "sample_interval": interval}}
    ]


TIMES = 0.001 * np.arange(3000)


def test_the_filter_does_not_depend_on_the_receivers(iwave, tmp_path):
    deck = line_deck([100, 500], 0.3, sources=file_source(tmp_path, np.arange(200) == 150))
    alone = iwave(deck, "--set=receivers.positions=[[100, 0, 0]]")
    np.testing.assert_array_equal(alone.dataset("pressure")[0], iwave(deck).dataset("pressure")[0])


@pytest.mark.parametrize(
    "values",
    [
        ricker(TIMES, 30, 0.05),
        ricker(TIMES, 60, 0.05) + 0.005,
        ricker(TIMES, 22, 0.07) + 1.05 * ricker(TIMES, 22, 1.15),
    ],
)
def test_a_file_with_a_narrow_band_is_refused_like_a_ricker_wavelet(refused, tmp_path, values):
    assert "too coarse" in refused(line_deck([1500], 1.2, sources=file_source(tmp_path, values)))


def test_what_a_wavelet_does_long_after_the_run_does_not_count(iwave, tmp_path):
    def step(time):
        return 1 + np.tanh((time - 0.2) / 0.03)

    run = iwave(line_deck([200], 0.5, sources=file_source(tmp_path, step(TIMES))))
    assert run.stderr == ""
    assert relative_error(run.dataset("pressure"), pressure(run.dataset("time"), 200, step)) < GATE


@pytest.mark.parametrize("time", [{"end": 0.7}, {"steps": 200}])
def test_a_file_in_milliseconds_is_refused(refused, tmp_path, time):
    sources = file_source(tmp_path, ricker(TIMES[:100], 100, 0.004), interval=1)
    assert "milliseconds" in refused(line_deck([100], 0, time=time, sources=sources))


def test_the_estimate_follows_an_echo(iwave, refused):
    deck = line_deck(
        [30],
        1.2,
        grid={"points": [6, 1, 73], "spacing": [10, 10, 10], "origin": [-10, 0, -10]},
        model={"velocity": SPEED, "density": {"formula": "z < 705 ? 1000 : 2000"}},
        scheme={"order": 4},
    )
    assert "an echo that travels 1440 m" in refused(deck)
    run = iwave(deck, "--set=accuracy.tolerance=1", ranks=2)
    time = run.dataset("time")
    echo = run.dataset("pressure")[0] * (time > 0.7)
    error = relative_error(echo, pressure(time, np.hypot(30, 1410), pulse()) / 3)
    assert run.record["results"]["phase_error"] == pytest.approx(error, rel=0.25)


def test_the_spacing_along_an_axis_of_one_point_is_not_held_against_a_deck(iwave):
    grid = {"points": [61, 1, 3], "spacing": [10, 25, 10], "origin": [-50, 0, -10]}
    run = iwave(line_deck([500], 0.6, grid=grid))
    exact = pressure(run.dataset("time"), 500, pulse())
    assert relative_error(run.dataset("pressure"), exact) < 0.01


def test_traces_do_not_alias(iwave):
    """Samples 25 ms apart hold up to 20 Hz, and a third of this pulse lies above."""
    deck = line_deck([100], 2, sources=[shot([0, 0, 0], 12, delay=0.9)])
    run = iwave(deck, "--set=receivers.sample_interval=0.025")
    assert "traces are low-passed at 18 Hz" in run.stderr
    frequency, found = spectrum(run)
    fine = 0.025 / 8 * np.arange(8 * len(run.dataset("time")))
    exact = np.fft.rfft(pressure(fine, 100, pulse(delay=0.9)))[: len(found)] / 8
    assert relative_error(found[frequency < 16], exact[frequency < 16]) < GATE


def test_a_coarse_grid_is_refused_with_a_spacing_that_does(iwave, refused):
    def deck(spacing):
        grid = {
            "points": [int(700 / spacing), 3, 3],
            "spacing": [spacing] * 3,
            "origin": [-spacing] * 3,
        }
        return line_deck([600], 0.7, grid=grid)

    def error(run):
        exact = pressure(run.dataset("time"), 600, pulse())
        return relative_error(run.dataset("pressure")[0], exact)

    message = refused(deck(25), ranks=2)
    estimate, spacing = map(float, re.search(r"about (\d+) %.* at most (\S+) m", message).groups())
    assert error(iwave(deck(spacing))) < 0.01
    accepted = iwave(deck(25), "--set=accuracy.tolerance=1")
    assert error(accepted) == pytest.approx(estimate / 100, rel=0.3)
    assert "too coarse" in refused(deck(10), "--set=time.correction=false")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (
            {
                "grid": {"points": [21, 1, 23], "spacing": [10] * 3},
                "boundaries": {"pml_points": 0},
                "sources": [shot([100, 0, 110], 10)],
                "receivers": {},
            },
            "grid.dimensions: 2",
        ),
        ({"boundaries": {"pml_points": 2}}, "reflect up to about 50 %"),
        (
            {"boundaries": {"free_surface": True}, "sources": [shot([100, 90, 0], 10)]},
            "radiates nothing",
        ),
        (
            {
                "boundaries": {"free_surface": True},
                "receivers": {"positions": [[5, 5, 0]], "record": "pressure"},
            },
            "always zero",
        ),
        ({"time": {"end": 0.2}, "sources": [shot([100, 90, 110], 10, delay=150)]}, "milliseconds"),
    ],
)
def test_what_cannot_give_the_answer_is_refused(refused, changes, words):
    assert words in refused(small_deck(**changes))


def reflector_depth(run, density_ratio):
    """That of the image source which fits the trace best, and the error that is left. The direct
    wave is checked by itself, because it is up to 400 times as strong as the echo."""
    time, trace = run.dataset("time"), run.dataset("pressure")[0]
    direct, is_early = pressure(time, 30, pulse()), time < 0.2
    assert relative_error(trace[is_early], direct[is_early]) < 0.001
    time, echo = time[~is_early], (trace - direct)[~is_early]
    depths = np.arange(140, 170, 0.02)[:, None]
    factor = (density_ratio - 1) / (density_ratio + 1)
    errors = relative_error(echo, factor * pressure(time, np.hypot(30, 2 * depths), pulse()))
    return depths[errors.argmin(), 0], errors.min()


def column_deck(density):
    return line_deck(
        [30],
        0.45,
        grid={"points": [6, 1, 22], "spacing": [10, 10, 10], "origin": [-10, 0, -10]},
        model={"velocity": SPEED, "density": density},
    )


@pytest.mark.parametrize(
    ("depth", "ratio"),
    [
        (150, 2.1),
        (152.5, 2.1),
        (155, 2.1),
        (158, 2.1),
        (151, 0.5),
        long_case(153, 4),
        long_case(157, 1.05),
    ],
)
def test_a_reflector_lies_at_its_depth(iwave, depth, ratio):
    run = iwave(column_deck({"formula": f"z < {depth} ? 1000 : {1000 * ratio}"}), ranks=2)
    found, error = reflector_depth(run, ratio)
    print(f"a reflector at {depth} m is found at {found:.2f} m, and its echo is within {error:.1%}")
    assert found == pytest.approx(depth, abs=1)
    assert error < 0.15  # (k h)^2 / 12 for the echo's wave number, 2 k, at 15 Hz is 13 %


def test_a_reflector_in_a_finer_file_does_too(iwave, tmp_path):
    z = -10 + 2.0 * np.arange(106)
    write_rsf(
        tmp_path / "rho", np.where(z < 153, 1000.0, 2100)[:, None, None], (1, 1, 2), (0, 0, -10)
    )
    found, _ = reflector_depth(iwave(column_deck({"file": "rho"}), ranks=3), 2.1)
    assert found == pytest.approx(153, abs=1)


def written_model(tmp_path, model, points=(3, 3, 12), ranks=1):
    deck = tmp_path / "model.yaml"
    grid = {"points": list(points), "spacing": [20, 20, 20]}
    deck.write_text(f"grid: {grid}\nmodel: {model}\ntime: {{steps: 1}}")
    run = execute("iwave_model", deck, tmp_path / "model.h5", "--overwrite", ranks=ranks)
    assert run.status == 0, run.stderr
    with h5py.File(tmp_path / "model.h5") as file:
        return file["velocity"][...].astype(float), file["density"][...].astype(float)


@pytest.mark.parametrize("top", [102, 105, 109.5, 111.5])
@pytest.mark.parametrize("thickness", [2, 10])
def test_a_thin_layer_keeps_its_compressibility_its_mass_and_its_depth(tmp_path, top, thickness):
    inside = f"z > {top} && z < {top + thickness}"
    model = {
        "velocity": {"formula": f"{inside} ? 3000 : 1500"},
        "density": {"formula": f"{inside} ? 2000 : 1000"},
    }
    speed, density = (values[:, 1, 1] for values in written_model(tmp_path, model))
    softer = (1 / (density * speed**2) - 1 / 2.25e9) / (1 / 1.8e10 - 1 / 2.25e9)
    heavier = (2 / (1 / density[1:] + 1 / density[:-1]) - 1000) / 1000
    assert [20 * softer.sum(), 20 * heavier.sum()] == pytest.approx([thickness] * 2, rel=0.05)
    z = 20.0 * np.arange(12)
    centres = [np.average(z, weights=softer), np.average(z[1:] - 10, weights=heavier)]
    assert centres == pytest.approx([top + thickness / 2] * 2, abs=2)


def test_a_smooth_formula_and_a_file_on_the_nodes_stay_as_they_are(tmp_path):
    z = 20.0 * np.arange(12)
    write_rsf(tmp_path / "rho", np.where(z < 105, 1000.0, 2100)[:, None, None], (20, 20, 20))
    model = {
        "velocity": {"formula": "z < 1000 ? 2000 + 300 * sin(z / 90) : 0"},
        "density": {"file": "rho"},
    }
    speed, density = (values[:, 1, 1] for values in written_model(tmp_path, model))
    np.testing.assert_array_equal(density, np.where(z < 105, 1000, 2100))
    np.testing.assert_array_equal(speed, (2000 + 300 * np.sin(z / 90)).astype("f4"))


def test_a_ball_keeps_its_volume_on_any_number_of_ranks(tmp_path):
    inside = "(x - 163)^2 + (y - 151)^2 + (z - 170)^2 < 47^2"
    model = {
        "velocity": {"formula": f"{inside} ? 3000 : 1500"},
        "density": {"formula": f"{inside} ? 1500 : 1000"},
    }
    speed, density = written_model(tmp_path, model, (17, 16, 18))
    cells = np.sum(1 / (density * speed**2) - 1 / 2.25e9) / (1 / 1.35e10 - 1 / 2.25e9)
    assert 20**3 * cells == pytest.approx(4 / 3 * np.pi * 47**3, rel=0.02)
    np.testing.assert_array_equal(
        written_model(tmp_path, model, (17, 16, 18), ranks=3), (speed, density)
    )
