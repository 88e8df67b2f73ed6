"""Recorded data, surveys, inversions and their files."""

import csv
import json
import shutil
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest
import segyio
from imaging_decks import (
    BUMP,
    changed,
    data_file,
    distance,
    image_of,
    imaging_deck,
    survey_deck,
    with_data,
)
from programs import BIN, ROOT, command_line, environment, execute, ricker, shot
from ridgepoint import seismic
from ridgepoint.reports.physics import physics_chart

ANOMALY = f"120 * {BUMP}"


def without(deck, *keys):
    return {key: value for key, value in deck.items() if key not in keys}


def misfit_of(run):
    return run.record["results"]["misfit"]


def recorded(iwave, deck):
    formats = {"receivers": deck["receivers"] | {"formats": ["segy", "su"]}}
    return iwave(changed(deck, ANOMALY) | formats)


def test_a_point_scatterer_gives_the_closed_form(iwave):
    """In a uniform medium, both legs are p = rho q'(t - r / c) / (4 pi r)."""
    source, point, receiver = np.array([[50, 100, 60], [200, 100, 200], [330, 140, 90]])
    deck = {
        "task": "born",
        "grid": {"points": [39, 21, 27], "spacing": [10, 10, 10]},
        "model": {"velocity": 2000, "density": 1800},
        "perturbation": {"velocity": {"formula": "abs(x - 200) + abs(y - 100) + abs(z - 200) < 1"}},
        "time": {"end": 0.4},
        "sources": [shot(source.tolist(), 15)],
        "receivers": {"positions": [receiver.tolist()], "sample_interval": 0.001},
    }
    run = iwave(deck)
    there, back = np.linalg.norm(point - source), np.linalg.norm(receiver - point)
    h = 1e-4
    shifted = [
        ricker(run.dataset("time") + n * h, 15, 0.1 + (there + back) / 2000) for n in range(-2, 3)
    ]
    third = np.dot([-0.5, 1, 0, -1, 0.5], shifted) / h**3
    exact = 2 * 10**3 / 2000**3 * 1800 * third / (16 * np.pi**2 * there * back)
    assert distance(run.dataset("pressure")[0], exact) < 0.005


def test_a_survey_is_the_sum_of_its_shots_in_any_groups_and_formats(iwave, tmp_path):
    deck = survey_deck()
    data = recorded(iwave, deck).folder
    whole = iwave(with_data(deck, "gradient", data))
    assert not list(whole.folder.glob("group_*"))
    bare = without(deck, "survey", "receivers") | {"time": {"dt": 0.0015}}
    shots = [iwave(with_data(bare, "gradient", folder)) for folder in sorted(data.glob("shot_*"))]
    assert distance(sum(map(image_of, shots)), image_of(whole)) < 1e-3  # their ends differ a little
    assert sum(map(misfit_of, shots)) == pytest.approx(misfit_of(whole), rel=1e-3)

    grouped = iwave(with_data(survey_deck(groups=3), "gradient", data), ranks=4)
    assert "runs in 2 groups" in grouped.stderr
    assert distance(image_of(grouped), image_of(whole)) < 1e-6

    # One SU file, sorted by receiver and not by shot.
    traces = [np.fromfile(file, "u1").reshape(32, -1) for file in sorted(data.glob("*/traces.su"))]
    np.stack(traces, axis=1).tofile(tmp_path / "all.su")
    from_headers = with_data(without(deck, "receivers"), "gradient", tmp_path / "all.su")
    run = iwave(from_headers | {"survey": {"groups": 2}}, ranks=2)
    assert distance(image_of(run), image_of(whole)) < 1e-3


