"""Wavelets and geometry from files, SEG-Y and SU traces, and many shots."""

import re

import numpy as np
import pytest
import segyio
from programs import relative_error, ricker, shot, small_deck
from seismic_files import geometry_header, read_shot, write_su

WAVELET = {"ricker": {"frequency": 20, "delay": 0.06}}


def test_sampled_wavelets_act_like_the_formula(iwave, refused, tmp_path):
    def deck(wavelet):
        return small_deck(
            sources=[{"position": [100, 90, 110], "wavelet": wavelet}], time={"end": 0.15}
        )

    time = 0.004 * np.arange(40)
    values = ricker(time, 20, 0.06)
    write_su(tmp_path / "w.su", [0 * values + 1, values], microseconds=4000)
    np.savetxt(tmp_path / "w.txt", values)
    np.savetxt(
        tmp_path / "w.csv", np.c_[1000 * time - 60, values], delimiter=";", header="Time (ms);A"
    )
    expected = iwave(deck(WAVELET)).dataset("pressure")
    for wavelet in (
        {"file": "w.su", "trace": 2},
        {"file": "w.txt", "sample_interval": 0.004},
        {"file": "w.csv", "delay": 0.06},
    ):
        run = iwave(deck(wavelet))
        assert run.stderr == ""
        assert np.all(relative_error(run.dataset("pressure"), expected) < 3e-3), wavelet

    assert "sample_interval" in refused(deck({"file": "w.txt"}))
    assert "too coarse" in refused(deck({"file": "w.txt", "sample_interval": 0.002}))
    np.savetxt(tmp_path / "gap.txt", np.delete(np.c_[time, values], 1, axis=0))
    assert "gap.txt:2: the times must rise in even steps" in refused(deck({"file": "gap.txt"}))


def test_every_way_to_place_points_agrees(iwave, refused, tmp_path):
    points = [[x, y, 35.5] for y in (20, 100) for x in (10, 50, 90)]
    rows = "".join(f"R{n};{z};{x / 1000};{y}\n" for n, (x, y, z) in enumerate(points))
    (tmp_path / "p.csv").write_text("name;Depth;X (km);Y\n" + rows.replace(".", ","))
    write_su(tmp_path / "p.su", np.zeros((6, 3)), headers=[geometry_header(p, p) for p in points])
    lines = [{"from": points[n], "to": points[n + 2], "count": 3} for n in (0, 3)]
    ways = [
        {"positions": points},
        {"lines": lines},
        {"patches": [{"from": points[0], "to": points[-1], "count": [3, 2]}]},
        {"file": "p.csv"},
        {"file": "p.su"},
    ]
    runs = [iwave(small_deck(receivers=way, sources=[way | {"wavelet": WAVELET}])) for way in ways]
    for run in runs:
        np.testing.assert_allclose(run.dataset("receivers"), points)
        np.testing.assert_allclose(run.dataset("sources"), points)
        np.testing.assert_array_equal(run.dataset("pressure"), runs[0].dataset("pressure"))

    (tmp_path / "far.csv").write_text("x,y,z\n1,2,3\n1,2,999\n")
    assert "far.csv:3: (1, 2, 999) is outside" in refused(
        small_deck(receivers={"file": "far.csv"}), ranks=2
    )


@pytest.mark.parametrize("origin", [[0, 0, 0], [620000, 6074000, -20]])
def test_segy_and_su_traces_read_back(iwave, origin):
    def at(*point):
        return (np.array(origin) + point).tolist()

    deck = small_deck(
        grid={"points": [21, 19, 23], "spacing": [10, 10, 10], "origin": origin},
        sources=[shot(at(100.25, 90, 110.5), 20, delay=0.05)],
        receivers={
            "lines": [{"from": at(0, 90, 5), "to": at(200, 90, 217.4), "count": 9}],
            "sample_interval": 0.002,
            "formats": ["segy", "su"],
        },
    )
    run = iwave(deck, ranks=3)
    for name, component in (
        ("traces.sgy", "pressure"),
        ("traces.su", "pressure"),
        ("traces_vz.sgy", "vz"),
    ):
        found = read_shot(run.folder / name)
        np.testing.assert_array_equal(found["traces"], run.dataset(component))
        np.testing.assert_allclose(found["receiver"], run.dataset("receivers"), rtol=0, atol=0.005)
        np.testing.assert_allclose(found["source"], [at(100.25, 90, 110.5)] * 9, rtol=0, atol=0.005)
        np.testing.assert_array_equal(found["offset"], np.arange(-100, 101, 25))
        assert set(found["interval"]) == {0.002}
    with segyio.open(run.folder / "traces.sgy", ignore_geometry=True) as file:
        assert segyio.tools.dt(file) == 2000
        assert b"RIDGEPOINT" in bytes(file.text[0])


def test_a_sampling_that_segy_cannot_hold_is_refused_before_the_run(refused):
    receivers = {"positions": [[1, 2, 3]], "formats": "segy", "sample_interval": 0.0010005}
    assert "whole number of microseconds" in refused(small_deck(receivers=receivers))


SHOTS = [[60, 90, 30], [80, 90, 30], [100, 90, 30], [120, 90, 30], [140, 90, 30]]
STREAMER = [[-50, 0, 20], [-20, 5, 20]]


def survey_deck(**survey):
    return small_deck(
        sources=[{"wavelet": WAVELET}],
        receivers={"positions": STREAMER, "formats": "su", "sample_interval": 0.002},
        survey={
            "shots": {"lines": [{"from": SHOTS[0], "to": SHOTS[-1], "count": 5}]},
            "receivers": "towed",
            **survey,
        },
    )


def shot_traces(run, number):
    return run.dataset("pressure", f"shot_{number:06}/traces.h5")


def test_shots_are_the_same_alone_and_in_any_groups(iwave, tmp_path):
    runs = [
        iwave(survey_deck(groups=groups), ranks=ranks) for ranks, groups in ((1, 1), (4, 2), (5, 3))
    ]
    assert len({run.record["results"]["checksum"] for run in runs}) == 1
    assert runs[2].record["results"]["steps_taken"] == 5 * 30

    receivers = [[10, 90, 20], [40, 95, 20]]
    alone = small_deck(
        sources=[{"position": SHOTS[0], "wavelet": WAVELET}],
        receivers={"positions": receivers, "sample_interval": 0.002},
    )
    for run in runs:
        np.testing.assert_array_equal(shot_traces(run, 1), iwave(alone).dataset("pressure"))
    assert set(read_shot(runs[1].folder / "shot_000004/traces.su")["shot"]) == {4}

    # Its own output, joined as SU files can be, is a header file for the same survey.
    joined = b"".join(file.read_bytes() for file in sorted(runs[0].folder.glob("*/traces.su")))
    (tmp_path / "headers.su").write_bytes(joined)
    deck = survey_deck(shots={"file": "headers.su"}, receivers="headers")
    again = iwave(deck, "--set", "receivers.positions=[]")
    for number in range(1, 6):
        np.testing.assert_array_equal(shot_traces(again, number), shot_traces(runs[0], number))


def test_finished_shots_are_not_redone(iwave):
    whole = iwave(survey_deck(groups=2), ranks=2)
    checksum, third = whole.record["results"]["checksum"], shot_traces(whole, 3)
    (whole.folder / "shot_000003/finished.h5").unlink()
    (whole.folder / "shot_000003/traces.h5").unlink()
    written = (whole.folder / "shot_000002/traces.h5").stat().st_mtime_ns

    other = survey_deck() | {"time": {"steps": 31}}
    assert "time.steps is 30" in iwave(other, "--restart", out=whole.folder, status=2).errors[0]
    again = iwave(survey_deck(groups=3), "--restart", out=whole.folder, ranks=3)
    results = again.record["results"]
    assert (results["shots_run"], results["shots_finished"], results["checksum"]) == (
        1,
        5,
        checksum,
    )
    assert (whole.folder / "shot_000002/traces.h5").stat().st_mtime_ns == written
    np.testing.assert_array_equal(shot_traces(again, 3), third)

    assert "has ended" in iwave(survey_deck(), "--restart", out=whole.folder, status=2).errors[0]
    assert again.record["results"] == results

    iwave(small_deck(), "--overwrite", out=whole.folder)
    assert not list(whole.folder.glob("shot_*"))


def test_bad_input_in_a_survey_is_one_message(refused):
    deck = survey_deck(groups=2)
    assert "towed behind shot 1" in refused(
        deck, "--set", "receivers.positions=[[-61, 0, 0]]", ranks=4
    )
    assert "NaN" in refused(deck, "--set", "model.density={formula: sqrt(99 - z)}", ranks=4)


def test_a_run_does_not_replace_its_own_input(iwave):
    first = iwave(
        small_deck(
            receivers={"positions": [[60, 70, 80]], "formats": ["su"], "sample_interval": 0.002}
        )
    )
    file = first.folder / "traces.su"
    run = iwave(
        small_deck(receivers={"file": str(file)}), "--overwrite", out=first.folder, status=2
    )
    assert "its own input" in run.errors[0]
    assert file.exists()


def test_what_would_give_nothing_is_warned_of_or_refused(iwave, refused):
    source = {"wavelet": {"ricker": {"frequency": 15, "delay": 1}}}
    deck = small_deck(sources=[source], time={"end": 0.02}, snapshots={"interval": 200})
    deck |= {"survey": {"shots": {"positions": [[50, 50, 50], [50, 50, 0]]}}}
    warnings = iwave(deck, "--dry-run").stderr
    assert all(text in warnings for text in ("after the run's end", "snapshots.interval"))
    assert "a source of shot 2" in refused(deck, "--set=boundaries.free_surface=true")


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("id,x,y,z\nA,,,\nB,100,100,20\n", ":2: "),
        ("# z(km) x(km) y(km)\n# ----\n0.1 9 0.1\n", r"\(9000, 100, 100\)"),
    ],
)
def test_no_row_or_header_is_dropped(refused, tmp_path, contents, message):
    (tmp_path / "stations.csv").write_text(contents)
    assert re.search(message, refused(small_deck(receivers={"file": "stations.csv"})))