def test_weights_dead_traces_and_other_samplings(iwave, tmp_path):
    deck = imaging_deck(flat=True)
    data, modelled = recorded(iwave, deck), iwave(deck)
    residual = modelled.dataset("pressure") - data.dataset("pressure")
    shutil.copy(data.folder / "traces.sgy", tmp_path / "data.sgy")
    with segyio.open(tmp_path / "data.sgy", "r+", ignore_geometry=True) as file:
        file.header[3] = {segyio.su.trid: 2}
        file.trace[3] = np.full_like(file.trace[3], np.nan)
        file.trace[4] = 0 * file.trace[4]
    mute = {"velocity": 2500, "delay": 0.04, "taper": 0.06}
    run = iwave(
        with_data(deck, "gradient", tmp_path / "data.sgy", offsets=[20, 200], mute=mute), ranks=2
    )
    assert "2 are dead" in run.stdout

    x, _, z = (data.dataset("receivers") - [63, 0, 22]).T
    rise = (data.dataset("time") - 0.04 - np.hypot(x, z)[:, None] / 2500) / 0.06
    weights = np.sin(np.pi / 2 * np.clip(rise, 0, 1)) ** 2
    weights[(abs(x) < 20) | (abs(x) > 200)] = weights[3:5] = 0
    assert misfit_of(run) == pytest.approx(np.sum((weights * residual) ** 2) / 2, rel=1e-4)
    by_hand = data_file(tmp_path / "residual.h5", data, weights**2 * residual)
    assert distance(image_of(run), image_of(iwave(with_data(deck, "migrate", by_hand)))) < 1e-4

    # Finer data, which begin late, are resampled to the deck's times.
    longer = {"time": {"end": 0.4, "dt": 0.0015}}
    fine = recorded(
        iwave, deck | longer | {"receivers": deck["receivers"] | {"sample_interval": 7e-4}}
    )
    with h5py.File(tmp_path / "late.h5", "w") as file:
        for name in ("sources", "receivers"):
            file[name] = fine.dataset(name)
        file["time"], file["pressure"] = fine.dataset("time")[3:], fine.dataset("pressure")[:, 3:]
    late = iwave(with_data(deck, "migrate", tmp_path / "late.h5", mute={"delay": 0.01}))
    assert "resampled" in late.stdout
    plain = iwave(with_data(deck, "migrate", data.folder, mute={"delay": 0.01}))
    assert distance(image_of(late), image_of(plain)) < 0.01


def test_a_record_that_ends_in_a_wave_is_resampled_without_ringing(iwave, tmp_path):
    deck = imaging_deck(flat=True)
    fine = iwave(deck | {"receivers": deck["receivers"] | {"sample_interval": 0.0015}})
    with h5py.File(tmp_path / "cut.h5", "w") as file:
        for name in ("sources", "receivers"):
            file[name] = fine.dataset(name)
        file["time"], file["pressure"] = (
            fine.dataset("time")[45:95],
            fine.dataset("pressure")[:, 45:95],
        )
    misfit = misfit_of(iwave(with_data(deck, "gradient", tmp_path / "cut.h5")))
    assert misfit < 1e-5 * np.sum(iwave(deck).dataset("pressure") ** 2) / 2


def test_headers_as_they_come_from_the_field(iwave, refused, tmp_path):
    deck = survey_deck(2)
    data = recorded(iwave, deck).folder
    both = b"".join(file.read_bytes() for file in sorted(data.glob("*/traces.su")))
    from_headers = without(deck, "survey", "receivers")
    su = segyio.su

    def edited(base, change, **keys):
        (tmp_path / "data.su").write_bytes(both)
        with su.open(tmp_path / "data.su", "r+", ignore_geometry=True, endian="little") as file:
            for n in range(64):
                file.header[n] = change(n, file.header[n])
        return with_data(base, "gradient", tmp_path / "data.su", **keys)

    whole = misfit_of(iwave(edited(deck, lambda *_: {})))
    first = misfit_of(iwave(with_data(from_headers, "gradient", data / "shot_000001")))
    dead_shot = iwave(edited(deck, lambda n, _: {su.trid: 1 + n // 32}))
    assert "32 are dead" in dead_shot.stdout
    assert misfit_of(dead_shot) == pytest.approx(first, rel=1e-3)

    for fields, message in (
        ((su.sx, su.gx, su.gelev), "does not say where"),
        ((su.sx,), "does not say where"),
        ((su.sdepth, su.gelev), "have no depths"),
    ):
        blank = dict.fromkeys(fields, 0)
        assert message in refused(edited(from_headers, lambda *_, blank=blank: blank))
        assert misfit_of(iwave(with_data(deck, "gradient", tmp_path / "data.su"))) == whole
    turned = edited(from_headers, lambda _, old: {su.sy: old[su.sx], su.gy: old[su.gx]})
    assert "runs along x" in refused(turned)
    assert "sample interval" in refused(edited(deck, lambda n, _: {su.dt: 4000 - 500 * (n == 40)}))

    def outside(n, old):
        return {su.gx: {5: 900_000, 15: 300_400}.get(n, old[su.gx])}

    assert "trace 6" in refused(edited(from_headers, outside))
    assert "63 count" in iwave(edited(from_headers, outside, offsets=[0, 400])).stdout
    repeated = iwave(edited(from_headers, lambda *_: {su.sx: 20_000}))
    assert repeated.record["results"]["shots"] == 2


def test_an_inverted_model_is_not_averaged_again(iwave):
    deck = imaging_deck(flat=True, time={"end": 0.25, "dt": 0.001})
    deck["model"] = deck["model"] | {"density": {"formula": "z < 70 ? 1000 : 2100"}}
    data = iwave(changed(deck, ANOMALY)).folder
    run = iwave(with_data(deck, "invert", data) | {"inversion": {"bands": [40], "iterations": 2}})
    file = {"file": str(run.folder / "model.h5")}
    for density in (deck["model"]["density"], file):
        again = with_data(deck, "gradient", data) | {
            "model": {"velocity": file, "density": density}
        }
        assert misfit_of(iwave(again)) == pytest.approx(misfit_of(run), rel=1e-3)


def test_images_in_other_formats_and_for_viewing(iwave, tmp_path):
    deck = imaging_deck(scheme={"order": 6}, image={"formats": ["segy", "rsf"]})
    data = iwave(changed(without(deck, "image"), ANOMALY)).folder
    machine = ROOT / "inputs/machines/sandy_bridge.json"
    run = iwave(with_data(deck, "gradient", data), "--machine", machine, ranks=4)
    bounded = {kernel["name"] for kernel in run.record["kernels"] if kernel["bound"]}
    assert {"forward", "adjoint"} <= bounded
    with segyio.open(run.folder / "image.sgy") as file:
        assert (segyio.tools.cube(file) == image_of(run).transpose(1, 2, 0)).all()
        assert file.samples[1] == 9
    for name in ("image_filtered.rsf", "image_filtered.sgy"):
        assert execute("iwave_model", run.folder / name, tmp_path / f"{name}.h5").status == 0
        with h5py.File(tmp_path / f"{name}.h5") as file:
            assert (file["values"][...] == image_of(run, "filtered")).all()
            assert list(file.attrs["spacing"]) == [10, 12, 9]

    light = image_of(run, "illumination").astype(float)
    compensated = image_of(run) / (light + 1e-3 * light.mean())
    assert distance(image_of(run, "compensated"), compensated) < 1e-6
    inner = (slice(2, -2),) * 3
    curvature = sum(
        (np.roll(compensated, 1, axis) - 2 * compensated + np.roll(compensated, -1, axis)) / h**2
        for axis, h in enumerate([9, 12, 10])
    )
    assert distance(image_of(run, "filtered")[inner], -curvature[inner]) < 1e-4
    assert len(physics_chart("iwave_asg", run.folder).axes) == 4


def interrupt(tmp_path, deck, ranks, when, how):
    """Sends a signal as soon as a file of that pattern is there."""
    (tmp_path / "job.yaml").write_text(json.dumps(deck))
    out = tmp_path / "interrupted"
    command = command_line("iwave_asg", [tmp_path / "job.yaml", "--out", out, "--quiet"], ranks)
    with subprocess.Popen(command, env=environment(), stdin=subprocess.DEVNULL) as job:
        while not list(out.glob(when)):
            assert job.poll() is None
            time.sleep(0.005)
        job.send_signal(how)
    assert not (out / "image.h5").exists()
    return out


def test_a_killed_job_loses_no_finished_shot(iwave, tmp_path):
    slow = {"time": {"end": 1.0, "dt": 0.0015}, "accuracy": {"tolerance": 1}}
    data = iwave(changed(survey_deck(16, **slow), ANOMALY)).folder
    deck = with_data(survey_deck(16, 3, **slow), "gradient", data)
    out = interrupt(tmp_path, deck, 1, "group_*/finished.h5", signal.SIGKILL)
    other = with_data(deck, "gradient", data, offsets=[0, 100])
    assert "weighting" in iwave(other, "--restart", out=out, status=2).errors[0]
    stop = "--set", "checkpoint.wall_limit=1e-9"
    iwave(deck, "--restart", *stop, out=out, ranks=3, status=75)
    with h5py.File(out / "group_000001/finished.h5") as file:
        finished = len(file.attrs["shots"].split()) - 1
    run = iwave(deck, "--restart", out=out, ranks=2)
    assert 0 < finished <= 16 - run.record["results"]["shots_run"] < 16
    whole = iwave(deck)
    assert distance(image_of(run), image_of(whole)) < 1e-6
    assert misfit_of(run) == pytest.approx(misfit_of(whole), rel=1e-12)


def test_an_inversion_finds_the_anomaly_and_restarts(iwave, tmp_path):
    true = changed(survey_deck(), ANOMALY)
    settings = {"bands": [12, 40], "iterations": 6, "mask": {"formula": "z > 40 && z < 190"}}
    deck = with_data(survey_deck(groups=2), "invert", iwave(true).folder)
    deck |= {"inversion": settings | {"bounds": [1900, 2450]}, "image": {"formats": "rsf"}}
    run = iwave(deck)
    z, x = np.meshgrid(9 * np.arange(25), 10 * np.arange(31), indexing="ij")
    start = 1900 + x / 2 + 2 * z
    truth = start + 120 * np.exp(-((x - 150) ** 2 + (z - 140) ** 2) / 50**2)
    found = run.dataset("velocity", "model.h5")[:, 0]
    free = (z > 40) & (z < 190)
    assert found[~free] == pytest.approx(start[~free], abs=1e-3)
    assert found[free].max() <= 2450
    assert np.linalg.norm(found - truth) < 0.5 * np.linalg.norm(start - truth)
    assert misfit_of(run) < 0.03 * run.record["results"]["initial_misfit"]
    rows = list(csv.DictReader((run.folder / "misfit.csv").read_text().splitlines()))
    assert [int(row["iteration"]) for row in rows] == [*range(7), *range(6, 13)]
    assert len(list(run.folder.glob("model_*.h5"))) == 13
    assert len(physics_chart("iwave_asg", run.folder).axes) == 7

    # The last model is a model file, and has the misfit that the run states.
    last = {"velocity": {"file": str(run.folder / "model.rsf")}}
    again = without(deck, "inversion") | {"task": "gradient", "model": deck["model"] | last}
    assert misfit_of(iwave(again)) == pytest.approx(misfit_of(run), rel=0.01)

    out = interrupt(tmp_path, deck, 1, "model_000003.h5", signal.SIGKILL)
    continued = iwave(deck, "--restart", out=out, ranks=4)
    assert "continuing after iteration" in continued.stderr
    assert continued.dataset("velocity", "model.h5")[:, 0] == pytest.approx(found, abs=0.1)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {
                "equation": "elastic",
                "model": {"velocity": 2000, "density": 1e3, "shear_velocity": 0},
            },
            "elastic waves",
        ),
        ({"model": {"velocity": 2000, "density": 1000, "q": 50}}, "attenuation"),
        (
            {"sources": [shot([63, 0, 22], 15) | {"moment_rate": [1, 1, 1, 0, 0, 0]}]},
            "moment tensors",
        ),
        ({"sources": [shot([73, 0, 22], 15)]}, "recorded with its source at (63, 41, 22)"),
        ({"receivers": {"positions": [[0, 0, 9]]}}, "7 traces, but the deck has 1 receiver"),
        ({"receivers": {"positions": [[0, 0, 9]] * 7}}, "receiver 1 of shot 1 was at (3, 2, 13)"),
        (
            {
                "receivers": {},
                "grid": {"points": [20, 1, 25], "spacing": [10] * 3, "dimensions": 2},
            },
            "trace 5",
        ),
        ({"storage": {"gigabytes": 1e-6}}, "at least one state"),
        ({"task": "model"}, "data: this key can be used only with"),
        ({"task": "invert", "inversion": {"bounds": [2000, 2400]}}, "starting model has 1900 m/s"),
    ],
)
def test_what_does_not_fit_is_refused(iwave, refused, changes, message):
    deck = imaging_deck(flat=True)
    assert message in refused(with_data(deck, "migrate", iwave(deck).folder) | changes)


def test_bad_data_and_their_own_folder_are_refused(iwave, refused, tmp_path):
    deck = imaging_deck(flat=True)
    run = iwave(deck)
    assert "no sample is left" in refused(
        with_data(deck, "migrate", run.folder, offsets=[1e3, 2e3])
    )
    spoilt = data_file(tmp_path / "nan.h5", run, np.where(np.arange(7)[:, None] == 5, np.nan, 1))
    assert "trace 6" in refused(with_data(deck, "gradient", spoilt), ranks=2)
    for file in (run.folder, run.folder / "traces.h5"):
        again = iwave(with_data(deck, "migrate", file), "--overwrite", out=run.folder, status=2)
        assert "would replace its own" in again.errors[0]
    assert (run.folder / "traces.h5").exists()
    shots = iwave(survey_deck(2)).folder
    own = with_data(survey_deck(2), "migrate", shots)
    iwave(own, "--overwrite", out=shots / "shot_000002", status=2)
    assert (shots / "shot_000002/traces.h5").exists()


def test_a_dry_run_gives_the_storage_of_the_run(iwave):
    deck = imaging_deck(flat=True)
    deck = with_data(deck, "migrate", iwave(deck).folder) | {"storage": {"states": 4}}
    planned, real = (
        next(line for line in run.stdout.splitlines() if line.startswith("  storage"))
        for run in (iwave(deck, "--dry-run", "--ranks=2"), iwave(deck, ranks=2))
    )
    assert planned == real
    assert "the background is computed" in real


def test_from_python(monkeypatch):
    for name, value in (environment() | {"RIDGEPOINT_BIN": str(BIN)}).items():
        monkeypatch.setenv(name, value)
    deck = survey_deck(2, 2) | {"scheme": {"precision": "double", "order": 6}}
    random = np.random.default_rng(1)
    velocity = 2000 + 10 * np.arange(25)[:, None] + np.zeros(31)
    change = random.standard_normal(velocity.shape) * (velocity < 2200)
    traces = seismic.model(deck, velocity=velocity)
    assert traces.shape == (2, 32, 63)
    data = traces + traces.std() * random.standard_normal(traces.shape)
    misfit, gradient = seismic.gradient(deck, data, velocity=velocity, ranks=2)
    assert misfit == pytest.approx(np.sum((traces - data) ** 2) / 2, rel=1e-12)
    assert distance(seismic.migrate(deck, traces - data, velocity=velocity), gradient) < 1e-12
    derivative = seismic.born(deck, change, velocity=velocity)
    assert np.vdot(derivative, traces - data) == pytest.approx(np.vdot(change, gradient), rel=1e-11)
    with pytest.raises(ValueError, match="31 traces and no positions"):
        seismic.migrate(deck, data[0, 1:])
    with pytest.raises(ValueError, match="32 samples"):
        seismic.migrate(deck, data[..., ::2])
    with pytest.raises(ValueError, match="shot, receiver, sample"):
        seismic.migrate(deck, data.transpose(1, 0, 2))
